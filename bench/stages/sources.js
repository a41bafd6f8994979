// Which step of a frame each part of the code belongs to.

/** The kernel's three jobs, by function name, and the step that gets whatever they call unless TILE_STEPS names it. */
export const JOBS = { shadeVertices: 'vertices', binPrimitives: 'bins', drawTile: 'coverage' };

/**
 * The steps of the tile job, by folder, file or function under assembly/. The longest match wins.
 * `caller` is for helpers, whose time goes to the step that called them.
 */
export const TILE_STEPS = {
  coverage: [
    'raster/covers',
    'raster/cut-outs',
    'raster/deferred',
    'raster/depth',
    'raster/draw-tile',
    'raster/forward',
    'raster/large',
    'raster/merge/testDepths',
    'raster/queue-samples',
    'raster/queue-small',
    'raster/spans',
    'raster/stencil',
    'raster/sweep',
    'raster/triangles',
    'raster/visibility',
    'raster/walk',
  ],
  interpolation: [
    'raster/barycentric',
    'raster/inputs',
    'raster/interpolate-kept',
    'raster/interpolate-pixels',
    'raster/interpolate-runs',
    'raster/shade',
  ],
  texture: ['raster/sprites', 'texture'],
  shader: ['shader'],
  write: [
    'raster/blend',
    'raster/merge',
    'raster/outputs',
    'raster/write',
    // The optimiser inlines the functions that write into these, which do little else.
    'raster/deferred/shadePixelList',
    'raster/deferred/shadeRunList',
  ],
  'clear, resolve': ['raster/draw-tile/drawTile', 'raster/attachments', 'texture/resolve', 'simd/slice/fillVectors'],
  caller: [
    'clock',
    'geometry',
    'raster/fragments',
    'raster/tile',
    'raster/variants',
    'scratch',
    'simd',
    'state',
    'surface',
  ],
};

/** The host's steps, by function name. `run` starts the jobs of a pass, which `readPixels` may have to wait for. */
export const HOST_STEPS = { timeFrames: 'record', readPixels: 'read-back', run: 'record' };
