// From texture coordinates to positions. A position has, in the low 23 bits of its lane, the distance in 1/256 texel from
// the centre of the border's first texel. A level of detail in 1/256 level is held in the same way.

import { floats, ints } from '../simd/lanes';
import { Texture, Wrap } from './texture';

/** 2²³: a float from there up has its whole part in its low bits. */
export const WHOLE: f32 = 8388608;
/** The fractions of two positions, in one 64-bit word. Scalar tests of them leave the vector units free. */
const FRACTION_BITS: i64 = 0xff000000ff;
/** The bits of the largest float below 1. */
const ALMOST_ONE = 0x3f7fffff;

/** NaN becomes 0 too. */
function atLeastZero(values: v128): v128 {
  return v128.and(values, f32x4.gt(values, floats(0)));
}

/** From 0 to just below 1, whatever the input. As unsigned integers, NaNs of either sign are above 1. */
export function wrapped(coordinates: v128, wrap: Wrap): v128 {
  let result = coordinates;
  if (wrap === Wrap.Repeat) {
    result = f32x4.sub(coordinates, f32x4.floor(coordinates));
  } else if (wrap !== Wrap.Mirror) {
    result = atLeastZero(coordinates);
  } else {
    const nearestEven = f32x4.nearest(f32x4.mul(coordinates, floats(0.5)));
    result = f32x4.abs(f32x4.sub(coordinates, f32x4.add(nearestEven, nearestEven)));
  }
  return i32x4.min_u(result, ints(ALMOST_ONE));
}

/** `size` is a float, in 1/256 texel. */
export function lastCentre(size: v128): v128 {
  return f32x4.add(size, floats(WHOLE));
}

/** Of wrapped coordinates. Lanes in `nearest` move to their texel's centre. */
export function positionOf(coordinates: v128, size: v128, wrap: Wrap, anyNearest: bool, nearest: v128): v128 {
  const scaled = f32x4.mul(coordinates, size);
  let linear = f32x4.add(scaled, floats(WHOLE + 128));
  if (wrap >= Wrap.Clamp) linear = i32x4.min_s(i32x4.max_s(linear, floats(WHOLE + 256)), lastCentre(size));
  if (!anyNearest) return linear;
  return v128.bitselect(v128.and(f32x4.add(f32x4.floor(scaled), floats(WHOLE + 256)), ints(~255)), linear, nearest);
}

/** What positionOf gives for a clamped linear sampler, in fewer steps: the coordinates need not be wrapped. */
export function clampedPosition(coordinates: v128, size: v128): v128 {
  const position = f32x4.add(f32x4.mul(coordinates, size), floats(WHOLE + 128));
  return i32x4.min_s(f32x4.pmax(floats(WHOLE + 256), position), lastCentre(size));
}

export function linearPosition(coordinates: v128, size: v128, wrap: Wrap): v128 {
  if (wrap === Wrap.Clamp) return clampedPosition(coordinates, size);
  return positionOf(wrapped(coordinates, wrap), size, wrap, false, size);
}

export function wholeTexels(position: v128): v128 {
  return i8x16.swizzle(position, i8x16(1, 2, -1, -1, 5, 6, -1, -1, 9, 10, -1, -1, 13, 14, -1, -1));
}

/** The low eight bits, in both halves of each lane. */
export function fractions(position: v128): v128 {
  return i8x16.swizzle(position, i8x16(0, -1, 0, -1, 4, -1, 4, -1, 8, -1, 8, -1, 12, -1, 12, -1));
}

export function hasFractions(position: v128): bool {
  return ((i64x2.extract_lane(position, 0) | i64x2.extract_lane(position, 1)) & FRACTION_BITS) !== 0;
}

export function haveSameWholes(a: v128, b: v128): bool {
  const first = i64x2.extract_lane(a, 0) ^ i64x2.extract_lane(b, 0);
  return ((first | (i64x2.extract_lane(a, 1) ^ i64x2.extract_lane(b, 1))) & ~FRACTION_BITS) === 0;
}

export function clampedIndex(indices: v128, last: v128): v128 {
  return i32x4.min_s(i32x4.max_s(indices, ints(0)), last);
}

/** The index of the first texel of a layer's border. The other arguments are the fields of its Level. */
export function layerStart(layers: v128, height: v128, pitch: v128, start: v128): v128 {
  const rows = i32x4.add(wholeTexels(lastCentre(height)), ints(2));
  return i32x4.add(start, i32x4.mul(layers, i32x4.mul(rows, pitch)));
}

export function lowestLevel(texture: Texture): v128 {
  return atLeastZero(floats(texture.minLod));
}

/** A texture of one level is minified too, so it may go above 0 by less than a position can show. */
export function highestLevel(texture: Texture): v128 {
  return i32x4.min_s(atLeastZero(floats(texture.maxLod)), i32x4.max_s(floats(f32(texture.levels - 1)), floats(1e-6)));
}

/** A level of detail within the sampler's and the texture's limits. It is 0 where the texture is magnified. */
export function clampedLevel(levels: v128, lowest: v128, highest: v128): v128 {
  return i32x4.min_s(f32x4.pmax(lowest, levels), highest);
}

export function levelPosition(clamped: v128, mipmapNearest: bool): v128 {
  const position = f32x4.add(clamped, floats(WHOLE / 256));
  return mipmapNearest ? v128.and(i32x4.add(position, ints(127)), ints(~255)) : position;
}

export function hasNearestFilter(texture: Texture): bool {
  return (texture.magnifyNearest | texture.minifyNearest) !== 0;
}

export function nearestLanes(texture: Texture, clamped: v128): v128 {
  return v128.bitselect(ints(-texture.minifyNearest), ints(-texture.magnifyNearest), i32x4.gt_s(clamped, ints(0)));
}
