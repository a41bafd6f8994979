// Both halves of sampling in one short loop, for what shaders read many times a pixel: shadow maps, and the pictures of
// earlier passes. These are 2D, have one level and are clamped. The results have the same bits as by the general way.

import { BATCH_VECTORS, ROW_BYTES } from '../../src/core/shader-abi';
import {
  byteChannel,
  firstLane,
  firsts,
  floats,
  ints,
  loadPairs,
  mixFloats,
  rounded,
  saturate,
  saturateAny,
  seconds,
  spread0,
  spread1,
  spread2,
  spread3,
  storeTransposed,
  toFloats,
} from '../simd/lanes';
import { Slice, slice } from '../simd/slice';
import { Layout } from '../surface';
import { clampedPosition, hasFractions, WHOLE, wholeTexels, wrapped } from './position';
import { levelOf } from './taps';
import { Texture, Wrap } from './texture';

function texelAlong(coordinates: v128, size: v128): v128 {
  return rounded(f32x4.floor(f32x4.mul(wrapped(coordinates, Wrap.Clamp), size)));
}

/** For bytes, floats and depths, with no comparison. */
export function sampleNearest(texture: Texture, us: Slice<v128>, vs: Slice<v128>, rgba: Slice<v128>, count: i32): void {
  const layout = texture.layout;
  const width = floats(f32(texture.width));
  const height = floats(f32(texture.height));
  const pitch = levelOf(texture, 0).pitch;
  const words = slice<i32>(texture.texels).from(pitch + 1);
  const vectors = slice<v128>(texture.texels).from(pitch + 1);
  for (let i = 0; i < count; i++) {
    const indices = i32x4.add(i32x4.mul(texelAlong(vs[i], height), ints(pitch)), texelAlong(us[i], width));
    const a = firstLane(indices);
    const b = i32x4.extract_lane(indices, 1);
    const c = i32x4.extract_lane(indices, 2);
    const d = i32x4.extract_lane(indices, 3);
    if (layout === Layout.Float4) {
      storeTransposed(
        rgba.addressOf(i),
        ROW_BYTES,
        plain(vectors[a]),
        plain(vectors[b]),
        plain(vectors[c]),
        plain(vectors[d]),
      );
      continue;
    }
    const texels = i32x4(words[a], words[b], words[c], words[d]);
    const isColor = layout === Layout.Byte4;
    rgba[i] = isColor ? byteChannel(texels, 0) : saturate(texels);
    rgba[i + BATCH_VECTORS] = isColor ? byteChannel(texels, 1) : floats(0);
    rgba[i + 2 * BATCH_VECTORS] = isColor ? byteChannel(texels, 2) : floats(0);
    rgba[i + 3 * BATCH_VECTORS] = isColor ? byteChannel(texels, 3) : floats(1);
  }
}

/** Turns -0 into 0, as filtering does. */
function plain(texel: v128): v128 {
  return f32x4.add(texel, floats(0));
}

// These two give one lane's sample, whose channels are the result's lanes. `step` is from a texel to another.

function linear(texel: Slice<v128>, step: i32, weight: v128): v128 {
  return mixFloats(texel[0], texel[step], weight);
}

function bilinear(texel: Slice<v128>, step: i32, weightX: v128, weightY: v128): v128 {
  return mixFloats(linear(texel, 1, weightX), linear(texel.from(step), 1, weightX), weightY);
}

/** As a float, from 0 to 255/256. A position's fraction is put below a float whose last bit is worth 1/256. */
function weightOf(position: v128): v128 {
  return f32x4.sub(v128.bitselect(position, floats(WHOLE / 256), ints(255)), floats(WHOLE / 256));
}

/**
 * Bilinear, for floats. An infinite texel makes NaN here even if it has no weight, so after any NaN it gives false, and
 * the general way must take over.
 */
