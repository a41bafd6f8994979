// Runs a pass in three stages, each a list of independent jobs: vertices, then bins, then tiles.

import type { Counters } from '../../core/backend/index.js';
import { LimitError } from '../../core/errors.js';
import { LIMITS } from '../../core/limits.js';
import { type Heap, Region, roundUp } from './heap.js';
import { Bin, Draw, Job, Pass } from './layout.generated.js';
import type { WasmTarget } from './target.js';

const VERTICES_PER_JOB = 2048;
const PRIMITIVES_PER_JOB = 2048;
const FIRST_BIN_HEAP_BYTES = 2 * 2 ** 20;
/** Bins grow past this only for a single job that needs it. */
const USUAL_BIN_HEAP_BYTES = 64 * 2 ** 20;

export type Stage = 'shadeVertices' | 'binPrimitives' | 'drawTile';

/** Calls a stage's function of the kernel with `first`, `first + step` and so on, and returns when all are done. */
export interface JobRunner {
  readonly threads: number;
  run(stage: Stage, pass: number, first: number, step: number, count: number): void;
}

export interface RecordedPass {
  /** The address of the first Draw. */
  readonly draws: number;
  drawCount: number;
  vertexBytes: number;
}

interface JobList {
  address: number;
  count: number;
}

export class PassRunner {
  readonly #heap: Heap;
  readonly #jobs: JobRunner;
  readonly #address: number;
  readonly #vertices: Region;
  readonly #jobList: Region;
  readonly #bins: Region;
  readonly #binHeap: Region;
  #binHeapBytes = FIRST_BIN_HEAP_BYTES;

  constructor(heap: Heap, jobs: JobRunner) {
    this.#heap = heap;
    this.#jobs = jobs;
    this.#address = heap.allocateZeroed(Pass.BYTES, 'a pass').address;
    this.#vertices = new Region(heap, 'shaded vertices');
    this.#jobList = new Region(heap, 'jobs');
    this.#bins = new Region(heap, 'bins');
    this.#binHeap = new Region(heap, 'binned triangles');
  }

  /** Lets a draw find out at once that there is no room for it. */
  reserveVertices(bytes: number): number {
    return this.#vertices.reserve(bytes);
  }

  run(target: WasmTarget, pass: RecordedPass, counters: Counters): void {
    this.#set(Pass.target, target.address);
    this.#set(Pass.vertices, this.reserveVertices(pass.vertexBytes));
    this.#set(Pass.loopBudgetPassed, 0);

    const vertexJobs = this.#listJobs(pass, VERTICES_PER_JOB, (ints, draw) =>
      roundUp(ints[draw + Draw.vertexCount], 4),
    );
    this.#jobs.run('shadeVertices', this.#address, vertexJobs.address, Job.BYTES, vertexJobs.count);
    this.#checkLoopBudget('vertex');

    let binJobs = this.#listJobs(pass, PRIMITIVES_PER_JOB, (ints, draw) => ints[draw + Draw.primitiveCount]);
    do {
      const binned = this.#bin(target, binJobs, counters);
      if (binned > 0 || binJobs.count === 0) this.#drawTiles(target, counters);
      binJobs = { address: binJobs.address + binned * Job.BYTES, count: binJobs.count - binned };
      if (binJobs.count > 0 && (binned === 0 || this.#binHeapBytes < USUAL_BIN_HEAP_BYTES)) this.#growBinHeap();
    } while (binJobs.count > 0);
  }

  #get(field: number): number {
    return this.#heap.ints[this.#address / 4 + field];
  }

  #set(field: number, value: number): void {
    this.#heap.ints[this.#address / 4 + field] = value;
  }

  /** Cuts the work of every draw into jobs of at most `size` items. */
  #listJobs(pass: RecordedPass, size: number, perInstance: (ints: Int32Array, draw: number) => number): JobList {
    const itemsOf = (index: number): number => {
      const draw = (pass.draws + index * Draw.BYTES) / 4;
      return perInstance(this.#heap.ints, draw) * this.#heap.ints[draw + Draw.instances];
    };
    let count = 0;
    for (let index = 0; index < pass.drawCount; index++) count += Math.ceil(itemsOf(index) / size);
    const address = this.#jobList.reserve(count * Job.BYTES);

    const { ints } = this.#heap;
    for (let index = 0, job = address / 4; index < pass.drawCount; index++) {
      for (let first = 0, items = itemsOf(index); first < items; first += size, job += Job.BYTES / 4) {
        ints[job + Job.draw] = pass.draws + index * Draw.BYTES;
        ints[job + Job.first] = first;
        ints[job + Job.count] = Math.min(size, items - first);
      }
    }
    return { address, count };
  }

  /** Gives the number of jobs that fitted in the bins. */
  #bin(target: WasmTarget, jobs: JobList, counters: Counters): number {
    const binBytes = this.#jobs.threads * target.tileCount * Bin.BYTES;
    const bins = this.#bins.reserve(binBytes);
    this.#heap.ints.fill(0, bins / 4, (bins + binBytes) / 4);
    this.#set(Pass.threads, this.#jobs.threads);
    this.#set(Pass.bins, bins);
    this.#set(Pass.heap, this.#binHeap.reserve(this.#binHeapBytes));
    this.#set(Pass.heapBytes, this.#binHeapBytes);
    this.#set(Pass.heapUsed, 0);
    this.#set(Pass.heapGeneration, this.#get(Pass.heapGeneration) + 1);
    this.#set(Pass.binnedJobsEnd, jobs.address + jobs.count * Job.BYTES);
    this.#jobs.run('binPrimitives', this.#address, jobs.address, Job.BYTES, jobs.count);

    const end = this.#get(Pass.binnedJobsEnd);
    for (let job = jobs.address; job < end; job += Job.BYTES) {
      counters.clipped += this.#heap.ints[job / 4 + Job.clipped];
      counters.culled += this.#heap.ints[job / 4 + Job.culled];
    }
    return (end - jobs.address) / Job.BYTES;
  }

  #growBinHeap(): void {
    this.#binHeap.reserve(2 * this.#binHeapBytes);
    this.#binHeapBytes *= 2;
  }

  #drawTiles(target: WasmTarget, counters: Counters): void {
    this.#set(Pass.clearsColor, Number(target.clearColor !== undefined));
    this.#set(Pass.clearColor, target.clearColor ?? 0);
    this.#set(Pass.clearsDepth, Number(target.clearDepth !== undefined));
    this.#heap.floats[this.#address / 4 + Pass.clearDepth] = target.clearDepth ?? 0;
    this.#set(Pass.fragments, 0);
    this.#jobs.run('drawTile', this.#address, 0, 1, target.tileCount);
    target.clearColor = target.clearDepth = undefined;
    counters.fragments += this.#get(Pass.fragments) >>> 0;
    this.#checkLoopBudget('fragment');
  }

  #checkLoopBudget(stage: string): void {
    if (!this.#get(Pass.loopBudgetPassed)) return;
    const message = `a ${stage} shader passed its budget of ${LIMITS.loopIterations} loop iterations; the frame is incomplete`;
    throw new LimitError(message, 'SHADER_LOOP_BUDGET');
  }
}
