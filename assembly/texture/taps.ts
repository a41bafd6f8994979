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
  /** The four texels' weights, which add up to 256. Each is in both halves of its lane. */
  upperLeft: v128;
  upperRight: v128;
  lowerLeft: v128;
  lowerRight: v128;

  /** `x` and `y` are positions, `start` is the index of the border's first texel in each lane's layer. */
  fill(x: v128, y: v128, pitch: v128, start: v128): void {
    const upper = i32x4.add(i32x4.add(start, wholeTexels(x)), i32x4.mul(wholeTexels(y), pitch));
    this.upper = upper;
    this.lower = i32x4.add(upper, pitch);

    const right = fractions(x);
    const lower = fractions(y);
    const lowerRight = i16x8.q15mulr_sat_s(i16x8.shl(right, 7), lower);
    const lowerLeft = i16x8.sub(lower, lowerRight);
    this.upperLeft = i16x8.sub(i16x8.sub(i16x8.splat(256), right), lowerLeft);
    this.upperRight = i16x8.sub(right, lowerRight);
    this.lowerLeft = lowerLeft;
    this.lowerRight = lowerRight;
  }

  get rightWeights(): v128 {
    return i16x8.add(this.upperRight, this.lowerRight);
  }

  get lowerWeights(): v128 {
    return i16x8.add(this.lowerLeft, this.lowerRight);
  }

  upperIndex(lane: i32): i32 {
    return slice<i32>(addressOf(this))[lane];
  }

  lowerIndex(lane: i32): i32 {
    return slice<i32>(addressOf(this))[4 + lane];
  }

  /** The upper pairs of 32-bit texels for two lanes. */
  upperPairs(texels: Slice<u32>, lane: i32): v128 {
    return loadPairs(texels.addressOf(this.upperIndex(lane)), texels.addressOf(this.upperIndex(lane + 1)));
  }

  lowerPairs(texels: Slice<u32>, lane: i32): v128 {
    return loadPairs(texels.addressOf(this.lowerIndex(lane)), texels.addressOf(this.lowerIndex(lane + 1)));
  }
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

  /** Takes the second Tap's weight from the fraction of a position, and says whether any lane needs it. */
  weighSecond(position: v128): bool {
    const between = i16x8.shl(fractions(position), 7);
    const usesSecond = v128.any_true(between);
    this.between = between;
    this.usesSecond = i32(usesSecond);
    return usesSecond;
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
