// How a texture lies in memory. The build turns this file into offsets and constants for the host.
//
// Every face of every level has a border of one texel, which holds what lies beyond its edge: the far side if it repeats,
// a copy of the edge if not, and in a cube map the neighbouring face. So the four texels of a bilinear sample are always
// two adjacent pairs. A level's faces follow each other like further rows.

export enum Format {
  Rgba8,
  /** Linear light, from sRGB: four 16-bit channels in which SHORT_ONE is 1. */
  Rgba16,
  RgbaFloat,
  Depth,
}

/** 255 × 128: 1 in the 16-bit lanes that colours are filtered in. */
export const SHORT_ONE = 32640;

export enum Wrap {
  Repeat,
  Clamp,
  Mirror,
}

/** A Level follows for each level, and the last once more. */
@unmanaged
export class Texture {
  width: i32;
  height: i32;
  levels: i32;
  faces: i32;
  format: Format;
  texels: usize;
  wrapS: Wrap;
  wrapT: Wrap;
  /** Flags: which filters are `nearest`. */
  magnifyNearest: i32;
  minifyNearest: i32;
  mipmapNearest: i32;
  /** Whether sampling depends on the level of detail. */
  needsLevel: i32;
  /** An Ordering. */
  compare: i32;
}

@unmanaged
export class Level {
  /** In 1/256 texel. */
  width: f32;
  height: f32;
  /** Texels in a row, the border included. */
  pitch: i32;
  /** The index of the border's first texel. */
  start: i32;
}
