import { memoize } from '../../core/remember.js';
import type { ArrayType, GltfBudget } from './budget.js';
import type { GltfBuffers } from './buffers.js';
import type { GltfObject } from './object.js';

const COMPONENTS = {
  5120: { Type: Int8Array, one: 127 },
  5121: { Type: Uint8Array, one: 255 },
  5122: { Type: Int16Array, one: 32767 },
  5123: { Type: Uint16Array, one: 65535 },
  5125: { Type: Uint32Array, one: 2 ** 32 - 1 },
  5126: { Type: Float32Array, one: 1 },
};
const INDEX_COMPONENTS = { 5121: COMPONENTS[5121], 5123: COMPONENTS[5123], 5125: COMPONENTS[5125] };

type Component = (typeof COMPONENTS)[keyof typeof COMPONENTS];

/** glTF has no use for MAT2 and MAT3, the only types whose columns can be padded. */
const SIZES = { SCALAR: 1, VEC2: 2, VEC3: 3, VEC4: 4, MAT4: 16 };

export type AccessorType = keyof typeof SIZES;

/** Numbers, `size` to an element. They may be shared, and are not always finite. */
export interface Elements {
  values: Float32Array;
  size: number;
}

/** Turns accessors of every form into tightly packed arrays, which do not keep the file's bytes alive. */
export class Accessors {
  readonly #buffers: GltfBuffers;
  readonly #budget: GltfBudget;

  constructor(buffers: GltfBuffers, budget: GltfBudget) {
    this.#buffers = buffers;
    this.#budget = budget;
  }

  async floats(accessor: GltfObject, ...types: AccessorType[]): Promise<Elements> {
    const size = sizeOf(accessor, types);
    return { values: await this.#floats(accessor), size };
  }

  /** Up to `count` elements, for data that has no way to leave one out. */
  async finite(accessor: GltfObject, type: AccessorType, count = Infinity): Promise<Float32Array> {
    const { values: all, size } = await this.floats(accessor, type);
    const values = count * size < all.length ? all.subarray(0, count * size) : all;
    if (this.allFinite(values)) return values;
    throw accessor.error(`holds ${values.find((value) => !Number.isFinite(value))}, which is not a finite number`);
  }

  readonly allFinite = memoize((values: Float32Array): boolean => {
    for (let i = 0; i < values.length; i++) if (!Number.isFinite(values[i])) return false;
    return true;
  });

  readonly indices = memoize((accessor: GltfObject): Promise<Uint32Array> => {
    const component = accessor.choice<Component>('componentType', INDEX_COMPONENTS);
    return this.#read(accessor, Uint32Array, component, sizeOf(accessor, ['SCALAR']));
  });

  readonly #floats = memoize(async (accessor: GltfObject): Promise<Float32Array> => {
    const component = accessor.choice<Component>('componentType', COMPONENTS);
    const values = await this.#read(accessor, Float32Array, component, accessor.choice('type', SIZES));
    return normalize(values, accessor);
  });

  async #read<List extends Float32Array | Uint32Array>(
    accessor: GltfObject,
    Type: ArrayType<List>,
    component: Component,
    size: number,
  ): Promise<List> {
    const count = accessor.count('count');
    const values = accessor.has('bufferView')
      ? await this.#unpack(accessor, Type, component, count, size)
      : this.#budget.allocate(Type, count * size, accessor);
    if (!accessor.has('sparse')) return values;

    const sparse = accessor.child('sparse');
    const changes = sparse.count('count');
    const indices = sparse.child('indices');
    const indexComponent = indices.choice<Component>('componentType', INDEX_COMPONENTS);
    const places = await this.#unpack(indices, Uint32Array, indexComponent, changes, 1);
    const changed = await this.#unpack(sparse.child('values'), Type, component, changes, size);
    for (let i = 0; i < changes; i++) {
      if (places[i] >= count) throw sparse.error(`has index ${places[i]}, but there are ${count} elements`);
      for (let k = 0; k < size; k++) values[places[i] * size + k] = changed[i * size + k];
    }
    return values;
  }

  /** Copies elements out of the buffer view that `owner` names. */
  async #unpack<List extends Float32Array | Uint32Array>(
    owner: GltfObject,
    Type: ArrayType<List>,
    component: Component,
    count: number,
    size: number,
  ): Promise<List> {
    const view = owner.link('bufferView', 'bufferViews');
    const bytes = await this.#buffers.view(view);
    const width = component.Type.BYTES_PER_ELEMENT;
    const stride = view.count('byteStride', 0) || size * width;
    if (stride < size * width) {
      throw owner.error(`has elements of ${size * width} bytes, but ${view.path} has byteStride ${stride}`);
    }
    const start = owner.count('byteOffset', 0);
    const end = count === 0 ? 0 : start + (count - 1) * stride + size * width;
    if (end > bytes.length) {
      throw owner.error(`needs ${end} bytes for its count of ${count}, but ${view.path} has ${bytes.length}`);
    }
    const values = this.#budget.allocate(Type, count * size, owner);
    if (count === 0) return values;

    let source = bytes.subarray(start, end);
    let step = stride / width;
    if (source.byteOffset % width !== 0 || stride % width !== 0) {
      source = packed(source, count, stride, size * width);
      step = size;
    }
    const numbers = new component.Type(source.buffer as ArrayBuffer, source.byteOffset, source.length / width);
    if (step === size) values.set(numbers);
    else for (let i = 0; i < count; i++) for (let k = 0; k < size; k++) values[i * size + k] = numbers[i * step + k];
    return values;
  }
}

/** A typed array cannot look at numbers that are not aligned. */
function packed(source: Uint8Array, count: number, stride: number, elementBytes: number): Uint8Array {
  const bytes = new Uint8Array(count * elementBytes);
  for (let i = 0; i < count; i++) {
    for (let k = 0; k < elementBytes; k++) bytes[i * elementBytes + k] = source[i * stride + k];
  }
  return bytes;
}

/** The numbers in each element of an accessor, which must be of one of the types. */
export function sizeOf(accessor: GltfObject, types: readonly AccessorType[]): number {
  return accessor.choice('type', Object.fromEntries(types.map((type) => [type, SIZES[type]])));
}

/** Turns whole numbers into the fractions that they stand for, in place, if their accessor says so. */
export function normalize(values: Float32Array, accessor: GltfObject): Float32Array {
  const { one } = accessor.choice<Component>('componentType', COMPONENTS);
  if (one === 1 || !accessor.flag('normalized')) return values;
  for (let i = 0; i < values.length; i++) values[i] = Math.max(values[i] / one, -1);
  return values;
}
