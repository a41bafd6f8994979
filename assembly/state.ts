// What the host writes into memory for the kernel. The build turns this file into offsets and constants for the host.

import { Surface, TILE_SIZE } from './surface';

export const MAX_PASS_DRAWS = 4096;

/** A pass's attachments: the colours by location, and then these two. */
export const DEPTH_ATTACHMENT = 8;
export const STENCIL_ATTACHMENT = 9;
export const ATTACHMENTS = 10;

export enum Primitive {
  Edges,
  Triangles,
  Lines,
  Points,
}

/** How packed colours are blended: by one of the usual formulas, or by any that a Blender gives. */
export enum Blend {
  None,
  Alpha,
  Premultiplied,
  Additive,
  /** Additive, with no regard to alpha. */
  Sum,
  General,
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
  /** Into the visibility buffer, with that depth test, depth and colour writes and no offset: the common cases. */
  OpaqueLess,
  OpaqueLessEqual,
  /** Into the visibility buffer, with any depth state. */
  OpaqueAnyDepth,
  /** The same, with a stencil test or a query. */
  OpaqueStencil,
  /** Shaded triangle by triangle, for fragments that blend, discard, set their depth or write only some channels. */
  Forward,
  /** Not a draw: it has one primitive, its scissor, and its `uniforms` are a Fill for each attachment. */
  Clear,
}

/** Why a pass was given up. A negative value is ~line, of a loop that passed its budget. */
export enum Stop {
  None,
  TimeLimit,
}

/** See ProgramFeatures and VaryingLayout in src/core/program.ts. Flags are 0 or 1. */
@unmanaged
export class Program {
  /** Places in the function table. */
  vertexShader: u32;
  fragmentShader: u32;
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
  loops: i32;
  readsFragCoordXy: i32;
  readsFragCoordZw: i32;
  readsFrontFacing: i32;
  writesDepth: i32;
  discards: i32;
  needsQuads: i32;
}

export enum ComponentType {
  Float32,
  Float16,
  Int8,
  Uint8,
  Int16,
  Uint16,
  Int32,
  Uint32,
  Int1010102,
  Uint1010102,
}

export enum Conversion {
  Float,
  Normalized,
  Integer,
}

/** See VertexInput in src/core/backend/buffers.ts. A draw has one for each column of its attributes, in order of slots. */
@unmanaged
export class VertexInput {
  /** Of the value for vertex or instance 0. A constant lies among the draw's own data, with a stride of 0. */
  address: usize;
  stride: i32;
  type: ComponentType;
  size: i32;
  conversion: Conversion;
  divisor: i32;
  /** How many slots it fills. */
  slots: i32;
}

/** One word that transform feedback takes from each vertex. */
@unmanaged
export class Capture {
  row: i32;
  /** Where it goes for the first vertex of the first instance, and the bytes to that of the next vertex and instance. */
  address: usize;
  vertexStep: i32;
  instanceStep: i32;
}

/** See StencilFace in src/core/backend/state.ts. */
@unmanaged
export class StencilFace {
  /** A stencil passes if its bits in `readMask` lie from `lowest` to `span` above it, counting round as unsigned numbers. */
  lowest: i32;
  span: i32;
  readMask: i32;
  /** 0 if no operation changes anything. */
  writeMask: i32;
  /** An operation is four bytes: a mask to keep, bits to flip, a signed step, and whether it stops at 0 and 255. */
  fail: i32;
  depthFail: i32;
  pass: i32;
  /** The reference, if all that the operations do is to put it where both tests pass, as masks are drawn. Otherwise -1. */
  replacement: i32;
}

/** A blend factor for four RGBA8 colours, or for one of four floats. */
@unmanaged
export class Factor {
  /** For each byte, which of the fragment's and which of the destination's it takes; past 15, none. */
  fromSource: v128;
  fromDestination: v128;
  constant: v128;
  /** Masks: the channels that take min(source alpha, 1 - destination alpha), and those that are 1 minus all this. */
  saturates: v128;
  inverts: v128;
}

/** The source's Factor and the destination's follow. Packed colours have one equation, which is not min or max. */
@unmanaged
export class Blender {
  /** Masks of channels. */
  subtractsSource: v128;
  subtractsDestination: v128;
  takesMin: v128;
  takesMax: v128;
}

/** What a clear does to one attachment: 16 bytes as they are stored, and which of their bits to write. */
@unmanaged
export class Fill {
  value: v128;
  mask: v128;
}

/** See TintedLookup in src/core/program.ts. A MapChoice follows for each choice. */
@unmanaged
export class TintedLookup {
  /** For each channel: the product of its constant and its uniforms, and its varying slot. */
  factors: v128;
  slots: v128;
  selector: i32;
}

