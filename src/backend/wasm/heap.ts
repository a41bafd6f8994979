import { LimitError } from '../../core/errors.js';
import { MEMORY_MAX_PAGES, MEMORY_MIN_PAGES } from '../../core/shader-abi.js';

const PAGE_BYTES = 65536;
/** A cache line, so that threads do not share one between blocks. */
const ALIGNMENT = 64;
/** Keeps address 0 free to mean "none". */
const FIRST_ADDRESS = 1024;
const MEGABYTE = 2 ** 20;

export interface Block {
  readonly address: number;
  readonly bytes: number;
}

export function roundUp(value: number, multiple: number): number {
  return Math.ceil(value / multiple) * multiple;
}

function outOfMemory(what: string, cause: string): LimitError {
  return new LimitError(`out of memory for ${what}: ${cause}`, 'OUT_OF_MEMORY');
}

function createMemory(): WebAssembly.Memory {
  try {
    return new WebAssembly.Memory({ initial: MEMORY_MIN_PAGES, maximum: MEMORY_MAX_PAGES, shared: true });
  } catch (error) {
    throw outOfMemory('another rasterizer', (error as Error).message);
  }
}

/** The kernel's memory and its only allocator: first fit, from gaps that are kept in order and merged. */
export class Heap {
  readonly memory = createMemory();
  /** Replaced whenever the memory grows, so never keep one across an allocation. */
  bytes = new Uint8Array(this.memory.buffer);
  ints = new Int32Array(this.memory.buffer);
  floats = new Float32Array(this.memory.buffer);

  readonly #gaps: Block[] = [];
  #top = FIRST_ADDRESS;
  /** Memory from here on was never handed out, so it is still zero and need not be touched. */
  #unused = FIRST_ADDRESS;

  /** `what` names the block if there is no room for it. */
  allocate(wanted: number, what: string): Block {
    const bytes = roundUp(Math.max(wanted, 1), ALIGNMENT);
    const index = this.#gaps.findIndex((gap) => gap.bytes >= bytes);
    if (index < 0) {
      this.#growTo(this.#top + bytes, `${what} (${Math.ceil(bytes / MEGABYTE)} MB)`);
      this.#top += bytes;
      this.#unused = Math.max(this.#unused, this.#top);
      return { address: this.#top - bytes, bytes };
    }
    const gap = this.#gaps[index];
    if (gap.bytes === bytes) this.#gaps.splice(index, 1);
    else this.#gaps[index] = { address: gap.address + bytes, bytes: gap.bytes - bytes };
    return { address: gap.address, bytes };
  }

  allocateZeroed(wanted: number, what: string): Block {
    const unused = this.#unused;
    const block = this.allocate(wanted, what);
    this.ints.fill(0, block.address / 4, Math.min(block.address + block.bytes, unused) / 4);
    return block;
  }

  free({ address, bytes }: Block): void {
    const gaps = this.#gaps;
    let index = gaps.findLastIndex((gap) => gap.address < address) + 1;
    let start = address;
    let end = address + bytes;
    if (gaps[index]?.address === end) end += gaps.splice(index, 1)[0].bytes;
    if (index > 0 && gaps[index - 1].address + gaps[index - 1].bytes === start)
      start = gaps.splice(--index, 1)[0].address;
    if (end === this.#top) this.#top = start;
    else gaps.splice(index, 0, { address: start, bytes: end - start });
  }

  /** Lets go of the memory. The heap cannot be used afterwards. */
  release(): void {
    const none = { bytes: new Uint8Array(), ints: new Int32Array(), floats: new Float32Array() };
    Object.assign(this, none, { memory: undefined });
  }

  #growTo(end: number, what: string): void {
    const current = this.bytes.length / PAGE_BYTES;
    const needed = Math.ceil(end / PAGE_BYTES);
    if (needed <= current) return;
    // One page stays free, so that every address is a positive 32-bit integer.
    if (needed >= MEMORY_MAX_PAGES) {
      const limit = (MEMORY_MAX_PAGES * PAGE_BYTES) / MEGABYTE;
      throw outOfMemory(
        what,
        `a rasterizer holds at most ${limit} MB, and ${Math.ceil(this.#top / MEGABYTE)} are in use`,
      );
    }
    try {
      this.memory.grow(Math.min(Math.max(needed, Math.ceil(current * 1.25)), MEMORY_MAX_PAGES - 1) - current);
    } catch (error) {
      throw outOfMemory(what, (error as Error).message);
    }
    this.bytes = new Uint8Array(this.memory.buffer);
    this.ints = new Int32Array(this.memory.buffer);
    this.floats = new Float32Array(this.memory.buffer);
  }
}

/** Working memory that grows to the most that was ever needed. Growing loses its contents. */
export class Region {
  readonly #heap: Heap;
  readonly #what: string;
  #block: Block | undefined;

  constructor(heap: Heap, what: string) {
    this.#heap = heap;
    this.#what = what;
  }

  /** Gives the address of at least so many bytes. */
  reserve(bytes: number): number {
    if (this.#block && this.#block.bytes >= bytes) return this.#block.address;
    const spare = Math.min(this.#block?.bytes ?? 0, 16 * MEGABYTE);
    if (this.#block) this.#heap.free(this.#block);
    this.#block = undefined;
    this.#block = this.#heap.allocate(bytes + spare, this.#what);
    return this.#block.address;
  }
}
