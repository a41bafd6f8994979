export * from './webgl1.js';
export * from './webgl2.js';
