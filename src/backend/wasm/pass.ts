// Runs a pass in three stages, each a list of independent jobs: vertices, then bins, then tiles.

import type { Budget, Counters, Framebuffer } from '../../core/backend/index.js';
import { LimitError, loopBudgetError } from '../../core/errors.js';
import type { Attachments } from './attachments.js';
import { type Heap, Region, roundUp } from './heap.js';
import { now } from './kernel.js';
import { Bin, Draw, Job, LayerStore, Pass, Stop, TILE_SIZE } from './layout.generated.js';
import { STORE_BYTES, type WasmGroup } from './sorted.js';

const VERTICES_PER_JOB = 2048;
const PRIMITIVES_PER_JOB = 2048;
const FIRST_BIN_HEAP_BYTES = 2 * 2 ** 20;
/** Bins grow past this only for a single job that needs it. */
const USUAL_BIN_HEAP_BYTES = 64 * 2 ** 20;
/** The same in the middle of sorted draws, whose layers would take more than their bins. */
const SORTED_BIN_HEAP_BYTES = 256 * 2 ** 20;

export type KernelStage = 'shadeVertices' | 'binPrimitives' | 'drawTile';

/** Calls a stage's function of the kernel with `first`, `first + step` and so on, and returns when all are done. */
export interface JobRunner {
  readonly threads: number;
  /** With those that may start in the middle of a stage. */
  readonly mostThreads: number;
  run(stage: KernelStage, pass: number, first: number, step: number, count: number): void;
}

export interface RecordedPass {
  /** The address of the first Draw. */
  readonly draws: number;
  drawCount: number;
  vertexBytes: number;
  /** With no framebuffer, the pass has only a vertex stage. */
  readonly attachments: Attachments;
  /** By draw. */
  readonly budgets: (Budget | undefined)[];
  /** Those of its sorted draws. */
  readonly groups: WasmGroup[];
}

interface JobList {
  address: number;
  count: number;
}

export class PassRunner {
  /** Milliseconds for the passes of one frame, and how many they have taken. */
  timeLimit = Infinity;
  #frameMs = 0;
  readonly #heap: Heap;
  readonly #jobs: JobRunner;
  readonly #address: number;
  readonly #vertices: Region;
  readonly #jobList: Region;
  readonly #bins: Region;
  readonly #binHeap: Region;
  readonly #layerStores: Region;
  #binHeapBytes = FIRST_BIN_HEAP_BYTES;

  constructor(heap: Heap, jobs: JobRunner) {
    this.#heap = heap;
    this.#jobs = jobs;
    this.#address = heap.allocateZeroed(Pass.BYTES, 'a pass').address;
    this.#vertices = new Region(heap, 'shaded vertices');
    this.#jobList = new Region(heap, 'jobs');
    this.#bins = new Region(heap, 'bins');
    this.#binHeap = new Region(heap, 'binned triangles');
    this.#layerStores = new Region(heap, 'the layers of sorted draws');
  }

  /** Lets a draw find out at once that there is no room for it. */
  reserveVertices(bytes: number): number {
    return this.#vertices.reserve(bytes);
  }

  endFrame(): void {
    this.#frameMs = 0;
  }

  run(pass: RecordedPass, counters: Counters): void {
    const began = now();
    const deadline = this.timeLimit < Infinity ? began + this.timeLimit - this.#frameMs : 0;
    new Float64Array(this.#heap.memory.buffer, this.#address + 4 * Pass.deadline, 1).fill(deadline);
    this.#set(Pass.stop, this.#frameMs > this.timeLimit ? Stop.TimeLimit : Stop.None);
    try {
      this.#checkStop('vertex');
      this.#shadeVertices(pass);
      if (pass.attachments.framebuffer) this.#rasterize(pass, pass.attachments.framebuffer, counters);
    } finally {
      this.#frameMs += now() - began;
    }
  }

  #shadeVertices(pass: RecordedPass): void {
    this.#set(Pass.vertices, this.reserveVertices(pass.vertexBytes));
    const jobs = this.#listJobs(pass, VERTICES_PER_JOB, (ints, draw) => roundUp(ints[draw + Draw.vertexCount], 4));
    this.#jobs.run('shadeVertices', this.#address, jobs.address, Job.BYTES, jobs.count);
    this.#checkStop('vertex');
  }

  /** In rounds, each with as many jobs as fit in the bins. */
  #rasterize(pass: RecordedPass, { width, height, samples }: Framebuffer, counters: Counters): void {
    const { attachments, groups } = pass;
    const tileColumns = Math.ceil(width / TILE_SIZE);
    if (groups.length > 0) attachments.written |= 1;
    attachments.seal();
    this.#set(Pass.width, width);
    this.#set(Pass.height, height);
    this.#set(Pass.samples, samples);
    this.#set(Pass.tileColumns, tileColumns);
    this.#set(Pass.tileCount, tileColumns * Math.ceil(height / TILE_SIZE));
    this.#set(Pass.attachments, attachments.address);
    this.#set(Pass.channelBytes, 256 ** (32 - Math.clz32(attachments.channels & 15)) - 1);
    this.#set(Pass.isFirstRound, 1);

