// Shares jobs out among a bounded number of render threads.

import { availableParallelism } from 'node:os';
import { ArgumentError, LimitError } from '../core/errors.js';
import { checkOptions, integer } from '../core/validate.js';
import { isLoaded } from '../scene/picture/borrow.js';
import { checkModelOptions, type ModelOptions } from '../scene/picture/options.js';
import type { RenderPool, RenderPoolOptions } from '../scene/picture/pool.js';
import type { Source } from '../scene/source.js';
import { RenderThread } from './render-thread.js';

const OPTIONS = new Set(['workers', 'queue', 'maxHeap']);
/** Each may hold a large model, and a container often sees more cores than it has memory for. */
const DEFAULT_WORKERS = 4;
const MIN_HEAP = 2 ** 24;

interface Job {
  /** Follows the caller's signal, and the pool's end. */
  stop: AbortController;
  done: Promise<unknown>;
}

export class NodeRenderPool implements RenderPool {
  readonly #threads: RenderThread[];
  /** The one that worked last is taken first: its code is warm, and the others can end. */
  readonly #free: RenderThread[];
  readonly #queue = new Set<(thread: RenderThread) => void>();
  readonly #maxWaiting: number;
  readonly #jobs = new Set<Job>();
  #isDisposed = false;

  /** `entry` is the URL of a file among the package's ES modules. */
  constructor(entry: string, options: RenderPoolOptions = {}) {
    checkOptions('createRenderPool', options, OPTIONS);
    const { workers = Math.min(availableParallelism(), DEFAULT_WORKERS), queue = 64, maxHeap } = options;
    if (maxHeap !== undefined) integer('maxHeap', maxHeap, MIN_HEAP, 2 ** 40);
    this.#maxWaiting = integer('queue', queue, 0, 2 ** 31);
    this.#threads = Array.from(
      { length: integer('workers', workers, 1, 1024) },
      () => new RenderThread(entry, maxHeap),
    );
    this.#free = [...this.#threads];
  }

  get running(): number {
    return this.#threads.length - this.#free.length;
  }

  get waiting(): number {
    return this.#queue.size;
  }

  readonly renderModel = (async (source: Source, options: ModelOptions = {}) => {
    if (this.#isDisposed) throw disposed();
    checkModelOptions(options);
    if (isLoaded(source)) throw new ArgumentError('a loaded model cannot go to another thread: pass its path or bytes');
    const { signal, ...rest } = options;
    signal?.throwIfAborted();

    const stop = new AbortController();
    const follow = () => stop.abort(signal?.reason);
    const job = { stop, done: this.#run(source, rest, stop.signal) };
    signal?.addEventListener('abort', follow);
    this.#jobs.add(job);
    try {
      return await job.done;
    } finally {
      signal?.removeEventListener('abort', follow);
      this.#jobs.delete(job);
    }
  }) as RenderPool['renderModel'];

  async dispose(): Promise<void> {
    this.#isDisposed = true;
    for (const { stop } of this.#jobs) stop.abort(disposed());
    await Promise.allSettled([...this.#jobs].map(({ done }) => done));
    await Promise.all(this.#threads.map((thread) => thread.end()));
  }

  async #run(source: Source, options: ModelOptions, signal: AbortSignal): Promise<unknown> {
    const thread = this.#free.pop() ?? (await this.#waitForThread(signal));
    try {
      return await thread.render(source, options, signal);
    } finally {
      const [next] = this.#queue;
      if (this.#queue.delete(next)) next(thread);
      else this.#free.push(thread);
    }
  }

  #waitForThread(signal: AbortSignal): Promise<RenderThread> {
    if (this.waiting >= this.#maxWaiting) {
      const state = `${this.running} running and ${this.waiting} waiting`;
      throw new LimitError(`the pool is full, with ${state}: try again later, or raise its "queue"`, 'QUEUE_FULL');
    }
    return new Promise((resolve, reject) => {
      this.#queue.add(resolve);
      signal.addEventListener('abort', () => this.#queue.delete(resolve) && reject(signal.reason));
    });
  }
}

function disposed(): ArgumentError {
  return new ArgumentError('this pool has been disposed', 'DISPOSED');
}
