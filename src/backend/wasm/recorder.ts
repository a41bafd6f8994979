// Collects draws into a pass, and has it run when a result is needed or it is full.

import type { Counters, DrawCall } from '../../core/backend/index.js';
import { RastraError } from '../../core/errors.js';
import { drawDataBytes, vertexBytes, writeDraw } from './draw.js';
import { type Heap, roundUp } from './heap.js';
import { Draw, MAX_PASS_DRAWS } from './layout.generated.js';
import { PART_PRIMITIVES, PART_VERTEX_BYTES, type Part, splitDraw } from './parts.js';
import type { PassRunner, RecordedPass } from './pass.js';
import type { WasmProgram } from './program.js';
import type { PendingWork } from './stored.js';
import type { WasmTarget } from './target.js';

const DATA_BYTES = 4 * 2 ** 20;
/** The clip-space position that is kept beside each vertex. */
const POSITION_BYTES = 16;

function noCounts(): Counters {
  return { triangles: 0, clipped: 0, culled: 0, fragments: 0 };
}

export class Recorder implements PendingWork {
  serial = 0;
  readonly #heap: Heap;
  readonly #runner: PassRunner;
  readonly #data: number;
  readonly #pass: RecordedPass;
  #target: WasmTarget | undefined;
  #dataBytes = 0;
  #primitives = 0;
  #counters = noCounts();
  /** Passes also run inside calls that have nothing to do with them, so what goes wrong is kept for whoever reads. */
  #fault: RastraError | undefined;

  constructor(heap: Heap, runner: PassRunner) {
    this.#heap = heap;
    this.#runner = runner;
    this.#data = heap.allocate(DATA_BYTES, 'uniforms').address;
    const draws = heap.allocate(MAX_PASS_DRAWS * Draw.BYTES, 'draws').address;
    this.#pass = { draws, drawCount: 0, vertexBytes: 0 };
  }

  draw(call: DrawCall): void {
    splitDraw(this.#heap, call, vertexBytes(call) + POSITION_BYTES, (part) => this.#record(call, part));
    if (call.primitive === 'triangles') this.#counters.triangles += call.primitiveCount * call.instances;
  }

  flush(): void {
    if (!this.#target) return;
    try {
      this.#runner.run(this.#target, this.#pass, this.#counters);
    } catch (error) {
      if (!(error instanceof RastraError)) throw error;
      this.#fault ??= error;
    } finally {
      this.#target = undefined;
      this.#pass.drawCount = this.#pass.vertexBytes = this.#dataBytes = this.#primitives = 0;
      this.serial++;
    }
  }

  /** Brings a target up to date, and reports any fault since the last time. */
  finish(target?: WasmTarget): void {
    if (!target || target === this.#target) this.flush();
    if (target && (target.clearColor !== undefined || target.clearDepth !== undefined)) {
      this.flush();
      this.#target = target;
      this.flush();
    }
    const fault = this.#fault;
    this.#fault = undefined;
    if (fault) throw fault;
  }

  takeCounters(): Counters {
    this.finish();
    const counters = this.#counters;
    this.#counters = noCounts();
    return counters;
  }

  #record(call: DrawCall, part: Part): void {
    const pass = this.#pass;
    const target = call.target as WasmTarget;
    const dataBytes = drawDataBytes((call.program as WasmProgram).info);
    const vertices = roundUp(part.vertexCount, 4) * part.instances;
    const recordBytes = vertices * vertexBytes(call);
    const bytes = recordBytes + vertices * POSITION_BYTES;
    const primitives = part.primitiveCount * part.instances;
    const isFull =
      pass.drawCount === MAX_PASS_DRAWS ||
      this.#dataBytes + dataBytes > DATA_BYTES ||
      pass.vertexBytes + bytes > 2 * PART_VERTEX_BYTES ||
      this.#primitives + primitives > 2 * PART_PRIMITIVES;
    if (isFull || target !== this.#target) this.flush();
    this.#runner.reserveVertices(pass.vertexBytes + bytes);

    const at = (pass.draws + pass.drawCount * Draw.BYTES) / 4;
    writeDraw(this.#heap, at, (this.#data + this.#dataBytes) / 4, call, part, this.serial);
    const { ints } = this.#heap;
    ints[at + Draw.index] = pass.drawCount++;
    ints[at + Draw.instances] = part.instances;
    ints[at + Draw.verticesOffset] = pass.vertexBytes;
    ints[at + Draw.positionsOffset] = pass.vertexBytes + recordBytes;
    pass.vertexBytes += bytes;
    this.#dataBytes += dataBytes;
    this.#primitives += primitives;
    this.#target = target;
    target.usedIn = this.serial;
  }
}
