import { type BackendBuffer, COMPONENT_BYTES, type ComponentType, type VertexInput } from '../core/backend/index.js';
import { ArgumentError } from '../core/errors.js';
import { LIMITS } from '../core/limits.js';
import type { BaseType } from '../core/program.js';
import {
  allocate,
  checkOptions,
  flag,
  integer,
  invalid,
  isList,
  type NumberArray,
  numberArray,
  oneOf,
  show,
  typedArrayName,
  withinLimit,
} from '../core/validate.js';
import type { ResourceSet } from '../device/device.js';
import { ByteBuffer, bytesOf, checkAligned } from './buffer.js';
import type { PipelineDevice } from './handle.js';

interface SharedOptions {
  /** Components of each value: 1 to 4, or all of a matrix's. */
  size: number;
  /** Maps an integer type's range to 0..1, or to -1..1 if it is signed. Default false. */
  normalized?: boolean;
  /** 0, the default, gives a value to each vertex; n gives one to every n instances. */
  divisor?: number;
}

export interface ArrayAttributeOptions extends SharedOptions {
  data: NumberArray;
  /** Array elements, not bytes, from one value to the next. Default `size`. */
  stride?: number;
  /** Array elements before the first value. Default 0. */
  offset?: number;
}

export interface BufferAttributeOptions extends SharedOptions {
  buffer: ByteBuffer;
  /** Default `float32`. */
  type?: ComponentType;
  /** From one value to the next. Default a value's own bytes. */
  byteStride?: number;
  /** Default 0. */
  byteOffset?: number;
}

export type AttributeOptions = ArrayAttributeOptions | BufferAttributeOptions;

/** Where an attribute's first value lies, and how it is read. */
export type AttributeSource = Pick<VertexInput, 'buffer' | 'offset' | 'stride' | 'type' | 'as'>;

export abstract class Attribute {
  readonly size: number;
  readonly divisor: number;
  /** How many values it has. */
  abstract readonly count: number;
  protected readonly what: string;
  protected readonly normalized: boolean;

  static create(resources: ResourceSet, name: string, options: AttributeOptions): Attribute {
    const what = `attribute ${show(name)}`;
    if (isList(options)) throw invalid(what, '{ data, size }', options);
    return (options as BufferAttributeOptions)?.buffer === undefined
      ? new ArrayAttribute(resources, what, options as ArrayAttributeOptions)
      : new BufferAttribute(resources.device as PipelineDevice, what, options as BufferAttributeOptions);
  }

  protected constructor(what: string, options: SharedOptions, known: ReadonlySet<string>) {
    checkOptions(what, options, known);
    const { size, normalized = false, divisor = 0 } = options;
    this.what = what;
    this.size = integer(`${what}: size`, size, 1, 16);
    this.divisor = integer(`${what}: divisor`, divisor, 0, LIMITS.elements);
    this.normalized = flag(`${what}: normalized`, normalized);
  }

  /** For a shader that reads it as that type. */
  abstract source(base: BaseType): AttributeSource;
  abstract update(values: NumberArray, first: number): void;
}

const BUFFER_OPTIONS = new Set(['buffer', 'type', 'size', 'normalized', 'byteStride', 'byteOffset', 'divisor']);
const TYPES = Object.keys(COMPONENT_BYTES) as ComponentType[];

/** Values in a buffer of the user's, in any layout. */
export class BufferAttribute extends Attribute {
  readonly buffer: ByteBuffer;
  readonly count: number;
  readonly #place: Omit<AttributeSource, 'as'>;

  constructor(device: PipelineDevice, what: string, options: BufferAttributeOptions) {
    super(what, options, BUFFER_OPTIONS);
    this.buffer = device.own(`the buffer of ${what}`, options.buffer, ByteBuffer);
    const type = oneOf(`${what}: type`, options.type ?? 'float32', TYPES);
    const isPacked = type.includes('-');
    if (isPacked && this.size % 4 !== 0) throw invalid(`${what}: with type "${type}", size`, '4', this.size);
    const alignment = isPacked ? 4 : COMPONENT_BYTES[type];
    const valueBytes = this.size * COMPONENT_BYTES[type];
    const { byteStride = valueBytes, byteOffset = 0 } = options;
    const { storage, byteLength } = this.buffer;
    const offset = checkAligned(`${what}: byteOffset`, byteOffset, alignment, byteLength);
    const stride = checkAligned(`${what}: byteStride`, byteStride, alignment, LIMITS.bufferBytes);
    if (stride === 0) throw invalid(`${what}: byteStride`, 'above 0', stride);
    this.#place = { buffer: storage, offset, stride, type };
    this.count = Math.min(Math.max(0, Math.floor((byteLength - offset - valueBytes) / stride) + 1), LIMITS.elements);
  }