    let jobs = this.#listJobs(pass, PRIMITIVES_PER_JOB, (ints, draw) => ints[draw + Draw.primitiveCount]);
    do {
      const binned = this.#bin(jobs);
      const rest = { address: jobs.address + binned * Job.BYTES, count: jobs.count - binned };
      const openGroup = this.#groupThatGoesOn(groups, rest);
      if (openGroup && rest.count > 0 && this.#binHeapBytes < SORTED_BIN_HEAP_BYTES) {
        // Straight to about what all the jobs need, since each smaller heap on the way would be filled in vain.
        this.#growBinHeap(
          Math.min(Math.ceil((1.25 * jobs.count) / (binned || 1)), SORTED_BIN_HEAP_BYTES / this.#binHeapBytes),
        );
        continue;
      }
      this.#account(pass, { address: jobs.address, count: binned }, counters);
      this.#set(Pass.isLastRound, Number(rest.count === 0));
      if (binned > 0 || jobs.count === 0) this.#drawTiles(groups, openGroup, counters);
      jobs = rest;
      if (jobs.count > 0 && (binned === 0 || this.#binHeapBytes < USUAL_BIN_HEAP_BYTES)) this.#growBinHeap(2);
    } while (jobs.count > 0);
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
  #bin(jobs: JobList): number {
    const binBytes = this.#jobs.threads * this.#get(Pass.tileCount) * Bin.BYTES;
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
    return (this.#get(Pass.binnedJobsEnd) - jobs.address) / Job.BYTES;
  }

  /** Adds up what the jobs have binned, and refuses to draw it if that passes a budget. */
  #account({ draws, budgets }: RecordedPass, jobs: JobList, counters: Counters): void {
    const { ints, floats } = this.#heap;
    for (let index = 0, job = jobs.address / 4; index < jobs.count; index++, job += Job.BYTES / 4) {
      counters.clipped += ints[job + Job.clipped];
      counters.culled += ints[job + Job.culled];
      const budget = budgets.length > 0 && budgets[(ints[job + Job.draw] - draws) / Draw.BYTES];
      if (!budget) continue;
      budget.pixels -= floats[job + Job.pixels];
      if (budget.pixels < 0) throw new LimitError(budget.refusal);
    }
  }

  #growBinHeap(factor: number): void {
    const bytes = Math.round(factor * this.#binHeapBytes);
    this.#binHeap.reserve(bytes);
    this.#binHeapBytes = bytes;
  }

  /** The group that has more draws to come: among the rest of the jobs, or after the pass. */
  #groupThatGoesOn(groups: WasmGroup[], rest: JobList): WasmGroup | undefined {
    if (rest.count === 0) return groups.find(({ isOpen }) => isOpen);
    const { ints } = this.#heap;
    const next = ints[ints[rest.address / 4 + Job.draw] / 4 + Draw.group];
    return groups.find(({ id }) => id === next);
  }

  #drawTiles(groups: WasmGroup[], openGroup: WasmGroup | undefined, counters: Counters): void {
    const resumed = groups.find(({ carried }) => carried.size > 0);
    if (groups.length > 0) this.#set(Pass.layerStores, this.#layerStores.reserve(this.#jobs.mostThreads * STORE_BYTES));
    this.#set(Pass.layerStoreBytes, STORE_BYTES);
    this.#set(Pass.openGroup, openGroup?.id ?? 0);
    this.#set(Pass.carryingTiles, resumed || openGroup ? this.#jobs.mostThreads : 0);
    this.#set(Pass.fragments, 0);
    if (resumed || openGroup) this.#drawCarrying(resumed, openGroup);
    else this.#jobs.run('drawTile', this.#address, 0, 1, this.#get(Pass.tileCount));
    this.#set(Pass.isFirstRound, 0);
    counters.fragments += this.#get(Pass.fragments) >>> 0;
    this.#checkStop('fragment');
  }

  /** A few tiles at a time, since only the host can find room for the layers that each leaves. */
  #drawCarrying(resumed: WasmGroup | undefined, openGroup: WasmGroup | undefined): void {
    const [tiles, atOnce] = [this.#get(Pass.tileCount), this.#get(Pass.carryingTiles)];
    for (let first = 0; first < tiles; first += atOnce) {
      const count = Math.min(atOnce, tiles - first);
      const stores = Array.from({ length: count }, (_, n) => this.#get(Pass.layerStores) + n * STORE_BYTES);
      for (const [n, store] of stores.entries()) {
        this.#heap.ints[store / 4 + LayerStore.group] = 0;
        resumed?.unpack(first + n, store);
      }
      this.#jobs.run('drawTile', this.#address, first, 1, count);
      for (const [n, store] of stores.entries()) openGroup?.pack(first + n, store);
    }
  }

  #checkStop(stage: string): void {
    const stop = this.#get(Pass.stop);
    if (stop === Stop.TimeLimit) {
      throw new LimitError(
        `the frame passed its time limit of ${this.timeLimit / 1000} s, and is incomplete`,
        'TIME_LIMIT',
      );
    }
    if (stop !== Stop.None) throw loopBudgetError(stage, ~stop);
  }
}
