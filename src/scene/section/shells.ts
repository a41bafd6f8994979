// The connected surfaces of a body, and how far each is from being closed.

import { dot, forEachEdge } from '../mesh/adjacency.js';
import { memoizeByShapes } from '../mesh/bodies.js';
import { NONE, type WeldedMesh, weld } from '../mesh/weld.js';

export interface Shells extends WeldedMesh {
  /** For each vertex, the shell that it is in, which goes by the number of one of its vertices. */
  shellOf: Int32Array;
  /** The length of each shell's borders. */
  borders: Float32Array;
}

export const shellsOf = memoizeByShapes((shapes): Shells => {
  const mesh = weld(shapes);
  const { positions, corners } = mesh;
  // Union-find over the vertices, with path halving.
  const parents = new Int32Array(positions.length / 3).map((_, vertex) => vertex);
  const rootOf = (start: number) => {
    let vertex = start;
    for (; parents[vertex] !== vertex; vertex = parents[vertex]) parents[vertex] = parents[parents[vertex]];
    return vertex;
  };
  const join = (a: number, b: number) => {
    parents[rootOf(b)] = rootOf(a);
  };
  for (let first = 0; first < corners.length; first += 3) {
    join(corners[first], corners[first + 1]);
    join(corners[first], corners[first + 2]);
  }

  const shellOf = parents.map((_, vertex) => rootOf(vertex));
  const borders = new Float32Array(parents.length);
  forEachEdge(mesh, (from, to, _wing, other) => {
    if (other === NONE) borders[shellOf[from]] += Math.sqrt(dot(positions, from, to, to));
  });
  return { ...mesh, shellOf, borders };
});
