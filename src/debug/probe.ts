// The TypeScript back end, scissored to one pixel and made to tell what happens there.

import { writeColors } from '../backend/js/blend.js';
import { saturate, unpackColor } from '../backend/js/numbers.js';
import { Assembler, RECTANGLE } from '../backend/js/primitives.js';
import { Rasterizer } from '../backend/js/raster.js';
import type { Span } from '../backend/js/span.js';
import type { JsTarget } from '../backend/js/target.js';
import { signedArea } from '../backend/js/triangle.js';
import { HALF_PIXEL, PIXEL } from '../backend/js/vertex-record.js';
import { Vertices } from '../backend/js/vertices.js';
import type { DrawCall, Rect } from '../core/backend/index.js';
import type { Color } from '../core/image.js';
import type { FragmentIo } from '../core/js-shader.js';
import type { Trace } from './traced.js';
import type { FragmentRecord, Outcome, PixelState } from './types.js';

/** What the rasterizer knows of a fragment. */
type Sighting = Omit<FragmentRecord, 'draw' | 'instance' | 'primitive' | 'vertices' | 'barycentrics'>;

/** Gets a fragment, with the records of the corners of the triangle that was rasterized, and their weights. */
type OnFragment = (sighting: Sighting, corners: number[], weights: number[]) => void;

const UNREAD_COUNTERS = { triangles: 0, clipped: 0, culled: 0, fragments: 0 };

export function contains(rect: Rect, x: number, y: number): boolean {
  return x >= rect.x && x < rect.x + rect.width && y >= rect.y && y < rect.y + rect.height;
}

/** Draws one pixel of a call, and returns its fragments. */
export class Probe {
  readonly #vertices = new Vertices();
  readonly #rasterizer: PixelRasterizer;
  readonly #assembler: NumberingAssembler;

  constructor(x: number, y: number) {
    this.#rasterizer = new PixelRasterizer(this.#vertices, x, y);
    this.#assembler = new NumberingAssembler(this.#vertices, this.#rasterizer, UNREAD_COUNTERS);
  }

  draw(call: DrawCall, startTrace: () => Trace): Omit<FragmentRecord, 'draw'>[] {
    const vertices = this.#vertices;
    const assembler = this.#assembler;
    const fragments: Omit<FragmentRecord, 'draw'>[] = [];
    let instance = 0;
    vertices.bind(call);
    this.#rasterizer.watch(call, startTrace, (sighting, corners, weights) => {
      const shares = corners.map((corner) => assembler.sharesOf(corner, vertices.recordLength));
      fragments.push({
        instance,
        primitive: assembler.primitive,
        vertices: assembler.records.map((record) => (record - vertices.at(0)) / vertices.recordLength),
        barycentrics: assembler.records.map((_, n) =>
          weights.reduce((sum, weight, i) => sum + weight * shares[i][n], 0),
        ),
        ...sighting,
      });
    });
    for (; instance < call.instances; instance++) {
      vertices.shade(call, instance);
      assembler.primitive = -1;
      assembler.drawPrimitives(call);
    }
    return fragments;
  }
}

/** Remembers which primitive the triangles that it hands on were made from. */
class NumberingAssembler extends Assembler {
  primitive = -1;
  records: number[] = [];
  /** Of a line, after clipping. */
  #ends: number[] = [];

  /** How much a corner of a rasterized triangle has of each of the primitive's vertices. */
  sharesOf(corner: number, recordLength: number): number[] {
    const { records } = this;
    if (records.length === 1) return [1];
    // Each end of a line gives two corners of its rectangle.
    const source = records.length === 2 ? this.#ends[(corner / recordLength - RECTANGLE) >> 1] : corner;
    if (records.includes(source)) return records.map((record) => Number(record === source));
    return this.clipper.shares(source / recordLength);
  }

  protected override drawTriangle(call: DrawCall, a: number, b: number, c: number): void {
    this.#begin([a, b, c]);
    super.drawTriangle(call, a, b, c);
  }

  protected override drawLine(call: DrawCall, a: number, b: number): void {
    if (call.primitive === 'lines') this.primitive++;
    this.records = [a, b];
    super.drawLine(call, a, b);
  }

  protected override drawEdge(call: DrawCall, indices: Int32Array | undefined, first: number): void {
    this.primitive++;
    super.drawEdge(call, indices, first);
  }

  protected override widenLine(call: DrawCall, from: number, to: number, flat: number): void {
    this.#ends = [from, to];
    super.widenLine(call, from, to, flat);
  }

  protected override drawPoint(call: DrawCall, centre: number): void {
    this.#begin([centre]);
    super.drawPoint(call, centre);
  }

