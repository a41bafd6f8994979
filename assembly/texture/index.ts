// What shaders and the host call.

export { copyPixels, resamplePixels } from './blit';
export { halvePixels } from './halve';
export { textureLevel } from './level';
export { fillBlank } from './pixels';
export { fetchTexel, sampleGradients, sampleLevel } from './sample';
export { expandSrgbRow } from './srgb';
