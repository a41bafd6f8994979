import type { WordBuffer } from '../../core/backend/index.js';
import { type Context, Stored } from './stored.js';

/** The kernel reads four words at a time. */
const OVERHANG = 3;

export class WasmBuffer extends Stored implements WordBuffer {
  readonly #words: number;

  constructor(context: Context, words: number) {
    super(context, 4 * (words + OVERHANG), 'geometry');
    this.#words = words;
  }

  write(firstWord: number, words: Float32Array | Int32Array | Uint32Array): void {
    this.settle();
    const { ints } = this.context.heap;
    const start = this.address / 4;
    ints.set(new Int32Array(words.buffer, words.byteOffset, words.length), start + firstWord);
    // Spare lanes then shade a real vertex, and cannot send a shader's loop astray.
    const end = start + this.#words;
    ints.fill(ints[end - 1], end, end + OVERHANG);
  }

  read(firstWord: number, words: Uint32Array): void {
    words.set(new Uint32Array(this.context.heap.memory.buffer, this.address + 4 * firstWord, words.length));
  }
}
