import { expect } from 'vitest';
import { parseModel } from '../../../src/formats/index.js';
import { memorySideFiles } from '../../../src/platform/memory-files.js';
import { toBytes } from '../helpers.js';

const COMPONENT_TYPES = new Map([
  [Int8Array, 5120],
  [Uint8Array, 5121],
  [Int16Array, 5122],
  [Uint16Array, 5123],
  [Uint32Array, 5125],
  [Float32Array, 5126],
]);
const SIZES = { SCALAR: 1, VEC2: 2, VEC3: 3, VEC4: 4, MAT4: 16 };

export const TRIANGLE = [0, 0, 0, 1, 0, 0, 0, 1, 0];

export const dataUri = (list) =>
  `data:application/octet-stream;base64,${Buffer.from(list.buffer, list.byteOffset, list.byteLength).toString('base64')}`;

/** A file of one node with one primitive, for a test to change. */
export class Gltf {
  asset = { version: '2.0' };
  buffers = [];
  bufferViews = [];
  accessors = [];
  nodes = [{ mesh: 0 }];
  scenes = [{ nodes: [0] }];

  constructor(positions = TRIANGLE) {
    this.meshes = [{ primitives: [{ attributes: { POSITION: this.accessor(positions, 'VEC3') } }] }];
  }

  get primitive() {
    return this.meshes[0].primitives[0];
  }

  view(list, more) {
    const buffer = this.buffers.push({ uri: dataUri(list), byteLength: list.byteLength }) - 1;
    return this.bufferViews.push({ buffer, byteLength: list.byteLength, ...more }) - 1;
  }

  accessor(values, type, more) {
    const list = Array.isArray(values) ? Float32Array.from(values) : values;
    const componentType = COMPONENT_TYPES.get(list.constructor);
    const count = list.length / SIZES[type];
    return this.accessors.push({ bufferView: this.view(list), componentType, count, type, ...more }) - 1;
  }

  parse({ files = {}, ...options } = {}) {
    const readSideFile = memorySideFiles(files);
    return parseModel(toBytes(JSON.stringify(this)), { name: 'model.gltf', readSideFile, ...options });
  }

  async parsePrimitive(options) {
    return primitivesIn(await this.parse(options))[0];
  }
}

export function nodesIn(model) {
  const nodes = [...model.nodes];
  for (const node of nodes) for (const child of node.children) nodes.push(child);
  return nodes;
}

export const primitivesIn = (model) => nodesIn(model).flatMap((node) => node.mesh?.primitives ?? []);

export function trianglesIn(model) {
  let count = 0;
  for (const { mesh, instances } of nodesIn(model)) {
    for (const { mode, indices, positions } of mesh?.primitives ?? []) {
      if (mode === 'triangles')
        count += ((indices?.length ?? positions.length / 3) / 3) * ((instances?.length ?? 16) / 16);
    }
  }
  return count;
}

/** What the model's type promises. */
export function expectSound(model) {
  const faults = [];
  const check = (holds, promise) => holds || faults.push(promise);
  const nodes = new Set(nodesIn(model));
  check(nodes.size === nodesIn(model).length, 'one parent');
  check(primitivesIn(model).length > 0, 'a primitive');
  for (const { mesh, skin, weights } of nodes) {
    check(!skin || skin.joints.every((joint) => nodes.has(joint)), 'joints in the tree');
    for (const primitive of mesh?.primitives ?? []) {
      const { mode, indices, positions, targets = [], influences = [] } = primitive;
      const count = positions.length / 3;
      check((indices?.length ?? count) % { points: 1, lines: 2, triangles: 3 }[mode] === 0, 'whole elements');
      check(!indices || indices.every((index) => index < count), 'indices in range');
      check(targets.length === (weights?.length ?? 0), 'a weight for each target');
      for (const { joints } of skin ? influences : [])
        check(
          joints.every((joint) => joint < skin.joints.length),
          'joints',
        );
      for (const [name, size] of Object.entries({
        positions: 3,
        normals: 3,
        tangents: 4,
        uvs: 2,
        uvs1: 2,
        colors: 4,
      })) {
        const values = primitive[name];
        check(!values || (values.length === size * count && values.every(Number.isFinite)), name);
      }
    }
  }
  for (const { node } of model.animations.flatMap(({ channels }) => channels)) check(nodes.has(node), 'channel nodes');
  expect(faults).toEqual([]);
}
