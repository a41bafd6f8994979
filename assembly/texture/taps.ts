// What the first half of sampling hands to the second: which texels to read, and their weights.

import { loadPairs, storeTransposed } from '../simd/lanes';
import { addressOf, Slice, slice, structAt } from '../simd/slice';
import { fractions, wholeTexels } from './position';
import { Level, Texture } from './texture';

/** Four bilinear samples. */
@unmanaged
export class Tap {
  /** The index of the first texel of the upper pair, and of the lower pair. */
  upper: v128;
  lower: v128;
  /** Positions, whose fractions give the weights. */
  x: v128;
  y: v128;

  /** `start` is the index of the border's first texel in each lane's layer. */
  fill(x: v128, y: v128, pitch: v128, start: v128): void {
    const upper = i32x4.add(i32x4.add(start, wholeTexels(x)), i32x4.mul(wholeTexels(y), pitch));
    this.upper = upper;
    this.lower = i32x4.add(upper, pitch);
    this.x = x;
    this.y = y;
  }

  // Weights are in 1/256, and in both halves of each lane. The filters work them out while they wait for texels.

  get rightWeights(): v128 {
    return fractions(this.x);
  }

  get lowerWeights(): v128 {
    return fractions(this.y);
  }

  upperIndex(lane: i32): i32 {
    return slice<i32>(addressOf(this))[lane];
  }

  lowerIndex(lane: i32): i32 {
    return slice<i32>(addressOf(this))[4 + lane];
  }

  /** The upper pairs of 32-bit texels for two lanes. */
  upperPairs(texels: Slice<u32>, lane: i32): v128 {
    return pairsAt(texels, load<i64>(addressOf(this) + 4 * lane));
  }

  lowerPairs(texels: Slice<u32>, lane: i32): v128 {
    return pairsAt(texels, load<i64>(addressOf(this) + 16 + 4 * lane));
  }
}

// The four texels' weights, which add up to 256, from those of the right pair and the lower pair.

export function lowerRight(right: v128, lower: v128): v128 {
  return i16x8.q15mulr_sat_s(i16x8.shl(right, 7), lower);
}

export function lowerLeft(right: v128, lower: v128): v128 {
  return i16x8.sub(lower, lowerRight(right, lower));
}

export function upperRight(right: v128, lower: v128): v128 {
  return i16x8.sub(right, lowerRight(right, lower));
}

export function upperLeft(right: v128, lower: v128): v128 {
  return i16x8.sub(i16x8.sub(i16x8.splat(256), right), lowerLeft(right, lower));
}

/** Two indices come in one load, as each load has its bounds checked. */
export function pairsAt(texels: Slice<u32>, indices: i64): v128 {
  return loadPairs(texels.addressOf(i32(indices)), texels.addressOf(i32(indices >>> 32)));
}

/** What to read for one vector. Two of Tap follow: in the larger and the smaller level, or in two slices of a volume. */
@unmanaged
export class Taps {
  /** The second Tap's weight, for mixShorts. */
  between: v128;
  /** If not, the second Tap is left unset. */
  usesSecond: i32;

  get first(): Tap {
    return changetype<Tap>(addressOf(this) + HEADER_BYTES);
  }

  get second(): Tap {
    return structAt<Tap>(addressOf(this.first), 1);
  }

  get next(): Taps {
    return changetype<Taps>(addressOf(this) + TAPS_BYTES);
  }

  /** Takes the second Tap's weight from the fractions of a position. */
  weighSecond(position: v128, anyFractions: bool): void {
    this.between = i16x8.shl(fractions(position), 7);
    this.usesSecond = i32(anyFractions);
  }
}

const HEADER_BYTES: i32 = (i32(offsetof<Taps>()) + 15) & ~15;
export const TAPS_BYTES: i32 = HEADER_BYTES + 2 * i32(offsetof<Tap>());

export function levelOf(texture: Texture, level: i32): Level {
  return structAt<Level>(addressOf(texture) + offsetof<Texture>(), level);
}

if (offsetof<Level>() !== 16) ERROR('a Level is read as one vector');

/** The fields of each lane's Level. */
@unmanaged
export class LaneLevels {
  width: v128;
  height: v128;
  pitch: v128;
  start: v128;

  /** Each lane takes the Level that lies so many after `base`. */
  gather(base: Level, levels: v128): void {
    const table = slice<v128>(addressOf(base));
    const first = table[i32x4.extract_lane(levels, 0)];
    const second = table[i32x4.extract_lane(levels, 1)];
    const third = table[i32x4.extract_lane(levels, 2)];
    storeTransposed(addressOf(this), 16, first, second, third, table[i32x4.extract_lane(levels, 3)]);
  }
}
