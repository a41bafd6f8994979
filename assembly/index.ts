export { binPrimitives } from './geometry/assemble';
export { shadeVertices } from './geometry/transform';
export { drawTile } from './raster/draw-tile';
export { carryLayers } from './raster/sorted/carry';
export { attachThread } from './scratch';
export * from './texture';
