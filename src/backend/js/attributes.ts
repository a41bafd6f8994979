// Vertex fetch: from the bytes of buffers to the words that a vertex shader reads.

import type { ComponentType, VertexInput } from '../../core/backend/index.js';
import { fromHalf } from '../../core/half.js';
import { viewsOf } from './buffer.js';
import type { JsProgram } from './program.js';

/** Reads component n of the value that starts at a byte. */
type Reader = (memory: DataView, start: number, n: number) => number;

const READERS: Record<ComponentType, Reader> = {
  int8: (memory, start, n) => memory.getInt8(start + n),
  uint8: (memory, start, n) => memory.getUint8(start + n),
  int16: (memory, start, n) => memory.getInt16(start + 2 * n, true),
  uint16: (memory, start, n) => memory.getUint16(start + 2 * n, true),
  int32: (memory, start, n) => memory.getInt32(start + 4 * n, true),
  uint32: (memory, start, n) => memory.getUint32(start + 4 * n, true),
  float16: (memory, start, n) => fromHalf(memory.getUint16(start + 2 * n, true)),
  float32: (memory, start, n) => memory.getFloat32(start + 4 * n, true),
  'int-2-10-10-10': (memory, start, n) =>
    (memory.getInt32(start, true) << Math.max(0, 22 - 10 * n)) >> (n < 3 ? 22 : 30),
  'uint-2-10-10-10': (memory, start, n) => (memory.getUint32(start, true) >>> (10 * n)) & 1023,
};

const allFour = (value: number): number[] => Array(4).fill(Math.fround(value));

/** What each component of a normalized integer is divided by. */
const HIGHEST: Partial<Record<ComponentType, number[]>> = {
  int8: allFour(2 ** 7 - 1),
  uint8: allFour(2 ** 8 - 1),
  int16: allFour(2 ** 15 - 1),
  uint16: allFour(2 ** 16 - 1),
  int32: allFour(2 ** 31 - 1),
  uint32: allFour(2 ** 32 - 1),
  'int-2-10-10-10': [511, 511, 511, 1],
  'uint-2-10-10-10': [1023, 1023, 1023, 3],
};

const FLOAT_ONE = 0x3f800000;

/** The values in a buffer that feed `count` of a shader's slots, from `slot` on. */
class Stream {
  readonly divisor: number = 0;
  readonly #slot: number = 0;
  readonly #count: number = 0;
  /** In bytes. */
  readonly #start: number = 0;
  readonly #stride: number = 0;
  /** Set if the buffer holds the very words that the shader takes. */
  readonly #words: Int32Array | undefined;
  readonly #memory: DataView;
  readonly #input: VertexInput;

  constructor(input: VertexInput, bytes: Uint8Array, slot: number, count: number) {
    const { type, as } = input;
    const { words, any } = viewsOf(bytes);
    this.divisor = input.divisor;
    this.#slot = slot;
    this.#count = count;
    this.#start = bytes.byteOffset + input.offset;
    this.#stride = input.stride;
    this.#words = type === 'float32' || (as === 'integer' && type.endsWith('32')) ? words : undefined;
    this.#memory = any;
    this.#input = input;
  }

  fetch(index: number, ints: Int32Array, floats: Float32Array): void {
    const words = this.#words;
    const start = this.#start + index * this.#stride;
    if (words === undefined) {
      this.#convert(start, ints, floats);
      return;
    }
    for (let slot = this.#slot, end = slot + this.#count, at = start >>> 2; slot < end; slot++)
      ints[slot] = words[at++];
  }

  #convert(start: number, ints: Int32Array, floats: Float32Array): void {
    const { type, as } = this.#input;
    const read = READERS[type];
    const highest = as === 'normalized' ? HIGHEST[type] : undefined;
    for (let n = 0; n < this.#count; n++) {
      const value = read(this.#memory, start, n);
      if (as === 'integer') ints[this.#slot + n] = value;
      else floats[this.#slot + n] = highest ? Math.max(Math.fround(value) / highest[n], -1) : value;
    }
  }
}

/** Fills in the attributes of a program's vertex shader. */
export class Attributes {
  #perVertex: Stream[] = [];
  #perInstance: Stream[] = [];
  #ints: Int32Array = new Int32Array(0);
  #floats: Float32Array = new Float32Array(0);

  /** Sets what is the same for the whole draw: constants, and the (0, 0, 0, 1) that pads a short value. */
  bind({ attributes, vertex, attributeFloats }: JsProgram, inputs: readonly VertexInput[]): void {
    this.unbind();
    this.#ints = vertex.attributes;
    this.#floats = attributeFloats;
    for (const { location, firstSlot, columns, rows } of attributes) {
      for (let column = 0; column < columns; column++) {
        const input = inputs[location + column];
        const slot = firstSlot + column * rows;
        const one = input.as === 'integer' ? 1 : FLOAT_ONE;
        for (let n = 0; n < rows; n++) this.#ints[slot + n] = input.buffer ? (n === 3 ? one : 0) : input.constant[n];
        if (!input.buffer) continue;
        const streams = input.divisor > 0 ? this.#perInstance : this.#perVertex;
        streams.push(new Stream(input, input.buffer.read(), slot, Math.min(rows, input.size)));
      }
    }
  }

  unbind(): void {
    this.#perVertex = [];
    this.#perInstance = [];
  }

  fetchInstance(instance: number): void {
    for (const stream of this.#perInstance)
      stream.fetch(Math.floor(instance / stream.divisor), this.#ints, this.#floats);
  }

  fetchVertex(vertexId: number): void {
    const streams = this.#perVertex;
    for (let n = 0; n < streams.length; n++) streams[n].fetch(vertexId, this.#ints, this.#floats);
  }
}
