// The second half of sampling: reads the texels that the batch's Taps name, and mixes them.

import { BATCH_VECTORS, ROW_BYTES } from '../../src/core/shader-abi';
import { passesDepth } from '../raster/depth';
import { AnyDepth } from '../raster/variants';
import { scratch, TEXELS } from '../scratch';
import {
  column0,
  column1,
  column2,
  column3,
  firsts,
  floats,
  ints,
  loadPairs,
  mixFloats,
  mixShorts,
  saturate,
  seconds,
  storeTransposed,
  toFloats,
} from '../simd/lanes';
import { addressOf, Slice, slice } from '../simd/slice';
import { batchTaps, Tap, tapsAt } from './locate';
import { SHORT_ONE, Texture } from './texture';

/** Two vectors of 16-bit lanes that hold two channels each, for four samples. */
@unmanaged
class Shorts {
  first: v128;
  second: v128;
}

function upperIndex(tap: Tap, lane: i32): i32 {
  return slice<i32>(addressOf(tap) + offsetof<Tap>('upper'))[lane];
}

function lowerIndex(tap: Tap, lane: i32): i32 {
  return slice<i32>(addressOf(tap) + offsetof<Tap>('lower'))[lane];
}

/** The upper pairs of 32-bit texels for two lanes. */
function upperPairs(texels: Slice<u32>, tap: Tap, lane: i32): v128 {
  return loadPairs(texels.addressOf(upperIndex(tap, lane)), texels.addressOf(upperIndex(tap, lane + 1)));
}

function lowerPairs(texels: Slice<u32>, tap: Tap, lane: i32): v128 {
  return loadPairs(texels.addressOf(lowerIndex(tap, lane)), texels.addressOf(lowerIndex(tap, lane + 1)));
}

/** Bytes times 128, which leaves room for a sign and keeps seven bits of fraction. */
function redAndBlue(texels: v128): v128 {
  return i16x8.shr_u(i16x8.shl(texels, 8), 1);
}

function greenAndAlpha(texels: v128): v128 {
  return i16x8.shl(i16x8.shr_u(texels, 8), 7);
}

function mixFour(tap: Tap, upperLeft: v128, upperRight: v128, lowerLeft: v128, lowerRight: v128): v128 {
  const weightX = tap.weightX;
  return mixShorts(mixShorts(upperLeft, upperRight, weightX), mixShorts(lowerLeft, lowerRight, weightX), tap.weightY);
}

/** Gives red and blue, then green and alpha. */
function bilinearBytes(texels: Slice<u32>, tap: Tap, result: Shorts): void {
  const upper01 = upperPairs(texels, tap, 0);
  const upper23 = upperPairs(texels, tap, 2);
  const lower01 = lowerPairs(texels, tap, 0);
  const lower23 = lowerPairs(texels, tap, 2);
  const a = firsts(upper01, upper23);
  const b = seconds(upper01, upper23);
  const c = firsts(lower01, lower23);
  const d = seconds(lower01, lower23);
  const first = mixFour(tap, redAndBlue(a), redAndBlue(b), redAndBlue(c), redAndBlue(d));
  result.second = mixFour(tap, greenAndAlpha(a), greenAndAlpha(b), greenAndAlpha(c), greenAndAlpha(d));
  result.first = first;
}

/** One lane's left and right texel, each mixed with the one below. */
function mixedPair(texels: Slice<u64>, tap: Tap, lane: i32): v128 {
  const weight = slice<i32>(addressOf(tap) + offsetof<Tap>('weightY')).splat(lane);
  return mixShorts(texels.fourAt(upperIndex(tap, lane)), texels.fourAt(lowerIndex(tap, lane)), weight);
}

/** Gives red and green, then blue and alpha. */
function bilinearShorts(texels: Slice<u64>, tap: Tap, result: Shorts): void {
  const a = mixedPair(texels, tap, 0);
  const b = mixedPair(texels, tap, 1);
  const c = mixedPair(texels, tap, 2);
  const d = mixedPair(texels, tap, 3);
  const weightX = tap.weightX;
  result.first = mixShorts(column0(a, b, c, d), column2(a, b, c, d), weightX);
  result.second = mixShorts(column1(a, b, c, d), column3(a, b, c, d), weightX);
}

function bilinear<Texel>(texels: usize, tap: Tap, result: Shorts): void {
  if (sizeof<Texel>() === 4) bilinearBytes(slice<u32>(texels), tap, result);
  else bilinearShorts(slice<u64>(texels), tap, result);
}

function lowChannel(shorts: v128): v128 {
  return f32x4.mul(toFloats(v128.and(shorts, ints(0xffff))), floats(f32(1) / f32(SHORT_ONE)));
}

