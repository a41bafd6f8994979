export { binPrimitives } from './geometry/assemble';
export { shadeVertices } from './geometry/transform';
export { drawTile } from './raster/draw-tile';
export { attachThread } from './scratch';
export * from './texture';
