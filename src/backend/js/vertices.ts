import type { DrawCall, Rect } from '../../core/backend/index.js';
import { MAX_CORNERS, Volume } from './clip.js';
import { allocate, type JsBuffer } from './memory.js';
import { roundToEven } from './numbers.js';
import type { JsProgram } from './program.js';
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

/** Records for the vertices that clipping, lines and points make. */
const SPARE_RECORDS = MAX_CORNERS;

/** The shaded vertices of one instance of a draw. A vertex is known by the index of its record's first word. */
export class Vertices {
  /** Two views of the records. */
  ints = new Int32Array(0);
  floats = new Float32Array(0);
  recordLength = 0;
  readonly volume = new Volume();
  private readonly viewport: Rect = { x: 0, y: 0, width: 0, height: 0 };
  private firstVertex = 0;
  /** By attribute slot, its words if they differ from vertex to vertex. */
  private readonly perVertex: (Int32Array | undefined)[] = [];

  /** Makes room for a draw's vertices. */
  bind({ program, viewport, firstVertex, vertexCount }: DrawCall): void {
    this.recordLength = OUTPUTS + (program as JsProgram).vertex.outputs.length;
    const length = (SPARE_RECORDS + vertexCount) * this.recordLength;
    if (length > this.ints.length) {
      this.ints = allocate(Int32Array, length, `${vertexCount} shaded vertices`);
      this.floats = new Float32Array(this.ints.buffer);
    }
    this.firstVertex = firstVertex;
    Object.assign(this.viewport, viewport);
    this.volume.fit(viewport);
  }

  /** The record of one of the draw's vertices. */
  at(vertexId: number): number {
    return (SPARE_RECORDS + vertexId - this.firstVertex) * this.recordLength;
  }

  spare(index: number): number {
    return index * this.recordLength;
  }

  /** Runs the vertex shader once for each vertex, however many primitives share it. */
  shade(call: DrawCall, instance: number): void {
    const { vertex: io, vertexShader } = call.program as JsProgram;
    const { attributes, outputs } = io;
    const { ints, perVertex } = this;

    io.instanceId = instance;
    for (let slot = 0; slot < attributes.length; slot++) {
      const { buffer, constant, divisor } = call.attributes[slot];
      const words = (buffer as JsBuffer | undefined)?.words;
      perVertex[slot] = divisor === 0 ? words : undefined;
      attributes[slot] = words && divisor > 0 ? words[Math.floor(instance / divisor)] : constant;
    }

    for (let vertexId = call.firstVertex; vertexId < call.firstVertex + call.vertexCount; vertexId++) {
      for (let slot = 0; slot < attributes.length; slot++) {
        const words = perVertex[slot];
        if (words !== undefined) attributes[slot] = words[vertexId];
      }
      io.vertexId = vertexId;
      vertexShader.run();

      const vertex = this.at(vertexId);
      for (let word = 0; word < outputs.length; word++) ints[vertex + OUTPUTS + word] = outputs[word];
      const outside = this.volume.planesOutside(this.floats, vertex + POSITION);
      ints[vertex + OUTSIDE] = outside === 0 && !this.project(vertex) ? UNUSABLE : outside;
    }
  }

  /**
   * Divides by w and snaps to the screen. Each step is rounded to 32 bits as in the kernel, so that both cover the same
   * samples. Returns false for a vertex at the eye.
   */
  project(vertex: number): boolean {
    const { ints, floats } = this;
    const { x, y, width, height } = this.viewport;
    const w = floats[vertex + POSITION + 3];
    const inverseW = fround(1 / w);
    if (!(inverseW > 0 && inverseW < Infinity)) return false;

    const right = fround(fround(floats[vertex + POSITION] * inverseW) * (width * HALF_PIXEL));
    const up = fround(fround(floats[vertex + POSITION + 1] * inverseW) * (height * HALF_PIXEL));
    ints[vertex + SCREEN_X] = x * PIXEL + width * HALF_PIXEL + roundToEven(right);
    ints[vertex + SCREEN_Y] = y * PIXEL + height * HALF_PIXEL - roundToEven(up);
    floats[vertex + DEPTH] = fround(fround(floats[vertex + POSITION + 2] / w) * 0.5) + 0.5;
    floats[vertex + INVERSE_W] = inverseW;
    return true;
  }

  /** Copies a projected vertex to a spare record, moved across the screen. */
  moved(vertex: number, spareIndex: number, dx: number, dy: number): number {
    const copy = this.spare(spareIndex);
    this.ints.copyWithin(copy, vertex, vertex + this.recordLength);
    this.ints[copy + SCREEN_X] += dx;
    this.ints[copy + SCREEN_Y] += dy;
    return copy;
  }

  dispose(): void {
    this.ints = new Int32Array(0);
    this.floats = new Float32Array(0);
    this.perVertex.length = 0;
  }
}
