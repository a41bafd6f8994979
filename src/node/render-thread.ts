// One of a pool's threads. Its worker starts with a job, and ends when that is aborted or no other follows.

// In jsdom, the global URL is not one that Worker takes.
import { URL } from 'node:url';
import { Worker } from 'node:worker_threads';
import { LimitError, RastraError } from '../core/errors.js';
import { untilAborted } from '../scene/picture/abort.js';
import type { ModelOptions } from '../scene/picture/options.js';
import type { Source } from '../scene/source.js';
import { type PackedError, unpackError } from './packed-error.js';
import { packJob } from './packed-job.js';

/** render-main.ts, built. */
const SCRIPT = './rastra-renderer.js';
const IDLE_MS = 10_000;

export type Answer = { result: unknown } | { error: PackedError };

export class RenderThread {
  readonly #entry: string;
  readonly #maxHeap: number | undefined;
  #worker: Worker | undefined;
  #ended: Promise<unknown> | undefined;
  #idleTimer: NodeJS.Timeout | undefined;
  #job: { resolve(answer: Answer): void; reject(error: Error): void } | undefined;

  constructor(entry: string, maxHeap?: number) {
    this.#entry = entry;
    this.#maxHeap = maxHeap;
  }

  /** One job at a time. It settles only when the work has stopped, so that the next never runs beside it. */
  async render(source: Source, options: ModelOptions, signal: AbortSignal): Promise<unknown> {
    clearTimeout(this.#idleTimer);
    try {
      const { job, transfer } = await packJob(source, options, signal);
      await this.#ended;
      signal.throwIfAborted();
      const answer = await this.#ask(job, transfer, signal);
      if ('result' in answer) return answer.result;
      const error = unpackError(answer.error);
      // After a fault of rastra's own, or a failed allocation, nothing is known of the worker's state.
      if (!(error instanceof RastraError) || error.code === 'OUT_OF_MEMORY') await this.end();
      throw error;
    } finally {
      this.#job = undefined;
      this.#worker?.unref();
      if (this.#worker) this.#idleTimer = setTimeout(() => this.end(), IDLE_MS);
      // In jsdom a timer is a number.
      this.#idleTimer?.unref?.();
    }
  }

  /** Stops the worker wherever it is. Its own threads, connections and memory go with it. */
  async end(): Promise<void> {
    clearTimeout(this.#idleTimer);
    this.#ended = this.#worker?.terminate() ?? this.#ended;
    this.#worker = undefined;
    await this.#ended;
  }

  async #ask(job: unknown, transfer: ArrayBuffer[], signal: AbortSignal): Promise<Answer> {
    try {
      const answer = new Promise<Answer>((resolve, reject) => {
        this.#job = { resolve, reject };
        this.#worker ??= this.#spawn();
        this.#worker.ref();
        this.#worker.postMessage(job, transfer);
      });
      return await untilAborted(answer, signal);
    } catch (cause) {
      await this.end();
      signal.throwIfAborted();
      throw failureOf(cause as Error);
    }
  }

  #spawn(): Worker {
    const resourceLimits = { maxOldGenerationSizeMb: this.#maxHeap && this.#maxHeap / 2 ** 20 };
    // The program's own flags and NODE_OPTIONS would load its preloads into the thread.
    const worker = new Worker(new URL(SCRIPT, this.#entry), { execArgv: [], env: {}, resourceLimits });
    const fail = (error: Error) => {
      if (this.#worker !== worker) return;
      this.#job?.reject(error);
      void this.end();
    };
    worker.on('message', (answer) => this.#worker === worker && this.#job?.resolve(answer));
    worker.on('error', fail);
    worker.on('exit', () => fail(new Error('it exited')));
    return worker;
  }
}

function failureOf(cause: NodeJS.ErrnoException): RastraError {
  if (cause.code === 'ERR_WORKER_OUT_OF_MEMORY') return new LimitError('the worker ran out of memory', 'OUT_OF_MEMORY');
  const hint = cause.code?.endsWith('MODULE_NOT_FOUND') ? '; a bundler must leave rastra external' : '';
  return new RastraError('WORKER_FAILED', `the worker failed: ${cause.message}${hint}`, { cause });
}
