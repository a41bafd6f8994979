// Perspective-correct interpolation. Positions here are floats, in pixels from the centre of the tile's first pixel.
//
// A vertex's *share* of a point is the area of the triangle opposite it, divided by the vertex's w. Shares are planes on
// the screen; divided by their total they are the barycentric weights. Both interpolators are built from these functions
// alone, so they give the same bits. They must: which one a pixel takes depends on where passes end.
//
// Without perspective a triangle is *even*: the total is the same everywhere, and so are the gradients. Both interpolators take
// the total at vertex a, where it is a's share alone.

import { SUBPIXELS } from '../geometry/primitives';
import { floats, ints, toFloats, weightedSum } from '../simd/lanes';
import { TILE_SHIFT, TILE_SIZE } from '../surface';

/** The centre of the tile's first pixel along one axis, in 1/256 pixel. */
export function tileOrigin(firstPixel: i32): v128 {
  return ints(firstPixel * SUBPIXELS + SUBPIXELS / 2);
}

/** Exact. */
export function inTile(subpixels: v128, origin: v128): v128 {
  return f32x4.mul(toFloats(i32x4.sub(subpixels, origin)), floats(f32(1) / f32(SUBPIXELS)));
}

export function columnsOf(pixels: v128): v128 {
  return toFloats(v128.and(pixels, ints(TILE_SIZE - 1)));
}

export function rowsOf(pixels: v128): v128 {
  return toFloats(i32x4.shr_u(pixels, TILE_SHIFT));
}

/** How a share changes per pixel along one axis, from the ends of the opposite edge along the other. */
export function shareStep(from: v128, to: v128, inverseW: v128): v128 {
  return f32x4.mul(f32x4.sub(from, to), inverseW);
}

/** The offsets are from either end of the opposite edge, where the share is zero. */
export function share(stepX: v128, stepY: v128, offsetX: v128, offsetY: v128): v128 {
  return weightedSum(stepX, offsetX, stepY, offsetY);
}

export function sum3(a: v128, b: v128, c: v128): v128 {
  return f32x4.add(a, f32x4.add(b, c));
}

/** Rounding can swallow the whole area of a long sliver. It then takes vertex a's values, rather than NaN. */
export function inverseOf(total: v128): v128 {
  return v128.andnot(f32x4.div(floats(1), total), f32x4.eq(total, floats(0)));
}

/** What a value gains from vertex a. Measuring from there keeps a value that all three vertices have exact. */
export function gain(toB: v128, toC: v128, b: v128, c: v128): v128 {
  return weightedSum(toB, b, toC, c);
}

/** A value's change per pixel, by the quotient rule. `gainStep` is the `gain` of the steps of b's and c's shares. */
export function gradient(gained: v128, gainStep: v128, totalStep: v128, inverseTotal: v128): v128 {
  return f32x4.mul(f32x4.sub(gainStep, f32x4.mul(gained, totalStep)), inverseTotal);
}
