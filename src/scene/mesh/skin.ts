// Linear blend skinning: each vertex goes through the weighted mean of its joints' matrices.

import { ArgumentError } from '../../core/errors.js';
import { column, multiply, type Vec3 } from '../math.js';
import { checkNode, type WorldMatrices } from '../node.js';
import { modeOf, type Shape, type Skin } from './mesh.js';

/** An affine matrix without its last row: three axes, then the translation. */
const AFFINE = 12;

/** For each joint, the affine matrix from the shape's coordinates to the world's less `anchor`. */
export function jointMatrices(skin: Skin, worlds: WorldMatrices): { matrices: Float64Array; anchor: Vec3 } {
  const { joints, inverseBindMatrices: binds } = skin;
  if (joints.length === 0 || (binds && binds.length < joints.length * 16)) {
    const given = `${joints.length} joints and ${binds?.length ?? 0} numbers`;
    throw new ArgumentError(`a skin needs joints, with 16 numbers of inverseBindMatrices for each (given: ${given})`);
  }
  for (const joint of joints) checkNode('a joint', joint);
  const anchor = column(worlds.of(joints[0]), 3);
  const matrices = new Float64Array(joints.length * AFFINE);
  for (const [index, joint] of joints.entries()) {
    const world = worlds.of(joint);
    const matrix = binds ? multiply(world, Array.prototype.slice.call(binds, index * 16, index * 16 + 16)) : world;
    for (let row = 0; row < 3; row++) {
      for (let axis = 0; axis < 3; axis++) matrices[index * AFFINE + axis * 3 + row] = matrix[axis * 4 + row];
      matrices[index * AFFINE + 9 + row] = matrix[12 + row] - anchor[row];
    }
  }
  return { matrices, anchor };
}

/** Moves the positions, normals and tangents of `posed` by the joints and weights of `source`. */
export function skinInPlace(posed: Shape, source: Shape, matrices: ArrayLike<number>): void {
  const { positions, normals, tangents, indices } = posed;
  const { joints, weights } = source as Required<Shape>;
  const vertices = positions.length / 3;
  const influences = joints.length / vertices;
  const lastJoint = matrices.length / AFFINE - 1;
  const blended = new Float64Array(AFFINE);
  const forNormals = new Float64Array(9);
  let mirrored: Uint8Array | undefined;

  for (let vertex = 0; vertex < vertices; vertex++) {
    blended.fill(0);
    let total = 0;
    for (let at = vertex * influences, end = at + influences; at < end; at++) {
      if (weights[at] === 0) continue;
      addScaled(blended, matrices, joints[at], weights[at]);
      total += weights[at];
    }
    // Quantised weights seldom add up to 1, and a vertex with none must not fall to the origin.
    if (total === 0) addScaled(blended, matrices, Math.min(joints[vertex * influences], lastJoint), 1);
    else if (total !== 1) for (let part = 0; part < AFFINE; part++) blended[part] /= total;

    const handedness = setCofactors(forNormals, blended) < 0 ? -1 : 1;
    movePoint(positions, vertex * 3, blended);
    if (normals) turnDirection(normals, vertex * 3, forNormals, handedness);
    if (tangents) {
      turnDirection(tangents, vertex * 4, blended, 1);
      tangents[vertex * 4 + 3] *= handedness;
    }
    if (handedness < 0) {
      mirrored ??= new Uint8Array(vertices);
      mirrored[vertex] = 1;
    }
  }
  if (mirrored && indices && modeOf(posed) === 'triangles') rewindMirrored(indices, mirrored);
}

function addScaled(sum: Float64Array, matrices: ArrayLike<number>, joint: number, weight: number): void {
  for (let part = 0; part < AFFINE; part++) sum[part] += weight * matrices[joint * AFFINE + part];
}

/** Sets each column to the cross product of the other two axes, and returns the determinant. */
function setCofactors(out: Float64Array, matrix: Float64Array): number {
  for (let axis = 0; axis < 9; axis += 3) {
    const a = (axis + 3) % 9;
    const b = (axis + 6) % 9;
    out[axis] = matrix[a + 1] * matrix[b + 2] - matrix[a + 2] * matrix[b + 1];
    out[axis + 1] = matrix[a + 2] * matrix[b] - matrix[a] * matrix[b + 2];
    out[axis + 2] = matrix[a] * matrix[b + 1] - matrix[a + 1] * matrix[b];
  }
  return matrix[0] * out[0] + matrix[1] * out[1] + matrix[2] * out[2];
}

function movePoint(array: Float32Array, at: number, matrix: Float64Array): void {
  const x = array[at];
  const y = array[at + 1];
  const z = array[at + 2];
  for (let row = 0; row < 3; row++) {
    array[at + row] = matrix[row] * x + matrix[3 + row] * y + matrix[6 + row] * z + matrix[9 + row];
  }
}

/** Leaves a unit vector, times `sign`. A direction that the matrix squashes to nothing stays as it was. */
function turnDirection(array: Float32Array, at: number, matrix: Float64Array, sign: number): void {
  const x = matrix[0] * array[at] + matrix[3] * array[at + 1] + matrix[6] * array[at + 2];
  const y = matrix[1] * array[at] + matrix[4] * array[at + 1] + matrix[7] * array[at + 2];
  const z = matrix[2] * array[at] + matrix[5] * array[at + 1] + matrix[8] * array[at + 2];
  const length = Math.sqrt(x * x + y * y + z * z) * sign;
  if (length === 0) return;
  array[at] = x / length;
  array[at + 1] = y / length;
  array[at + 2] = z / length;
}

/** Keeps the outside of a mirrored part its front. A triangle goes with most of its corners. */
function rewindMirrored(indices: NonNullable<Shape['indices']>, mirrored: Uint8Array): void {
  for (let first = 0; first + 2 < indices.length; first += 3) {
    const second = indices[first + 1];
    if (mirrored[indices[first]] + mirrored[second] + mirrored[indices[first + 2]] < 2) continue;
    indices[first + 1] = indices[first + 2];
    indices[first + 2] = second;
  }
}
