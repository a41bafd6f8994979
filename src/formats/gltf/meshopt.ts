import { MeshoptDecoder } from 'meshoptimizer/decoder';
import { compileWasm } from '../../core/compile.js';
import type { GltfBudget } from './budget.js';
import type { GltfObject } from './object.js';

// The library starts compiling on import. A refusal must not count as unhandled before `decodeMeshopt` explains it.
MeshoptDecoder.ready?.catch(() => {});
const EMPTY_MODULE = Uint8Array.of(0, 0x61, 0x73, 0x6d, 1, 0, 0, 0);

type StrideRule = (stride: number) => boolean;

const isIndexSize: StrideRule = (stride) => stride === 2 || stride === 4;
const isFourComponents: StrideRule = (stride) => stride === 4 || stride === 8;

// The decoder takes these for granted, and writes out of bounds if they do not hold.
const MODES: Record<string, StrideRule> = {
  ATTRIBUTES: (stride) => stride > 0 && stride <= 256 && stride % 4 === 0,
  TRIANGLES: isIndexSize,
  INDICES: isIndexSize,
};
const FILTERS: Record<string, StrideRule> = {
  NONE: () => true,
  OCTAHEDRAL: isFourComponents,
  QUATERNION: (stride) => stride === 8,
  EXPONENTIAL: (stride) => stride % 4 === 0,
  COLOR: isFourComponents,
};

/** The bytes of a buffer view, from those that its meshopt extension names. */
export async function decodeMeshopt(packed: GltfObject, source: Uint8Array, budget: GltfBudget): Promise<Uint8Array> {
  const count = packed.count('count');
  const stride = packed.count('byteStride');
  if (!packed.choice('mode', MODES)(stride) || !packed.choice('filter', FILTERS, 'NONE')(stride)) {
    throw packed.error(`has byteStride ${stride}, which its mode or filter does not allow`);
  }
  const mode = packed.text('mode');
  if (mode === 'TRIANGLES' && count % 3 !== 0) throw packed.error(`has ${count} indices, not a multiple of 3`);
  budget.spend('gltfBytes', source.length, packed);
  const target = budget.allocate(Uint8Array, count * stride, packed);
  compileWasm('the meshopt decoder', EMPTY_MODULE);
  await MeshoptDecoder.ready;
  try {
    MeshoptDecoder.decodeGltfBuffer(target, count, stride, source, mode, packed.text('filter', 'NONE'));
  } catch {
    throw packed.error(`cannot be decoded: its ${source.length} bytes are damaged, or do not hold ${count} elements`);
  }
  return target;
}
