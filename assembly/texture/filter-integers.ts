// The second half of sampling, for the formats that are filtered in 16-bit lanes: the hottest loops of most frames.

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
  loadPairs,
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
import { firstTaps, Tap } from './locate';
import { SHORT_ONE, Texture } from './texture';

/** The upper pairs of 32-bit texels for two lanes. */
export function upperPairs(texels: Slice<u32>, tap: Tap, lane: i32): v128 {
  return loadPairs(texels.addressOf(tap.upperIndex(lane)), texels.addressOf(tap.upperIndex(lane + 1)));
}

export function lowerPairs(texels: Slice<u32>, tap: Tap, lane: i32): v128 {
  return loadPairs(texels.addressOf(tap.lowerIndex(lane)), texels.addressOf(tap.lowerIndex(lane + 1)));
}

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

export function filterBytes(texture: Texture, rgba: Slice<v128>, count: i32): void {
  const texels = slice<u32>(texture.texels);
  for (let i = 0, taps = firstTaps(); i < count; i++, taps = taps.next) {
    let redBlue = ints(0);
    let greenAlpha = redBlue;
    let levelsLeft = taps.usesSmaller;
    const last = levelsLeft;
    do {
      const tap = taps.tap(last - levelsLeft);
      const upper01 = upperPairs(texels, tap, 0);
      const upper23 = upperPairs(texels, tap, 2);
      const lower01 = lowerPairs(texels, tap, 0);
      const lower23 = lowerPairs(texels, tap, 2);
      const even = weighBytes(tap, false, upper01, upper23, lower01, lower23);
      const odd = weighBytes(tap, true, upper01, upper23, lower01, lower23);
      if (levelsLeft === last) {
        redBlue = even;
        greenAlpha = odd;
      } else {
        redBlue = mixShorts(redBlue, even, taps.between);
        greenAlpha = mixShorts(greenAlpha, odd, taps.between);
      }
    } while (--levelsLeft >= 0);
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

export function filterShorts(texture: Texture, rgba: Slice<v128>, count: i32): void {
  const texels = slice<u64>(texture.texels);
  for (let i = 0, taps = firstTaps(); i < count; i++, taps = taps.next) {
    let redGreen = ints(0);
    let blueAlpha = redGreen;
    for (let level = 0; level <= taps.usesSmaller; level++) {
      const tap = taps.tap(level);
      const weightX = i16x8.shl(i16x8.add(tap.upperRight, tap.lowerRight), 7);
      const weightY = i16x8.shl(i16x8.add(tap.lowerLeft, tap.lowerRight), 7);
      const a = mixedPair(texels, tap, 0, spread0(weightY));
      const b = mixedPair(texels, tap, 1, spread1(weightY));
      const c = mixedPair(texels, tap, 2, spread2(weightY));
      const d = mixedPair(texels, tap, 3, spread3(weightY));
      const first = mixShorts(column0(a, b, c, d), column2(a, b, c, d), weightX);
      const second = mixShorts(column1(a, b, c, d), column3(a, b, c, d), weightX);
      if (level === 0) {
        redGreen = first;
        blueAlpha = second;
      } else {
        redGreen = mixShorts(redGreen, first, taps.between);
        blueAlpha = mixShorts(blueAlpha, second, taps.between);
      }
    }
    rgba[i] = lowChannel(redGreen);
    rgba[i + BATCH_VECTORS] = highChannel(redGreen);
    rgba[i + 2 * BATCH_VECTORS] = lowChannel(blueAlpha);
    rgba[i + 3 * BATCH_VECTORS] = highChannel(blueAlpha);
  }
}
