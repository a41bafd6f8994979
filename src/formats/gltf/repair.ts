// Makes vertex attributes keep the promises of `ModelPrimitive`, in place.

import { vec3 } from 'gl-matrix';
import type { ModelPrimitive } from '../model.js';

/** Scales normals to unit length. A zero normal becomes that of a triangle at its vertex. False if all are zero. */
export function repairNormals(normals: Float32Array, { mode, positions, indices }: ModelPrimitive): boolean {
  const zeros = scaleToUnit(normals, 3);
  if (zeros === 0) return true;
  if (zeros === normals.length / 3) return false;
  const at = (values: Float32Array, corner: number) => {
    const vertex = indices ? indices[corner] : corner;
    return values.subarray(3 * vertex, 3 * vertex + 3);
  };
  const [face, edge] = [new Float64Array(3), new Float64Array(3)];
  for (let corner = 0; corner < (indices?.length ?? positions.length / 3); corner++) {
    const normal = at(normals, corner);
    if (normal[0] !== 0 || normal[1] !== 0 || normal[2] !== 0) continue;
    face.fill(0);
    if (mode === 'triangles') {
      const [a, b, c] = [0, 1, 2].map((k) => at(positions, corner - (corner % 3) + k));
      vec3.normalize(face, vec3.cross(face, vec3.sub(face, b, a), vec3.sub(edge, c, a)));
    }
    normal.set(face.some(Boolean) ? face : [0, 0, 1]);
  }
  return true;
}

/** Scales the first three numbers of each element to unit length. Gives how many elements were zero. */
export function scaleToUnit(values: Float32Array, size: number): number {
  let zeros = 0;
  for (let i = 0; i < values.length; i += size) {
    const length = Math.sqrt(values[i] ** 2 + values[i + 1] ** 2 + values[i + 2] ** 2);
    if (length === 0) zeros++;
    else for (let k = 0; k < 3; k++) values[i + k] /= length;
  }
  return zeros;
}

/** Makes each vertex's weights add up to 1, and points the joints that have none at joint 0. */
export function repairInfluences(sets: NonNullable<ModelPrimitive['influences']>): void {
  for (let first = 0; first < sets[0].weights.length; first += 4) {
    let sum = 0;
    for (const { weights } of sets) for (let i = first; i < first + 4; i++) sum += Math.max(weights[i], 0);
    if (sum === 0) sum = sets[0].weights[first] = 1;
    for (const { joints, weights } of sets) {
      for (let i = first; i < first + 4; i++) {
        weights[i] = Math.max(weights[i], 0) / sum;
        if (weights[i] === 0) joints[i] = 0;
      }
    }
  }
}
