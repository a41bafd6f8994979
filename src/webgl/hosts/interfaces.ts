// The classes that `rastra/webgl` exports, and that `install` makes globals.

export * from '../classes.js';
export { WebGLContextEvent } from './events.js';
