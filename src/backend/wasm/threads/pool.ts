// Shares the jobs of a stage between the calling thread and the workers, and decides when workers are worth having.

import { RastraError } from '../../../core/errors.js';
import type { Threads, WorkerHost } from '../../../core/threads.js';
import type { Heap } from '../heap.js';
import type { Kernel } from '../kernel.js';
import type { JobRunner, KernelStage } from '../pass.js';
import type { ShaderTable } from '../shader-table.js';
import { Control, STAGES } from './control.js';
import { awaitBatches } from './finish.js';
import { Workers } from './workers.js';

const MAX_AUTO_THREADS = 16;
const START_TIMEOUT_MS = 10_000;
/** `auto` starts workers for the frame after one that took this long... */
const SLOW_FRAME_MS = 2;
/** ...or in the middle of one that has taken this long. */
const LONG_FRAME_MS = 100;
/** A stage with less work is over before a sleeping worker could help. */
const WORTH_WAKING_MS = 0.15;
/** Enough to even out the threads' loads; smaller batches would only crowd the ticket counter. */
const BATCHES_PER_THREAD = 32;
const JOBS_BETWEEN_CLOCK_READS = 8;

const abandoned = new FinalizationRegistry<Workers>((workers) => workers.stop('the rasterizer was garbage-collected'));

/** What runs the jobs. */
interface Machinery {
  readonly heap: Heap;
  readonly kernel: Kernel;
  readonly shaders: ShaderTable;
  readonly scratchBytes: number;
}

export class ThreadPool implements JobRunner, Threads {
  readonly #engine: Machinery;
  readonly #host: WorkerHost;
  readonly #workers: Workers;
  /** How long each stage would last have taken on one thread. */
  readonly #workMs = STAGES.map(() => Number.POSITIVE_INFINITY);
  #frameMs = 0;
  #hadSlowFrame = false;
  /** A worker may then still be in the middle of a job. */
  hasFailed = false;
  #starting: Promise<void> | undefined;

  constructor(engine: Machinery, host: WorkerHost) {
    this.#engine = engine;
    this.#host = host;
    this.#workers = new Workers(engine.heap, host);
  }

  get threads(): number {
    return 1 + this.#workers.size;
  }

  get mostThreads(): number {
    const mayStart = this.#workers.size === 0 && !this.#workers.whyStopped;
    return mayStart ? this.#autoThreads : this.threads;
  }

  get #autoThreads(): number {
    return Math.min(this.#host.cores, MAX_AUTO_THREADS);
  }

  get count(): number {
    return 1 + this.#workers.readyCount;
  }

  get whyAlone(): string | undefined {
    if (this.count > 1) return undefined;
    if (this.#workers.size > 0) return 'the workers are still starting';
    return this.#workers.whyStopped ?? 'no frame has yet been long enough to start workers for';
  }

  open(threads: number | 'auto'): void {
    if (threads === 1) this.#workers.stop('the threads option is 1');
    else if (this.#host.obstacle) this.#workers.stop(this.#host.obstacle);
    else if (threads !== 'auto') this.#starting = this.#start(threads);
  }

  /** A worker keeps no process alive, so the timer does, for as long as someone waits. */
  get started(): Promise<void> {
    let timer: ReturnType<typeof setTimeout> | undefined;
    const timeout = new Promise<void>((resolve) => {
      timer = setTimeout(resolve, START_TIMEOUT_MS);
    });
    return Promise.race([this.#starting, timeout]).finally(() => clearTimeout(timer));
  }

  /** Any further work belongs to the next frame. */
  endFrame(): void {
    this.#hadSlowFrame ||= this.#frameMs > SLOW_FRAME_MS;
    this.#frameMs = 0;
  }

  run(stage: KernelStage, pass: number, first: number, step: number, count: number): void {
    const runJob = this.#engine.kernel[stage];
    let job = 0;
    while (job < count && this.#workers.size === 0 && !this.#workers.whyStopped) {
      // The bins are laid out for the threads that there were when the stage began.
      if (stage !== 'binPrimitives' && (this.#hadSlowFrame || this.#frameMs > LONG_FRAME_MS)) {
        void this.#start(this.#autoThreads);
        break;
      }
      const began = performance.now();
      const end = Math.min(job + JOBS_BETWEEN_CLOCK_READS, count);
      for (; job < end; job++) runJob(pass, first + job * step);
      this.#frameMs += performance.now() - began;
    }
    if (this.#workers.size > 0 && count - job > 1) this.#share(stage, pass, first + job * step, step, count - job);
    else for (; job < count; job++) runJob(pass, first + job * step);
  }

  dispose(): void {
    abandoned.unregister(this);
    this.#workers.stop('the rasterizer has been disposed');
  }

  async #start(threads: number): Promise<void> {
    if (threads === 1) return this.#workers.stop('there is only one core');
    abandoned.register(this, this.#workers, this);
    await this.#workers.start(threads - 1, this.#engine.scratchBytes);
  }

  #share(stage: KernelStage, pass: number, first: number, step: number, jobs: number): void {
    const { control } = this.#workers;
    const { heap, kernel, shaders } = this.#engine;
    const stageIndex = STAGES.indexOf(stage);
    const jobsPerBatch = Math.ceil(jobs / (this.threads * BATCHES_PER_THREAD));
    const batches = Math.ceil(jobs / jobsPerBatch);
    control[Control.stage] = stageIndex;
    control[Control.pass] = pass;
    control[Control.first] = first;
    control[Control.step] = step;
    control[Control.jobs] = jobs;
    control[Control.batches] = batches;
    control[Control.jobsPerBatch] = jobsPerBatch;
    control[Control.memoryBytes] = heap.bytes.length;
    shaders.describe(control);
    Atomics.store(control, Control.unfinished, batches);
    Atomics.store(control, Control.tickets, batches);

    const began = performance.now();
    let awake = this.#workMs[stageIndex] > WORTH_WAKING_MS;
    if (awake) Atomics.notify(control, Control.tickets, batches - 1);
    let mine = 0;
    let fault: unknown;
    for (let ticket = claim(control); ticket > 0; ticket = claim(control)) {
      const start = (batches - ticket) * jobsPerBatch;
      const end = Math.min(start + jobsPerBatch, jobs);
      try {
        for (let job = start; job < end && !fault; job++) kernel[stage](pass, first + job * step);
      } catch (error) {
        // It is thrown only once the workers have left the stage.
        fault = error;
      }
      mine++;
      if (!awake && performance.now() - began > WORTH_WAKING_MS) {
        awake = true;
        Atomics.notify(control, Control.tickets, ticket - 1);
      }
    }
    Atomics.sub(control, Control.unfinished, mine);
    if (mine > 0) this.#workMs[stageIndex] = ((performance.now() - began) * batches) / mine;

    if (!awaitBatches(this.#workers)) this.#fail('a worker stopped in the middle of a job');
    if (Atomics.load(control, Control.failed)) this.#fail('a worker failed in the middle of a job');
    if (fault) throw fault;
  }

  #fail(reason: string): never {
    this.hasFailed = true;
    this.#workers.stop(reason);
    throw new RastraError('WORKER_FAILED', `${reason}; the frame is incomplete, and one thread draws from now on`);
  }
}

function claim(control: Int32Array): number {
  return Atomics.sub(control, Control.tickets, 1);
}
