import { vec3 } from 'gl-matrix';
import { newVector } from '../math.js';
import { elementCount, gatherVertices, type Shape } from './mesh.js';
import { edgeBetween } from './normals.js';

/**
 * The same triangles with tangents: xyz points along +u, at right angles to the normal, and
 * `cross(normal, tangent) × w` points up the image. A vertex on the seam of a mirrored texture is split in two, since
 * the tangents of its two sides would cancel.
 */
export function withTangents(shape: Shape): Shape {
  const { positions, normals, uvs, indices } = shape;
  if (!normals || !uvs) return shape;
  const elements = elementCount(shape);
  const newIndices = new Uint32Array(elements);
  /** By old vertex and handedness: the new vertex, or -1. */
  const split = new Int32Array((positions.length / 3) * 2).fill(-1);
  const sources = new Uint32Array(split.length);
  const sums = new Float32Array(split.length * 4);
  let vertices = 0;

  const [toB, toC, tangent, normal] = [newVector(), newVector(), newVector(), newVector()];
  const face = newVector();
  for (let first = 0; first < elements; first += 3) {
    const corners = [first, first + 1, first + 2].map((element) => (indices ? indices[element] : element));
    const [a, b, c] = corners;
    const [duB, dvB] = [uvs[b * 2] - uvs[a * 2], uvs[b * 2 + 1] - uvs[a * 2 + 1]];
    const [duC, dvC] = [uvs[c * 2] - uvs[a * 2], uvs[c * 2 + 1] - uvs[a * 2 + 1]];
    const uvWinding = Math.sign(duB * dvC - duC * dvB);
    vec3.cross(face, edgeBetween(toB, positions, a, b), edgeBetween(toC, positions, a, c));
    vec3.scaleAndAdd(tangent, vec3.scale(tangent, toB, dvC * uvWinding), toC, -dvB * uvWinding);
    vec3.normalize(tangent, tangent);

    corners.forEach((vertex, corner) => {
      // v runs down the image, so a triangle that is not mirrored runs clockwise in (u, v).
      const mirrored = uvWinding * vec3.dot(face, read(normal, normals, vertex * 3)) > 0;
      const key = vertex * 2 + Number(mirrored);
      if (split[key] < 0) {
        sources[vertices] = vertex;
        split[key] = vertices++;
      }
      const at = split[key] * 4;
      for (let axis = 0; axis < 3; axis++) sums[at + axis] += tangent[axis] || 0;
      sums[at + 3] = mirrored ? -1 : 1;
      newIndices[first + corner] = split[key];
    });
  }

  const tangents = sums.slice(0, vertices * 4);
  for (let vertex = 0; vertex < vertices; vertex++) {
    vec3.normalize(normal, read(normal, normals, sources[vertex] * 3));
    tangents.set(atRightAngles(read(tangent, tangents, vertex * 4), normal), vertex * 4);
  }
  return { ...gatherVertices(shape, sources.subarray(0, vertices)), tangents, indices: newIndices };
}

function read(vector: number[], array: Float32Array, at: number): number[] {
  return vec3.set(vector, array[at], array[at + 1], array[at + 2]) as number[];
}

/** Makes `tangent` a unit vector at right angles to `normal`: any such, if the texture gives it no direction. */
function atRightAngles(tangent: number[], normal: number[]): number[] {
  vec3.scaleAndAdd(tangent, tangent, normal, -vec3.dot(tangent, normal));
  if (vec3.length(tangent) < 1e-6) vec3.cross(tangent, normal, Math.abs(normal[0]) < 0.7 ? [1, 0, 0] : [0, 1, 0]);
  return vec3.normalize(tangent, tangent) as number[];
}
