// The second half of sampling, for texels of four 32-bit channels.

import { ROW_BYTES } from '../../src/core/shader-abi';
import { floats, spread0, spread1, spread2, spread3, storeTransposed } from '../simd/lanes';
import { Slice, slice } from '../simd/slice';
import { Tap, Taps } from './taps';
import { Texture } from './texture';
import { floatWeights, mixWeighted } from './weights';

/** For integers, and for floats that are not filtered: the bits of each lane's first texel. */
export function copyWords(texture: Texture, first: Taps, rgba: Slice<v128>, count: i32): void {
  const texels = slice<v128>(texture.texels);
  for (let i = 0, taps = first; i < count; i++, taps = taps.next) {
    const tap = taps.first;
    const a = texels[tap.upperIndex(0)];
    const b = texels[tap.upperIndex(1)];
    storeTransposed(rgba.addressOf(i), ROW_BYTES, a, b, texels[tap.upperIndex(2)], texels[tap.upperIndex(3)]);
  }
}

// These two give one lane's sample, whose channels are the result's lanes.

function bilinear(texels: Slice<v128>, tap: Tap, lane: i32, weightX: v128, weightY: v128): v128 {
  const upper = texels.from(tap.upperIndex(lane));
  const lower = texels.from(tap.lowerIndex(lane));
  return mixWeighted(mixWeighted(upper[0], upper[1], weightX), mixWeighted(lower[0], lower[1], weightX), weightY);
}

/** Adding 0 turns -0 into 0, as mixing does. A lane's bits must not depend on which way the other lanes send it. */
function onCentre(texels: Slice<v128>, tap: Tap, lane: i32): v128 {
  return f32x4.add(texels[tap.upperIndex(lane)], floats(0));
}

export function filterFloats(texture: Texture, first: Taps, rgba: Slice<v128>, count: i32): void {
  const texels = slice<v128>(texture.texels);
  for (let i = 0, taps = first; i < count; i++, taps = taps.next) {
    let tap = taps.first;
    let weightX = floatWeights(tap.rightWeights, 256);
    let weightY = floatWeights(tap.lowerWeights, 256);
    // A pass over a picture of its own size mostly samples the centres of texels.
    const isOnCentres = !v128.any_true(v128.or(weightX, weightY));
    let a: v128, b: v128, c: v128, d: v128;
    if (isOnCentres) {
      a = onCentre(texels, tap, 0);
      b = onCentre(texels, tap, 1);
      c = onCentre(texels, tap, 2);
      d = onCentre(texels, tap, 3);
    } else {
      a = bilinear(texels, tap, 0, spread0(weightX), spread0(weightY));
      b = bilinear(texels, tap, 1, spread1(weightX), spread1(weightY));
      c = bilinear(texels, tap, 2, spread2(weightX), spread2(weightY));
      d = bilinear(texels, tap, 3, spread3(weightX), spread3(weightY));
    }
    if (taps.usesSecond) {
      tap = taps.second;
      weightX = floatWeights(tap.rightWeights, 256);
      weightY = floatWeights(tap.lowerWeights, 256);
      const between = floatWeights(taps.between, 32768);
      a = mixWeighted(a, bilinear(texels, tap, 0, spread0(weightX), spread0(weightY)), spread0(between));
      b = mixWeighted(b, bilinear(texels, tap, 1, spread1(weightX), spread1(weightY)), spread1(between));
      c = mixWeighted(c, bilinear(texels, tap, 2, spread2(weightX), spread2(weightY)), spread2(between));
      d = mixWeighted(d, bilinear(texels, tap, 3, spread3(weightX), spread3(weightY)), spread3(between));
    }
    storeTransposed(rgba.addressOf(i), ROW_BYTES, a, b, c, d);
  }
}
