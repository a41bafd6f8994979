// Turns glTF's seven primitive modes into plain lists of points, lines and triangles.

import { TOPOLOGIES, type Topology } from '../../core/topology.js';

export const TRIANGLES = 4;

export const TOPOLOGY_OF_MODE: Record<number, Topology> = {
  0: TOPOLOGIES.points,
  1: TOPOLOGIES.lines,
  2: TOPOLOGIES['line-loop'],
  3: TOPOLOGIES['line-strip'],
  [TRIANGLES]: TOPOLOGIES.triangles,
  5: TOPOLOGIES['triangle-strip'],
  6: TOPOLOGIES['triangle-fan'],
};

/** Fills `list` with the vertex of each corner. Without indices, index n is vertex n. */
export function unroll(
  list: Uint32Array,
  { corners, element }: Topology,
  n: number,
  indices?: Uint32Array,
): Uint32Array {
  for (let i = 0; i < list.length; i++) {
    const at = element ? element(Math.floor(i / corners), i % corners, n) : i;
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
