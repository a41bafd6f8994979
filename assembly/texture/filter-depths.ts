// The second half of sampling, for depths. A drawn depth can lie a rounding error outside 0..1, so each is clamped.

import { BATCH_VECTORS } from '../../src/core/shader-abi';
import { firsts, floats, ints, mixFloats, saturate, saturateAny, seconds } from '../simd/lanes';
import { Slice, slice } from '../simd/slice';
import { lowerLeft, lowerRight, Tap, Taps, upperLeft, upperRight } from './taps';
import { Texture } from './texture';
import { floatWeights } from './weights';

function mixPairs(pairs01: v128, pairs23: v128, weights: v128): v128 {
  return mixFloats(saturate(firsts(pairs01, pairs23)), saturate(seconds(pairs01, pairs23)), weights);
}

function bilinearDepth(texels: Slice<u32>, tap: Tap): v128 {
  const weightX = floatWeights(tap.rightWeights, 256);
  const upper = mixPairs(tap.upperPairs(texels, 0), tap.upperPairs(texels, 2), weightX);
  const lower = mixPairs(tap.lowerPairs(texels, 0), tap.lowerPairs(texels, 2), weightX);
  return mixFloats(upper, lower, floatWeights(tap.lowerWeights, 256));
}

export function filterDepths(texture: Texture, first: Taps, rgba: Slice<v128>, count: i32): void {
  const texels = slice<u32>(texture.texels);
  for (let i = 0, taps = first; i < count; i++, taps = taps.next) {
    let depth = bilinearDepth(texels, taps.first);
    if (taps.usesSecond)
      depth = mixFloats(depth, bilinearDepth(texels, taps.second), floatWeights(taps.between, 32768));
    rgba[i] = depth;
    rgba[i + BATCH_VECTORS] = floats(0);
    rgba[i + 2 * BATCH_VECTORS] = floats(0);
    rgba[i + 3 * BATCH_VECTORS] = floats(1);
  }
}

/** -1 below 0 and 1 above 1: one step past the end compares with every depth as the reference itself does. */
function stepOutside(references: v128): v128 {
  return i32x4.sub(f32x4.lt(references, floats(0)), f32x4.gt(references, floats(1)));
}

/** The bits of the first depth that passes: see `Texture.passingOffset`. */
function rangeStart(texture: Texture, references: v128): v128 {
  const start = i32x4.add(saturateAny(references), ints(texture.passingOffset));
  return texture.unclampedReference ? i32x4.add(start, stepOutside(references)) : start;
}

/** The weight of each depth that passes. */
function passing(depths: v128, start: v128, length: v128, weights: v128): v128 {
  return v128.and(i32x4.lt_u(i32x4.sub(saturate(depths), start), length), weights);
}

function litShare(texels: Slice<u32>, tap: Tap, start: v128, length: v128): v128 {
  const upper01 = tap.upperPairs(texels, 0);
  const upper23 = tap.upperPairs(texels, 2);
  const lower01 = tap.lowerPairs(texels, 0);
  const lower23 = tap.lowerPairs(texels, 2);
  const right = tap.rightWeights;
  const lower = tap.lowerWeights;
  let sum = passing(firsts(upper01, upper23), start, length, upperLeft(right, lower));
  sum = i16x8.add(sum, passing(seconds(upper01, upper23), start, length, upperRight(right, lower)));
  sum = i16x8.add(sum, passing(firsts(lower01, lower23), start, length, lowerLeft(right, lower)));
  sum = i16x8.add(sum, passing(seconds(lower01, lower23), start, length, lowerRight(right, lower)));
  return floatWeights(sum, 256);
}

/** The share of the depths that pass the texture's comparison. */
export function filterShadow(
  texture: Texture,
  first: Taps,
  references: Slice<v128>,
  lit: Slice<v128>,
  count: i32,
): void {
  const texels = slice<u32>(texture.texels);
  const length = ints(texture.passingLength);
  for (let i = 0, taps = first; i < count; i++, taps = taps.next) {
    const start = rangeStart(texture, references[i]);
    let share = litShare(texels, taps.first, start, length);
    if (taps.usesSecond) {
      share = mixFloats(share, litShare(texels, taps.second, start, length), floatWeights(taps.between, 32768));
    }
    lit[i] = share;
  }
}
