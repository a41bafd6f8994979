// The first half of sampling, the same for every format: from coordinates to texel indices and weights.

import { scratch, TAPS } from '../scratch';
import { allEqual, column0, column1, column2, column3, firstLane, floats, ints, rounded } from '../simd/lanes';
import { addressOf, Slice, slice, structAt } from '../simd/slice';
import { levelOf } from './texels';
import { Level, Texture, Wrap } from './texture';

/** Four bilinear samples. Weights are for mixShorts, in both halves of their lanes. */
@unmanaged
export class Tap {
  /** The index of the first texel of the upper pair, and of the lower pair. */
  upper: v128;
  lower: v128;
  weightX: v128;
  weightY: v128;
}

/** What to read for one vector. Its Tap in the larger level follows, and then that in the smaller. */
@unmanaged
export class Taps {
  /** The smaller level's weight. */
  between: v128;
  /** If not, the second Tap is left unset. */
  usesSmaller: i32;

  tap(index: i32): Tap {
    return structAt<Tap>(addressOf(this) + 32, index);
  }
}

const TAPS_BYTES = 32 + 2 * 64;

export function batchTaps(): usize {
  return scratch(TAPS);
}

export function tapsAt(batch: usize, vector: i32): Taps {
  return changetype<Taps>(batch + vector * TAPS_BYTES);
}

/** Into 0..1, whatever the input; NaN gives 0. */
function wrapped(coordinates: v128, wrap: Wrap): v128 {
  let result = coordinates;
  if (wrap === Wrap.Repeat) {
    result = f32x4.sub(coordinates, f32x4.floor(coordinates));
  } else if (wrap === Wrap.Mirror) {
    const nearestEven = f32x4.nearest(f32x4.mul(coordinates, floats(0.5)));
    result = f32x4.abs(f32x4.sub(coordinates, f32x4.add(nearestEven, nearestEven)));
  }
  return i32x4.min_s(v128.and(result, f32x4.gt(result, floats(0))), floats(1));
}

/** The low eight bits as a weight. */
function fractionWeights(fixed: v128): v128 {
  return i32x4.mul(v128.and(fixed, ints(255)), ints(0x00800080));
}

/** In 1/256 texel from the centre of the border's first texel. Lanes in `nearest` move to their texel's centre. */
function fixedPosition(coordinates: v128, size: v128, anyNearest: bool, nearest: v128): v128 {
  const scaled = f32x4.mul(coordinates, size);
  const linear = i32x4.add(rounded(scaled), ints(128));
  if (!anyNearest) return linear;
  return v128.bitselect(v128.and(i32x4.add(rounded(f32x4.floor(scaled)), ints(256)), ints(~255)), linear, nearest);
}

function locateTap(
  tap: Tap,
  levels: usize,
  level: v128,
  u: v128,
  v: v128,
  faces: usize,
  anyNearest: bool,
  nearest: v128,
): void {
  const first = addressOf(structAt<Level>(levels, firstLane(level)));
  let width = v128.load32_splat(first, offsetof<Level>('width'));
  let height = v128.load32_splat(first, offsetof<Level>('height'));
  let pitch = v128.load32_splat(first, offsetof<Level>('pitch'));
  let start = v128.load32_splat(first, offsetof<Level>('start'));
  if (!allEqual(level, ints(firstLane(level)))) {
    const table = slice<v128>(levels);
    const level0 = table[firstLane(level)];
    const level1 = table[i32x4.extract_lane(level, 1)];
    const level2 = table[i32x4.extract_lane(level, 2)];
    const level3 = table[i32x4.extract_lane(level, 3)];
    width = column0(level0, level1, level2, level3);
    height = column1(level0, level1, level2, level3);
    pitch = column2(level0, level1, level2, level3);
    start = column3(level0, level1, level2, level3);
  }
  const x = fixedPosition(u, width, anyNearest, nearest);
  const y = fixedPosition(v, height, anyNearest, nearest);
  let rows = i32x4.shr_u(y, 8);
  // A cube's faces are square, so each has as many rows as its pitch.
  if (faces) rows = i32x4.add(rows, i32x4.mul(i32x4.min_u(v128.load(faces), ints(5)), pitch));
  const upper = i32x4.add(i32x4.add(start, i32x4.shr_u(x, 8)), i32x4.mul(rows, pitch));
  tap.upper = upper;
  tap.lower = i32x4.add(upper, pitch);
  tap.weightX = fractionWeights(x);
  tap.weightY = fractionWeights(y);
}

/** Fills the batch's Taps. With no `levels` it magnifies. */
export function locate(
  texture: Texture,
  us: Slice<v128>,
  vs: Slice<v128>,
  faces: Slice<v128>,
  levels: Slice<v128>,
  count: i32,
): void {
  const batch = batchTaps();
  const table = addressOf(levelOf(texture, 0));
  const wrapS = texture.wrapS;
  const wrapT = texture.wrapT;
  const hasLevels = texture.needsLevel !== 0 && addressOf(levels) !== 0;
  const hasFaces = texture.faces > 1;
  const lastLevel = floats(f32(texture.levels - 1));
  const mipmapNearest = texture.mipmapNearest;
  const anyNearest = (texture.magnifyNearest | texture.minifyNearest) !== 0;
  const magnifyNearest = ints(-texture.magnifyNearest);
  const minifyNearest = ints(-texture.minifyNearest);

  for (let i = 0; i < count; i++) {
    const taps = tapsAt(batch, i);
    const u = wrapped(us[i], wrapS);
    const v = wrapped(vs[i], wrapT);
    const face = hasFaces ? faces.addressOf(i) : 0;
    if (!hasLevels) {
      taps.usesSmaller = 0;
      locateTap(taps.tap(0), table, ints(0), u, v, face, anyNearest, magnifyNearest);
      continue;
    }
    const minifies = f32x4.gt(levels[i], floats(0));
    const nearest = v128.bitselect(minifyNearest, magnifyNearest, minifies);
    let fixed = rounded(f32x4.mul(i32x4.min_s(v128.and(levels[i], minifies), lastLevel), floats(256)));
    if (mipmapNearest) fixed = v128.and(i32x4.add(fixed, ints(127)), ints(~255));
    const larger = i32x4.shr_u(fixed, 8);
    const between = fractionWeights(fixed);
    taps.between = between;
    taps.usesSmaller = i32(v128.any_true(between));
    locateTap(taps.tap(0), table, larger, u, v, face, anyNearest, nearest);
    if (taps.usesSmaller) locateTap(taps.tap(1), table, i32x4.add(larger, ints(1)), u, v, face, anyNearest, nearest);
  }
}
