// What compiled shaders call; see src/core/shader-abi.ts.

import {
  BATCH_VECTORS,
  ROW_BYTES,
  TEXTURE_HEIGHT,
  TEXTURE_LEVELS,
  TEXTURE_MIPMAP_NEAREST,
  TEXTURE_WIDTH,
} from '../../src/core/shader-abi';
import { scratch, TEXELS } from '../scratch';
import { floats, storeTransposed } from '../simd/lanes';
import { fillVectors, Slice, slice } from '../simd/slice';
import { filterDepths, filterFloats, filterShadow } from './filter-floats';
import { filterBytes, filterShorts } from './filter-integers';
import { locate } from './locate';
import { readTexel, rowStart, sizeAt, unitScale } from './texels';
import { Format, Texture } from './texture';

// Shaders read these fields for themselves.
if (offsetof<Texture>('width') !== TEXTURE_WIDTH) ERROR('TEXTURE_WIDTH is wrong');
if (offsetof<Texture>('height') !== TEXTURE_HEIGHT) ERROR('TEXTURE_HEIGHT is wrong');
if (offsetof<Texture>('levels') !== TEXTURE_LEVELS) ERROR('TEXTURE_LEVELS is wrong');
if (offsetof<Texture>('mipmapNearest') !== TEXTURE_MIPMAP_NEAREST) ERROR('TEXTURE_MIPMAP_NEAREST is wrong');

export function sampleColor(
  texture: Texture,
  u: Slice<v128>,
  v: Slice<v128>,
  face: Slice<v128>,
  level: Slice<v128>,
  rgba: Slice<v128>,
  count: i32,
): void {
  locate(texture, u, v, face, level, count);
  const format = texture.format;
  if (format === Format.Rgba8) filterBytes(texture, rgba, count);
  else if (format === Format.Rgba16) filterShorts(texture, rgba, count);
  else if (format === Format.RgbaFloat) filterFloats(texture, rgba, count);
  else {
    filterDepths(texture, rgba, count);
    for (let channel = 1; channel < 4; channel++) {
      fillVectors(rgba.addressOf(channel * BATCH_VECTORS), count, floats(channel === 3 ? 1 : 0));
    }
  }
}

export function sampleShadow(
  texture: Texture,
  u: Slice<v128>,
  v: Slice<v128>,
  face: Slice<v128>,
  reference: Slice<v128>,
  lit: Slice<v128>,
  count: i32,
): void {
  locate(texture, u, v, face, slice<v128>(0), count);
  filterShadow(texture, reference, lit, count);
}

function within(index: i32, size: i32): i32 {
  return max(0, min(index, size - 1));
}

export function fetchTexel(
  texture: Texture,
  x: Slice<i32>,
  y: Slice<i32>,
  levels: Slice<i32>,
  rgba: Slice<v128>,
  count: i32,
): void {
  const texels = slice<v128>(scratch(TEXELS));
  const scale = unitScale(texture.format);
  for (let i = 0; i < count; i++) {
    for (let lane = 0; lane < 4; lane++) {
      const level = within(levels[4 * i + lane], texture.levels);
      const start = rowStart(texture, level, 0, within(y[4 * i + lane], sizeAt(texture.height, level)));
      const index = start + within(x[4 * i + lane], sizeAt(texture.width, level));
      texels[lane] = f32x4.mul(readTexel(texture.format, texture.texels, index), scale);
    }
    storeTransposed(rgba.addressOf(i), ROW_BYTES, texels[0], texels[1], texels[2], texels[3]);
  }
}
