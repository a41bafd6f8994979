// Where the kernel's memory comes from, and how it goes back.
//
// A WebAssembly memory never shrinks, and only the garbage collector can free it. V8's does not count a shared one: left
// alone, it lets gigabytes of them, and of the handles to what is in them, lie dead. So a memory that is given back
// serves the next rasterizer, and every other change is repeated in memory that the collector does count.

import { MEMORY_MAX_PAGES, MEMORY_MIN_PAGES } from '../../core/shader-abi.js';

const PAGE_BYTES = 65536;
/** A host that cannot reserve 16 MB has no room for a rasterizer. */
const LEAST_MAXIMUM_PAGES = 256;
/** V8 starts a collection once this much more lies outside its heap than after the last one. */
const COLLECTION_BYTES = 64 * 2 ** 20;
const SPARE_MS = 1000;
const RECOUNT_MS = [0, 100];

let uncountedBytes = 0;
let spare: SharedMemory | undefined;
let spareTimer: ReturnType<typeof setTimeout> | undefined;

/** A buffer that is never touched takes no real memory, but counts in full. */
function countForCollector(bytes: number): void {
  for (uncountedBytes += bytes; uncountedBytes >= COLLECTION_BYTES; uncountedBytes -= COLLECTION_BYTES) {
    try {
      // A bundler would drop a plain `new` whose result is not used.
      Reflect.construct(ArrayBuffer, [COLLECTION_BYTES + 1]);
    } catch {
      // The engine has collected all that it could before it gave up.
    }
  }
}

/** In Node, the timer does not keep the process alive. */
function later(ms: number, task: () => void): ReturnType<typeof setTimeout> {
  const timer = setTimeout(task, ms);
  timer.unref?.();
  return timer;
}

function takeSpare(): SharedMemory | undefined {
  const taken = spare;
  spare = undefined;
  clearTimeout(spareTimer);
  return taken;
}

/** The memory that the kernel's threads share. Its methods throw the host's own errors. */
export class SharedMemory {
  /** The most that it can grow to. */
  readonly mostBytes: number;
  /** What lies beyond is still zero. */
  usedBytes = 0;
  #wasm: WebAssembly.Memory | undefined;

  static take(): SharedMemory {
    return takeSpare() ?? SharedMemory.#reserve(MEMORY_MAX_PAGES);
  }

  /** A shared memory reserves its maximum at once, and hosts ration that, so this takes the largest that it is given. */
  static #reserve(pages: number): SharedMemory {
    try {
      return new SharedMemory(pages);
    } catch (error) {
      if (pages <= LEAST_MAXIMUM_PAGES) throw error;
      return SharedMemory.#reserve(pages / 2);
    }
  }

  private constructor(maximumPages: number) {
    this.#wasm = new WebAssembly.Memory({ initial: MEMORY_MIN_PAGES, maximum: maximumPages, shared: true });
    // One page stays free, so that every address is a positive 32-bit integer.
    this.mostBytes = (maximumPages - 1) * PAGE_BYTES;
  }

  get wasm(): WebAssembly.Memory {
    return this.#wasm as WebAssembly.Memory;
  }

  /** Grows by a quarter at least, since each step costs every thread some time. */
  growTo(bytes: number): void {
    const before = this.wasm.buffer.byteLength;
    const added = Math.min(Math.max(bytes, 1.25 * before), this.mostBytes) - before;
    countForCollector(added);
    this.wasm.grow(Math.ceil(added / PAGE_BYTES));
  }

  /**
   * For when nothing else refers to it. It waits a moment for the next taker, unless this one needed less than half of
   * it: small pictures must not keep a large one's memory.
   */
  giveBack(neededBytes: number): void {
    takeSpare()?.drop();
    if (2 * neededBytes < this.usedBytes) {
      this.drop();
      return;
    }
    spare = this;
    spareTimer = later(SPARE_MS, () => takeSpare()?.drop());
  }

  drop(): void {
    this.#wasm = undefined;
    countForCollector(this.usedBytes);
    // A collection that was already under way keeps what was alive when it began.
    for (const ms of RECOUNT_MS) later(ms, () => countForCollector(this.usedBytes));
  }
}
