import type { BackendBuffer } from '../../core/backend/index.js';
import { type Engine, Stored } from './stored.js';

/** The kernel reads up to a vector at a time. */
const OVERHANG = 16;
/** Copying this many bytes, or as many as are being written, is quicker than running the pass early. */
const WORTH_COPYING_BYTES = 2 ** 18;

/**
 * Rewriting bytes that waiting draws read does not run those draws: they are given a copy of what they read, which is
 * freed after their pass. So sprites can stream through one buffer of any size.
 */
export class WasmBuffer extends Stored implements BackendBuffer {
  readonly byteLength: number;
  revision = 0;
  /** The bytes that waiting draws read. */
  #start = 0;
  #end = 0;
  /** Its last entry in the pass's `pointers`, or -1. */
  #lastPointer = -1;

  constructor(engine: Engine, byteLength: number) {
    super(engine, byteLength + OVERHANG, 'a buffer');
    this.byteLength = byteLength;
  }

  write(offset: number, bytes: Uint8Array): void {
    const isRead =
      this.usedIn === this.engine.pending.serial && offset < this.#end && offset + bytes.length > this.#start;
    if (isRead && this.#end - this.#start > Math.max(bytes.length, WORTH_COPYING_BYTES)) this.settle();
    else if (isRead) this.#copyForWaitingDraws();
    this.engine.heap.bytes.set(bytes, this.address + offset);
    this.revision++;
  }

  read(): Uint8Array {
    return this.engine.heap.bytes.subarray(this.address, this.address + this.byteLength);
  }

  /** Stores the address of byte `offset` in a word of the pass being recorded, whose draw reads from `start` to `end`. */
  point(word: number, offset: number, start: number, end: number): void {
    const { heap, pending } = this.engine;
    if (this.usedIn !== pending.serial) {
      this.usedIn = pending.serial;
      this.#lastPointer = -1;
      this.#start = start;
      this.#end = end;
    } else {
      if (start < this.#start) this.#start = start;
      if (end > this.#end) this.#end = end;
    }
    this.#lastPointer = pending.pointers.push(word, this.#lastPointer) - 2;
    heap.ints[word] = this.address + offset;
  }

  #copyForWaitingDraws(): void {
    const { heap, pending } = this.engine;
    // Engines copy shared memory quickly only between addresses that are aligned alike.
    const start = this.address + (this.#start & ~7);
    const end = this.address + this.#end;
    const copy = heap.allocate(end - start + OVERHANG, "a buffer's earlier bytes");
    heap.bytes.copyWithin(copy.address, start, end);
    const { pointers } = pending;
    for (let at = this.#lastPointer; at >= 0; at = pointers[at + 1]) heap.ints[pointers[at]] += copy.address - start;
    this.usedIn = -1;
    pending.freeAfterwards(copy);
  }
}
