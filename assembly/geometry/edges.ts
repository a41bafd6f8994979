// A clockwise triangle's edges as floats, one to a lane, to bound what it can cover. The fourth lane repeats the first.
//
// Lengths are in pixels. Rounding moves an edge by under 1/64 pixel, and no sample is within 1/8 of its pixel's border, so
// a pixel that these tests put wholly on one side has all its samples there.

import {
  column0,
  column1,
  floats,
  ints,
  largestLane,
  rounded,
  smallestLane,
  swizzleLanes,
  toFloats,
} from '../simd/lanes';
import { SUBPIXELS, Vertex } from './primitives';

function inPixels(subpixels: v128): v128 {
  return f32x4.mul(toFloats(subpixels), floats(f32(1) / f32(SUBPIXELS)));
}

export function startsX(a: Vertex, b: Vertex, c: Vertex): v128 {
  return inPixels(column0(a.fields, b.fields, c.fields, a.fields));
}

export function startsY(a: Vertex, b: Vertex, c: Vertex): v128 {
  return inPixels(column1(a.fields, b.fields, c.fields, a.fields));
}

/** From a value at each edge's start to that at its end. */
export function atEnds(starts: v128): v128 {
  return swizzleLanes(starts, 1, 2, 0, 1);
}

/** From each edge's start to its end. An edge function grows by that of x along y, and falls by that of y along x. */
export function lengths(starts: v128): v128 {
  return f32x4.sub(atEnds(starts), starts);
}

/** From each edge's start to `ifGrowing` where its function grows along that axis, and elsewhere to `ifFalling`. */
export function offsetsTo(starts: v128, steps: v128, ifGrowing: i32, ifFalling: i32): v128 {
  return f32x4.sub(v128.bitselect(floats(f32(ifGrowing)), floats(f32(ifFalling)), f32x4.gt(steps, floats(0))), starts);
}

/** The pixel along one axis in which each edge lies, at an offset along the other. */
export function crossings(starts: v128, steps: v128, otherSteps: v128, otherOffsets: v128): v128 {
  const at = f32x4.sub(starts, f32x4.mul(f32x4.div(otherSteps, steps), otherOffsets));
  return rounded(f32x4.sub(f32x4.pmin(f32x4.pmax(at, floats(-1)), floats(65536)), floats(0.5)));
}

/** The first pixel from `first` on that is past the crossings of all edges that lead inwards. */
export function firstInside(crossed: v128, steps: v128, first: i32): i32 {
  return largestLane(i32x4.max_s(v128.and(crossed, f32x4.gt(steps, floats(0))), ints(first)));
}

export function lastInside(crossed: v128, steps: v128, last: i32): i32 {
  return smallestLane(v128.bitselect(i32x4.min_s(crossed, ints(last)), ints(last), f32x4.lt(steps, floats(0))));
}