export function sampleFloats(texture: Texture, us: Slice<v128>, vs: Slice<v128>, rgba: Slice<v128>, count: i32): bool {
  const level = levelOf(texture, 0);
  const width = floats(level.width);
  const height = floats(level.height);
  const pitch = level.pitch;
  const texels = slice<v128>(texture.texels);
  let total = floats(0);
  for (let i = 0; i < count; i++) {
    const x = clampedPosition(us[i], width);
    const y = clampedPosition(vs[i], height);
    const indices = i32x4.add(wholeTexels(x), i32x4.mul(wholeTexels(y), ints(pitch)));
    const first = texels.from(i32(i64x2.extract_lane(indices, 0)));
    const second = texels.from(i32(i64x2.extract_lane(indices, 0) >>> 32));
    const third = texels.from(i32(i64x2.extract_lane(indices, 1)));
    const fourth = texels.from(i32(i64x2.extract_lane(indices, 1) >>> 32));
    // A pass over a picture of its own size mostly samples the centres of texels, and a blur goes along one axis.
    const mixesX = hasFractions(x);
    const mixesY = hasFractions(y);
    let a: v128, b: v128, c: v128, d: v128;
    if (mixesX && mixesY) {
      a = bilinear(first, pitch, spread0(weightOf(x)), spread0(weightOf(y)));
      b = bilinear(second, pitch, spread1(weightOf(x)), spread1(weightOf(y)));
      c = bilinear(third, pitch, spread2(weightOf(x)), spread2(weightOf(y)));
      d = bilinear(fourth, pitch, spread3(weightOf(x)), spread3(weightOf(y)));
    } else if (mixesX || mixesY) {
      const step = mixesX ? 1 : pitch;
      const weight = weightOf(v128.or(x, y));
      a = linear(first, step, spread0(weight));
      b = linear(second, step, spread1(weight));
      c = linear(third, step, spread2(weight));
      d = linear(fourth, step, spread3(weight));
    } else {
      a = first[0];
      b = second[0];
      c = third[0];
      d = fourth[0];
    }
    total = f32x4.add(total, f32x4.add(f32x4.add(a, b), f32x4.add(c, d)));
    storeTransposed(rgba.addressOf(i), ROW_BYTES, plain(a), plain(b), plain(c), plain(d));
  }
  return i32x4.all_true(f32x4.eq(total, total));
}

/** Bilinear, for `less-equal` with a clamped reference: the usual shadow lookup. */
export function sampleShadow(
  texture: Texture,
  us: Slice<v128>,
  vs: Slice<v128>,
  references: Slice<v128>,
  lit: Slice<v128>,
  count: i32,
): void {
  const level = levelOf(texture, 0);
  const width = floats(level.width);
  const height = floats(level.height);
  const rowBytes = 4 * level.pitch;
  const upper = texture.texels;
  const lower = upper + rowBytes;
  for (let i = 0; i < count; i++) {
    const x = clampedPosition(us[i], width);
    const y = clampedPosition(vs[i], height);
    const offsets = i32x4.add(i32x4.mul(wholeTexels(y), ints(rowBytes)), i32x4.shl(wholeTexels(x), 2));
    const a = firstLane(offsets);
    const b = i32x4.extract_lane(offsets, 1);
    const c = i32x4.extract_lane(offsets, 2);
    const d = i32x4.extract_lane(offsets, 3);
    const upper01 = loadPairs(upper + a, upper + b);
    const upper23 = loadPairs(upper + c, upper + d);
    const lower01 = loadPairs(lower + a, lower + b);
    const lower23 = loadPairs(lower + c, lower + d);

    // Depths are compared by their bits. One may lie a rounding error below 0, and must pass a reference of 0.
    const reference = saturateAny(references[i]);
    const least = v128.or(reference, i32x4.shl(i32x4.eq(reference, ints(0)), 31));
    const right = v128.and(x, ints(255));
    const below = v128.and(y, ints(255));
    const lowerRight = i16x8.q15mulr_sat_s(i16x8.shl(right, 7), below);
    const lowerLeft = i32x4.sub(below, lowerRight);
    let sum = passing(firsts(upper01, upper23), least, i32x4.sub(i32x4.sub(ints(256), right), lowerLeft));
    sum = i32x4.add(sum, passing(seconds(upper01, upper23), least, i32x4.sub(right, lowerRight)));
    sum = i32x4.add(sum, passing(firsts(lower01, lower23), least, lowerLeft));
    sum = i32x4.add(sum, passing(seconds(lower01, lower23), least, lowerRight));
    lit[i] = f32x4.mul(toFloats(sum), floats(f32(1) / 256));
  }
}

function passing(depths: v128, least: v128, weights: v128): v128 {
  return v128.andnot(weights, i32x4.gt_s(least, depths));
}
