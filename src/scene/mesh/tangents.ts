import { vec3 } from 'gl-matrix';
import { newVector } from '../math.js';
import { elementCount, gatherVertices, type Shape } from './mesh.js';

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

  // Plain numbers, as this runs once and mostly before the engine has optimised it.
  for (let first = 0; first < elements; first += 3) {
    const a = indices ? indices[first] : first;
    const b = indices ? indices[first + 1] : first + 1;
    const c = indices ? indices[first + 2] : first + 2;
    const toBx = positions[b * 3] - positions[a * 3];
    const toBy = positions[b * 3 + 1] - positions[a * 3 + 1];
    const toBz = positions[b * 3 + 2] - positions[a * 3 + 2];
    const toCx = positions[c * 3] - positions[a * 3];
    const toCy = positions[c * 3 + 1] - positions[a * 3 + 1];
    const toCz = positions[c * 3 + 2] - positions[a * 3 + 2];
    const dvB = uvs[b * 2 + 1] - uvs[a * 2 + 1];
    const dvC = uvs[c * 2 + 1] - uvs[a * 2 + 1];
    const uvWinding = Math.sign((uvs[b * 2] - uvs[a * 2]) * dvC - (uvs[c * 2] - uvs[a * 2]) * dvB);
    const x = toBx * dvC - toCx * dvB;
    const y = toBy * dvC - toCy * dvB;
    const z = toBz * dvC - toCz * dvB;
    const scale = uvWinding / Math.sqrt(x * x + y * y + z * z);

    for (let element = first; element < first + 3; element++) {
      const vertex = indices ? indices[element] : element;
      const facing =
        (toBy * toCz - toBz * toCy) * normals[vertex * 3] +
        (toBz * toCx - toBx * toCz) * normals[vertex * 3 + 1] +
        (toBx * toCy - toBy * toCx) * normals[vertex * 3 + 2];
      // v runs down the image, so a triangle that is not mirrored runs clockwise in (u, v).
      const mirrored = uvWinding * facing > 0;
      const key = vertex * 2 + (mirrored ? 1 : 0);
      if (split[key] < 0) {
        sources[vertices] = vertex;
        split[key] = vertices++;
      }
      const at = split[key] * 4;
      sums[at] += x * scale || 0;
      sums[at + 1] += y * scale || 0;
      sums[at + 2] += z * scale || 0;
      sums[at + 3] = mirrored ? -1 : 1;
      newIndices[element] = split[key];
    }
  }

  const tangents = sums.slice(0, vertices * 4);
  const [tangent, normal] = [newVector(), newVector()];
  for (let vertex = 0; vertex < vertices; vertex++) {
    vec3.normalize(normal, vectorAt(normal, normals, sources[vertex] * 3));
    tangents.set(atRightAngles(vectorAt(tangent, tangents, vertex * 4), normal), vertex * 4);
  }
  return { ...gatherVertices(shape, sources.subarray(0, vertices)), tangents, indices: newIndices };
}

function vectorAt(vector: number[], array: Float32Array, at: number): number[] {
  return vec3.set(vector, array[at], array[at + 1], array[at + 2]) as number[];
}

/** Makes `tangent` a unit vector at right angles to `normal`: any such, if the texture gives it no direction. */
function atRightAngles(tangent: number[], normal: number[]): number[] {
  vec3.scaleAndAdd(tangent, tangent, normal, -vec3.dot(tangent, normal));
  if (vec3.length(tangent) < 1e-6) vec3.cross(tangent, normal, Math.abs(normal[0]) < 0.7 ? [1, 0, 0] : [0, 1, 0]);
  return vec3.normalize(tangent, tangent) as number[];
}
