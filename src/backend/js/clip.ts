// Clipping happens before the division by w, where the view is a convex volume and attributes are still linear.

import type { Rect } from '../../core/backend/index.js';
import { clamp } from './numbers.js';
import { POSITION, UNUSABLE, VARYINGS } from './vertex-record.js';
import type { Vertices } from './vertices.js';

const PLANES = 6;

/** How far from the viewport's centre a vertex may land, in pixels. Within it, edge functions are exact in a double. */
const GUARD_BAND = 16384;

/** Each plane adds at most one corner to a convex polygon; this leaves room for what rounding might add. */
export const MAX_CORNERS = 32;

/**
 * The space between the near and far planes and within the guard band. Its sides are far outside the picture, because
 * skipping pixels is cheaper than cutting triangles.
 */
export class Volume {
  /** The sides are at x = ±reachX × w and y = ±reachY × w. Powers of two keep those products exact. */
  reachX = 1;
  reachY = 1;

  fit({ width, height }: Rect): void {
    this.reachX = 1 << (31 - Math.clz32((2 * GUARD_BAND) / width));
    this.reachY = 1 << (31 - Math.clz32((2 * GUARD_BAND) / height));
  }

  /** A bit for each plane from which `distance` is negative, or UNUSABLE. */
  planesOutside(positions: Float32Array, at: number): number {
    const x = positions[at];
    const y = positions[at + 1];
    const z = positions[at + 2];
    const w = positions[at + 3];
    if (!Number.isFinite(x + y + z + w)) return UNUSABLE;
    const sideX = this.reachX * w;
    const sideY = this.reachY * w;
    return (
      (z < -w ? 1 : 0) |
      (z > w ? 2 : 0) |
      (x < -sideX ? 4 : 0) |
      (x > sideX ? 8 : 0) |
      (y < -sideY ? 16 : 0) |
      (y > sideY ? 32 : 0)
    );
  }

  /** Positive inside the plane: near, far, left, right, bottom or top. */
  distance(plane: number, positions: Float64Array, at: number): number {
    const sign = plane & 1 ? -1 : 1;
    const w = positions[at + 3];
    if (plane < 2) return w + sign * positions[at + 2];
    return plane < 4 ? this.reachX * w + sign * positions[at] : this.reachY * w + sign * positions[at + 1];
  }
}

/** A corner of the polygon being cut is x, y, z and w, then how much it has of the second and third original vertex. */
const CORNER = 6;
const SHARE_OF_B = 4;
const SHARE_OF_C = 5;

/** Sutherland and Hodgman's algorithm (1974): cut the polygon by one plane after another. */
export class Clipper {
  readonly #vertices: Vertices;
  #corners = new Float64Array(MAX_CORNERS * CORNER);
  #kept = new Float64Array(MAX_CORNERS * CORNER);

  constructor(vertices: Vertices) {
    this.#vertices = vertices;
  }

  /**
   * Cuts a triangle, or the line from a to b if `count` is 2. Leaves the corners of the rest in the first spare
   * records, projected and with their first `slots` varyings, and returns their number.
   */
  clip(count: 2 | 3, a: number, b: number, c: number, slots: number): number {
    this.#load(0, a);
    this.#load(1, b);
    this.#load(2, c);
    let left: number = count;
    for (let plane = 0; plane < PLANES; plane++) left = this.#cut(plane, left, count === 3);
    for (let corner = 0; corner < left; corner++) if (!this.#store(corner, a, b, c, slots)) return 0;
    return left;
  }

  /** How much a corner that `clip` left has of a, b and c. */
  shares(corner: number): number[] {
    const ofB = this.#corners[corner * CORNER + SHARE_OF_B];
    const ofC = this.#corners[corner * CORNER + SHARE_OF_C];
    return [1 - ofB - ofC, ofB, ofC];
  }

  #load(corner: number, vertex: number): void {
    const at = corner * CORNER;
    for (let axis = 0; axis < 4; axis++) this.#corners[at + axis] = this.#vertices.floats[vertex + POSITION + axis];
    this.#corners[at + SHARE_OF_B] = corner === 1 ? 1 : 0;
    this.#corners[at + SHARE_OF_C] = corner === 2 ? 1 : 0;
  }

  #cut(plane: number, count: number, closed: boolean): number {
    const corners = this.#corners;
    const kept = this.#kept;
    const { volume } = this.#vertices;
    let length = 0;
    for (let corner = 0; corner < count; corner++) {
      const current = corner * CORNER;
      const next = ((corner + 1) % count) * CORNER;
      const currentInside = volume.distance(plane, corners, current) >= 0;
      const nextInside = volume.distance(plane, corners, next) >= 0;
      if (currentInside) for (let n = 0; n < CORNER; n++) kept[length++] = corners[current + n];
      if (currentInside === nextInside || (next === 0 && !closed)) continue;

      // Always going from the inside end gives two triangles that share the edge the very same corner.
      const inside = currentInside ? current : next;
      const outside = currentInside ? next : current;
      const depthInside = volume.distance(plane, corners, inside);
      const t = depthInside / (depthInside - volume.distance(plane, corners, outside));
      for (let n = 0; n < CORNER; n++)
        kept[length++] = corners[inside + n] + t * (corners[outside + n] - corners[inside + n]);
    }
    this.#corners = kept;
    this.#kept = corners;
    return length / CORNER;
  }

  #store(corner: number, a: number, b: number, c: number, slots: number): boolean {
    const corners = this.#corners;
    const vertices = this.#vertices;
    const { floats, volume } = vertices;
    const at = corner * CORNER;
    const vertex = vertices.spare(corner);

    // Rounding may have left the corner a little outside.
    const w = Math.fround(corners[at + 3]);
    floats[vertex + POSITION] = clamp(corners[at], -volume.reachX * w, volume.reachX * w);
    floats[vertex + POSITION + 1] = clamp(corners[at + 1], -volume.reachY * w, volume.reachY * w);
    floats[vertex + POSITION + 2] = clamp(corners[at + 2], -w, w);
    floats[vertex + POSITION + 3] = w;

    for (let word = VARYINGS; word < VARYINGS + slots; word++) {
      const atA = floats[a + word];
      floats[vertex + word] =
        atA + corners[at + SHARE_OF_B] * (floats[b + word] - atA) + corners[at + SHARE_OF_C] * (floats[c + word] - atA);
    }
    return vertices.project(vertex);
  }
}
