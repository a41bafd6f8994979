// The second half of sampling, for the layouts that are filtered in 16-bit lanes: the hottest loops of most frames.

import { BATCH_VECTORS } from '../../src/core/shader-abi';
import {
  column0,
  column1,
  column2,
  column3,
  evenBytes,
  firsts,
  floats,
  ints,
  mixShorts,
  oddBytes,
  seconds,
  spread0,
  spread1,
  spread2,
  spread3,
  toFloats,
} from '../simd/lanes';
import { Slice, slice } from '../simd/slice';
import { SHORT_ONE } from '../surface';
import { Tap, Taps } from './taps';
import { Texture } from './texture';

function channelPair(texels: v128, odd: bool): v128 {
  return odd ? oddBytes(texels) : evenBytes(texels);
}

/** Red and blue, or green and alpha, with SHORT_ONE for 1. Bytes times weights that add up to 256 fit in 16 bits. */
function weighBytes(tap: Tap, odd: bool, upper01: v128, upper23: v128, lower01: v128, lower23: v128): v128 {
  let sum = i16x8.mul(channelPair(firsts(upper01, upper23), odd), tap.upperLeft);
  sum = i16x8.add(sum, i16x8.mul(channelPair(seconds(upper01, upper23), odd), tap.upperRight));
  sum = i16x8.add(sum, i16x8.mul(channelPair(firsts(lower01, lower23), odd), tap.lowerLeft));
  return i16x8.shr_u(i16x8.add(sum, i16x8.mul(channelPair(seconds(lower01, lower23), odd), tap.lowerRight)), 1);
}

function lowChannel(shorts: v128): v128 {
  return f32x4.mul(toFloats(v128.and(shorts, ints(0xffff))), floats(f32(1) / f32(SHORT_ONE)));
}

function highChannel(shorts: v128): v128 {
  return f32x4.mul(toFloats(i32x4.shr_u(shorts, 16)), floats(f32(1) / f32(SHORT_ONE)));
}

export function filterBytes(texture: Texture, first: Taps, rgba: Slice<v128>, count: i32): void {
  const texels = slice<u32>(texture.texels);
  for (let i = 0, taps = first; i < count; i++, taps = taps.next) {
    let tap = taps.first;
    let upper01 = tap.upperPairs(texels, 0);
    let upper23 = tap.upperPairs(texels, 2);
    let lower01 = tap.lowerPairs(texels, 0);
    let lower23 = tap.lowerPairs(texels, 2);
    let redBlue = weighBytes(tap, false, upper01, upper23, lower01, lower23);
    let greenAlpha = weighBytes(tap, true, upper01, upper23, lower01, lower23);
    if (taps.usesSecond) {
      tap = taps.second;
      upper01 = tap.upperPairs(texels, 0);
      upper23 = tap.upperPairs(texels, 2);
      lower01 = tap.lowerPairs(texels, 0);
      lower23 = tap.lowerPairs(texels, 2);
      redBlue = mixShorts(redBlue, weighBytes(tap, false, upper01, upper23, lower01, lower23), taps.between);
      greenAlpha = mixShorts(greenAlpha, weighBytes(tap, true, upper01, upper23, lower01, lower23), taps.between);
    }
    rgba[i] = lowChannel(redBlue);
    rgba[i + BATCH_VECTORS] = lowChannel(greenAlpha);
    rgba[i + 2 * BATCH_VECTORS] = highChannel(redBlue);
    rgba[i + 3 * BATCH_VECTORS] = highChannel(greenAlpha);
  }
}

/** One lane's left and right texel, each mixed with the one below. */
function mixedPair(texels: Slice<u64>, tap: Tap, lane: i32, weight: v128): v128 {
  return mixShorts(texels.fourAt(tap.upperIndex(lane)), texels.fourAt(tap.lowerIndex(lane)), weight);
}

export function filterShorts(texture: Texture, first: Taps, rgba: Slice<v128>, count: i32): void {
  const texels = slice<u64>(texture.texels);
  for (let i = 0, taps = first; i < count; i++, taps = taps.next) {
    let tap = taps.first;
    let weightX = i16x8.shl(tap.rightWeights, 7);
    let weightY = i16x8.shl(tap.lowerWeights, 7);
    let a = mixedPair(texels, tap, 0, spread0(weightY));
    let b = mixedPair(texels, tap, 1, spread1(weightY));
    let c = mixedPair(texels, tap, 2, spread2(weightY));
    let d = mixedPair(texels, tap, 3, spread3(weightY));
    let redGreen = mixShorts(column0(a, b, c, d), column2(a, b, c, d), weightX);
    let blueAlpha = mixShorts(column1(a, b, c, d), column3(a, b, c, d), weightX);
    if (taps.usesSecond) {
      tap = taps.second;
      weightX = i16x8.shl(tap.rightWeights, 7);
      weightY = i16x8.shl(tap.lowerWeights, 7);
      a = mixedPair(texels, tap, 0, spread0(weightY));
      b = mixedPair(texels, tap, 1, spread1(weightY));
      c = mixedPair(texels, tap, 2, spread2(weightY));
      d = mixedPair(texels, tap, 3, spread3(weightY));
      redGreen = mixShorts(redGreen, mixShorts(column0(a, b, c, d), column2(a, b, c, d), weightX), taps.between);
      blueAlpha = mixShorts(blueAlpha, mixShorts(column1(a, b, c, d), column3(a, b, c, d), weightX), taps.between);
    }
    rgba[i] = lowChannel(redGreen);
    rgba[i + BATCH_VECTORS] = highChannel(redGreen);
    rgba[i + 2 * BATCH_VECTORS] = lowChannel(blueAlpha);
    rgba[i + 3 * BATCH_VECTORS] = highChannel(blueAlpha);
  }
}
