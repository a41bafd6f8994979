import { ArgumentError } from '../../core/errors.js';
import { inverse, type Matrix, multiply, translation } from '../math.js';
import { type Placed, WorldMatrices } from '../node.js';
import { elementCount, Mesh, type Shape } from './mesh.js';
import { poseOf } from './pose.js';

/** One copy of a mesh, ready to draw: `shape` is skinned and morphed, and `matrix` includes the instance's. */
export interface PlacedMesh extends Placed<Mesh> {
  shape: Shape;
  /** Its place among all the copies in its scene, from 1. What a renderer adds has none. */
  id?: number;
}

/** Every copy of the meshes that have something to draw. `view` is the matrix that the nodes were placed with. */
export function placeMeshes(placed: Placed[], view: Matrix): PlacedMesh[] {
  const meshes: PlacedMesh[] = [];
  const worlds = new WorldMatrices();
  for (const { node, matrix: own } of placed) {
    if (!(node instanceof Mesh) || elementCount(node.shape) === 0) continue;
    const { shape, anchor } = poseOf(node, worlds);
    const matrix = anchor ? multiply(view, translation(anchor)) : own;
    if (!node.instances) {
      meshes.push({ node, shape, matrix, id: meshes.length + 1 });
      continue;
    }
    // Instances are placed in the mesh's coordinates, which a skinned shape is not in.
    const toMesh = anchor && multiply(inverse(own), matrix);
    for (const instance of instancesOf(node)) {
      const placement = multiply(own, toMesh ? multiply(instance, toMesh) : instance);
      meshes.push({ node, shape, matrix: placement, id: meshes.length + 1 });
    }
  }
  return meshes;
}

function* instancesOf({ name, instances = [] }: Mesh): Generator<Matrix> {
  if (instances.length % 16 !== 0) {
    throw new ArgumentError(`the instances of mesh "${name}" must be 16 numbers each, not ${instances.length} in all`);
  }
  for (let at = 0; at < instances.length; at += 16) {
    const matrix: number[] = Array.prototype.slice.call(instances, at, at + 16);
    if (!matrix.every(Number.isFinite)) {
      throw new ArgumentError(`instance ${at / 16} of mesh "${name}" must be 16 finite numbers, not [${matrix}]`);
    }
    yield matrix;
  }
}
