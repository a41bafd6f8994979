// What compiled shaders call; see src/core/shader-abi.ts.

import {
  FORM_PACKED,
  FORM_RED,
  FORM_RGB,
  MAX_UNBATCHED_VECTORS,
  TEXTURE_CAN_PACK,
  TEXTURE_HEIGHT,
  TEXTURE_LAYERS,
  TEXTURE_LEVELS,
  TEXTURE_MAX_LOD,
  TEXTURE_MIN_LOD,
  TEXTURE_MIPMAP_NEAREST,
  TEXTURE_NEEDS_LEVEL,
  TEXTURE_WIDTH,
} from '../../src/core/shader-abi';
import { addressOf, Slice, slice } from '../simd/slice';
import { Layout } from '../surface';
import { listSamples, takeSamples } from './anisotropic';
import { sampleFloats, sampleNearest, sampleShadow } from './direct';
import { sampleBytes } from './direct-bytes';
import { filter, filterAndMix } from './filter';
import { copyWords } from './filter-floats';
import { filterBytes, Packed, Red, Rgba } from './filter-integers';
import { hasLevelsFor, levelInQuads, textureLevel } from './level';
import { Clamping, locate, Repeating } from './locate';
import { locateInBaseVolume, locateInVolume, locateTexels } from './locate-texels';
import { firstTaps, SamplerRow, samplerRow } from './scratch';
import { Texture, Wrap } from './texture';

if (offsetof<Texture>('width') !== TEXTURE_WIDTH) ERROR('TEXTURE_WIDTH is wrong');
if (offsetof<Texture>('height') !== TEXTURE_HEIGHT) ERROR('TEXTURE_HEIGHT is wrong');
if (offsetof<Texture>('layers') !== TEXTURE_LAYERS) ERROR('TEXTURE_LAYERS is wrong');
if (offsetof<Texture>('levels') !== TEXTURE_LEVELS) ERROR('TEXTURE_LEVELS is wrong');
if (offsetof<Texture>('mipmapNearest') !== TEXTURE_MIPMAP_NEAREST) ERROR('TEXTURE_MIPMAP_NEAREST is wrong');
if (offsetof<Texture>('needsLevel') !== TEXTURE_NEEDS_LEVEL) ERROR('TEXTURE_NEEDS_LEVEL is wrong');
if (offsetof<Texture>('minLod') !== TEXTURE_MIN_LOD) ERROR('TEXTURE_MIN_LOD is wrong');
if (offsetof<Texture>('maxLod') !== TEXTURE_MAX_LOD) ERROR('TEXTURE_MAX_LOD is wrong');
if (offsetof<Texture>('canPack') !== TEXTURE_CAN_PACK) ERROR('TEXTURE_CAN_PACK is wrong');

export function sampleLevel(
  texture: Texture,
  u: Slice<v128>,
  v: Slice<v128>,
  layer: Slice<v128>,
  reference: Slice<v128>,
  level: Slice<v128>,
  rgba: Slice<v128>,
  count: i32,
  form: i32,
): void {
  if (addressOf(reference) ? texture.isUsualShadow : texture.isPlainNearest) {
    if (addressOf(reference)) sampleShadow(texture, u, v, reference, rgba, count);
    else sampleNearest(texture, u, v, rgba, count);
    return;
  }
  if (texture.isPlainFloats && sampleFloats(texture, u, v, rgba, count)) return;
  if (texture.isPlainBytes && form !== FORM_PACKED && count > MAX_UNBATCHED_VECTORS) {
    const clamps = texture.wrapS === Wrap.Clamp;
    if (form === FORM_RED && clamps) sampleBytes<Red, Clamping>(texture, u, v, rgba, count);
    else if (form === FORM_RED) sampleBytes<Red, Repeating>(texture, u, v, rgba, count);
    else if (clamps) sampleBytes<Rgba, Clamping>(texture, u, v, rgba, count);
    else sampleBytes<Rgba, Repeating>(texture, u, v, rgba, count);
    return;
  }
  let needsSmallerLevel = false;
  if (!texture.isVolume) locate(texture, u, v, layer, level, count);
  else if (!(texture.needsLevel | texture.magnifyNearest)) locateInBaseVolume(texture, u, v, layer, count);
  else needsSmallerLevel = locateInVolume(texture, u, v, layer, level, 0, count);
  if (texture.layout !== Layout.Byte4) filter(texture, firstTaps(), reference, rgba, count);
  else if (form === FORM_PACKED) filterBytes<Packed>(texture, firstTaps(), rgba, count, true);
  else if (form === FORM_RED) filterBytes<Red>(texture, firstTaps(), rgba, count, false);
  else filterBytes<Rgba>(texture, firstTaps(), rgba, count, form !== FORM_RGB);
  if (!needsSmallerLevel) return;
  locateInVolume(texture, u, v, layer, level, 1, count);
  filterAndMix(texture, reference, rgba, count);
}

export function sampleGradients(
  texture: Texture,
  u: Slice<v128>,
  v: Slice<v128>,
  layer: Slice<v128>,
  reference: Slice<v128>,
  dudx: Slice<v128>,
  dvdx: Slice<v128>,
  dudy: Slice<v128>,
  dvdy: Slice<v128>,
  bias: Slice<v128>,
  rgba: Slice<v128>,
  count: i32,
  form: i32,
): void {
  if (texture.anisotropy > 1) {
    const listed = listSamples(texture, u, v, layer, dudx, dvdx, dudy, dvdy, bias, count);
    takeSamples(texture, reference, rgba, listed, count);
    return;
  }
  const levels = samplerRow(SamplerRow.Levels);
  const none = slice<v128>(0);
  if (texture.needsLevel && !hasLevelsFor(texture, u, v, dudx, dvdx, dudy, dvdy, bias, count)) {
    if (addressOf(dudx)) textureLevel(texture, dudx, dvdx, none, dudy, dvdy, none, bias, levels, count);
    else levelInQuads(texture, u, v, bias, levels, count);
  }
  sampleLevel(texture, u, v, layer, reference, levels, rgba, count, form);
}

export function fetchTexel(
  texture: Texture,
  x: Slice<v128>,
  y: Slice<v128>,
  layer: Slice<v128>,
  level: Slice<v128>,
  rgba: Slice<v128>,
  count: i32,
): void {
  locateTexels(texture, x, y, layer, level, count);
  if (texture.layout === Layout.Float4) copyWords(texture, firstTaps(), rgba, count);
  else filter(texture, firstTaps(), slice<v128>(0), rgba, count);
}
