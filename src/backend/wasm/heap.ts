import { LimitError } from '../../core/errors.js';
import { Allocator, type Block } from './allocator.js';
import { SharedMemory } from './memory.js';

/** A cache line, so that threads do not share one between blocks. */
const ALIGNMENT = 64;
/** Keeps address 0 free to mean "none". */
const FIRST_ADDRESS = 1024;
const MEGABYTE = 2 ** 20;

export function roundUp(value: number, multiple: number): number {
  return Math.ceil(value / multiple) * multiple;
}

const megabytes = (bytes: number): number => Math.ceil(bytes / MEGABYTE);

/** Gives the host's refusal a name and a code. */
function orOutOfMemory<Result>(what: string, take: () => Result): Result {
  try {
    return take();
  } catch (error) {
    throw new LimitError(`out of memory for ${what}: ${(error as Error).message}`, 'OUT_OF_MEMORY');
  }
}

/** The kernel's memory and its only allocator. */
export class Heap {
  #shared = orOutOfMemory('another rasterizer', () => SharedMemory.take());
  /** Replaced whenever the memory grows, so never keep one across an allocation. */
  bytes = new Uint8Array(this.memory.buffer);
  ints = new Int32Array(this.memory.buffer);
  floats = new Float32Array(this.memory.buffer);

  readonly #allocator = new Allocator(FIRST_ADDRESS);
  #peakBytes = 0;

  get memory(): WebAssembly.Memory {
    return this.#shared.wasm;
  }

  /** `what` names the block if there is no room for it. */
  allocate(wanted: number, what: string): Block {
    const bytes = roundUp(Math.max(wanted, 1), ALIGNMENT);
    const reused = bytes <= this.bytes.length ? this.#allocator.reuse(bytes) : undefined;
    if (reused) return reused;
    const end = this.#allocator.end + bytes;
    if (end > this.bytes.length) orOutOfMemory(`${what} (${megabytes(bytes)} MB)`, () => this.#growTo(end));
    this.#peakBytes = Math.max(this.#peakBytes, end);
    this.#shared.usedBytes = Math.max(this.#shared.usedBytes, end);
    return this.#allocator.append(bytes);
  }

  allocateZeroed(wanted: number, what: string): Block {
    const { usedBytes } = this.#shared;
    const block = this.allocate(wanted, what);
    this.ints.fill(0, block.address / 4, Math.min(block.address + block.bytes, usedBytes) / 4);
    return block;
  }

  free(block: Block): void {
    this.#allocator.free(block);
  }

  /** Lets go of the memory, for another heap to use if `isQuiet`: no thread can still write to it. */
  release(isQuiet: boolean): void {
    const shared = this.#shared;
    this.#shared = undefined as never;
    Object.assign(this, { bytes: new Uint8Array(), ints: new Int32Array(), floats: new Float32Array() });
    if (isQuiet) shared.giveBack(this.#peakBytes);
    else shared.drop();
  }

  #growTo(end: number): void {
    const { mostBytes } = this.#shared;
    if (end > mostBytes) {
      const inUse = megabytes(this.#allocator.end);
      throw new RangeError(`a rasterizer holds at most ${megabytes(mostBytes)} MB here, and ${inUse} are in use`);
    }
    this.#shared.growTo(end);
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