function highChannel(shorts: v128): v128 {
  return f32x4.mul(toFloats(i32x4.shr_u(shorts, 16)), floats(f32(1) / f32(SHORT_ONE)));
}

/** For Format.Rgba8, whose Texel is a u32, and Format.Rgba16, whose Texel is a u64. */
export function filterIntegers<Texel>(texture: Texture, rgba: Slice<v128>, count: i32): void {
  const batch = batchTaps();
  const texels = texture.texels;
  for (let i = 0; i < count; i++) {
    const taps = tapsAt(batch, i);
    // A Tap is read once, so its result can take its place.
    const result = changetype<Shorts>(taps.tap(0));
    bilinear<Texel>(texels, taps.tap(0), result);
    let first = result.first;
    let second = result.second;
    if (taps.usesSmaller) {
      bilinear<Texel>(texels, taps.tap(1), result);
      first = mixShorts(first, result.first, taps.between);
      second = mixShorts(second, result.second, taps.between);
    }
    rgba[i] = lowChannel(first);
    rgba[i + BATCH_VECTORS] = sizeof<Texel>() === 4 ? lowChannel(second) : highChannel(first);
    rgba[i + 2 * BATCH_VECTORS] = sizeof<Texel>() === 4 ? highChannel(first) : lowChannel(second);
    rgba[i + 3 * BATCH_VECTORS] = highChannel(second);
  }
}

function floatWeights(weights: v128): v128 {
  return f32x4.mul(toFloats(i32x4.shr_u(weights, 16)), floats(f32(1) / 32768));
}

/** A texel with no weight has no effect, even if it is infinite. */
function mixWeighted(from: v128, to: v128, weights: v128): v128 {
  return v128.bitselect(from, mixFloats(from, to, floatWeights(weights)), i32x4.eq(weights, ints(0)));
}

function bilinearFloats(texels: Slice<v128>, tap: Tap, lane: i32): v128 {
  const upper = texels.from(upperIndex(tap, lane));
  const lower = texels.from(lowerIndex(tap, lane));
  const weightX = slice<i32>(addressOf(tap) + offsetof<Tap>('weightX')).splat(lane);
  const weightY = slice<i32>(addressOf(tap) + offsetof<Tap>('weightY')).splat(lane);
  return mixWeighted(mixWeighted(upper[0], upper[1], weightX), mixWeighted(lower[0], lower[1], weightX), weightY);
}

export function filterFloats(texture: Texture, rgba: Slice<v128>, count: i32): void {
  const texels = slice<v128>(texture.texels);
  const colors = slice<v128>(scratch(TEXELS));
  for (let i = 0; i < count; i++) {
    const taps = tapsAt(batchTaps(), i);
    for (let lane = 0; lane < 4; lane++) {
      const color = bilinearFloats(texels, taps.tap(0), lane);
      const between = slice<i32>(addressOf(taps)).splat(lane);
      colors[lane] = taps.usesSmaller ? mixWeighted(color, bilinearFloats(texels, taps.tap(1), lane), between) : color;
    }
    storeTransposed(rgba.addressOf(i), ROW_BYTES, colors[0], colors[1], colors[2], colors[3]);
  }
}

/** With references, 1 for each depth that passes the comparison and 0 for the others; without, the depths. */
function compared(texture: Texture, references: Slice<v128>, i: i32, depths: v128): v128 {
  if (!addressOf(references)) return depths;
  return v128.and(passesDepth<AnyDepth>(texture.compare, saturate(references[i]), depths), floats(1));
}

export function filterDepths(texture: Texture, references: Slice<v128>, results: Slice<v128>, count: i32): void {
  const texels = slice<u32>(texture.texels);
  for (let i = 0; i < count; i++) {
    const tap = tapsAt(batchTaps(), i).tap(0);
    const upper01 = upperPairs(texels, tap, 0);
    const upper23 = upperPairs(texels, tap, 2);
    const lower01 = lowerPairs(texels, tap, 0);
    const lower23 = lowerPairs(texels, tap, 2);
    const upperLeft = compared(texture, references, i, firsts(upper01, upper23));
    const upperRight = compared(texture, references, i, seconds(upper01, upper23));
    const lowerLeft = compared(texture, references, i, firsts(lower01, lower23));
    const lowerRight = compared(texture, references, i, seconds(lower01, lower23));
    const weightX = floatWeights(tap.weightX);
    const upper = mixFloats(upperLeft, upperRight, weightX);
    results[i] = mixFloats(upper, mixFloats(lowerLeft, lowerRight, weightX), floatWeights(tap.weightY));
  }
}
