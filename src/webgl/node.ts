// `rastra/webgl` as Node sees it. Its `require` loads this same module, and returns the export of that name.

export * from './index.js';
export { default } from './index.js';
export { default as 'module.exports' } from './required.js';