  #begin(records: number[]): void {
    this.primitive++;
    this.records = records;
  }
}

/** Puts off every test until after the shader, which changes no result, so that a failed fragment has a colour too. */
class PixelRasterizer extends Rasterizer {
  readonly #x: number;
  readonly #y: number;
  #realCall!: DrawCall;
  #startTrace!: () => Trace;
  #onFragment!: OnFragment;
  #corners: number[] = [];
  #run!: { fragment: FragmentIo; trace: Trace; failure?: { error: unknown } };

  constructor(vertices: Vertices, x: number, y: number) {
    super(vertices, UNREAD_COUNTERS);
    this.#x = x;
    this.#y = y;
  }

  watch(call: DrawCall, startTrace: () => Trace, onFragment: OnFragment): void {
    this.#realCall = call;
    this.#startTrace = startTrace;
    this.#onFragment = onFragment;
    this.bind({ ...call, cull: 'none', scissor: { x: this.#x, y: this.#y, width: 1, height: 1 } });
    this.program.bind(call);
  }

  override drawTriangle(a: number, b: number, c: number, flat: number): boolean {
    this.#corners = signedArea(this.vertices.ints, a, b, c) > 0 ? [a, b, c] : [a, c, b];
    return super.drawTriangle(a, b, c, flat);
  }

  protected override findVisible(span: Span, y: number): boolean {
    this.triangle.cover(span, y);
    return span.trim();
  }

  protected override giveInputs(fragment: FragmentIo, span: Span, x: number): void {
    super.giveInputs(fragment, span, x);
    const trace = x === this.#x && span.y === this.#y ? this.#startTrace() : undefined;
    fragment.trace = trace?.report;
    if (trace) this.#run = { fragment, trace };
  }

  protected override shade(span: Span): void {
    this.#holdingErrors(() => super.shade(span));
  }

  protected override shadeQuads(): void {
    this.#holdingErrors(() => super.shadeQuads());
  }

  /** The real draw does not shade a fragment that fails a test, so an error counts only if this one passes. */
  #holdingErrors(shade: () => void): void {
    try {
      shade();
    } catch (error) {
      this.#run.failure = { error };
      this.program.fragmentShader.prepare();
    }
  }

  protected override write(span: Span): void {
    if (span.y !== this.#y) return;
    const [x, y] = [this.#x, this.#y];
    const { call, program, target } = this;
    const { writesColor, writesDepth } = program.features;
    const { fragment, trace, failure } = this.#run;
    const coverage = this.triangle.coverage(x, y);
    const before = pixelState(target, x, y);

    span.masks[x] = coverage;
    const outcome = this.#rejection() ?? this.#test(span, !failure && fragment.discarded);
    if (failure && outcome === 'passed') throw failure.error;
    if (outcome === 'passed' && writesColor) writeColors(span, target, call);

    const finished = !failure && !fragment.discarded;
    const centreDepth = this.interpolator.depth.at(x * PIXEL + HALF_PIXEL, y * PIXEL + HALF_PIXEL);
    const sighting: Sighting = {
      frontFacing: program.triangle.frontFacing,
      depth: Math.fround(saturate(writesDepth && finished ? fragment.depth : centreDepth)),
      varyings: trace.varyings,
      coverage,
      passedSamples: outcome === 'passed' ? span.masks[x] : 0,
      outcome,
      color: writesColor && finished ? (Array.from(fragment.color) as unknown as Color) : undefined,
      before,
      after: pixelState(target, x, y),
      assignments: trace.assignments,
      truncated: trace.truncated,
    };
    this.#onFragment(sighting, this.#corners, [1 - span.b[x] - span.c[x], span.b[x], span.c[x]]);
  }

  #rejection(): Outcome | undefined {
    const { primitive, cull, scissor } = this.#realCall;
    if (primitive === 'triangles' && cull === (this.program.triangle.frontFacing ? 'front' : 'back')) return 'culled';
    return contains(scissor, this.#x, this.#y) ? undefined : 'scissor';
  }

  #test(span: Span, discarded: boolean): Outcome {
    if (discarded && this.program.features.writesDepth) return 'discard';
    this.testDepth(span, this.call.depthWrite && !discarded);
    if (span.masks[this.#x] === 0) return 'depth';
    return discarded ? 'discard' : 'passed';
  }
}

function pixelState(target: JsTarget, x: number, y: number): PixelState {
  const { depths, samples, width } = target;
  const start = (y * width + x) * samples;
  return {
    color: unpackColor(target.readPixel(x, y).color),
    depths: Array.from(depths.subarray(start, start + samples)),
  };
}
