// The edges of a wireframe. Each knows the triangles on both sides of it, so it is drawn once, and only if one is not culled.

import { ELEMENTS_PER_PRIMITIVE } from '../core/backend/index.js';
import { allocate } from '../core/validate.js';

/** An edge's words: see `DrawCall.primitive`. */
const EDGE_WORDS = ELEMENTS_PER_PRIMITIVE.edges;
const FROM = 0;
const TO = 1;
const SECOND_APEX = 3;

/** From the corners of separate triangles. Two share an edge if they run along it in opposite directions. */
export function findEdges(corners: Uint32Array): Uint32Array {
  const triangles = corners.length / 3;
  const edges = allocate('a wireframe', Uint32Array, 3 * triangles * EDGE_WORDS);
  let length = 0;
  // A hash table, at most half full, of where each edge ends in `edges`. 0 marks a free place.
  const bits = 32 - Math.clz32(6 * triangles);
  const table = allocate('a wireframe', Uint32Array, 2 ** bits);

  function addEdge(from: number, to: number, apex: number): void {
    const hash = Math.imul(Math.imul(Math.min(from, to), 0x85ebca6b) ^ Math.max(from, to), 0x9e3779b1);
    let place = hash >>> (32 - bits);
    for (; table[place]; place = (place + 1) % table.length) {
      const edge = table[place] - EDGE_WORDS;
      const isOpposite = edges[edge + FROM] === to && edges[edge + TO] === from;
      if (isOpposite && edges[edge + SECOND_APEX] === to) {
        edges[edge + SECOND_APEX] = apex;
        return;
      }
      // A third triangle, or one wound the other way, starts a new edge in the old one's place.
      if (isOpposite || (edges[edge + FROM] === from && edges[edge + TO] === to)) break;
    }
    edges[length++] = from;
    edges[length++] = to;
    edges[length++] = apex;
    edges[length++] = from;
    table[place] = length;
  }

  for (let triangle = 0; triangle < triangles; triangle++) {
    const a = corners[3 * triangle];
    const b = corners[3 * triangle + 1];
    const c = corners[3 * triangle + 2];
    // Repeated indices join strips, and are not meant to be seen.
    if (a === b || b === c || c === a) continue;
    addEdge(a, b, c);
    addEdge(b, c, a);
    addEdge(c, a, b);
  }
  return edges.subarray(0, length);
}
