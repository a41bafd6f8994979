import type { BufferSlice, Indices, VertexInput } from './buffers.js';
import type { Framebuffer, Rect, TextureView } from './images.js';
import type { Resource } from './resource.js';
import type { DrawState } from './state.js';

export type Primitive = 'triangles' | 'lines' | 'points';

/** By `DrawCall.primitive`. */
export const ELEMENTS_PER_PRIMITIVE = { edges: 4, triangles: 3, lines: 2, points: 1 } as const;

/** Counts the samples that pass every test, in the draws that name it. */
export interface Query extends Resource {
  /** Finishes those draws. */
  read(): number;
}

/**
 * The work that the draws which name it may still cause. Each triangle that is not culled, and each line and point, takes
 * off roughly the pixels that it touches inside the scissor, hidden or not. Below 0 nothing more is drawn under it, and
 * the back end throws a `LimitError` with `refusal` as its message.
 */
export interface Budget {
  pixels: number;
  readonly refusal: string;
}

/** Which primitives a draw has. */
export interface Elements {
  /**
   * Separate primitives only: a client unrolls strips, fans and loops. Flat varyings come from the last vertex.
   * A wireframe's edge has four elements, a b c d. It is the line a b, unless both triangles a b c and b a d are culled;
   * if only the first is, the line b a. An edge of only one triangle has d = a.
   */
  primitive: Primitive | 'edges';
  /** Without indices, element n is vertex `firstVertex + n`. */
  indices: Indices | undefined;
  /** At least 1. */
  primitiveCount: number;
  /** The elements name no vertex outside `firstVertex` to `firstVertex + vertexCount - 1`, all of which the inputs have. */
  firstVertex: number;
  vertexCount: number;
}

export interface DrawCall extends Elements, DrawState {
  /**
   * No surface of it is in a level that a texture of this draw shows. Each colour that is written has the kind of number
   * that the shader gives it: floats, or integers for `word4`. Undefined stops the draw after its feedback.
   */
  framebuffer: Framebuffer | undefined;
  program: Resource;
  /** The program's uniform words. */
  uniforms: Int32Array;
  /** By block index, each at a multiple of 4; undefined for a block that is not used. */
  blocks: readonly (BufferSlice | undefined)[];
  /** By sampler index, each fit for its sampler's type; undefined for a sampler that is not used. */
  textures: readonly (TextureView | undefined)[];
  /** By location. Only those of the program's attributes are looked at. */
  inputs: readonly VertexInput[];
  /** At least 1. */
  instances: number;

  viewport: Rect;
  /** The pixels that may be written: not empty, and inside both the viewport and the framebuffer. */
  scissor: Rect;

  /**
   * Only without indices. For each list of the program's `feedback`, where its words go, at a multiple of 4: vertex after
   * vertex, and instance after instance. The draw does not read these buffers.
   */
  feedback: readonly BufferSlice[] | undefined;
  query: Query | undefined;
  budget: Budget | undefined;
}

/** Sets every sample in a rectangle. Whatever the framebuffer lacks is passed over. */
export interface Clear {
  framebuffer: Framebuffer;
  /** Not empty, and inside the framebuffer. */
  scissor: Rect;
  /** By location: four floats, which are clamped and rounded as a draw's are, or four integers for `word4`. */
  colors: readonly (ArrayLike<number> | undefined)[];
  /** As in `DrawState`. */
  colorMasks: number;
  /** From 0 to 1. */
  depth: number | undefined;
  /** From 0 to 255, and the bits of it that are written. */
  stencil: number;
  stencilMask: number;
}
