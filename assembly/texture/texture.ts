// What the host tells the sampler and the blitter. The build turns this file into offsets and constants for the host.
//
// Every layer of every level of a sampled image has a border of one texel, which holds what lies beyond its edge: the far
// side, or in a cube map the neighbouring face. So the four texels of a bilinear sample are always two adjacent pairs.
// Rows run from t = 0, and a level's layers follow each other like further rows.

import { Layout } from '../surface';

export enum Wrap {
  Repeat,
  /** A cube's face, which is filtered into its border. */
  Seamless,
  // These two stop at the centres of the outer texels, and so give the border no weight.
  Clamp,
  Mirror,
}

/** An image as one sampler sees it. A Level follows for each level, and the last once more. */
@unmanaged
export class Texture {
  // Shaders read these for themselves; see src/core/shader-abi.ts.
  width: i32;
  height: i32;
  layers: i32;
  levels: i32;
  mipmapNearest: i32;
  needsLevel: i32;
  minLod: f32;
  maxLod: f32;

  wrapS: Wrap;
  wrapT: Wrap;
  magnifyNearest: i32;
  minifyNearest: i32;

  // Textures that agree in all the fields above share their taps.

  /** The first texel of the base level's border. */
  texels: usize;
  layout: Layout;
  /** Shaders read this too. */
  canPack: i32;
  isVolume: i32;
  wrapR: Wrap;
  /** Which direct loop suits it: three are for lookups with no comparison, and one for those with one. */
  isPlainNearest: i32;
  isPlainFloats: i32;
  isPlainBytes: i32;
  isUsualShadow: i32;
  /**
   * Floats from 0 to 1 are ordered as their bits are. Under any comparison, the depths that pass are one range of those
   * integers, which may wrap round. This is from the reference to its start.
   */
  passingOffset: i32;
  passingLength: u32;
  unclampedReference: i32;
  /** The most samples in one lookup. */
  anisotropy: f32;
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

/** Where one column or one row of a blit comes from: between two of the source's. Rows count from the top. */
@unmanaged
export class BlitSource {
  first: i32;
  second: i32;
  /** Of the second. */
  weight: f32;
}
