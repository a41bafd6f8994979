// Collects draws and clears into a pass, and has it run when a result is needed or it is full.

import type { Blit, Budget, Clear, Counters, DrawCall, Framebuffer, Rect } from '../../core/backend/index.js';
import { LimitError, RastraError } from '../../core/errors.js';
import type { Block } from './allocator.js';
import { Attachments } from './attachments.js';
import {
  CLEAR_WORDS,
  drawWords,
  vertexBytes,
  writeClear,
  writeColors,
  writeGeometry,
  writeShaderData,
  writeTests,
} from './draw.js';
import { type Heap, roundUp } from './heap.js';
import type { WasmImage } from './images/index.js';
import { writeCaptures, writeInputs } from './inputs.js';
import { Draw, MAX_PASS_DRAWS } from './layout.generated.js';
import { type DrawPart, PART_PRIMITIVES, PART_VERTEX_BYTES, splitDraw } from './parts.js';
import type { PassRunner, RecordedPass } from './pass.js';
import type { WasmProgram } from './program.js';
import type { WasmGroup } from './sorted.js';
import type { PendingWork } from './stored.js';

const DATA_WORDS = 2 ** 20;
/** The clip-space position that is kept beside each vertex. */
const POSITION_BYTES = 16;
/** The pass runs once the blocks that are to be freed after it exceed this. */
const MOST_HELD_BYTES = 32 * 2 ** 20;

const noCounts = (): Counters => ({ triangles: 0, clipped: 0, culled: 0, fragments: 0 });

const covers = (rect: Rect, { width, height }: { width: number; height: number }): boolean =>
  rect.x === 0 && rect.y === 0 && rect.width === width && rect.height === height;

export class Recorder implements PendingWork {
  serial = 0;
  readonly pointers: number[] = [];
  readonly #heap: Heap;
  readonly #runner: PassRunner;
  readonly #pass: RecordedPass;
  /** The words for what the draws point to, and the first of them that is free. */
  readonly #data: number;
  #nextData: number;
  #primitives = 0;
  readonly #held: Block[] = [];
  #heldBytes = 0;
  #counters = noCounts();
  /** Passes also run inside calls that have nothing to do with them, so what goes wrong is kept for whoever reads. */
  #fault: RastraError | undefined;

  constructor(heap: Heap, runner: PassRunner) {
    this.#heap = heap;
    this.#runner = runner;
    this.#data = this.#nextData = heap.allocate(4 * DATA_WORDS, 'uniforms').address / 4;
    const draws = heap.allocate(MAX_PASS_DRAWS * Draw.BYTES, 'draws').address;
    this.#pass = { draws, drawCount: 0, vertexBytes: 0, attachments: new Attachments(heap), budgets: [], groups: [] };
  }