  source(base: BaseType): AttributeSource {
    const { type } = this.#place;
    if (base === 'float') return { ...this.#place, as: this.normalized ? 'normalized' : 'float' };
    if (!this.normalized && /^u?int\d+$/.test(type)) return { ...this.#place, as: 'integer' };
    const given = `${this.normalized ? 'normalized ' : ''}"${type}"`;
    throw new ArgumentError(`${this.what} is ${given} in its buffer, but the vertex shader reads it as ${base}`);
  }

  update(): void {
    throw new ArgumentError(`${this.what} lies in a buffer: update the buffer`);
  }
}

const ARRAY_OPTIONS = new Set(['data', 'size', 'normalized', 'stride', 'offset', 'divisor']);
const WORDS = { float32: Float32Array, int32: Int32Array, uint32: Uint32Array };
type WordType = keyof typeof WORDS;

const LARGEST_INTEGER: Record<string, number | undefined> = {
  Int8Array: 0x7f,
  Uint8Array: 0xff,
  Uint8ClampedArray: 0xff,
  Int16Array: 0x7fff,
  Uint16Array: 0xffff,
  Int32Array: 0x7fffffff,
  Uint32Array: 0xffffffff,
};

/** The words that an array's values are stored as. Floats hold all 8- and 16-bit integers. */
function exactWordType(arrayName: string): WordType {
  return arrayName === 'Int32Array' ? 'int32' : arrayName === 'Uint32Array' ? 'uint32' : 'float32';
}

/** Whether an array of doubles has a 32-bit integer that a float would round. */
function hasWideIntegers(data: NumberArray): boolean {
  if (!Array.isArray(data) && typedArrayName(data) !== 'Float64Array') return false;
  return data.some((value) => (value === (value | 0) || value === value >>> 0) && Math.fround(value) !== value);
}

/** A copy of an array's values, which can feed an input of any type. */
class ArrayAttribute extends Attribute {
  readonly count: number;
  readonly #resources: ResourceSet;
  readonly #arrayName: string;
  readonly #stride: number;
  readonly #offset: number;
  /** What a normalised value is divided by. */
  readonly #unit: number | undefined;
  readonly #storedType: WordType;
  /** The stored values, and if those are floats that a shader reads as integers, a converted copy. */
  readonly #buffers = new Map<WordType, BackendBuffer>();

  constructor(resources: ResourceSet, what: string, options: ArrayAttributeOptions) {
    super(what, options, ARRAY_OPTIONS);
    const { stride = this.size, offset = 0 } = options;
    const data = numberArray(`${what}: data`, options.data);
    this.#resources = resources;
    this.#arrayName = typedArrayName(data) ?? 'Array';
    this.#stride = integer(`${what}: stride`, stride, this.size, LIMITS.elements);
    this.#offset = integer(`${what}: offset`, offset, 0, data.length);
    this.#unit = this.normalized ? LARGEST_INTEGER[this.#arrayName] : undefined;
    this.#storedType = this.#unit ? 'float32' : exactWordType(this.#arrayName);
    this.count = withinLimit(`${what}: the number of values`, this.#countValues(data), LIMITS.elements);
    this.#addBuffer(this.#storedType);
    this.#write(data, 0);
  }

  source(base: BaseType): AttributeSource {
    const type = base === 'float' || this.#storedType !== 'float32' ? this.#storedType : 'int32';
    const buffer = this.#buffers.get(type) ?? this.#convertToIntegers();
    return { buffer, offset: 0, stride: 4 * this.size, type, as: base === 'float' ? 'float' : 'integer' };
  }

  update(values: NumberArray, first: number): void {
    const { what } = this;
    const data = numberArray(`${what}: data`, values);
    const arrayName = typedArrayName(data) ?? 'Array';
    const keepsItsValues = !this.#unit && exactWordType(arrayName) === this.#storedType;
    if (arrayName !== this.#arrayName && !keepsItsValues) {
      throw invalid(`${what}: data`, `another ${this.#arrayName}, as at creation`, data);
    }
    const count = this.#countValues(data);
    if (integer(`${what}: first`, first, 0, this.count) + count > this.count) {
      throw new ArgumentError(`${what} has ${this.count} values, so ${count} do not fit from value ${first}`);
    }
    this.#write(data, first);
  }

  #addBuffer(type: WordType): BackendBuffer {
    const buffer = this.#resources.add(this.#resources.device.backend.createBuffer(4 * this.size * this.count));
    this.#buffers.set(type, buffer);
    return buffer;
  }

  #countValues({ length }: NumberArray): number {
    const available = length - this.#offset;
    if (this.#stride === this.size && available % this.size !== 0) {
      throw new ArgumentError(`${this.what} has ${available} numbers, not a multiple of its size, ${this.size}`);
    }
    return Math.max(0, Math.floor((available - this.size) / this.#stride) + 1);
  }

  #write(data: NumberArray, first: number): void {
    // Converting the stored floats later would be too late for those.
    if (hasWideIntegers(data)) this.source('int');
    for (const [type, buffer] of this.#buffers) buffer.write(4 * this.size * first, bytesOf(this.#wordsOf(data, type)));
  }

  #wordsOf(data: NumberArray, type: WordType): ArrayBufferView {
    const { size } = this;
    const [stride, offset, unit] = [this.#stride, this.#offset, this.#unit];
    const Words = WORDS[type];
    if (data instanceof Words && stride === size && !unit) return offset ? data.subarray(offset) : data;
    const words = allocate<InstanceType<typeof Words>>(this.what, Words, size * this.#countValues(data));
    for (let to = 0, from = offset; to < words.length; to += size, from += stride) {
      // A signed type's lowest value is one further from zero than its highest.
      for (let i = 0; i < size; i++) words[to + i] = unit ? Math.max(data[from + i] / unit, -1) : data[from + i];
    }
    return words;
  }

  #convertToIntegers(): BackendBuffer {
    const stored = (this.#buffers.get('float32') as BackendBuffer).read();
    const integers = allocate(this.what, Int32Array, this.size * this.count);
    integers.set(new Float32Array(stored.buffer, stored.byteOffset, integers.length));
    const buffer = this.#addBuffer('int32');
    buffer.write(0, bytesOf(integers));
    return buffer;
  }
}
