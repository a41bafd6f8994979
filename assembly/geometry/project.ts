// From clip space to the screen, four vertices at a time.

import { floats, ints, rounded } from '../simd/lanes';
import { Draw } from '../state';

/** Bit numbers in a vertex's set of planes, and the order of clipping. */
export enum Plane {
  Near,
  Far,
  Left,
  Right,
  Bottom,
  Top,
  /** Not a plane: the vertex is not a point in space, and its primitives are dropped. */
  Invalid,
}

/** Rows run down the picture, so `halfSize` is negative for y. */
export function toScreen(centre: i32, halfSize: f32, coordinate: v128, inverseW: v128): v128 {
  return i32x4.add(ints(centre), rounded(f32x4.mul(f32x4.mul(coordinate, inverseW), floats(halfSize))));
}

/** A true division, so that z = w gives exactly the far plane's depth. */
export function toDepth(centre: f32, halfSize: f32, z: v128, w: v128): v128 {
  return f32x4.add(f32x4.mul(f32x4.div(z, w), floats(halfSize)), floats(centre));
}

function isFinite4(values: v128): v128 {
  return f32x4.lt(f32x4.abs(values), floats(Infinity));
}

/** A quick test that holds for nearly all vertices inside the planes, and for no others. NaN fails it. */
export function isWellInside(guardX: f32, guardY: f32, x: v128, y: v128, z: v128, w: v128, inverseW: v128): v128 {
  const withinX = f32x4.le(f32x4.abs(f32x4.mul(x, inverseW)), floats(guardX * 0.99));
  const withinY = f32x4.le(f32x4.abs(f32x4.mul(y, inverseW)), floats(guardY * 0.99));
  const withinZ = f32x4.le(f32x4.abs(z), w);
  return v128.and(v128.and(withinX, withinY), v128.and(withinZ, f32x4.gt(inverseW, floats(0))));
}

function planeBit(plane: Plane, outside: v128): v128 {
  return v128.and(outside, ints(1 << plane));
}

/** The planes before and behind `distance` along one axis. */
function planePair(first: Plane, distance: v128, limit: v128): v128 {
  return v128.or(planeBit(first, f32x4.lt(distance, f32x4.neg(limit))), planeBit(first + 1, f32x4.gt(distance, limit)));
}

/** The set of planes that each vertex is outside. */
export function outsidePlanes(draw: Draw, x: v128, y: v128, z: v128, w: v128, inverseW: v128): v128 {
  const sides = v128.or(
    planePair(Plane.Left, x, f32x4.mul(w, floats(draw.guardX))),
    planePair(Plane.Bottom, y, f32x4.mul(w, floats(draw.guardY))),
  );
  const planes = v128.or(planePair(Plane.Near, z, w), sides);
  const finite = v128.and(v128.and(isFinite4(x), isFinite4(y)), v128.and(isFinite4(z), isFinite4(w)));
  const valid = v128.and(finite, v128.or(i32x4.ne(planes, ints(0)), isFinite4(inverseW)));
  return v128.or(planes, planeBit(Plane.Invalid, v128.not(valid)));
}