  draw(call: DrawCall): void {
    if (call.feedback) this.#capture(call);
    const { framebuffer } = call;
    if (!framebuffer) return;
    splitDraw(call, vertexBytes(call) + POSITION_BYTES, (part) => this.#record(call, part, framebuffer));
    if (call.primitive === 'triangles') this.#counters.triangles += call.primitiveCount * call.instances;
  }

  clear(clear: Clear): void {
    const { framebuffer, scissor } = clear;
    const { attachments } = this.#pass;
    this.#makeRoom(framebuffer, CLEAR_WORDS, 0, 1);
    const fills = attachments.fillsOf(clear);
    if (this.#pass.drawCount === 0 && covers(scissor, framebuffer) && fills.every(({ isWhole }) => isWhole)) {
      for (const fill of fills) attachments.clearFirst(fill);
    } else if (fills.length > 0) {
      this.#nextData = writeClear(this.#heap, this.#nextDraw, this.#nextData, clear, fills, attachments);
      this.#addDraw(undefined);
    }
  }

  /** Takes a blit that resolves a whole image into one of its format, to be done while each tile is in the cache. */
  takeResolve({ from, to, fromRect, toRect, scissor }: Blit): boolean {
    const { width, height, samples, format } = from.image.shape;
    const other = to.image.shape;
    const isAlike =
      format.layout === other.format.layout &&
      format.channels === other.format.channels &&
      format.half === other.format.half &&
      format.unsigned === other.format.unsigned;
    const isWhole = [fromRect, toRect, scissor].every((rect) => covers(rect, { width, height }));
    if (samples === 1 || !isAlike || !isWhole || Math.max(1, other.height >> to.level) !== height) return false;

    const { attachments } = this.#pass;
    (to.image as WasmImage).settle();
    if (attachments.resolveLast(from, to, this.serial)) return true;
    this.flush();
    const isColor = format.layout.endsWith('4');
    const [depth, stencil] = ['float1', 'word1'].map((layout) => (format.layout === layout ? from : undefined));
    attachments.begin({ width, height, samples, colors: isColor ? [from] : [], depth, stencil }, this.serial);
    return attachments.resolveLast(from, to, this.serial);
  }

  flush(): void {
    const pass = this.#pass;
    if (!pass.attachments.framebuffer && pass.drawCount === 0) return;
    try {
      this.#runner.run(pass, this.#counters);
    } catch (error) {
      if (!(error instanceof RastraError)) throw error;
      this.#fault ??= error;
    } finally {
      pass.attachments.end();
      for (const group of pass.groups.splice(0)) if (!group.isOpen) group.dispose();
      pass.drawCount = pass.vertexBytes = pass.budgets.length = this.#primitives = this.#heldBytes = 0;
      this.#nextData = this.#data;
      this.pointers.length = 0;
      for (const block of this.#held.splice(0)) this.#heap.free(block);
      this.serial++;
    }
  }

  reportFault(): void {
    const fault = this.#fault;
    this.#fault = undefined;
    if (fault) throw fault;
  }

  freeAfterwards(block: Block): void {
    this.#held.push(block);
    this.#heldBytes += block.bytes;
    if (this.#heldBytes > MOST_HELD_BYTES) this.flush();
  }

  finishGroup(group: WasmGroup): void {
    if (group.usedIn === this.serial) return;
    this.flush();
    const { attachments, groups } = this.#pass;
    attachments.begin(group.framebuffer, this.serial);
    groups.push(group);
    this.flush();
  }

  takeCounters(): Counters {
    this.flush();
    this.reportFault();
    const counters = this.#counters;
    this.#counters = noCounts();
    return counters;
  }

  get #nextDraw(): number {
    return (this.#pass.draws + this.#pass.drawCount * Draw.BYTES) / 4;
  }

  #addDraw(budget: Budget | undefined): void {
    this.#heap.ints[this.#nextDraw + Draw.index] = this.#pass.drawCount;
    if (budget) this.#pass.budgets[this.#pass.drawCount] = budget;
    this.#pass.drawCount++;
  }

  /** Starts another pass, unless this one is for that framebuffer and can take so much more. */
  #makeRoom(framebuffer: Framebuffer, dataWords: number, vertexBytes: number, primitives: number): void {
    const pass = this.#pass;
    const isFull =
      pass.drawCount === MAX_PASS_DRAWS ||
      this.#nextData + dataWords > this.#data + DATA_WORDS ||
      pass.vertexBytes + vertexBytes > 2 * PART_VERTEX_BYTES ||
      this.#primitives + primitives > 2 * PART_PRIMITIVES;
    if (!isFull && pass.attachments.accepts(framebuffer)) return;
    this.flush();
    pass.attachments.begin(framebuffer, this.serial);
  }

  #record(call: DrawCall, part: DrawPart, framebuffer: Framebuffer): void {
    const [heap, pass, { budget }] = [this.#heap, this.#pass, call];
    const vertices = roundUp(part.vertexCount, 4) * part.instances;
    const recordBytes = vertices * vertexBytes(call);
    const bytes = recordBytes + vertices * POSITION_BYTES;
    const primitives = part.primitiveCount * part.instances;
    this.#makeRoom(framebuffer, drawWords(call.program as WasmProgram), bytes, primitives);
    if (budget && budget.pixels < 0) {
      this.#fault ??= new LimitError(budget.refusal);
      return;
    }
    this.#runner.reserveVertices(pass.vertexBytes + bytes);

    const group = call.group as WasmGroup | undefined;
    if (group && group.usedIn !== this.serial) {
      group.usedIn = this.serial;
      pass.groups.push(group);
    }

    const draw = this.#nextDraw;
    let next = writeShaderData(heap, draw, this.#nextData, call, this.serial);
    next = writeInputs(heap.ints, draw, next, call, part);
    next = writeTests(heap, draw, next, call, pass.attachments, this.serial);
    this.#nextData = writeColors(heap, draw, next, call, pass.attachments);
    writeGeometry(heap, draw, call, framebuffer.height);
    heap.ints[draw + Draw.verticesOffset] = pass.vertexBytes;
    heap.ints[draw + Draw.positionsOffset] = pass.vertexBytes + recordBytes;
    pass.vertexBytes += bytes;
    this.#primitives += primitives;
    this.#addDraw(budget);
  }

  /** Feedback is a pass of its own, with only a vertex stage, which runs at once. A buffer's read tells of no fault, so this does. */
  #capture(call: DrawCall): void {
    const heap = this.#heap;
    this.flush();
    splitDraw(call, POSITION_BYTES, (part) => {
      const draw = this.#nextDraw;
      const inputs = writeShaderData(heap, draw, this.#nextData, call, this.serial);
      writeCaptures(heap.ints, draw, writeInputs(heap.ints, draw, inputs, call, part), call, part);
      this.#addDraw(undefined);
      this.flush();
    });
    this.reportFault();
  }
}
