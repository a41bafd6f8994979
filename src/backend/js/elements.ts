import type { Elements } from '../../core/backend/index.js';
import { viewsOf } from './buffer.js';

/** Says which vertex each of a draw's elements is. */
export class ElementList {
  readonly #indices: Uint16Array | Int32Array | undefined;
  readonly #first: number = 0;

  constructor({ indices, firstVertex }: Elements) {
    this.#first = firstVertex | 0;
    if (!indices) return;
    const bytes = indices.buffer.read();
    const { shorts, words } = viewsOf(bytes);
    this.#indices = indices.bytesEach === 2 ? shorts : words;
    this.#first = ((bytes.byteOffset + indices.offset) / indices.bytesEach) | 0;
  }

  vertexId(element: number): number {
    const indices = this.#indices;
    return indices === undefined ? this.#first + element : indices[this.#first + element];
  }
}
