import type { JsSampler } from '../js-shader.js';
import type { Resource } from './resource.js';
import type { Comparison } from './state.js';

export interface Rect {
  x: number;
  y: number;
  width: number;
  height: number;
}

/** A rectangle in each of some layers: the faces of a cube, the images of an array or the slices of a volume. */
export interface Box extends Rect {
  layer: number;
  layers: number;
}

/** 255 × 128: 1 in a `short4` image, and in the 16-bit lanes that colours are filtered in. */
export const SHORT_ONE = 32640;

/**
 * How texels are stored, and the array that holds them when they are written or read:
 * - `byte4`: four channels from 0 to 1, where 255 is 1
 * - `short4`: the same, where SHORT_ONE is 1; for sRGB as linear light, and for ten bits
 * - `float4`: four floats
 * - `word4`: four integers, signed or not, which are neither filtered nor blended
 * - `float1`: depth from 0 to 1, which is sampled as (d, 0, 0, 1)
 * - `word1`: stencil from 0 to 255, which is never sampled
 */
export const LAYOUTS = {
  byte4: { Words: Uint8Array, length: 4 },
  short4: { Words: Uint16Array, length: 4 },
  float4: { Words: Float32Array, length: 4 },
  word4: { Words: Int32Array, length: 4 },
  float1: { Words: Float32Array, length: 1 },
  word1: { Words: Int32Array, length: 1 },
} as const;

export type Layout = keyof typeof LAYOUTS;

export interface Format {
  layout: Layout;
  /** The others always hold (0, 0, 0, 1): draws, clears and blits keep them so, and a client writes them so. */
  channels: 1 | 2 | 3 | 4;
  /** For `float4`: what draws, clears, blits and mipmaps store is rounded to a half float, to nearest even. */
  half: boolean;
  /** With `half`: a negative number is stored as 0, as the packed floats have no sign bit. */
  unsigned?: boolean;
}

export type ImageKind = '2d' | 'cube' | 'array' | '3d';

export interface ImageShape {
  kind: ImageKind;
  width: number;
  height: number;
  /** 1 for `2d`. 6 for a cube, in the order +x, -x, +y, -y, +z, -z. Only those of `3d` halve from level to level. */
  layers: number;
  /** Level n measures max(1, size >> n). */
  levels: number;
  /** With 4, it is `2d`, has one level and is not sampled. */
  samples: 1 | 4;
  format: Format;
  /** If not, it has no views, is `2d` and has one level. */
  sampled: boolean;
}

export const sizeAt = (size: number, level: number): number => Math.max(1, size >> level);

export function layersAt({ kind, layers }: Pick<ImageShape, 'kind' | 'layers'>, level: number): number {
  return kind === '3d' ? sizeAt(layers, level) : layers;
}

export type TexelArray = Uint8Array | Uint16Array | Float32Array | Int32Array;

/** Where a box's texels lie in an array, counted in its elements. A pixel's samples lie side by side. */
export interface Texels {
  data: TexelArray;
  start: number;
  /** Negative to turn the box over. */
  rowPitch: number;
  layerPitch: number;
}

export interface BackendImage extends Resource {
  readonly shape: Readonly<ImageShape>;
  /** `texels` are in the layout's array. A `short4` image also takes a Uint8Array, of sRGB colours with linear alpha. */
  write(level: number, box: Box, texels: Texels): void;
  /** Finishes the work that it waits for. `texels` are in the layout's array. */
  read(level: number, box: Box, texels: Texels): void;
  /**
   * For colours that can be filtered. Makes each level after `base`, up to `last`, from the one before: a texel is a linear
   * sample, clamped at the edges, at its centre. For even sizes that is the mean of four, or of eight in a volume.
   */
  generateMipmaps(base: number, last: number): void;
}

export type Wrap = 'repeat' | 'clamp' | 'mirror';
export type TexelFilter = 'nearest' | 'linear';

export interface Sampler {
  magnify: TexelFilter;
  minify: TexelFilter;
  /** Between levels. */
  mipmap: TexelFilter;
  /** Cube maps ignore these, and filter across their seams. */
  wrapS: Wrap;
  wrapT: Wrap;
  wrapR: Wrap;
  /** The level of detail, counted from the base level, is clamped to these before it picks a filter and the levels. */
  minLod: number;
  maxLod: number;
  /** For shadow samplers: lit where `reference <compare> texel`, with the reference clamped to 0..1. */
  compare: Comparison;
  /** Leaves the reference unclamped instead, as GL does for depths that are floats. */
  unclampedReference?: boolean;
  /** The most samples, 1 to 16, along the longer of a pixel's two steps. It counts only if `minify` is `linear`. */
  anisotropy: number;
}

export interface ViewOptions {
  /** Shaders see this as level 0. For no mipmaps, the two are the same. */
  baseLevel: number;
  maxLevel: number;
  /** Every filter is `nearest` for a `word4` image. */
  sampler: Sampler;
}

/** Some of an image's levels with a way of sampling them: what a shader's sampler reads. It shows the image's changes. */
export interface TextureView extends Resource {
  readonly image: BackendImage;
  /** For shaders that run as JavaScript. Finishes the work that the image waits for, so ask again for each draw. */
  jsSampler(): JsSampler;
}

/** One layer of one level. */
export interface Surface {
  readonly image: BackendImage;
  readonly level: number;
  readonly layer: number;
}

export const MAX_COLOR_ATTACHMENTS = 8;

/** Different surfaces of one size and one count of samples; at least one. It is never changed. */
export interface Framebuffer {
  readonly width: number;
  readonly height: number;
  readonly samples: 1 | 4;
  /** By output location. */
  readonly colors: readonly (Surface | undefined)[];
  readonly depth: Surface | undefined;
  readonly stencil: Surface | undefined;
}

/**
 * Copies between different surfaces: from `byte4`, `short4` or `float4` to any of those, clamped and rounded to fit, or
 * else within one layout. Each pixel whose centre is in `toRect` takes what lies at the same place in `fromRect`, clamped
 * at the surface's edges for filtering, and is left alone if that place is outside the surface.
 *
 * `to` has one sample. From four, the rectangles have one size, and a pixel is the rounded mean of its samples, or for
 * integers, depth and stencil its first sample.
 */
export interface Blit {
  from: Surface;
  to: Surface;
  /** A negative width or height, here or in `toRect`, runs back from x or y, and so mirrors. Neither is 0. */
  fromRect: Rect;
  toRect: Rect;
  /** `linear` is only for colours that can be filtered. */
  filter: TexelFilter;
  /** The pixels that may be written: not empty, and inside both `toRect` and `to`. */
  scissor: Rect;
}
