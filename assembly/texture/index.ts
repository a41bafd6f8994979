// What shaders and the host call.

export { textureLevel } from './level';
