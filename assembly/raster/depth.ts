// Depth across a triangle, and the depth test.
//
// Every path computes a sample's depth by the same operations, so a triangle drawn twice meets its own depth exactly.
// A sample that is not covered has the depth NaN, which fails every test: depth and coverage travel as one vector.

import { doubleArea, SUBPIXELS, Triangle } from '../geometry/primitives';
import { floats, ints, or3, saturate, toFloats } from '../simd/lanes';
import { structAt } from '../simd/slice';
import { Draw, Ordering, StencilFace } from '../state';
import { isPlain, passesEqual } from './variants';

/** Depth per 1/256 pixel along x, from the steps a to b and a to c. With the axes swapped it is minus that along y. */
export function depthSlope(abDepth: v128, acDepth: v128, abY: v128, acY: v128, doubleAreas: v128): v128 {
  return f32x4.div(f32x4.sub(f32x4.mul(abDepth, toFloats(acY)), f32x4.mul(acDepth, toFloats(abY))), doubleAreas);
}

function slopeAcross(triangle: Triangle, toB: f32, toC: f32, ab: i32, ac: i32): v128 {
  const area = floats(f32(doubleArea(triangle.a, triangle.b, triangle.c)));
  return depthSlope(floats(toB), floats(toC), ints(ab), ints(ac), area);
}

/** In every lane, for any value that changes by `toB` and `toC` from vertex a. */
export function planeSlopeX(triangle: Triangle, toB: f32, toC: f32): v128 {
  return slopeAcross(triangle, toB, toC, triangle.b.y - triangle.a.y, triangle.c.y - triangle.a.y);
}

export function planeSlopeY(triangle: Triangle, toB: f32, toC: f32): v128 {
  return f32x4.neg(slopeAcross(triangle, toB, toC, triangle.b.x - triangle.a.x, triangle.c.x - triangle.a.x));
}

export function depthSlopeX(triangle: Triangle): v128 {
  return planeSlopeX(triangle, triangle.b.depth - triangle.a.depth, triangle.c.depth - triangle.a.depth);
}

export function depthSlopeY(triangle: Triangle): v128 {
  return planeSlopeY(triangle, triangle.b.depth - triangle.a.depth, triangle.c.depth - triangle.a.depth);
}

/** Applies the polygon offset. */
export function biasedDepth<Depth>(draw: Draw, depth: v128, slopeX: v128, slopeY: v128): v128 {
  if (isPlain<Depth>()) return depth;
  const steepest = i32x4.max_s(f32x4.abs(slopeX), f32x4.abs(slopeY));
  const slopeBias = f32x4.mul(steepest, floats(draw.depthSlopeBias * f32(SUBPIXELS)));
  return f32x4.add(depth, f32x4.add(slopeBias, floats(draw.depthBias)));
}

/** The offsets are from vertex a, in 1/256 pixel, as floats. */
export function depthAt<Depth>(depthA: v128, slopeX: v128, slopeY: v128, offsetX: v128, offsetY: v128): v128 {
  const depth = f32x4.add(f32x4.add(depthA, f32x4.mul(slopeX, offsetX)), f32x4.mul(slopeY, offsetY));
  return isPlain<Depth>() ? depth : saturate(depth);
}

export function uncovered(depth: v128, outside: v128): v128 {
  return v128.or(depth, outside);
}

export function isCovered(depth: v128): v128 {
  return f32x4.eq(depth, depth);
}

export function passesDepth<Depth>(compare: Ordering, depth: v128, stored: v128): v128 {
  if (isPlain<Depth>()) return passesEqual<Depth>() ? f32x4.le(depth, stored) : f32x4.lt(depth, stored);
  const ifLess = whenIncluded(compare, Ordering.Less);
  const ifEqual = whenIncluded(compare, Ordering.Equal);
  return hasOrdering(ifLess, ifEqual, whenIncluded(compare, Ordering.Greater), depth, stored);
}

/** All ones if a comparison lets that ordering pass. */
export function whenIncluded(compare: Ordering, ordering: Ordering): v128 {
  return ints(compare & ordering ? -1 : 0);
}

export function hasOrdering(ifLess: v128, ifEqual: v128, ifGreater: v128, depth: v128, stored: v128): v128 {
  const less = v128.and(f32x4.lt(depth, stored), ifLess);
  return or3(less, v128.and(f32x4.eq(depth, stored), ifEqual), v128.and(f32x4.gt(depth, stored), ifGreater));
}

/**
 * Whether a forward fragment that fails the depth test now is sure to fail it when it is merged. Those still in the
 * queue can only make the test harder, unless it is `not-equal`. One that may change the stencil must be merged anyway.
 */
export function canTestEarly(draw: Draw): bool {
  const compare = draw.depthCompare;
  const isMonotonic = compare !== Ordering.Any && compare !== (Ordering.Less | Ordering.Greater);
  return isMonotonic && !draw.program.writesDepth && !writesStencil(draw);
}

export function writesStencil(draw: Draw): bool {
  if (!draw.stencil) return false;
  return (structAt<StencilFace>(draw.stencil, 0).writeMask | structAt<StencilFace>(draw.stencil, 1).writeMask) !== 0;
}

/** The lanes that store their depth, of those that passed. */
export function writesDepth<Depth>(draw: Draw, passed: v128): v128 {
  return isPlain<Depth>() ? passed : v128.and(passed, ints(draw.depthWrite));
}
