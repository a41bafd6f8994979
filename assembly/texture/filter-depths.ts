// The second half of sampling, for depths. A drawn depth can lie a rounding error outside 0..1, so each is clamped.

import { BATCH_VECTORS } from '../../src/core/shader-abi';
import { firsts, floats, ints, mixFloats, saturate, saturateAny, seconds } from '../simd/lanes';
import { Slice, slice } from '../simd/slice';
import { firstTaps } from './scratch';
import { Tap } from './taps';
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

export function filterDepths(texture: Texture, rgba: Slice<v128>, count: i32): void {
  const texels = slice<u32>(texture.texels);
  for (let i = 0, taps = firstTaps(); i < count; i++, taps = taps.next) {
    let depth = bilinearDepth(texels, taps.first);
    if (taps.usesSecond)
      depth = mixFloats(depth, bilinearDepth(texels, taps.second), floatWeights(taps.between, 32768));
    rgba[i] = depth;
    rgba[i + BATCH_VECTORS] = floats(0);
    rgba[i + 2 * BATCH_VECTORS] = floats(0);
    rgba[i + 3 * BATCH_VECTORS] = floats(1);
  }
}

// Floats from 0 to 1 are ordered as their bits are. Under any comparison, the depths that pass are one range of those
// integers, if a range may wrap round: `not-equal` starts just above the reference, and ends just below it.

const LESS = 1;
const EQUAL = 2;
const GREATER = 4;
/** More than the bits of 1. */
const ALL_DEPTHS = 1 << 30;

/** From the reference to the first depth that passes. */
function rangeStart(compare: i32): i32 {
  if (compare & GREATER && compare !== (LESS | GREATER)) return -ALL_DEPTHS;
  return compare & EQUAL ? 0 : 1;
}

function rangeLength(compare: i32): u32 {
  if (compare === (LESS | GREATER)) return u32.MAX_VALUE;
  return (compare & LESS ? ALL_DEPTHS : 0) + (compare & EQUAL ? 1 : 0) + (compare & GREATER ? ALL_DEPTHS : 0);
}

/** -1 below 0 and 1 above 1: one step past the end compares with every depth as the reference itself does. */
function stepOutside(references: v128): v128 {
  return i32x4.sub(f32x4.lt(references, floats(0)), f32x4.gt(references, floats(1)));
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
  let sum = passing(firsts(upper01, upper23), start, length, tap.upperLeft);
  sum = i16x8.add(sum, passing(seconds(upper01, upper23), start, length, tap.upperRight));
  sum = i16x8.add(sum, passing(firsts(lower01, lower23), start, length, tap.lowerLeft));
  sum = i16x8.add(sum, passing(seconds(lower01, lower23), start, length, tap.lowerRight));
  return floatWeights(sum, 256);
}

/** The share of the depths that pass the texture's comparison. */
export function filterShadow(texture: Texture, references: Slice<v128>, lit: Slice<v128>, count: i32): void {
  const texels = slice<u32>(texture.texels);
  const offset = ints(rangeStart(texture.compare));
  const length = ints(rangeLength(texture.compare));
  const isUnclamped = texture.unclampedReference;
  for (let i = 0, taps = firstTaps(); i < count; i++, taps = taps.next) {
    let start = i32x4.add(saturateAny(references[i]), offset);
    if (isUnclamped) start = i32x4.add(start, stepOutside(references[i]));
    let share = litShare(texels, taps.first, start, length);
    if (taps.usesSecond) {
      share = mixFloats(share, litShare(texels, taps.second, start, length), floatWeights(taps.between, 32768));
    }
    lit[i] = share;
  }
}
