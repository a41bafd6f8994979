import type { WorkerHost } from '../../../core/threads.js';
import type { Heap } from '../heap.js';
import { compileKernel } from '../kernel.js';
import { Control } from './control.js';
import { WORKER_SOURCE } from './worker-source.js';

/** No race for tickets ends this low, so a worker that is about to sleep sees the change. */
const NO_MORE_TICKETS = -(2 ** 30);

interface Worker {
  scratch: number;
  end(): void;
}

/** The workers' lives. Running workers keep this object alive, so it must not refer to the pool that owns it. */
export class Workers {
  /** Why the workers were stopped. They never start again. */
  whyStopped: string | undefined;
  /** Apart from the heap, so that workers which are still leaving do not heed the memory's next user. */
  control = new Int32Array(0) as Int32Array;
  readonly #heap: Heap;
  readonly #host: WorkerHost;
  #list: Worker[] = [];

  constructor(heap: Heap, host: WorkerHost) {
    this.#heap = heap;
    this.#host = host;
  }

  /** Ready or not. */
  get size(): number {
    return this.#list.length;
  }

  get readyCount(): number {
    return this.#readyWorkers().length;
  }

  /** Changes for as long as any worker makes progress: the first word of a thread's scratch counts its shader runs. */
  get pulse(): number {
    const beats = this.#list.reduce((sum, { scratch }) => sum + Atomics.load(this.#heap.ints, scratch / 4), 0);
    return beats + Atomics.load(this.control, Control.unfinished);
  }

  /** Resolves when all are ready or one has failed. */
  start(count: number, scratchBytes: number): Promise<void> {
    return new Promise((resolve) => {
      let starting = count;
      const events = {
        ready: () => {
          if (--starting === 0) resolve();
        },
        lost: (reason: string) => {
          this.stop(`a worker failed: ${reason}`);
          resolve();
        },
      };
      try {
        this.control = new Int32Array(new SharedArrayBuffer(Control.BYTES));
        const shared = { module: compileKernel(), memory: this.#heap.memory, control: this.control };
        for (let index = 1; index <= count; index++) {
          const scratch = this.#heap.allocateZeroed(scratchBytes, 'a thread').address;
          this.#list.push({ scratch, end: this.#host.spawn(WORKER_SOURCE, { ...shared, index, scratch }, events) });
        }
      } catch (error) {
        this.stop(`a worker could not start: ${(error as Error).message}`);
        resolve();
      }
    });
  }

  stop(reason: string): void {
    if (this.whyStopped) return;
    this.whyStopped = reason;
    if (this.size === 0) return;
    Atomics.store(this.control, Control.stopped, 1);
    Atomics.store(this.control, Control.tickets, NO_MORE_TICKETS);
    Atomics.notify(this.control, Control.tickets);
    // One that is still starting sees the flag and leaves. Ended now, it would hold the memory until this thread yields.
    for (const worker of this.#readyWorkers()) worker.end();
    this.#list = [];
  }

  #readyWorkers(): Worker[] {
    return this.#list.filter((_, at) => Atomics.load(this.control, Control.ready + at + 1));
  }
}
