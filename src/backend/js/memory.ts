import type { WordBuffer } from '../../core/backend/index.js';
import { LimitError } from '../../core/errors.js';

/** A typed array of zeros. `purpose` names it in the error, if there is no room. */
export function allocate<T>(
  ArrayType: { new (length: number): T; BYTES_PER_ELEMENT: number },
  length: number,
  purpose: string,
): T {
  try {
    return new ArrayType(length);
  } catch {
    const megabytes = Math.ceil((length * ArrayType.BYTES_PER_ELEMENT) / 2 ** 20);
    throw new LimitError(`out of memory: no room for the ${megabytes} MiB of ${purpose}`, 'OUT_OF_MEMORY');
  }
}

export class JsBuffer implements WordBuffer {
  words: Int32Array;

  constructor(length: number) {
    this.words = allocate(Int32Array, length, 'a geometry');
  }

  write(firstWord: number, words: Float32Array | Int32Array | Uint32Array): void {
    this.words.set(new Int32Array(words.buffer, words.byteOffset, words.length), firstWord);
  }

  read(firstWord: number, words: Uint32Array): void {
    words.set(this.words.subarray(firstWord, firstWord + words.length));
  }

  dispose(): void {
    this.words = new Int32Array(0);
  }
}
