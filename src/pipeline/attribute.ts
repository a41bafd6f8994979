import type { WordBuffer } from '../core/backend/index.js';
import { ArgumentError } from '../core/errors.js';
import { LIMITS } from '../core/limits.js';
import {
  checkOptions,
  flag,
  integer,
  invalid,
  isList,
  type NumberArray,
  numberArray,
  show,
  typedArrayName,
  withinLimit,
} from '../core/validate.js';
import { CHUNK_WORDS, chunk, type WordType } from './chunk.js';
import type { Holdings } from './device.js';

export interface AttributeOptions {
  data: NumberArray;
  /** Components of each value: 1 to 4, or all of a matrix's. */
  size: number;
  /** Maps an integer array's range to 0..1, or to -1..1 if it is signed. Default false. */
  normalized?: boolean;
  /** Array elements, not bytes, from one value to the next. Default `size`. */
  stride?: number;
  /** Array elements before the first value. Default 0. */
  offset?: number;
  /** 0, the default, gives a value to each vertex; n gives one to every n instances. */
  divisor?: number;
}

const OPTIONS = new Set(['data', 'size', 'normalized', 'stride', 'offset', 'divisor']);

const LARGEST_INTEGER: Record<string, number | undefined> = {
  Int8Array: 0x7f,
  Uint8Array: 0xff,
  Uint8ClampedArray: 0xff,
  Int16Array: 0x7fff,
  Uint16Array: 0xffff,
  Int32Array: 0x7fffffff,
  Uint32Array: 0xffffffff,
};

/** The word type that an array's values are stored as. Floats hold all 8- and 16-bit integers. */
function exactWordType(arrayName: string): WordType {
  return arrayName === 'Int32Array' ? 'int' : arrayName === 'Uint32Array' ? 'uint' : 'float';
}

/** Whether an array of doubles has a 32-bit integer that a float would round. */
function hasWideIntegers(data: NumberArray): boolean {
  if (!Array.isArray(data) && typedArrayName(data) !== 'Float64Array') return false;
  for (let i = 0; i < data.length; i++) {
    const value = data[i];
    if ((value === (value | 0) || value === value >>> 0) && Math.fround(value) !== value) return true;
  }
  return false;
}

/** One attribute of a geometry, de-interleaved into a buffer for each component. */
export class Attribute {
  readonly size: number;
  readonly divisor: number;
  /** How many values it has. */
  readonly count: number;
  readonly #holdings: Holdings;
  readonly #what: string;
  readonly #arrayName: string;
  readonly #stride: number;
  readonly #offset: number;
  /** What a normalised value is divided by. */
  readonly #unit: number | undefined;
  readonly #storedType: WordType;
  /** The stored components, and converted copies of those that a shader reads as another type. */
  readonly #buffers: Record<WordType, WordBuffer[]> = { float: [], int: [], uint: [] };

  constructor(holdings: Holdings, name: string, options: AttributeOptions) {
    const what = `attribute ${show(name)}`;
    if (isList(options)) throw invalid(what, '{ data, size }', options);
    checkOptions(what, options, OPTIONS);
    const { size, normalized = false, stride = size, offset = 0, divisor = 0 } = options;
    const data = numberArray(`${what}: data`, options.data);
    this.#holdings = holdings;
    this.#what = what;
    this.#arrayName = typedArrayName(data) ?? 'Array';
    this.size = integer(`${what}: size`, size, 1, 16);
    this.divisor = integer(`${what}: divisor`, divisor, 0, LIMITS.elements);
    this.#stride = integer(`${what}: stride`, stride, size, LIMITS.elements);
    this.#offset = integer(`${what}: offset`, offset, 0, data.length);
    this.#unit = flag(`${what}: normalized`, normalized) ? LARGEST_INTEGER[this.#arrayName] : undefined;
    this.#storedType = this.#unit ? 'float' : exactWordType(this.#arrayName);
    this.count = withinLimit(`${what}: the number of values`, this.#countValues(data), LIMITS.elements);

    for (let component = 0; component < size; component++) {
      this.#buffers[this.#storedType].push(this.#createBuffer());
    }
    this.#write(data, 0);
  }

  update(values: NumberArray, first: number): void {
    const what = this.#what;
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

  /** One component of every value, as words of the type that a shader reads. */
  buffer(component: number, type: WordType): WordBuffer {
    // Signed and unsigned integers have the same bits, so one buffer serves both.
    const kept = type === 'float' ? type : this.#storedType === 'uint' ? 'uint' : 'int';
    this.#buffers[kept][component] ??= this.#convert(this.#buffers[this.#storedType][component], kept);
    return this.#buffers[kept][component];
  }

  #createBuffer(): WordBuffer {
    return this.#holdings.add(this.#holdings.device.backend.createBuffer(this.count));
  }

  #countValues({ length }: NumberArray): number {
    const available = length - this.#offset;
    if (this.#stride === this.size && available % this.size !== 0) {
      throw new ArgumentError(`${this.#what} has ${available} numbers, not a multiple of its size, ${this.size}`);
    }
    return Math.max(0, Math.floor((available - this.size) / this.#stride) + 1);
  }

  #write(data: NumberArray, first: number): void {
    const count = this.#countValues(data);
    // Converting the stored floats later would be too late for those.
    if (hasWideIntegers(data))
      for (let component = 0; component < this.size; component++) this.buffer(component, 'int');
    for (let done = 0; done < count; done += CHUNK_WORDS) {
      for (const type of ['float', 'int', 'uint'] as const) {
        this.#buffers[type].forEach((buffer, component) => {
          const words = chunk[type].subarray(0, Math.min(CHUNK_WORDS, count - done));
          gather(words, data, this.#offset + done * this.#stride + component, this.#stride, this.#unit);
          buffer.write(first + done, words);
        });
      }
    }
  }

  #convert(stored: WordBuffer, type: WordType): WordBuffer {
    const converted = this.#createBuffer();
    for (let done = 0; done < this.count; done += CHUNK_WORDS) {
      const length = Math.min(CHUNK_WORDS, this.count - done);
      stored.read(done, chunk.uint.subarray(0, length));
      const words = chunk[type].subarray(0, length);
      gather(words, chunk[this.#storedType], 0, 1, undefined);
      converted.write(done, words);
    }
    return converted;
  }
}

/** Fills `words` with every `stride`th number of `data`. */
function gather(
  words: (typeof chunk)[WordType],
  data: NumberArray,
  start: number,
  stride: number,
  unit: number | undefined,
): void {
  if (unit) {
    // A signed type's lowest value is one further from zero than its highest.
    for (let i = 0; i < words.length; i++) words[i] = Math.max(data[start + i * stride] / unit, -1);
  } else {
    for (let i = 0; i < words.length; i++) words[i] = data[start + i * stride];
  }
}
