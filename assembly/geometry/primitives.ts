import { addressOf } from '../simd/slice';
import { Draw } from '../state';

export const SUBPIXEL_SHIFT = 8;
export const SUBPIXELS = 1 << SUBPIXEL_SHIFT;
/** From twice an area, in 1/256 pixel squared, to pixels. */
export const DOUBLE_AREA_SHIFT = 2 * SUBPIXEL_SHIFT + 1;

/** The x of a vertex that cannot be projected. Its y is then the set of planes that it is outside. */
export const UNPROJECTED = i32.MIN_VALUE;

/** A vertex on the screen, followed by its varyings. */
@unmanaged
export class Vertex {
  /** In 1/256 pixel, y down. The guard band keeps any two within 2²³ of each other, or a wide line's width more. */
  x: i32;
  y: i32;
  depth: f32;
  inverseW: f32;

  slotAddress(slot: i32): usize {
    return addressOf(this) + offsetof<Vertex>() + slot * 4;
  }

  fourSlots(first: i32): v128 {
    return v128.load(addressOf(this) + first * 4, offsetof<Vertex>());
  }

  /** All four fields. */
  get fields(): v128 {
    return v128.load(addressOf(this));
  }
}

/** What a bin holds: clockwise as seen, with its flat varyings in `c`. Its address is its id in the visibility buffer. */
@unmanaged
export class Triangle {
  a: Vertex;
  b: Vertex;
  c: Vertex;
  /** The draw's address, plus 1 if it faces away. */
  drawAndFacing: usize;

  get draw(): Draw {
    return changetype<Draw>(this.drawAndFacing & ~1);
  }

  get facesAway(): i32 {
    return (this.drawAndFacing & 1) as i32;
  }
}

/** Twice the signed area, in 1/256 pixel squared: positive if clockwise as seen. */
export function doubleArea(a: Vertex, b: Vertex, c: Vertex): i64 {
  return i64(b.x - a.x) * i64(c.y - a.y) - i64(b.y - a.y) * i64(c.x - a.x);
}

/** For four triangles, from the steps a to b and a to c, which must be under 2¹⁵. */
export function doubleAreas(abX: v128, abY: v128, acX: v128, acY: v128): v128 {
  return i32x4.sub(i32x4.mul(abX, acY), i32x4.mul(abY, acX));
}

/** How close to a pixel's border its samples come. */
export function sampleMargin(samples: i32): i32 {
  return samples === 1 ? SUBPIXELS / 2 : SUBPIXELS / 8;
}

/** The first pixel with a sample at or after `start`. */
export function firstPixels(start: v128, margin: i32): v128 {
  return i32x4.shr_s(i32x4.add(start, i32x4.splat(margin - 1)), SUBPIXEL_SHIFT);
}

/** The last pixel with a sample before `end`. One exactly there is on a right or bottom edge, and so not covered. */
export function lastPixels(end: v128, margin: i32): v128 {
  return i32x4.shr_s(i32x4.sub(end, i32x4.splat(margin + 1)), SUBPIXEL_SHIFT);
}

export function firstPixel(a: i32, b: i32, c: i32, margin: i32): i32 {
  return (min(a, min(b, c)) + margin - 1) >> SUBPIXEL_SHIFT;
}

export function lastPixel(a: i32, b: i32, c: i32, margin: i32): i32 {
  return (max(a, max(b, c)) - margin - 1) >> SUBPIXEL_SHIFT;
}

/**
 * The edge function of `from` → `to` at a point: not negative on the triangle's side. A point exactly on the edge
 * belongs to the triangle only if that is a top or left edge, so other edges are moved in by the smallest step.
 */
export function edgeValue(from: Vertex, to: Vertex, x: i32, y: i32): i64 {
  const stepX = from.y - to.y;
  const stepY = to.x - from.x;
  const isTopLeft = stepX > 0 || (stepX === 0 && stepY > 0);
  return i64(stepX) * i64(x - from.x) + i64(stepY) * i64(y - from.y) - i64(!isTopLeft);
}

/** For four edges, from their steps and the point's offset from their start. The products must fit in 31 bits. */
export function edgeValues(stepX: v128, stepY: v128, offsetX: v128, offsetY: v128): v128 {
  const zero = i32x4.splat(0);
  const notTopLeft = i32x4.le_s(stepX, i32x4.gt_s(stepY, zero));
  return i32x4.add(i32x4.add(i32x4.mul(stepX, offsetX), i32x4.mul(stepY, offsetY)), notTopLeft);
}
