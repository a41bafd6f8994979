// Reads a primitive's vertices and elements.

import { memoize } from '../../core/remember.js';
import type { ModelMorphTarget, ModelPrimitive } from '../model.js';
import { type AccessorType, type Elements, normalize, sizeOf } from './accessors.js';
import type { DracoDecoder, DracoGeometry } from './draco.js';
import { compact, dropNonFinite, TOPOLOGY_OF_MODE, TRIANGLES, unroll } from './elements.js';
import type { GltfObject } from './object.js';
import { repairInfluences, repairNormals, scaleToUnit } from './repair.js';
import type { GltfSource } from './source.js';

/** Gives a new array of the attribute's values, all finite, for the vertices in use. */
type AttributeReader = (name: string, type: AccessorType) => Promise<Float32Array | undefined>;

export class GeometryReader {
  readonly #source: GltfSource;
  readonly #geometries = new Map<string, ModelPrimitive | undefined>();
  readonly #slots = memoize((positions: Float32Array) => new Uint32Array(positions.length / 3));
  #draco?: DracoDecoder;

  constructor(source: GltfSource) {
    this.#source = source;
  }

  /** `uvSets` are the file's sets that become `uvs` and `uvs1`. Nothing if there is nothing to draw. */
  async read(primitive: GltfObject, uvSets: readonly number[]): Promise<ModelPrimitive | undefined> {
    // To show one shape in several materials, a file has to repeat the primitive.
    const key = JSON.stringify([{ ...primitive.json, material: undefined }, uvSets]);
    if (!this.#geometries.has(key)) this.#geometries.set(key, await this.#read(primitive, uvSets));
    return this.#geometries.get(key);
  }

  async #read(primitive: GltfObject, uvSets: readonly number[]): Promise<ModelPrimitive | undefined> {
    const attributes = primitive.child('attributes');
    if (!attributes.has('POSITION')) {
      this.#source.warnings.add(`${primitive.path} is left out: it has no POSITION`);
      return undefined;
    }
    const draco = await this.#decodeDraco(primitive);
    const stored = (await this.#attribute(attributes, 'POSITION', ['VEC3'], draco)).values;
    const { mode, indices } = await this.#elements(primitive, stored, draco);
    if ((indices ?? stored).length === 0) return undefined;
    const used = indices && compact(indices, this.#slots(stored));

    const readerOf = (owner: GltfObject, decoded?: DracoGeometry): AttributeReader => {
      return async (name, type) => {
        if (!owner.hasLink(name)) return undefined;
        const isColor = name === 'COLOR_0';
        const elements = await this.#attribute(owner, name, isColor ? ['VEC3', 'VEC4'] : [type], decoded);
        const count = elements.values.length / elements.size;
        if (count < stored.length / 3) {
          throw owner.error(`has ${count} elements of ${name}, but there are ${stored.length / 3} vertices`);
        }
        const size = isColor ? 4 : elements.size;
        const values = this.#source.budget.allocate(Float32Array, (used?.length ?? stored.length / 3) * size, owner);
        // A colour without alpha is opaque, and a morph target without it leaves it alone.
        if (size > elements.size && owner === attributes) values.fill(1);
        return gather(values, size, elements, used);
      };
    };
    const read = readerOf(attributes, draco);
    const positions = (used && (await read('POSITION', 'VEC3'))) ?? stored;
    const geometry: ModelPrimitive = { mode, positions, indices, ...(await readShading(read, uvSets, 'VEC4')) };
    if (geometry.normals && !repairNormals(geometry.normals, geometry)) geometry.normals = undefined;
    if (geometry.tangents && (!geometry.normals || scaleToUnit(geometry.tangents, 4) === positions.length / 3)) {
      geometry.tangents = undefined;
    }
    geometry.influences = await readInfluences(read);

    const targets: ModelMorphTarget[] = [];
    for (const target of primitive.children('targets')) {
      const readTarget = readerOf(target);
      const offsets = await readShading(readTarget, uvSets, 'VEC3');
      for (const key of Object.keys(offsets) as (keyof typeof offsets)[]) if (!geometry[key]) offsets[key] = undefined;
      targets.push({ positions: await readTarget('POSITION', 'VEC3'), ...offsets });
    }
    if (targets.length > 0) geometry.targets = targets;
    // A texture whose set is missing reads the other one.
    if (uvSets.length > 1) {
      geometry.uvs ??= geometry.uvs1;
      geometry.uvs1 ??= geometry.uvs;
    }
    return geometry;
  }

  /** The indices are the caller's to change. */
  async #elements(primitive: GltfObject, positions: Float32Array, draco?: DracoGeometry) {
    const { accessors, budget, warnings } = this.#source;
    const topology = draco ? TOPOLOGY_OF_MODE[TRIANGLES] : primitive.choice('mode', TOPOLOGY_OF_MODE, TRIANGLES);
    const { primitive: mode, corners } = topology;
    const accessor = primitive.optionalLink('indices', 'accessors');
    const stored = draco?.indices ?? (accessor && (await accessors.indices(accessor)));
    const vertices = positions.length / 3;
    const count = stored?.length ?? vertices;
    const length = topology.primitives(count) * corners;
    const allFinite = accessors.allFinite(positions);
    if (!stored && !topology.element && length === count && allFinite) return { mode };

    const indices = unroll(budget.allocate(Uint32Array, length, primitive), topology, count, stored);
    for (let i = 0; i < length; i++) {
      if (indices[i] >= vertices) throw primitive.error(`has index ${indices[i]}, but there are ${vertices} vertices`);
    }
    if (allFinite) return { mode, indices };
    warnings.add(`${primitive.path} has vertices that are not finite numbers; their ${mode} are not drawn`);
    return { mode, indices: dropNonFinite(indices, corners, positions) };
  }

  async #attribute(owner: GltfObject, name: string, types: AccessorType[], draco?: DracoGeometry): Promise<Elements> {
    const accessor = owner.link(name, 'accessors');
    const decoded = draco?.attributes.get(name);
    if (!decoded) return this.#source.accessors.floats(accessor, ...types);
    const size = sizeOf(accessor, types);
    if (decoded.length % size !== 0)
      throw accessor.error(`does not fit the ${decoded.length} numbers of its Draco data`);
    return { values: decoded, size };
  }

