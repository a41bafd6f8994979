// Namespaces, so that a bundler turns `GL.TEXTURE_2D` into its number. An extension keeps its own constants.

export * as GL from './constants/all.js';
export * as WEBGL1_CONSTANTS from './constants/webgl1.js';
export * as WEBGL2_CONSTANTS from './constants/webgl2.js';
