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
  joinBytes,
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
import { lowerLeft, lowerRight, Tap, Taps, upperLeft, upperRight } from './taps';
import { Texture } from './texture';

// The type parameter `Form` is what a lookup gives; see the FORM_ constants of src/core/shader-abi.ts.

export type Rgba = u32;
export type Red = u8;
export type Packed = u16;

export function is<Form, Other>(): bool {
  return sizeof<Form>() === sizeof<Other>();
}

/** Bilinear, with texels from upper left to lower right. Bytes times weights that add up to 256 fit in 16 bits. */
function weigh(right: v128, lower: v128, a: v128, b: v128, c: v128, d: v128): v128 {
  let sum = i16x8.mul(a, upperLeft(right, lower));
  sum = i16x8.add(sum, i16x8.mul(b, upperRight(right, lower)));
  sum = i16x8.add(sum, i16x8.mul(c, lowerLeft(right, lower)));
  return i16x8.add(sum, i16x8.mul(d, lowerRight(right, lower)));
}

export function weighOdd(right: v128, lower: v128, a: v128, b: v128, c: v128, d: v128): v128 {
  return weigh(right, lower, oddBytes(a), oddBytes(b), oddBytes(c), oddBytes(d));
}

/** Where the odd bytes' sum is needed anyway, taking it off again is quicker than masking them. */
export function weighEven<Form>(right: v128, lower: v128, a: v128, b: v128, c: v128, d: v128, odd: v128): v128 {
  if (is<Form, Red>()) return weigh(right, lower, evenBytes(a), evenBytes(b), evenBytes(c), evenBytes(d));
  return i16x8.sub(weigh(right, lower, a, b, c, d), i16x8.mul(odd, i16x8.splat(256)));
}

/** From 255 × 256 for 1 to SHORT_ONE. */
export function toShorts(sums: v128): v128 {
  return i16x8.shr_u(sums, 1);
}

function toBytes(shorts: v128): v128 {
  return i16x8.q15mulr_sat_s(shorts, i16x8.splat(256));
}

export function lowChannel(shorts: v128): v128 {
  return f32x4.mul(toFloats(v128.and(shorts, ints(0xffff))), floats(f32(1) / f32(SHORT_ONE)));
}

export function highChannel(shorts: v128): v128 {
  return f32x4.mul(toFloats(i32x4.shr_u(shorts, 16)), floats(f32(1) / f32(SHORT_ONE)));
}

export function filterBytes<Form>(texture: Texture, first: Taps, rgba: Slice<v128>, count: i32, withAlpha: bool): void {
  const texels = slice<u32>(texture.texels);
  for (let i = 0, taps = first; i < count; i++, taps = taps.next) {
    const upper01 = taps.first.upperPairs(texels, 0);
    const upper23 = taps.first.upperPairs(texels, 2);
    const lower01 = taps.first.lowerPairs(texels, 0);
    const lower23 = taps.first.lowerPairs(texels, 2);
    const a = firsts(upper01, upper23);
    const b = seconds(upper01, upper23);
    const c = firsts(lower01, lower23);
    const d = seconds(lower01, lower23);
    const right = taps.first.rightWeights;
    const lower = taps.first.lowerWeights;
    const odd = weighOdd(right, lower, a, b, c, d);
    let redBlue = toShorts(weighEven<Form>(right, lower, a, b, c, d, odd));
    let greenAlpha = toShorts(odd);
    if (taps.usesSecond) {
      const upper01 = taps.second.upperPairs(texels, 0);
      const upper23 = taps.second.upperPairs(texels, 2);
      const lower01 = taps.second.lowerPairs(texels, 0);
      const lower23 = taps.second.lowerPairs(texels, 2);
      const a = firsts(upper01, upper23);
      const b = seconds(upper01, upper23);
      const c = firsts(lower01, lower23);
      const d = seconds(lower01, lower23);
      const right = taps.second.rightWeights;
      const lower = taps.second.lowerWeights;
      const odd = weighOdd(right, lower, a, b, c, d);
      const between = taps.between;
      redBlue = mixShorts(redBlue, toShorts(weighEven<Form>(right, lower, a, b, c, d, odd)), between);
      greenAlpha = mixShorts(greenAlpha, toShorts(odd), between);
    }
    rgba[i] = is<Form, Packed>() ? joinBytes(toBytes(redBlue), toBytes(greenAlpha)) : lowChannel(redBlue);
    if (!is<Form, Rgba>()) continue;
    rgba[i + BATCH_VECTORS] = lowChannel(greenAlpha);
    rgba[i + 2 * BATCH_VECTORS] = highChannel(redBlue);
    if (withAlpha) rgba[i + 3 * BATCH_VECTORS] = highChannel(greenAlpha);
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
