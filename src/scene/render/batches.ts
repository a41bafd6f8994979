// The instances of a mesh are placed, cut and sliced one by one, and only here come together again, to be one draw.

import { remember } from '../../core/remember.js';
import type { ByteBuffer, GeometryOptions, Rasterizer } from '../../index.js';
import { ShaderMaterial } from '../materials/shader.js';
import { mirrors } from '../math.js';
import type { Shape } from '../mesh/mesh.js';
import type { PlacedMesh } from '../mesh/placed-mesh.js';

export interface ElementRange {
  first: number;
  count: number;
}

/** What one draw takes: a mesh, or the first of some `copies` that have one shape, and all mirror or all do not. */
export interface Batch extends PlacedMesh {
  copies?: PlacedMesh[];
  /** By default all. */
  elements?: ElementRange;
}

const MOST_COPIES = 2 ** 16;
/** For each copy, as placement.glsl reads them: a matrix without its last row, and an id. */
const FLOATS = 13;

export function batchesOf(meshes: PlacedMesh[]): Batch[] {
  const batches: Batch[] = [];
  for (let at = 0; at < meshes.length; ) {
    const { node } = meshes[at];
    if (!isBatched(meshes[at])) {
      batches.push(meshes[at++]);
      continue;
    }
    const byShape = new Map<Shape, PlacedMesh[][]>();
    for (const end = at + MOST_COPIES; at < end && meshes[at]?.node === node; at++) {
      remember(byShape, meshes[at].shape, bothHands)[Number(mirrors(meshes[at].matrix))].push(meshes[at]);
    }
    for (const copies of [...byShape.values()].flat()) if (copies.length > 0) batches.push({ ...copies[0], copies });
  }
  return batches;
}

const bothHands = (): PlacedMesh[][] => [[], []];

/** Custom shaders, normal maps in object space and points that size themselves need each copy's matrix as a uniform. */
function isBatched({ node: { material }, shape, instance }: PlacedMesh): boolean {
  if (instance === undefined || material instanceof ShaderMaterial) return false;
  if (shape.mode === 'points') return material.pointSize !== 'auto';
  return !material.normalMap || material.normalSpace !== 'object';
}

/** The copies of the batch that is being drawn. Every batched geometry reads them from this one buffer. */
export class InstanceBuffer {
  readonly #buffer: ByteBuffer;
  readonly #values = new Float32Array(FLOATS * MOST_COPIES);

  constructor(rasterizer: Rasterizer) {
    this.#buffer = rasterizer.createBuffer({ byteLength: this.#values.byteLength });
  }

  /** For a draw with so many instances of each copy. */
  attributes(divisor: number): GeometryOptions['attributes'] {
    const shared = { buffer: this.#buffer, byteStride: 4 * FLOATS, divisor };
    return { instanceMatrix: { ...shared, size: 12 }, instanceId: { ...shared, size: 1, byteOffset: 4 * 12 } };
  }

  fill(copies: PlacedMesh[]): void {
    const values = this.#values;
    let at = 0;
    for (const { matrix, id = 0 } of copies) {
      for (let column = 0; column < 16; column += 4) {
        for (let row = 0; row < 3; row++) values[at++] = matrix[column + row];
      }
      values[at++] = id;
    }
    this.#buffer.update(values.subarray(0, at));
  }

  dispose(): void {
    this.#buffer.dispose();
  }
}
