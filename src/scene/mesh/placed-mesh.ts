import { ArgumentError } from '../../core/errors.js';
import { inverse, type Matrix, multiply, newMatrix, translation } from '../math.js';
import { type Placed, WorldMatrices } from '../node.js';
import { elementCount, Mesh, type Shape } from './mesh.js';
import { poseOf } from './pose.js';

/** One copy of a mesh, ready to draw: `shape` is skinned and morphed, and `matrix` includes the instance's. */
export interface PlacedMesh extends Placed<Mesh> {
  shape: Shape;
  /** Its place among all the copies in its scene, from 1. What a renderer adds has none. */
  id?: number;
  /** Which of the mesh's `instances` it is. */
  instance?: number;
}

/** Every copy of the meshes that have something to draw. `view` is the matrix that the nodes were placed with. */
export function placeMeshes(placed: Placed[], view: Matrix): PlacedMesh[] {
  const meshes: PlacedMesh[] = [];
  const worlds = new WorldMatrices();
  for (const { node, matrix: own } of placed) {
    if (!(node instanceof Mesh) || elementCount(node.shape) === 0) continue;
    const { shape, anchor } = poseOf(node, worlds);
    const matrix = anchor ? multiply(view, translation(anchor)) : own;
    const { name, instances } = node;
    if (!instances) {
      meshes.push({ node, shape, matrix, id: meshes.length + 1, instance: undefined });
      continue;
    }
    if (instances.length % 16 !== 0) {
      throw new ArgumentError(
        `the instances of mesh "${name}" must be 16 numbers each, not ${instances.length} in all`,
      );
    }
    // Instances are placed in the mesh's coordinates, which a skinned shape is not in.
    const toMesh = anchor && multiply(inverse(own), matrix);
    for (let instance = 0; 16 * instance < instances.length; instance++) {
      const local = instanceMatrix(name, instances, instance);
      const placement = multiply(own, toMesh ? multiply(local, toMesh) : local);
      meshes.push({ node, shape, matrix: placement, id: meshes.length + 1, instance });
    }
  }
  return meshes;
}

const lastInstance = newMatrix();

/** It holds until the next call. */
function instanceMatrix(name: string, instances: ArrayLike<number>, index: number): Matrix {
  let isValid = true;
  for (let at = 0; at < 16; at++) {
    lastInstance[at] = instances[16 * index + at];
    isValid &&= Number.isFinite(lastInstance[at]);
  }
  if (isValid) return lastInstance;
  throw new ArgumentError(`instance ${index} of mesh "${name}" must be 16 finite numbers, not [${lastInstance}]`);
}
