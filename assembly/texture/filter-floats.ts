// The second half of sampling, for float colours and for depths.

import { ROW_BYTES } from '../../src/core/shader-abi';
import { passesDepth } from '../raster/depth';
import { AnyDepth } from '../raster/variants';
import { scratch, TEXELS } from '../scratch';
import { firstLane, firsts, floats, mixFloats, saturateAny, seconds, storeTransposed, toFloats } from '../simd/lanes';
import { addressOf, Slice, slice } from '../simd/slice';
import { lowerPairs, upperPairs } from './filter-integers';
import { firstTaps, Tap } from './locate';
import { Texture } from './texture';

/** From weights in both halves of each lane, of which `whole` would be 1. */
function floatWeights(weights: v128, whole: f32): v128 {
  return f32x4.mul(toFloats(i32x4.shr_u(weights, 16)), floats(f32(1) / whole));
}

/** A texel with no weight has no effect, even if it is infinite. */
function mixWeighted(from: v128, to: v128, weights: v128, whole: f32): v128 {
  return firstLane(weights) ? mixFloats(from, to, floatWeights(weights, whole)) : from;
}

/** One lane's sample, whose channels are the result's lanes. */
function bilinearColor(texels: Slice<v128>, tap: Tap, lane: i32): v128 {
  const upper = texels.from(tap.upperIndex(lane));
  const lower = texels.from(tap.lowerIndex(lane));
  const words = slice<i32>(addressOf(tap) + 4 * lane);
  const lowerRight = words.spreadLane(offsetof<Tap>('lowerRight') / 4);
  const weightX = i16x8.add(words.spreadLane(offsetof<Tap>('upperRight') / 4), lowerRight);
  const weightY = i16x8.add(words.spreadLane(offsetof<Tap>('lowerLeft') / 4), lowerRight);
  const above = mixWeighted(upper[0], upper[1], weightX, 256);
  return mixWeighted(above, mixWeighted(lower[0], lower[1], weightX, 256), weightY, 256);
}

export function filterFloats(texture: Texture, rgba: Slice<v128>, count: i32): void {
  const texels = slice<v128>(texture.texels);
  const colors = slice<v128>(scratch(TEXELS));
  for (let i = 0, taps = firstTaps(); i < count; i++, taps = taps.next) {
    for (let lane = 0; lane < 4; lane++) {
      const color = bilinearColor(texels, taps.tap(0), lane);
      const between = slice<i32>(addressOf(taps)).spreadLane(lane);
      colors[lane] = taps.usesSmaller
        ? mixWeighted(color, bilinearColor(texels, taps.tap(1), lane), between, 32768)
        : color;
    }
    storeTransposed(rgba.addressOf(i), ROW_BYTES, colors[0], colors[1], colors[2], colors[3]);
  }
}

export function filterDepths(texture: Texture, depths: Slice<v128>, count: i32): void {
  const texels = slice<u32>(texture.texels);
  for (let i = 0, taps = firstTaps(); i < count; i++, taps = taps.next) {
    const tap = taps.tap(0);
    const upper01 = upperPairs(texels, tap, 0);
    const upper23 = upperPairs(texels, tap, 2);
    const lower01 = lowerPairs(texels, tap, 0);
    const lower23 = lowerPairs(texels, tap, 2);
    const weightX = floatWeights(i16x8.add(tap.upperRight, tap.lowerRight), 256);
    const upper = mixFloats(firsts(upper01, upper23), seconds(upper01, upper23), weightX);
    const lower = mixFloats(firsts(lower01, lower23), seconds(lower01, lower23), weightX);
    depths[i] = mixFloats(upper, lower, floatWeights(i16x8.add(tap.lowerLeft, tap.lowerRight), 256));
  }
}

/** The weight of each depth that passes. */
function passing(compare: i32, references: v128, depths: v128, weights: v128): v128 {
  return v128.and(passesDepth<AnyDepth>(compare, references, depths), weights);
}

/** The share of the four depths that pass the texture's comparison. */
export function filterShadow(texture: Texture, references: Slice<v128>, lit: Slice<v128>, count: i32): void {
  const texels = slice<u32>(texture.texels);
  const compare = texture.compare;
  for (let i = 0, taps = firstTaps(); i < count; i++, taps = taps.next) {
    const tap = taps.tap(0);
    const reference = saturateAny(references[i]);
    const upper01 = upperPairs(texels, tap, 0);
    const upper23 = upperPairs(texels, tap, 2);
    const lower01 = lowerPairs(texels, tap, 0);
    const lower23 = lowerPairs(texels, tap, 2);
    let sum = passing(compare, reference, firsts(upper01, upper23), tap.upperLeft);
    sum = i16x8.add(sum, passing(compare, reference, seconds(upper01, upper23), tap.upperRight));
    sum = i16x8.add(sum, passing(compare, reference, firsts(lower01, lower23), tap.lowerLeft));
    sum = i16x8.add(sum, passing(compare, reference, seconds(lower01, lower23), tap.lowerRight));
    lit[i] = floatWeights(sum, 256);
  }
}
