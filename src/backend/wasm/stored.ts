import type { Resource } from '../../core/backend/index.js';
import type { Block } from './allocator.js';
import type { Heap } from './heap.js';
import type { Kernel } from './kernel.js';
import type { WasmGroup } from './sorted.js';

/** What a resource needs of the pass that is being recorded. */
export interface PendingWork {
  /** Differs for every pass. */
  readonly serial: number;
  /** Pairs: a word of the heap that holds an address in a buffer, and the place of that buffer's pair before it. */
  readonly pointers: number[];
  /** Runs it. */
  flush(): void;
  /** Throws what has gone wrong in any pass since the last time. */
  reportFault(): void;
  /** Frees a block once it has run. */
  freeAfterwards(block: Block): void;
  /** Sees to it that the layers which a group has carried over are blended. */
  finishGroup(group: WasmGroup): void;
}

/** What everything in one kernel's memory shares. */
export interface Engine {
  heap: Heap;
  kernel: Kernel;
  pending: PendingWork;
}

/** A resource in the kernel's memory. Draws are put off, so it must not change while one that uses it waits. */
export abstract class Stored implements Resource {
  /** The serial of the last pass that reads or writes it, and of the last that writes it. */
  usedIn = -1;
  writtenIn = -1;
  protected readonly engine: Engine;
  protected block: Block;

  protected constructor(engine: Engine, bytes: number, what: string) {
    this.engine = engine;
    this.block = engine.heap.allocateZeroed(bytes, what);
  }

  get address(): number {
    return this.block.address;
  }

  dispose(): void {
    const { heap, pending } = this.engine;
    if (this.usedIn === pending.serial) pending.freeAfterwards(this.block);
    else heap.free(this.block);
  }

  /** Before it is changed: runs the waiting draws if any of them uses it. */
  settle(): void {
    if (this.usedIn === this.engine.pending.serial) this.engine.pending.flush();
  }

  /** Before the user is given what it holds: runs the waiting draws if they write it, and throws what went wrong. */
  protected finish(): void {
    const { pending } = this.engine;
    if (this.writtenIn === pending.serial) pending.flush();
    pending.reportFault();
  }

  /** Writes integer fields of the struct at its start, by their offsets in words. */
  protected setFields(values: Record<number, number | boolean>): void {
    for (const word in values) this.engine.heap.ints[this.address / 4 + Number(word)] = Number(values[word]);
  }
}
