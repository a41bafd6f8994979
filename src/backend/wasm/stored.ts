import type { Resource } from '../../core/backend.js';
import type { Block } from './allocator.js';
import type { Heap } from './heap.js';
import type { Kernel } from './kernel.js';

/** What a resource needs of the pass that is being recorded. */
export interface PendingWork {
  /** Differs for every pass. */
  readonly serial: number;
  flush(): void;
}

export interface Context {
  heap: Heap;
  kernel: Kernel;
  pending: PendingWork;
  /** The address of the table from sRGB bytes to linear shorts. */
  linearTable: number;
  /** The address of a `KernelSampler`'s operands and result. */
  sample: number;
}

/** A resource in the kernel's memory. Draws are put off, so it must not change while one that uses it waits. */
export abstract class Stored implements Resource {
  readonly address: number;
  /** The serial of the last pass that uses it. */
  usedIn = -1;
  protected readonly context: Context;
  readonly #block: Block;

  protected constructor(context: Context, bytes: number, what: string) {
    this.context = context;
    this.#block = context.heap.allocateZeroed(bytes, what);
    this.address = this.#block.address;
  }

  dispose(): void {
    this.settle();
    this.context.heap.free(this.#block);
  }

  /** Carries out the waiting draws if any of them uses it. */
  protected settle(): void {
    if (this.usedIn === this.context.pending.serial) this.context.pending.flush();
  }

  /** Writes integer fields of the struct at its start. */
  protected setFields<Field extends string>(
    layout: Record<Field, number>,
    values: Partial<Record<Field, number | boolean>>,
  ): void {
    for (const field in values) this.context.heap.ints[this.address / 4 + layout[field]] = Number(values[field]);
  }
}
