import type { DrawCall, Rect } from '../../core/backend/index.js';
import { allocate } from '../../core/validate.js';
import type { Attributes } from './attributes.js';
import { MAX_CORNERS, Volume } from './clip.js';
import { roundToEven } from './numbers.js';
import type { JsProgram } from './program.js';
import type { FrameTimer } from './timer.js';
import {
  DEPTH,
  HALF_PIXEL,
  INVERSE_W,
  OUTPUTS,
  OUTSIDE,
  PIXEL,
  POSITION,
  SCREEN_X,
  SCREEN_Y,
  UNUSABLE,
} from './vertex-record.js';

const { fround } = Math;

/** Before the draw's own vertices come records for those that clipping makes, and for the corners of a rectangle. */
const SPARE_RECORDS = MAX_CORNERS + 4;

/** The shaded vertices of one instance of a draw. A vertex is known by the index of its record's first word. */
export class Vertices {
  /** Two views of the records. */
  ints = new Int32Array(0);
  floats = new Float32Array(0);
  readonly volume = new Volume();
  readonly #attributes: Attributes;
  #program!: JsProgram;
  #recordLength = 0;
  #firstVertex = 0;
  #vertexCount = 0;
  readonly #viewport: Rect = { x: 0, y: 0, width: 0, height: 0 };
  #depthMiddle = NaN;
  #depthReach = NaN;
  /** The instance that the records hold, or -1. */
  #instance = -1;
  /** For each corner of a rectangle, the vertex that it is a copy of. */
  readonly #movedFrom = new Int32Array(4);

  constructor(attributes: Attributes) {
    this.#attributes = attributes;
  }

  /** Makes room for a draw's vertices. */
  bind({ viewport, depthNear, depthFar, firstVertex, vertexCount }: DrawCall, program: JsProgram): void {
    this.#program = program;
    this.#recordLength = OUTPUTS + program.vertex.outputs.length;
    const length = (SPARE_RECORDS + vertexCount) * this.#recordLength;
    if (length > this.ints.length) {
      this.ints = allocate('shaded vertices', Int32Array, length);
      this.floats = new Float32Array(this.ints.buffer);
    }
    this.#firstVertex = firstVertex | 0;
    this.#vertexCount = vertexCount | 0;
    this.#instance = -1;
    this.#depthMiddle = fround((depthNear + depthFar) / 2);
    this.#depthReach = fround((depthFar - depthNear) / 2);
    Object.assign(this.#viewport, viewport);
    this.volume.fit(viewport);
  }

  /** The record of one of the draw's vertices. */
  at(vertexId: number): number {
    return (SPARE_RECORDS + vertexId - this.#firstVertex) * this.#recordLength;
  }

  spare(index: number): number {
    return index * this.#recordLength;
  }

  /** Runs the vertex shader for each vertex, and puts those that need no clipping on the screen. */
  shade(instance: number, timer: FrameTimer | undefined): void {
    if (instance === this.#instance) return;
    const { vertex: io, vertexShader } = this.#program;
    const { outputs } = io;
    const { ints, floats, volume } = this;
    const attributes = this.#attributes;

    this.#instance = io.instanceId = instance;
    attributes.fetchInstance(instance);
    for (let vertexId = this.#firstVertex, end = vertexId + this.#vertexCount; vertexId < end; vertexId++) {
      timer?.step();
      attributes.fetchVertex(vertexId);
      io.vertexId = vertexId;
      vertexShader.run();

      const vertex = this.at(vertexId);
      for (let word = 0; word < outputs.length; word++) ints[vertex + OUTPUTS + word] = outputs[word];
      const outside = volume.planesOutside(floats, vertex + POSITION);
      ints[vertex + OUTSIDE] = outside === 0 && !this.project(vertex) ? UNUSABLE : outside;
    }
  }

  /**
   * Divides by w and snaps to the screen. Each step is rounded to 32 bits as in the kernel, so that both cover the same
   * samples. Returns false for a vertex at the eye.
   */
  project(vertex: number): boolean {
    const { ints, floats } = this;
    const { x, y, width, height } = this.#viewport;
    const w = floats[vertex + POSITION + 3];
    const inverseW = fround(1 / w);
    if (!(inverseW > 0 && inverseW < Infinity)) return false;

    const right = fround(fround(floats[vertex + POSITION] * inverseW) * (width * HALF_PIXEL));
    const up = fround(fround(floats[vertex + POSITION + 1] * inverseW) * (height * HALF_PIXEL));
    ints[vertex + SCREEN_X] = x * PIXEL + width * HALF_PIXEL + roundToEven(right);
    ints[vertex + SCREEN_Y] = y * PIXEL + height * HALF_PIXEL + roundToEven(up);
    floats[vertex + DEPTH] = fround(fround(floats[vertex + POSITION + 2] / w) * this.#depthReach) + this.#depthMiddle;
    floats[vertex + INVERSE_W] = inverseW;
    return true;
  }

  /** Makes one of a rectangle's four corners: a copy of a projected vertex, moved across the screen. */
  moved(vertex: number, corner: number, dx: number, dy: number): number {
    const copy = this.spare(MAX_CORNERS + corner);
    this.ints.copyWithin(copy, vertex, vertex + this.#recordLength);
    this.ints[copy + SCREEN_X] += dx;
    this.ints[copy + SCREEN_Y] += dy;
    this.#movedFrom[corner] = vertex;
    return copy;
  }

  /** Where a record came from: one of the draw's vertices, or a corner of the polygon that was last clipped. */
  sourceOf(vertex: number): { vertexId: number } | { corner: number } {
    const index = vertex / this.#recordLength;
    if (index < MAX_CORNERS) return { corner: index };
    if (index < SPARE_RECORDS) return this.sourceOf(this.#movedFrom[index - MAX_CORNERS]);
    return { vertexId: index - SPARE_RECORDS + this.#firstVertex };
  }

  dispose(): void {
    this.ints = new Int32Array(0);
    this.floats = new Float32Array(0);
  }
}
