// The first half of sampling, the same for every format: from coordinates to texel indices and weights.

import { BATCH_VECTORS, MAX_UNBATCHED_VECTORS } from '../../src/core/shader-abi';
import { LAST_LOCATED, LEVEL_FIELDS, QUEUED_RUNS, SHADER_RUNS, scratch, TAPS } from '../scratch';
import { allEqual, firstLane, floats, ints, storeTransposed } from '../simd/lanes';
import { addressOf, Slice, slice, structAt } from '../simd/slice';
import { levelOf } from './texels';
import { Level, Texture, Wrap } from './texture';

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

  upperIndex(lane: i32): i32 {
    return slice<i32>(addressOf(this))[lane];
  }

  lowerIndex(lane: i32): i32 {
    return slice<i32>(addressOf(this))[4 + lane];
  }
}

/** From the start of a Taps to its first Tap. */
const TAPS_HEADER_BYTES = 32;

/** What to read for one vector. Its Tap in the larger level follows, and then that in the smaller. */
@unmanaged
export class Taps {
  /** The smaller level's weight, for mixShorts. */
  between: v128;
  /** If not, the second Tap is left unset. */
  usesSmaller: i32;

  tap(index: i32): Tap {
    return structAt<Tap>(addressOf(this) + TAPS_HEADER_BYTES, index);
  }

  get next(): Taps {
    return changetype<Taps>(addressOf(this.tap(2)));
  }
}

if (i32(offsetof<Taps>()) > TAPS_HEADER_BYTES) ERROR('TAPS_HEADER_BYTES is too small');
if (TAPS + BATCH_VECTORS * (TAPS_HEADER_BYTES + 2 * offsetof<Tap>()) > QUEUED_RUNS) ERROR('TAPS is too small');

export function firstTaps(): Taps {
  return changetype<Taps>(scratch(TAPS));
}

/** Into 0..1, whatever the input. As unsigned integers, NaNs of either sign are above 1. */
function wrapped(coordinates: v128, wrap: Wrap): v128 {
  let result = coordinates;
  if (wrap === Wrap.Repeat) {
    result = f32x4.sub(coordinates, f32x4.floor(coordinates));
  } else if (wrap === Wrap.Clamp) {
    result = v128.and(coordinates, f32x4.gt(coordinates, floats(0)));
  } else {
    const nearestEven = f32x4.nearest(f32x4.mul(coordinates, floats(0.5)));
    result = f32x4.abs(f32x4.sub(coordinates, f32x4.add(nearestEven, nearestEven)));
  }
  return i32x4.min_u(result, floats(1));
}

/** 2²³: a float from there up has its whole part in its low bits. */
const WHOLE: f32 = 8388608;

/**
 * In the low 23 bits: the position in 1/256 texel from the centre of the border's first texel. Lanes in `nearest` move to
 * their texel's centre.
 */
function fixedPosition(coordinates: v128, size: v128, anyNearest: bool, nearest: v128): v128 {
  const scaled = f32x4.mul(coordinates, size);
  const linear = f32x4.add(scaled, floats(WHOLE + 128));
  if (!anyNearest) return linear;
  return v128.bitselect(v128.and(f32x4.add(f32x4.floor(scaled), floats(WHOLE + 256)), ints(~255)), linear, nearest);
}

function wholeTexels(position: v128): v128 {
  return i32x4.shr_u(i32x4.shl(position, 9), 17);
}

/** The low eight bits, times `scale`, in both halves of each lane. */
function fractions(fixed: v128, scale: i32): v128 {
  return i32x4.mul(v128.and(fixed, ints(255)), ints(scale * 0x10001));
}

/** `x` and `y` are from fixedPosition, `faces` is the address of a vector or 0, and the rest are of each lane's Level. */
function fillTap(tap: Tap, x: v128, y: v128, faces: usize, pitch: v128, start: v128): void {
  let rows = wholeTexels(y);
  // A cube's faces are square, so each has as many rows as its pitch.
  if (faces) rows = i32x4.add(rows, i32x4.mul(i32x4.min_u(v128.load(faces), ints(5)), pitch));
  const upper = i32x4.add(i32x4.add(start, wholeTexels(x)), i32x4.mul(rows, pitch));
  tap.upper = upper;
  tap.lower = i32x4.add(upper, pitch);

  const right = fractions(x, 1);
  const lower = fractions(y, 1);
  const lowerRight = i16x8.q15mulr_sat_s(i16x8.shl(right, 7), lower);
  const lowerLeft = i16x8.sub(lower, lowerRight);
  tap.upperLeft = i16x8.sub(i16x8.sub(i16x8.splat(256), right), lowerLeft);
  tap.upperRight = i16x8.sub(right, lowerRight);
  tap.lowerLeft = lowerLeft;
  tap.lowerRight = lowerRight;
}

/** For a texture whose samples do not depend on the level of detail, or one that is to be magnified. */
function locateInFirstLevel(texture: Texture, us: Slice<v128>, vs: Slice<v128>, faces: Slice<v128>, count: i32): void {
  const level = levelOf(texture, 0);
  const width = floats(level.width);
  const height = floats(level.height);
  const pitch = ints(level.pitch);
  const start = ints(level.start);
  const wrapS = texture.wrapS;
  const wrapT = texture.wrapT;
  const hasFaces = texture.faces > 1;
  const isNearest = texture.magnifyNearest !== 0;
  for (let i = 0, taps = firstTaps(); i < count; i++, taps = taps.next) {
    const x = fixedPosition(wrapped(us[i], wrapS), width, isNearest, ints(-1));
    const y = fixedPosition(wrapped(vs[i], wrapT), height, isNearest, ints(-1));
    taps.usesSmaller = 0;
    fillTap(taps.tap(0), x, y, hasFaces ? faces.addressOf(i) : 0, pitch, start);
  }
}

