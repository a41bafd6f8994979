// What every build of `rastra/webgl` exports.

export { createCanvas, type HeadlessCanvas } from './hosts/headless/canvas.js';
export { createContext, createWebGL2Context, type HeadlessGlOptions } from './hosts/headless/headless-gl.js';
export * from './hosts/interfaces.js';
export type { CanvasOptions, InstallOptions } from './hosts/options.js';
export type { ContextAttributes } from './hosts/types.js';
