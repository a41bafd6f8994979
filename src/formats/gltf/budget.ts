import { LimitError } from '../../core/errors.js';
import { LIMITS } from '../../core/limits.js';
import { allowance } from '../allowance.js';
import type { GltfObject } from './object.js';

const UNITS = {
  gltfBytes: 'bytes of decoded data',
  gltfVertices: 'vertices to draw',
  gltfDraws: 'copies of primitives to draw',
} as const;

type Resource = keyof typeof UNITS;

/**
 * A few bytes of glTF can ask for gigabytes: an accessor needs no data, and anything can be named again and again. So
 * what a model may cost grows with the size of its files, and each cost is counted before it is incurred.
 */
export class GltfBudget {
  #fileBytes: number;
  readonly #spent = { gltfBytes: 0, gltfVertices: 0, gltfDraws: 0 };

  constructor(fileBytes: number) {
    this.#fileBytes = fileBytes;
  }

  addFile(bytes: number): void {
    this.#fileBytes += bytes;
  }

  left(resource: Resource): number {
    return this.#limit(resource) - this.#spent[resource];
  }

  spend(resource: Resource, amount: number, spender: GltfObject): void {
    if (amount > this.left(resource)) {
      const need = `${spender.path} brings the model to ${this.#spent[resource] + amount} ${UNITS[resource]}`;
      throw new LimitError(`${need}; the limit for files of ${this.#fileBytes} bytes is ${this.#limit(resource)}`);
    }
    this.#spent[resource] += amount;
  }

  /** A new array of zeros. */
  allocate<List>(Type: ArrayType<List>, length: number, spender: GltfObject): List {
    this.spend('gltfBytes', length * Type.BYTES_PER_ELEMENT + ARRAY_OVERHEAD, spender);
    return new Type(length);
  }

  #limit(resource: Resource): number {
    return allowance(LIMITS[resource], this.#fileBytes);
  }
}

/** About what an empty typed array takes, in bytes. */
const ARRAY_OVERHEAD = 200;

export interface ArrayType<List> {
  new (length: number): List;
  BYTES_PER_ELEMENT: number;
}
