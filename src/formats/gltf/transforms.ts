import { mat3, mat4, quat, vec3 } from 'gl-matrix';
import { fitsFloat32 } from '../float32.js';
import type { ModelNode, Vec3 } from '../model.js';
import { unitQuaternion } from '../quaternion.js';
import type { GltfObject } from './object.js';
import type { GltfSource } from './source.js';

export const IDENTITY = [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1];

type Transform = Pick<ModelNode, 'matrix' | 'translation' | 'rotation' | 'scale'>;

export function readTransform(node: GltfObject): Transform {
  const matrix = node.has('matrix') ? node.numbers('matrix', IDENTITY) : IDENTITY;
  // Some exporters write an identity matrix beside the parts.
  if (matrix.some((value, i) => value !== IDENTITY[i])) return { matrix: affine(matrix) };
  return {
    translation: node.numbers('translation', [0, 0, 0]),
    rotation: unitQuaternion(node.numbers('rotation', [0, 0, 0, 1])),
    scale: node.numbers('scale', [1, 1, 1]),
  };
}

/** glTF allows no other last row, and one would send some points to infinity. */
const affine = (matrix: readonly number[]) => matrix.map((value, i) => (i % 4 === 3 ? IDENTITY[i] : value));

/** From a node's coordinates to the world's, given the same for its parent. */
export function worldMatrixOf(object: GltfObject, transform: Transform, parent: readonly number[]): number[] {
  const { matrix, translation = [0, 0, 0], rotation = [0, 0, 0, 1], scale = [1, 1, 1] } = transform;
  const own = matrix ?? mat4.fromRotationTranslationScale([], rotation, translation, scale);
  const world = mat4.multiply([], parent, own) as number[];
  if (world.every(fitsFloat32)) return world;
  throw object.error("has a transform that is not finite once it is multiplied by its parents'");
}

/** The same transform in parts, which an animation can replace one at a time. */
export function splitMatrix(matrix: readonly number[]): Transform {
  const [x, y, z] = mat4.getScaling([0, 0, 0], matrix);
  const scale: Vec3 = [mat4.determinant(matrix) < 0 ? -x : x, y, z];
  const axes = mat3.fromMat4([], matrix) as number[];
  const turn = axes.map((value, i) => value / (scale[Math.floor(i / 3)] || 1));
  const rotation = unitQuaternion(quat.fromMat3([0, 0, 0, 1], turn));
  return { matrix: undefined, translation: [matrix[12], matrix[13], matrix[14]], rotation, scale };
}

/** The matrices of a node's `EXT_mesh_gpu_instancing`. */
export async function readInstances(
  node: GltfObject,
  { accessors, budget }: GltfSource,
): Promise<Float32Array | undefined> {
  const attributes = node.extension('EXT_mesh_gpu_instancing')?.child('attributes');
  if (!attributes) return undefined;
  let count: number | undefined;
  const read = (name: string, type: 'VEC3' | 'VEC4') => {
    const accessor = attributes.optionalLink(name, 'accessors');
    if (!accessor) return undefined;
    count ??= accessor.count('count');
    if (accessor.count('count') === count) return accessors.finite(accessor, type);
    throw attributes.error(`has ${accessor.count('count')} elements of ${name}, but there are ${count} instances`);
  };
  const translations = await read('TRANSLATION', 'VEC3');
  const rotations = await read('ROTATION', 'VEC4');
  const scales = await read('SCALE', 'VEC3');
  if (count === undefined) return undefined;
  // Counted here too, so that too many are refused before their matrices are made.
  if (count > budget.left('gltfDraws')) budget.spend('gltfDraws', count, attributes);
  const matrices = budget.allocate(Float32Array, 16 * count, attributes);
  const [zero, one] = [vec3.create(), vec3.fromValues(1, 1, 1)];
  for (let i = 0; i < count; i++) {
    mat4.fromRotationTranslationScale(
      matrices.subarray(16 * i, 16 * i + 16),
      unitQuaternion(rotations?.subarray(4 * i, 4 * i + 4) ?? [0, 0, 0, 1]),
      translations?.subarray(3 * i, 3 * i + 3) ?? zero,
      scales?.subarray(3 * i, 3 * i + 3) ?? one,
    );
  }
  return matrices;
}

/** Makes instances' matrices do the same in coordinates whose zero is at `origin`. */
export function moveInstances(matrices: Float32Array, origin: Vec3): void {
  for (let at = 0; at < matrices.length; at += 16) {
    const moved = vec3.transformMat4([0, 0, 0], origin, matrices.subarray(at, at + 16));
    matrices.set(vec3.subtract(moved, moved, origin), at + 12);
  }
}
