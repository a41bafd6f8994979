export { binPrimitives } from './geometry/assemble';
export { shadeVertices } from './geometry/transform';
export { drawTile } from './raster/draw-tile';
export { copyDepth } from './raster/resolve';
export { attachThread, SCRATCH_BYTES } from './scratch';
export { textureLevel } from './texture/level';
export { downsampleRow } from './texture/mipmap';
export { fetchTexel, sampleColor, sampleShadow } from './texture/sample';
export { expandSrgbRow } from './texture/srgb';