function locateInLevels(
  texture: Texture,
  us: Slice<v128>,
  vs: Slice<v128>,
  faces: Slice<v128>,
  levels: Slice<v128>,
  count: i32,
): void {
  const wrapS = texture.wrapS;
  const wrapT = texture.wrapT;
  const hasFaces = texture.faces > 1;
  const lastLevel = floats(f32(texture.levels - 1));
  const mipmapNearest = texture.mipmapNearest;
  const anyNearest = (texture.magnifyNearest | texture.minifyNearest) !== 0;
  const table = slice<v128>(addressOf(levelOf(texture, 0)));
  // The fields of each lane's two Levels, transposed. They seldom change from one vector to the next.
  const fields = slice<v128>(scratch(LEVEL_FIELDS));
  let current = ints(-1);

  for (let i = 0, taps = firstTaps(); i < count; i++, taps = taps.next) {
    const exact = levels[i];
    const minifies = f32x4.gt(exact, floats(0));
    let level = f32x4.add(f32x4.mul(i32x4.min_s(v128.and(exact, minifies), lastLevel), floats(256)), floats(WHOLE));
    if (mipmapNearest) level = v128.and(i32x4.add(level, ints(127)), ints(~255));
    if (!allEqual(i32x4.shr_u(level, 8), current)) {
      current = i32x4.shr_u(level, 8);
      gatherLevels(table, wholeTexels(level), fields);
      gatherLevels(table.from(1), wholeTexels(level), fields.from(4));
    }
    const between = fractions(level, 128);
    const usesSmaller = v128.any_true(between);
    taps.between = between;
    taps.usesSmaller = i32(usesSmaller);

    const nearest = anyNearest ? nearestLanes(texture, minifies) : minifies;
    const u = wrapped(us[i], wrapS);
    const v = wrapped(vs[i], wrapT);
    const face = hasFaces ? faces.addressOf(i) : 0;
    const x = fixedPosition(u, fields[0], anyNearest, nearest);
    fillTap(taps.tap(0), x, fixedPosition(v, fields[1], anyNearest, nearest), face, fields[2], fields[3]);
    if (!usesSmaller) continue;
    const smallerX = fixedPosition(u, fields[4], anyNearest, nearest);
    fillTap(taps.tap(1), smallerX, fixedPosition(v, fields[5], anyNearest, nearest), face, fields[6], fields[7]);
  }
}

function nearestLanes(texture: Texture, minifies: v128): v128 {
  return v128.bitselect(ints(-texture.minifyNearest), ints(-texture.magnifyNearest), minifies);
}

if (offsetof<Level>() !== 16) ERROR('a Level is read as one vector');
if (LEVEL_FIELDS + 2 * 4 * offsetof<Level>() > TAPS) ERROR('LEVEL_FIELDS is too small');

function gatherLevels(table: Slice<v128>, levels: v128, fields: Slice<v128>): void {
  const first = table[firstLane(levels)];
  const second = table[i32x4.extract_lane(levels, 1)];
  const third = table[i32x4.extract_lane(levels, 2)];
  storeTransposed(addressOf(fields), 16, first, second, third, table[i32x4.extract_lane(levels, 3)]);
}

/** What the Taps were last made for. */
@unmanaged
class Request {
  texture: Texture;
  /** The thread's count of shader runs at the time, or 0 if the operands may have changed since. */
  run: i32;
  /** Their addresses. */
  operands: v128;
}

if (LAST_LOCATED + offsetof<Request>() > LEVEL_FIELDS) ERROR('LAST_LOCATED is too small');

/** Whether the same coordinates give the same Taps in both. */
function areAlike(a: Texture, b: Texture): bool {
  const sameSize = a.width === b.width && a.height === b.height && a.levels === b.levels && a.faces === b.faces;
  const sameFilters = a.magnifyNearest === b.magnifyNearest && a.minifyNearest === b.minifyNearest;
  return sameSize && sameFilters && a.mipmapNearest === b.mipmapNearest && a.wrapS === b.wrapS && a.wrapT === b.wrapT;
}

/**
 * Fills the Taps, unless they are there already: a material's maps mostly have one size and the same coordinates. With no
 * `levels` it magnifies.
 */
export function locate(
  texture: Texture,
  us: Slice<v128>,
  vs: Slice<v128>,
  faces: Slice<v128>,
  levels: Slice<v128>,
  count: i32,
): void {
  const last = changetype<Request>(scratch(LAST_LOCATED));
  const run = count > MAX_UNBATCHED_VECTORS ? load<i32>(scratch(SHADER_RUNS)) : 0;
  const operands = i32x4(i32(addressOf(us)), i32(addressOf(vs)), i32(addressOf(faces)), i32(addressOf(levels)));
  if (run !== 0 && run === last.run && allEqual(operands, last.operands) && areAlike(texture, last.texture)) return;
  last.texture = texture;
  last.run = run;
  last.operands = operands;
  if (texture.needsLevel && addressOf(levels)) locateInLevels(texture, us, vs, faces, levels, count);
  else locateInFirstLevel(texture, us, vs, faces, count);
}
