import wasmUrl from 'draco3dgltf/draco_decoder_gltf.wasm?url&inline';
import createModule, { type DracoMesh, type DracoModule } from 'draco3dgltf/draco_decoder_gltf_nodejs.js';
import { LimitError, RastraError } from '../../core/errors.js';
import { quote } from '../../core/quote.js';
import { inlineWasm } from '../image/inline-wasm.js';
import type { GltfBudget } from './budget.js';
import type { GltfObject } from './object.js';

const compile = inlineWasm(wasmUrl, 'the Draco decoder');

const PAGE_BYTES = 65536;

export interface DracoGeometry {
  /** A list of triangles. */
  indices: Uint32Array;
  /** By attribute name, as stored: whole numbers are not yet normalised. */
  attributes: Map<string, Float32Array>;
}

export type DracoDecoder = (packed: GltfObject, bytes: Uint8Array) => DracoGeometry;

/** A decoder for one model, so that its memory is given back afterwards and a damaged file cannot affect the next. */
export async function createDracoDecoder(budget: GltfBudget): Promise<DracoDecoder> {
  const module = compile();
  let refusedMemory = false;
  const draco = await createModule({
    print() {},
    printErr() {},
    locateFile: (name) => name,
    instantiateWasm(imports, receive) {
      const instance = new WebAssembly.Instance(module, imports);
      // The decoder allocates by counts deep inside the stream. Holding its memory to the budget checks them all.
      const memory = Object.values(instance.exports).find((item) => item instanceof WebAssembly.Memory);
      if (memory) {
        const grow = memory.grow.bind(memory);
        memory.grow = (pages) => {
          refusedMemory = memory.buffer.byteLength + pages * PAGE_BYTES > budget.left('gltfBytes');
          if (refusedMemory) throw new RangeError('over budget');
          return grow(pages);
        };
      }
      receive(instance);
      return instance.exports;
    },
  });
  return (packed, bytes) => {
    try {
      return decode(draco, packed, bytes, budget);
    } catch (error) {
      if (error instanceof RastraError) throw error;
      if (!refusedMemory) throw packed.error('cannot be decoded: its data is damaged');
      throw new LimitError(`${packed.path} needs more than the ${budget.left('gltfBytes')} bytes left of the limit`);
    }
  };
}

/** An error ends the model and this decoder with it, so nothing needs freeing then. */
function decode(draco: DracoModule, packed: GltfObject, bytes: Uint8Array, budget: GltfBudget): DracoGeometry {
  const decoder = new draco.Decoder();
  const mesh: DracoMesh = new draco.Mesh();
  budget.spend('gltfBytes', bytes.length, packed);
  const status = decoder.DecodeArrayToMesh(bytes, bytes.length, mesh);
  if (!status.ok()) throw packed.error(`cannot be decoded: ${quote(status.error_msg())}`);

  const copyOut = <List extends Uint32Array | Float32Array>(list: List, write: (address: number) => boolean): List => {
    const address = draco._malloc(list.byteLength);
    if (!address || !write(address)) throw new Error('nothing was written');
    new Uint8Array(list.buffer).set(draco.HEAPU8.subarray(address, address + list.byteLength));
    draco._free(address);
    return list;
  };
  const indices = budget.allocate(Uint32Array, 3 * mesh.num_faces(), packed);
  copyOut(indices, (address) => decoder.GetTrianglesUInt32Array(mesh, indices.byteLength, address));

  const ids = packed.child('attributes');
  const attributes = new Map<string, Float32Array>();
  for (const name of Object.keys(ids.json).filter((key) => /^[A-Z]+(_\d+)?$/.test(key))) {
    const attribute = decoder.GetAttributeByUniqueId(mesh, ids.count(name));
    if (!draco.getPointer(attribute)) throw ids.error(`gives ${name} the id ${ids.count(name)}, which the data lacks`);
    // Asked for floats, Draco would normalise by a flag of its own. The accessor's is the one that counts.
    const isFloat = attribute.data_type() === draco.DT_FLOAT32;
    const type = isFloat ? draco.DT_FLOAT32 : draco.DT_INT32;
    const values = budget.allocate(Float32Array, mesh.num_points() * attribute.num_components(), packed);
    copyOut(values, (at) => decoder.GetAttributeDataArrayForAllPoints(mesh, attribute, type, values.byteLength, at));
    if (!isFloat) values.set(new Int32Array(values.buffer));
    attributes.set(name, values);
  }
  draco.destroy(mesh);
  draco.destroy(decoder);
  return { indices, attributes };
}