@unmanaged
export class MapChoice {
  below: f32;
  /** 0 if only the shader can sample it. */
  texture: usize;
}

@unmanaged
export class Draw {
  /** Its place in the pass. */
  index: i32;
  program: Program;
  uniforms: usize;
  inputs: usize;
  inputCount: i32;
  /** How many varying slots need their gradients. */
  gradients: i32;
  /** If there are any, the draw gives nothing else. */
  captures: usize;
  captureCount: i32;

  primitive: Primitive;
  elementsPerPrimitive: i32;
  /** The address of the first index; or 0, to take the vertices in order. */
  indices: usize;
  indexBytes: i32;
  primitiveCount: i32;
  firstVertex: i32;
  vertexCount: i32;
  firstInstance: i32;
  instances: i32;

  /** Where its vertices and their clip-space positions go, from the start of the pass's vertex memory. */
  verticesOffset: usize;
  positionsOffset: usize;
  vertexBytes: i32;

  /** The viewport, in 1/256 pixel from the top left, and in depth. */
  centreX: i32;
  centreY: i32;
  halfWidth: f32;
  halfHeight: f32;
  centreDepth: f32;
  halfDepth: f32;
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
  /** Whether its jobs are to count their pixels. */
  hasBudget: i32;

  path: Path;
  /** Whether it is a forward draw of which only the nearest fragments count, so that its triangles may be reordered. */
  isCutOut: i32;
  depthCompare: Ordering;
  /** All ones or zero. */
  depthWrite: i32;
  depthSlopeBias: f32;
  depthBias: f32;
  /** The address of a StencilFace for the front and one for the back, or 0. */
  stencil: usize;
  /** The address of a 64-bit count of samples, or 0. */
  query: usize;
  sampleMask: i32;
  alphaToCoverage: i32;

  /** Four bits for each colour: the channels that it has and that are written. */
  colorMasks: i32;
  /** All ones or zero: whether there are any, and whether what was there can show afterwards. */
  writesColor: i32;
  readsColor: i32;
  /** Whether colour 0 alone is written, as RGBA8. */
  packsColor: i32;
  /** If not packed, it is None or General. */
  blend: Blend;
  blender: Blender;
  /** 0 unless its shader is a lookup times a tint, and its colours are packed and blended. */
  tintedLookup: TintedLookup;
  /** The number of its group, if it is sorted, or 0. Then its colours are not packed, but its blend is a usual one. */
  group: i32;
}

/** Where a tile keeps the layers of sorted draws. A byte for each cell follows, and then the planes: see sorted/layers.ts. */
@unmanaged
export class LayerStore {
  /** Between passes: the group whose layers it holds, or 0. */
  group: i32;
}

export const STORE_HEADER_BYTES = 64 + TILE_SIZE * TILE_SIZE;
/** One layer of every cell, and a cache line more, so that a cell's layers do not all compete for one place in the cache. */
export const LAYER_PLANE_BYTES = 36 * TILE_SIZE * TILE_SIZE + 64;

/** What a pass does with one of its surfaces, tile by tile. */
@unmanaged
export class Attachment {
  /** 16 bytes as they are stored. */
  clearValue: v128;
  /** 0 if the pass has no use for it. */
  surface: Surface;
  clears: i32;
  /** Whether a draw may change it. */
  isWritten: i32;
  /** The surface with one sample that it is resolved into at the end, or 0. */
  resolved: Surface;
}

/** A run of draws to one framebuffer. */
@unmanaged
export class Pass {
  /** By the clock, or 0 for none. */
  deadline: f64;
  width: i32;
  height: i32;
  samples: i32;
  tileColumns: i32;
  tileCount: i32;
  attachments: usize;
  /** For packed colours: the bytes of the channels that colour 0 has. */
  channelBytes: i32;
  /** A pass whose bins fill up takes several rounds. It clears in the first, and resolves in the last. */
  isFirstRound: i32;
  isLastRound: i32;
  vertices: usize;

  /** A LayerStore for each thread, if the pass has sorted draws. */
  layerStores: usize;
  layerStoreBytes: i32;
  /** While layers are carried over, so many tiles are drawn at a time, each with its own store. Otherwise 0. */
  carryingTiles: i32;
  /** The group that goes on after this round, whose layers are to be left in the stores; or 0. */
  openGroup: i32;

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

  stop: Stop;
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
  /** Roughly how many the others touch, if the draw has a budget. */
  pixels: f32;
}

/** The chunks that one thread has filled for one tile, in the order of their jobs. */
@unmanaged
export class Bin {
  first: usize;
  last: usize;
}
