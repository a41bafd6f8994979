// Turns glTF's seven primitive modes into plain lists of points, lines and triangles.

import type { Primitive } from '../../core/backend/index.js';

export interface Topology {
  mode: Primitive;
  /** Corners of one element. */
  corners: number;
  /** How many elements `n` indices make. */
  count(n: number): number;
  /** Which of `n` indices is a corner of an element. A list needs none. */
  place?(element: number, corner: number, n: number): number;
}

export const TRIANGLES = 4;

export const TOPOLOGIES: Record<number, Topology> = {
  0: { mode: 'points', corners: 1, count: (n) => n },
  1: { mode: 'lines', corners: 2, count: (n) => Math.floor(n / 2) },
  // A loop, then a strip.
  2: { mode: 'lines', corners: 2, count: (n) => (n < 2 ? 0 : n), place: (line, end, n) => (line + end) % n },
  3: { mode: 'lines', corners: 2, count: (n) => Math.max(n - 1, 0), place: (line, end) => line + end },
  [TRIANGLES]: { mode: 'triangles', corners: 3, count: (n) => Math.floor(n / 3) },
  // A strip, whose odd triangles swap two corners to face the same way as the rest; then a fan.
  5: {
    mode: 'triangles',
    corners: 3,
    count: (n) => Math.max(n - 2, 0),
    place: (triangle, corner) => triangle + (triangle % 2 === 1 && corner > 0 ? 3 - corner : corner),
  },
  6: {
    mode: 'triangles',
    corners: 3,
    count: (n) => Math.max(n - 2, 0),
    place: (triangle, corner) => (corner === 2 ? 0 : triangle + corner + 1),
  },
};

/** Fills `list` with the vertex of each corner. Without indices, index n is vertex n. */
export function unroll(list: Uint32Array, { corners, place }: Topology, n: number, indices?: Uint32Array): Uint32Array {
  for (let i = 0; i < list.length; i++) {
    const at = place ? place(Math.floor(i / corners), i % corners, n) : i;
    list[i] = indices ? indices[at] : at;
  }
  return list;
}

/**
 * Takes out, in place, the elements that have a corner with no finite position. Triangles among them shrink to a point
 * instead, so that they are still counted.
 */
export function dropNonFinite(list: Uint32Array, corners: number, positions: Float32Array): Uint32Array {
  const isFinite3 = (vertex: number) =>
    Number.isFinite(positions[3 * vertex] + positions[3 * vertex + 1] + positions[3 * vertex + 2]);
  let kept = 0;
  for (let first = 0; first < list.length; first += corners) {
    let isSound = true;
    for (let k = 0; k < corners; k++) isSound &&= isFinite3(list[first + k]);
    if (isSound) for (let k = 0; k < corners; k++) list[kept++] = list[first + k];
  }
  return corners === 3 && kept > 0 ? list.fill(list[0], kept) : list.subarray(0, kept);
}

/**
 * If `list` leaves vertices unused, renumbers it in place and gives the old number of each new vertex. `slots` has a zero
 * for each vertex, and is left so: many small primitives that share one large accessor then cost only their own size.
 */
export function compact(list: Uint32Array, slots: Uint32Array): Uint32Array | undefined {
  const used = new Uint32Array(Math.min(list.length, slots.length));
  let count = 0;
  for (let i = 0; i < list.length; i++) {
    if (slots[list[i]] !== 0) continue;
    used[count++] = list[i];
    slots[list[i]] = count;
  }
  const hasUnused = count < slots.length;
  if (hasUnused) for (let i = 0; i < list.length; i++) list[i] = slots[list[i]] - 1;
  for (let i = 0; i < count; i++) slots[used[i]] = 0;
  return hasUnused ? used.subarray(0, count) : undefined;
}
