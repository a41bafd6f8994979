import { ArgumentError } from '../core/errors.js';
import { LIMITS } from '../core/limits.js';
import {
  allocate,
  checkOptions,
  integer,
  type NumberArray,
  numberArray,
  oneOf,
  typedArrayName,
  withinLimit,
} from '../core/validate.js';
import type { ResourceSet } from '../device/device.js';
import type { IndexSource } from '../device/elements.js';
import { ByteBuffer, bytesOf, checkAligned } from './buffer.js';
import type { PipelineDevice } from './handle.js';

export interface IndexBufferOptions {
  buffer: ByteBuffer;
  type: keyof typeof INDEX_BYTES;
  /** Default 0. */
  byteOffset?: number;
}

const INDEX_BYTES = { uint8: 1, uint16: 2, uint32: 4 } as const;
const TYPES = Object.keys(INDEX_BYTES) as IndexBufferOptions['type'][];
const OPTIONS = new Set(['buffer', 'type', 'byteOffset']);
const RESTARTS: Record<string, number | undefined> = { Uint8Array: 0xff, Uint16Array: 0xffff, Uint32Array: 0xffffffff };

/** A geometry's indices: in a buffer of the user's, or a copy of an array in 32 bits each. */
export class Indices {
  readonly source: IndexSource;
  /** Of the first. */
  readonly byteOffset: number = 0;
  readonly count: number;
  /** The user's. */
  readonly buffer: ByteBuffer | undefined;
  readonly #vertexCount: number | undefined;

  constructor(
    resources: ResourceSet,
    given: NumberArray | IndexBufferOptions,
    restarts: boolean,
    vertexCount: number | undefined,
  ) {
    const device = resources.device as PipelineDevice;
    this.#vertexCount = vertexCount;
    if (!((given as IndexBufferOptions).buffer instanceof ByteBuffer)) {
      this.count = withinLimit('the number of indices', numberArray('indices', given).length, LIMITS.elements);
      this.source = { buffer: resources.add(device.backend.createBuffer(4 * this.count)), bytesEach: 4, restarts };
      this.update(given as NumberArray, 0);
      return;
    }
    checkOptions('indices', given, OPTIONS);
    const { buffer, type, byteOffset = 0 } = given as IndexBufferOptions;
    const bytesEach = INDEX_BYTES[oneOf('indices: type', type, TYPES)];
    this.buffer = device.own("the indices' buffer", buffer, ByteBuffer);
    this.byteOffset = checkAligned('indices: byteOffset', byteOffset, bytesEach, buffer.byteLength);
    this.count = Math.min(Math.floor((buffer.byteLength - byteOffset) / bytesEach), LIMITS.elements);
    this.source = { buffer: buffer.storage, bytesEach, restarts };
  }

  update(values: NumberArray, first: number): void {
    if (this.buffer) throw new ArgumentError("the geometry's indices lie in a buffer: update the buffer");
    const { count, source } = this;
    const indices = numberArray('indices', values);
    if (integer('first', first, 0, count) + indices.length > count) {
      throw new ArgumentError(`the geometry has ${count} indices, so ${indices.length} do not fit from index ${first}`);
    }
    const restart = source.restarts ? (RESTARTS[typedArrayName(indices) ?? ''] ?? -1) : undefined;
    const words = indices instanceof Uint32Array ? indices : allocate('indices', Uint32Array, indices.length);
    if (words !== indices) words.set(indices);
    const end = this.#vertexCount ?? LIMITS.elements;
    for (let i = 0; i < indices.length; i++) {
      const index = indices[i];
      if (index === restart) words[i] = -1;
      else if (index >>> 0 !== index || index >= end) throw outOfRange(`indices[${i}]`, index, this.#vertexCount);
    }
    source.buffer.write(4 * first, bytesOf(words));
  }
}

export function outOfRange(what: string, index: number, vertexCount: number | undefined): ArgumentError {
  const reason =
    vertexCount === undefined ? `the limit is ${LIMITS.elements} vertices` : `the geometry has ${vertexCount} vertices`;
  return new ArgumentError(`${what} is ${index}, which is out of range: ${reason}`);
}
