// What the host writes into memory for the kernel. The build turns this file into offsets and constants for the host.

export const TILE_SHIFT = 6;
export const TILE_SIZE = 1 << TILE_SHIFT;
/** Words for each sample of a tile's buffer. Two spare rows take the vectors that overhang its last pixels. */
export const TILE_WORDS = TILE_SIZE * (TILE_SIZE + 2);

export const MAX_PASS_DRAWS = 4096;

/** In falling order of their number of elements, from four to one. */
export enum Primitive {
  Edges,
  Triangles,
  Lines,
  Points,
}

export enum Blend {
  None,
  Alpha,
  Premultiplied,
  Additive,
}

/** A comparison is the set of orderings that pass it. */
export enum Ordering {
  Less = 1,
  Equal = 2,
  Greater = 4,
  Any = 7,
}

/** As the picture is seen. */
export enum Winding {
  Clockwise = 1,
  CounterClockwise = 2,
}

export enum Path {
  /** Into the visibility buffer, with the depth test `less`, depth writes and no offset: the common case. */
  Opaque,
  /** Into the visibility buffer, with any depth state. */
  OpaqueAnyDepth,
  /** Shaded triangle by triangle, for fragments that blend, discard, set their depth or write only some channels. */
  Forward,
}

/** See ProgramFeatures and VaryingLayout in src/core/program.ts. Flags are 0 or 1. */
@unmanaged
export class Program {
  /** Places in the function table. */
  vertexShader: u32;
  fragmentShader: u32;
  attributeSlots: i32;
  smooth: i32;
  centroidStart: i32;
  centroid: i32;
  flatStart: i32;
  flat: i32;
  slots: i32;
  pointCoord: i32;
  readsVertexId: i32;
  readsInstanceId: i32;
  writesPointSize: i32;
  readsFragCoordXy: i32;
  readsFragCoordZw: i32;
  readsFrontFacing: i32;
  writesDepth: i32;
  discards: i32;
  needsQuads: i32;
}

/** See AttributeSource in src/core/backend.ts. */
@unmanaged
export class Attribute {
  words: usize;
  constant: i32;
  divisor: i32;
}

@unmanaged
export class Draw {
  /** Its place in the pass. */
  index: i32;
  program: Program;
  uniforms: usize;
  attributes: usize;
  /** How many varying slots need their gradients. */
  gradients: i32;

  primitive: Primitive;
  /** The address of the first index; or 0, to take the vertices in order. */
  indices: usize;
  primitiveCount: i32;
  firstVertex: i32;
  vertexCount: i32;
  firstInstance: i32;
  instances: i32;

  /** Where its vertices and their clip-space positions go, from the start of the pass's vertex memory. */
  verticesOffset: usize;
  positionsOffset: usize;
  vertexBytes: i32;

  /** The viewport, in 1/256 pixel. */
  centreX: i32;
  centreY: i32;
  halfWidth: f32;
  halfHeight: f32;
  /** How many times as large the guard band is: a power of two, so that tests against it are exact. */
  guardX: f32;
  guardY: f32;
  /** The scissor's first and last pixels. */
  left: i32;
  top: i32;
  right: i32;
  bottom: i32;

  /** The set of windings that are not culled. */
  windings: i32;
  frontWinding: Winding;
  lineWidth: f32;

  path: Path;
  depthCompare: Ordering;
  /** All ones or zero. */
  depthWrite: i32;
  depthSlopeBias: f32;
  depthBias: f32;
  blend: Blend;
  /** All ones in the bytes of an RGBA8 colour that may be written. */
  colorMask: i32;
}

/** Colour and depth are kept tile by tile, with a pixel's samples side by side. */
@unmanaged
export class Target {
  width: i32;
  height: i32;
  samples: i32;
  tileColumns: i32;
  tileCount: i32;
  color: usize;
  depth: usize;
  /** The resolved picture, row by row. */
  image: usize;
}

/** A run of draws to one target. */
@unmanaged
export class Pass {
  target: Target;
  vertices: usize;

  clearsColor: i32;
  clearColor: i32;
  clearsDepth: i32;
  clearDepth: f32;

  threads: i32;
  /** A Bin for each thread and tile, zeroed. */
  bins: usize;
  /** Memory for bins' contents and new vertices. Threads take it in slabs, by raising `heapUsed`. */
  heap: usize;
  heapBytes: u32;
  heapUsed: u32;
  /** Differs whenever the heap is reused, so that threads drop their slabs. */
  heapGeneration: i32;
  /** The tiles draw the jobs that lie before this address. A job that finds the heap full lowers it to its own. */
  binnedJobsEnd: usize;

  loopBudgetPassed: i32;
  fragments: u32;
}

/** A stretch of a draw's vertices to shade, or of its primitives to bin, counted on through all its instances. */
@unmanaged
export class Job {
  draw: Draw;
  first: i32;
  count: i32;
  /** What became of the triangles. */
  clipped: i32;
  culled: i32;
}

/** The chunks that one thread has filled for one tile, in the order of their jobs. */
@unmanaged
export class Bin {
  first: usize;
  last: usize;
}
