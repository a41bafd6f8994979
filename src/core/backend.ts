// What the pipeline asks of a back end. The pipeline has checked everything, so a back end validates nothing; it throws
// only when memory runs out or a shader passes its loop budget, and works again afterwards.
//
// A back end may put work off, but the results are as if every call took effect at once and in order. It keeps no
// reference to an argument's arrays.

import type { Color } from './image.js';
import type { JsSampler } from './js-shader.js';
import type { ProgramInterface } from './program.js';
import type { Threads } from './threads.js';

export interface Resource {
  dispose(): void;
}

/** 32-bit words: one scalar component of an attribute for all vertices, or indices. */
export interface WordBuffer extends Resource {
  /** Copies the words' bits. */
  write(firstWord: number, words: Float32Array | Int32Array | Uint32Array): void;
  /** Fills `words` with what was written, so that the pipeline need keep no copy of a mesh. */
  read(firstWord: number, words: Uint32Array): void;
}

/** A rectangle of pixels, from the top left. */
export interface Rect {
  x: number;
  y: number;
  width: number;
  height: number;
}

/** `srgba8` is decoded to linear before it is filtered. `depth` is one float a texel, and reads as (d, 0, 0, 1). */
export type TextureFormat = 'rgba8' | 'srgba8' | 'rgba32f' | 'depth';
export type Wrap = 'repeat' | 'clamp' | 'mirror';
export type TexelFilter = 'nearest' | 'linear';
export type Comparison =
  'never' | 'less' | 'equal' | 'less-equal' | 'greater' | 'not-equal' | 'greater-equal' | 'always';

export interface TextureDescriptor {
  width: number;
  height: number;
  /** 6 for a cube map, in the order +x, -x, +y, -y, +z, -z. Cube maps clamp, and filter across their seams. */
  faces: 1 | 6;
  format: TextureFormat;
  /** Level n measures max(1, size >> n). Depth textures have one level. */
  levels: number;
  magnify: TexelFilter;
  minify: TexelFilter;
  /** Between levels. */
  mipmap: TexelFilter;
  wrapS: Wrap;
  wrapT: Wrap;
  /** For shadow samplers: lit where `reference <compare> texel`. */
  compare: Comparison;
}

/** Starts out as zeros. */
export interface BackendTexture extends Resource {
  /** For shaders that run as JavaScript. */
  readonly sampler: JsSampler;
  /** Replaces `region`, whose y counts rows from t = 0, with tightly packed bytes or floats, as the format has them. */
  write(face: number, level: number, region: Rect, texels: Uint8Array | Float32Array): void;
  /** Replaces level 0 with the colour, or for a depth texture the depth, of a target of its size: bottom row first. */
  copy(face: number, source: Target): void;
  /**
   * Rebuilds the other levels from level 0. Each texel is a bilinear sample, clamped at the edges, of the level above at
   * the texel's centre: for even sizes, the mean of four.
   */
  generateMipmaps(): void;
}

/** Colour and depth samples to draw into. Starts out transparent black at depth 1. */
export interface Target extends Resource {
  /** Clears the whole of either buffer or of both. */
  clear(color: Color | undefined, depth: number | undefined): void;
  /** The rounded mean of each pixel's samples, top row first. */
  readColor(rgba: Uint8ClampedArray): void;
  /** Each pixel's first sample, from 0 to 1, top row first. */
  readDepth(depths: Float32Array): void;
  /** One pixel of each. The colour is RGBA8, with red in the low byte. */
  readPixel(x: number, y: number): { color: number; depth: number };
}

/** What feeds one attribute slot. */
export interface AttributeSource {
  /** Without one, every vertex gets `constant`. */
  buffer: WordBuffer | undefined;
  /** A word's bits. */
  constant: number;
  /** 0 reads the buffer by vertex; n reads it by instance, moving on after every n. */
  divisor: number;
}

export type Primitive = 'triangles' | 'lines' | 'points';

/** By `DrawCall.primitive`. */
export const ELEMENTS_PER_PRIMITIVE = { edges: 4, triangles: 3, lines: 2, points: 1 } as const;

/**
 * With s the fragment and d the sample in the buffer, each in eight bits:
 * - `alpha`: s.rgb × s.a + d.rgb × (1 - s.a), and for alpha s.a + d.a × (1 - s.a)
 * - `premultiplied`: s + d × (1 - s.a)
 * - `additive`: s.rgb × s.a + d.rgb, and for alpha s.a + d.a
 */
export type Blend = 'none' | 'alpha' | 'premultiplied' | 'additive';

export interface DrawCall {
  target: Target;
  program: Resource;
  /** The program's uniform words. */
  uniforms: Int32Array;
  /** By sampler index; undefined for a sampler that is not used. */
  textures: readonly (BackendTexture | undefined)[];
  /** By attribute slot. */
  attributes: readonly AttributeSource[];

  /**
   * Separate primitives only: the pipeline unrolls strips, fans and loops. Flat varyings come from the last vertex.
   * A wireframe's edge has four elements, a b c d. It is the line a b, unless both triangles a b c and b a d are culled;
   * if only the first is, the line b a. An edge of only one triangle has d = a.
   */
  primitive: Primitive | 'edges';
  /** Without indices, element n is vertex n. */
  indices: WordBuffer | undefined;
  firstElement: number;
  /** At least 1. */
  primitiveCount: number;
  /** The elements name no vertex outside `firstVertex` to `firstVertex + vertexCount - 1`. */
  firstVertex: number;
  vertexCount: number;
  /** At least 1. */
  instances: number;

  viewport: Rect;
  /** The pixels that may be written: not empty, and inside both the viewport and the target. */
  scissor: Rect;
  cull: 'none' | 'back' | 'front';
  frontFace: 'ccw' | 'cw';
  lineWidth: number;
  /** A draw with no depth test has `always` here, and does not write depth. */
  depthCompare: Comparison;
  depthWrite: boolean;
  /** Depth gains `depthSlopeBias` × its steeper slope per pixel + `depthBias`, and is then clamped to 0..1. */
  depthSlopeBias: number;
  depthBias: number;
  blend: Blend;
  /** Bit 0 lets red be written, bit 1 green, bit 2 blue and bit 3 alpha. */
  colorMask: number;
}

export interface Counters {
  /** Triangles submitted, once per instance. */
  triangles: number;
  /** Of those, cut by the near or far plane or the guard band. */
  clipped: number;
  /** Of those not clipped: outside the view, facing away, of no area, or with no sample in their bounding box. */
  culled: number;
  /** Fragments that a shader was run for, not counting the helpers that fill a quad. */
  fragments: number;
}

/** `Code` is what the compiler emits for this back end. */
export interface Backend<Code = unknown> extends Resource {
  /** Absent if it only ever draws on the calling thread. */
  readonly threads?: Threads;
  createProgram(program: ProgramInterface, code: Code): Resource;
  /** Starts out as zeros. */
  createBuffer(words: number): WordBuffer;
  createTexture(descriptor: TextureDescriptor): BackendTexture;
  createTarget(width: number, height: number, samples: 1 | 4): Target;
  draw(call: DrawCall): void;
  /** Finishes all work, and returns the counts since it was last called. */
  takeCounters(): Counters;
}
