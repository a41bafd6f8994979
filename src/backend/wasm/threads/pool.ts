// Shares the jobs of a stage between the calling thread and the workers, and decides when workers are worth having.

import { RastraError } from '../../../core/errors.js';
import type { Threads, WorkerHost } from '../../../core/threads.js';
import type { Heap } from '../heap.js';
import type { Kernel } from '../kernel.js';
import type { JobRunner, Stage } from '../pass.js';
import type { ShaderTable } from '../shader-table.js';
import { Control, STAGES } from './control.js';
import { Crew } from './crew.js';
import { awaitBatches } from './finish.js';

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

const abandoned = new FinalizationRegistry<Crew>((crew) => crew.stop('the rasterizer was garbage-collected'));

interface Engine {
  readonly heap: Heap;
  readonly kernel: Kernel;
  readonly shaders: ShaderTable;
}

export class ThreadPool implements JobRunner, Threads {
  readonly #engine: Engine;
  readonly #host: WorkerHost;
  readonly #crew: Crew;
  /** How long each stage would last have taken on one thread. */
  readonly #workMs = STAGES.map(() => Number.POSITIVE_INFINITY);
  #frameMs = 0;
  #hadSlowFrame = false;
  /** A worker may then still be in the middle of a job. */
  hasFailed = false;

  constructor(engine: Engine, host: WorkerHost) {
    this.#engine = engine;
    this.#host = host;
    this.#crew = new Crew(engine.heap, host);
  }

  get threads(): number {
    return 1 + this.#crew.size;
  }

  get count(): number {
    return 1 + this.#crew.readyCount;
  }

  get whyAlone(): string | undefined {
    if (this.count > 1) return undefined;
    if (this.#crew.size > 0) return 'the workers are still starting';
    return this.#crew.whyStopped ?? 'no frame has yet been long enough to start workers for';
  }

  async open(threads: number | 'auto'): Promise<void> {
    if (threads === 1) this.#crew.stop('the threads option is 1');
    else if (this.#host.obstacle) this.#crew.stop(this.#host.obstacle);
    else if (threads !== 'auto') {
      let timer: ReturnType<typeof setTimeout> | undefined;
      const timeout = new Promise((resolve) => {
        timer = setTimeout(resolve, START_TIMEOUT_MS);
      });
      await Promise.race([this.#start(threads), timeout]);
      clearTimeout(timer);
    }
  }

  endFrame(): void {
    this.#hadSlowFrame ||= this.#frameMs > SLOW_FRAME_MS;
    this.#frameMs = 0;
  }

  run(stage: Stage, pass: number, first: number, step: number, count: number): void {
    const runJob = this.#engine.kernel[stage];
    let job = 0;
    while (job < count && this.#crew.size === 0 && !this.#crew.whyStopped) {
      // The bins are laid out for the threads that there were when the stage began.
      if (stage !== 'binPrimitives' && (this.#hadSlowFrame || this.#frameMs > LONG_FRAME_MS)) {
        void this.#start(Math.min(this.#host.cores, MAX_AUTO_THREADS));
        break;
      }
      const began = performance.now();
      const end = Math.min(job + JOBS_BETWEEN_CLOCK_READS, count);
      for (; job < end; job++) runJob(pass, first + job * step);
      this.#frameMs += performance.now() - began;
    }
    if (this.#crew.size > 0 && count - job > 1) this.#share(stage, pass, first + job * step, step, count - job);
    else for (; job < count; job++) runJob(pass, first + job * step);
  }

  dispose(): void {
    abandoned.unregister(this);
    this.#crew.stop('the rasterizer has been disposed');
  }

  async #start(threads: number): Promise<void> {
    if (threads === 1) return this.#crew.stop('there is only one core');
    abandoned.register(this, this.#crew, this);
    await this.#crew.start(threads - 1, this.#engine.kernel.SCRATCH_BYTES.value);
  }

  #share(stage: Stage, pass: number, first: number, step: number, jobs: number): void {
    const { control } = this.#crew;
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

    if (!awaitBatches(this.#crew)) this.#fail('a worker stopped in the middle of a job');
    if (Atomics.load(control, Control.failed)) this.#fail('a worker failed in the middle of a job');
    if (fault) throw fault;
  }

  #fail(reason: string): never {
    this.hasFailed = true;
    this.#crew.stop(reason);
    throw new RastraError('WORKER_FAILED', `${reason}; the frame is incomplete, and one thread draws from now on`);
  }
}

function claim(control: Int32Array): number {
  return Atomics.sub(control, Control.tickets, 1);
}