  async #decodeDraco(primitive: GltfObject): Promise<DracoGeometry | undefined> {
    const packed = primitive.extension('KHR_draco_mesh_compression');
    if (!packed) return undefined;
    const bytes = await this.#source.buffers.view(packed.link('bufferView', 'bufferViews'));
    this.#draco ??= await (await import('./draco.js')).createDracoDecoder(this.#source.budget);
    const geometry = this.#draco(packed, bytes);
    const attributes = primitive.child('attributes');
    for (const [name, values] of geometry.attributes) {
      if (attributes.hasLink(name)) normalize(values, attributes.link(name, 'accessors'));
    }
    return geometry;
  }
}

function gather(
  target: Float32Array,
  targetSize: number,
  { values, size }: Elements,
  used?: Uint32Array,
): Float32Array {
  for (let vertex = 0; vertex < target.length / targetSize; vertex++) {
    const from = (used ? used[vertex] : vertex) * size;
    for (let k = 0; k < size; k++) {
      const value = values[from + k];
      target[vertex * targetSize + k] = Number.isFinite(value) ? value : 0;
    }
  }
  return target;
}

async function readShading(read: AttributeReader, uvSets: readonly number[], tangentType: AccessorType) {
  return {
    normals: await read('NORMAL', 'VEC3'),
    tangents: await read('TANGENT', tangentType),
    uvs: await read(`TEXCOORD_${uvSets[0] ?? 0}`, 'VEC2'),
    uvs1: uvSets.length > 1 ? await read(`TEXCOORD_${uvSets[1]}`, 'VEC2') : undefined,
    colors: await read('COLOR_0', 'VEC4'),
  };
}

async function readInfluences(read: AttributeReader): Promise<ModelPrimitive['influences']> {
  const sets: NonNullable<ModelPrimitive['influences']> = [];
  for (;;) {
    const joints = await read(`JOINTS_${sets.length}`, 'VEC4');
    const weights = await read(`WEIGHTS_${sets.length}`, 'VEC4');
    if (!joints || !weights) break;
    sets.push({ joints: new Uint16Array(joints), weights });
  }
  if (sets.length === 0) return undefined;
  repairInfluences(sets);
  return sets;
}
