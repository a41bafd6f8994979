import { vec3 } from 'gl-matrix';
import { newVector } from '../math.js';
import { elementCount, gatherVertices, type Shape } from './mesh.js';

/** Sets `edge` to the way from one vertex to another. */
function edgeBetween(edge: number[], positions: Float32Array, from: number, to: number): number[] {
  for (let axis = 0; axis < 3; axis++) edge[axis] = positions[to * 3 + axis] - positions[from * 3 + axis];
  return edge;
}

const firstEdge = newVector();
const secondEdge = newVector();

/** Sets `normal` to that of a counter-clockwise triangle. Its length is twice the triangle's area. */
function faceNormal(normal: number[], positions: Float32Array, a: number, b: number, c: number): void {
  vec3.cross(normal, edgeBetween(firstEdge, positions, a, b), edgeBetween(secondEdge, positions, a, c));
}

/** The same triangles, each with vertices of its own that carry its normal. */
export function withFlatNormals(shape: Shape): Shape {
  const separate = shape.indices ? gatherVertices(shape, shape.indices) : shape;
  const normals = new Float32Array(separate.positions.length);
  const normal = newVector();
  for (let first = 0, end = elementCount(separate); first < end; first += 3) {
    faceNormal(normal, separate.positions, first, first + 1, first + 2);
    vec3.normalize(normal, normal);
    for (let at = 0; at < 9; at++) normals[first * 3 + at] = normal[at % 3];
  }
  return { ...separate, normals };
}

/**
 * The same triangles, each wound so that its front is the side that its normals point to. A double-sided material
 * reverses the normals of back faces, which would turn a wrongly wound triangle away from the light.
 */
export function woundToMatchNormals(shape: Shape): Shape {
  const { positions, normals, indices } = shape;
  if (!normals) return shape;
  const normal = newVector();
  let rewound: Uint32Array | undefined;
  for (let first = 0, end = elementCount(shape); first < end; first += 3) {
    const a = indices ? indices[first] : first;
    const b = indices ? indices[first + 1] : first + 1;
    const c = indices ? indices[first + 2] : first + 2;
    faceNormal(normal, positions, a, b, c);
    let agreement = 0;
    for (let axis = 0; axis < 3; axis++) {
      agreement += normal[axis] * (normals[a * 3 + axis] + normals[b * 3 + axis] + normals[c * 3 + axis]);
    }
    if (agreement >= 0) continue;
    rewound ??= indices ? new Uint32Array(indices) : new Uint32Array(end).map((_, element) => element);
    rewound[first + 1] = c;
    rewound[first + 2] = b;
  }
  return rewound ? { ...shape, indices: rewound } : shape;
}
