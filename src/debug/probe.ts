// Draws each triangle that covers the pixel twice. First with no tests and no writes, to see what its shader does, so
// that a fragment which fails has a colour too. Then as the draw asks, to see which stage stops it.

import type { Stage } from '../backend/js/hooks.js';
import type { JsProgram } from '../backend/js/program.js';
import { lowerRowOfQuad } from '../backend/js/quad.js';
import { Rasterizer } from '../backend/js/rasterizer.js';
import { ALL_SAMPLES } from '../backend/js/sample-masks.js';
import { HALF_PIXEL, PIXEL } from '../backend/js/vertex-record.js';
import type { Workspace } from '../backend/js/workspace.js';
import type { DrawCall } from '../core/backend/index.js';
import { LimitError } from '../core/errors.js';
import type { Color } from '../core/image.js';
import type { FragmentIo } from '../core/js-shader.js';
import type { Pixel } from './pixel.js';
import type { Trace } from './traced.js';
import type { FragmentRecord } from './types.js';

type Fragment = Omit<FragmentRecord, 'draw' | 'sorted'>;

const UNTESTED = {
  depthCompare: 'always',
  depthWrite: false,
  stencil: undefined,
  sampleMask: ALL_SAMPLES,
  alphaToCoverage: false,
  colorMasks: 0,
} as const;

const CORNERS = { triangles: 3, lines: 2, edges: 2, points: 1 };

/** Repeats one draw for one pixel. */
export class Probe {
  #report: (fragment: Fragment) => void = () => {};
  readonly #call: DrawCall;
  readonly #program: JsProgram;
  readonly #pixel: Pixel;
  readonly #work: Workspace;
  readonly #startTrace: () => Trace;
  readonly #isInScissor: boolean;
  readonly #untested: Rasterizer;
  readonly #tested: Rasterizer;
  /** Which of the program's `fragments` shades the pixel. */
  readonly #lane: number;
  /** The primitive being drawn, and the records of its vertices. */
  readonly #current = { instance: 0, primitive: 0, a: 0, b: 0, c: 0 };
  /** The pixel's samples after each stage of the tested triangle. */
  #stages: { stage: Stage; mask: number }[] = [];

  constructor(call: DrawCall, pixel: Pixel, workspace: Workspace, startTrace: () => Trace) {
    const { framebuffer, rect } = pixel;
    this.#call = { ...call, framebuffer, scissor: rect, query: undefined };
    this.#program = call.program as JsProgram;
    this.#pixel = pixel;
    this.#work = workspace;
    this.#startTrace = startTrace;
    this.#isInScissor = pixel.isIn(call.scissor);
    const isLower = lowerRowOfQuad(rect.y, framebuffer.height) === rect.y;
    this.#lane = this.#program.features.needsQuads ? (isLower ? 2 : 0) + (rect.x & 1) : 0;

    // Culling also decides which way a wireframe's edge runs.
    const cull = call.primitive === 'edges' ? call.cull : 'none';
    const current = this.#current;
    this.#untested = new Rasterizer({ ...this.#call, ...UNTESTED, cull }, framebuffer, workspace, {
      onPrimitive(instance, primitive, a, b, c) {
        current.instance = instance;
        current.primitive = primitive;
        current.a = a;
        current.b = b;
        current.c = c;
      },
      onTriangle: (a, b, c, flat) => {
        if (this.#untested.setUp(a, b, c)) this.#follow(a, b, c, flat);
      },
    });
    this.#tested = new Rasterizer(this.#call, framebuffer, workspace, {
      onStage: (stage, { y, masks }) => {
        if (y === rect.y) this.#stages.push({ stage, mask: masks[rect.x] });
      },
    });
  }

  draw(timeLimit: number, report: (fragment: Fragment) => void): void {
    this.#report = report;
    this.#work.run(this.#call, timeLimit, () => this.#untested.draw());
  }

  #follow(a: number, b: number, c: number, flat: number): void {
    const pixel = this.#pixel;
    const coverage = this.#work.triangle.coverage(pixel.rect.x, pixel.rect.y);
    if (coverage === 0) return;
    const shaded = this.#shade(flat);
    const place = this.#place();
    const before = pixel.state();
    const verdict = this.#test(a, b, c, flat);
    this.#report({ ...place, ...shaded, coverage, ...verdict, before, after: pixel.state() });
  }

  #shade(flat: number) {
    const { fragments, fragmentShader, features, triangle } = this.#program;
    const { x, y } = this.#pixel.rect;
    const fragment = fragments[this.#lane];
    const trace = this.#startTrace();
    let finished = false;
    fragment.trace = trace.report;
    try {
      this.#untested.fill(flat);
      finished = !fragment.discarded;
    } catch (error) {
      // The real draw may never shade this fragment. If it does, the error comes again.
      if (error instanceof LimitError && error.code === 'TIME_LIMIT') throw error;
      fragmentShader.prepare();
    } finally {
      fragment.trace = undefined;
    }
    const centreDepth = this.#work.interpolator.depth.at(x * PIXEL + HALF_PIXEL, y * PIXEL + HALF_PIXEL);
    const depth = features.writesDepth && finished ? fragment.depth : centreDepth;
    const colors = finished ? this.#colorsOf(fragment) : [];
    return {
      frontFacing: triangle.frontFacing,
      depth: Math.fround(depth > 0 ? Math.min(depth, 1) : 0),
      varyings: trace.varyings,
      color: colors[0],
      colors,
      assignments: trace.assignments,
      truncated: trace.truncated,
      lastAssignments: trace.lastAssignments,
    };
  }

  #colorsOf({ colors }: FragmentIo): (Color | undefined)[] {
    return Array.from(this.#program.outputs, (output, location) => {
      const color = Array.from(colors.subarray(4 * location, 4 * location + 4));
      return output && ((output.base === 'uint' ? color.map((bits) => bits >>> 0) : color) as unknown as Color);
    });
  }

  /** Where the pixel lies in the primitive that the shaded triangle was made from. */
  #place() {
    const { vertices, clipper, triangle, spans } = this.#work;
    const { instance, primitive, a, b, c } = this.#current;
    const ids = [a, b, c]
      .slice(0, CORNERS[this.#call.primitive])
      .map((record) => (vertices.sourceOf(record) as { vertexId: number }).vertexId);
    const shares = [triangle.a, triangle.b, triangle.c].map((record) => {
      const source = vertices.sourceOf(record);
      return 'corner' in source ? clipper.shares(source.corner) : ids.map((id) => Number(id === source.vertexId));
    });
    const { x } = this.#pixel.rect;
    const span = spans[this.#lane >> 1];
    const weights = [1 - span.b[x] - span.c[x], span.b[x], span.c[x]];
    const barycentrics = ids.map((_, n) => weights.reduce((sum, weight, i) => sum + weight * shares[i][n], 0));
    return { instance, primitive, vertices: ids, barycentrics };
  }

  #test(a: number, b: number, c: number, flat: number): Pick<Fragment, 'outcome' | 'passedSamples'> {
    if (!this.#tested.setUp(a, b, c)) return { outcome: 'culled', passedSamples: 0 };
    if (!this.#isInScissor) return { outcome: 'scissor', passedSamples: 0 };
    this.#stages = [];
    this.#tested.fill(flat);
    const stopper = this.#stages.find(({ mask }) => mask === 0);
    if (stopper) return { outcome: stopper.stage, passedSamples: 0 };
    const { x } = this.#pixel.rect;
    return { outcome: 'passed', passedSamples: this.#work.spans[this.#lane >> 1].masks[x] };
  }
}
