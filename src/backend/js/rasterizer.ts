// A triangle's whole way to the picture, from the top of this file to the bottom:
//
//   1. Vertices           the vertex shader says where each one is                       vertices.ts
//   2. Clipping           what is behind the eye or far out of view is cut off           clip.ts
//   3. Coverage           unless the triangle faces away, which samples lie inside it    triangle.ts
//   4. Stencil and depth  which of those are hidden                                      depth-stencil.ts
//   5. Interpolation      how much each vertex counts at a pixel                         interpolate.ts
//   6. Shading            the fragment shader says what colour the pixel is              fragments.ts
//   7. Blending           what that colour does to the picture                           blend.ts, sorted.ts
//
// A vertex is a number: where its record starts in `vertices`. Rows count from the bottom.

import type { DrawCall, Framebuffer } from '../../core/backend/index.js';
import { type ColorWriter, colorWriters } from './blend.js';
import { DepthTest, testStencil, updateStencil } from './depth-stencil.js';
import { ElementList } from './elements.js';
import { FragmentStage } from './fragments.js';
import type { Hooks } from './hooks.js';
import { Attachment } from './image.js';
import { LinesAndPoints } from './lines-and-points.js';
import type { JsProgram } from './program.js';
import { lowerRowOfQuad } from './quad.js';
import { ALL_SAMPLES, applyAlphaToCoverage, applySampleMask } from './sample-masks.js';
import { LayerWriter } from './sorted.js';
import type { Span } from './span.js';
import { SAMPLE_PATTERNS, signedArea } from './triangle.js';
import { OUTSIDE, PIXEL, UNUSABLE } from './vertex-record.js';
import type { Workspace } from './workspace.js';

/** Carries out one draw. */
export class Rasterizer {
  /** Counted only for a query. */
  passedSamples = 0;

  readonly #call: DrawCall;
  readonly #program: JsProgram;
  readonly #framebuffer: Framebuffer;
  readonly #work: Workspace;
  readonly #hooks: Hooks | undefined;
  readonly #depthTest: DepthTest | undefined;
  readonly #stencilBuffer: Attachment | undefined;
  readonly #colorWriters: ColorWriter[];
  readonly #fragmentStage: FragmentStage;
  readonly #alphaToCoverage: boolean;
  /** Whether the tests must wait for the shader, which may change a fragment's depth or drop its samples. */
  readonly #testsLate: boolean;

  constructor(call: DrawCall, framebuffer: Framebuffer, workspace: Workspace, hooks?: Hooks) {
    const program = call.program as JsProgram;
    const { depth, stencil } = framebuffer;
    this.#call = call;
    this.#program = program;
    this.#framebuffer = framebuffer;
    this.#work = workspace;
    this.#hooks = hooks;
    workspace.triangle.pattern = SAMPLE_PATTERNS[framebuffer.samples];
    const plane = program.features.writesDepth ? undefined : workspace.interpolator.depth;
    if (depth && (call.depthCompare !== 'always' || call.depthWrite))
      this.#depthTest = new DepthTest(new Attachment(depth), call.depthCompare, plane);
    this.#stencilBuffer = stencil && call.stencil && new Attachment(stencil);
    const writers = colorWriters(call, program, framebuffer);
    this.#colorWriters = call.group ? writers.map(() => new LayerWriter(call, framebuffer, plane)) : writers;
    this.#fragmentStage = new FragmentStage(program, workspace, this.#colorWriters[0]?.packs ?? false);
    this.#alphaToCoverage = call.alphaToCoverage && program.outputs[0]?.base === 'float';
    this.#testsLate = program.decidesVisibility || this.#alphaToCoverage;
  }

  // 1. Vertices. Each is shaded once, however many triangles share it.

  draw(): void {
    const { primitive, primitiveCount, instances } = this.#call;
    const { vertices, timer } = this.#work;
    const elements = new ElementList(this.#call);
    // Lines and points are made into pairs of triangles, which join the others at step 3.
    const others =
      primitive === 'triangles' ? undefined : new LinesAndPoints(this.#call, this.#work, this, this.#hooks);

    for (let instance = 0; instance < instances; instance++) {
      vertices.shade(instance, timer);
      for (let n = 0; n < primitiveCount; n++) {
        timer?.step();
        if (others !== undefined) {
          others.draw(elements, instance, n);
          continue;
        }
        const a = vertices.at(elements.vertexId(3 * n));
        const b = vertices.at(elements.vertexId(3 * n + 1));
        const c = vertices.at(elements.vertexId(3 * n + 2));
        this.#hooks?.onPrimitive?.(instance, n, a, b, c);
        this.#clip(a, b, c);
      }
    }
  }

  // 2. Clipping. Each vertex has a bit for every plane of the view that it is outside.

  #clip(a: number, b: number, c: number): void {
    const { vertices, clipper, counters } = this.#work;
    const { ints } = vertices;
    const anyOutside = ints[a + OUTSIDE] | ints[b + OUTSIDE] | ints[c + OUTSIDE];
    const allOutside = ints[a + OUTSIDE] & ints[b + OUTSIDE] & ints[c + OUTSIDE];
    counters.triangles++;

    if (anyOutside === 0) {
      if (!this.rasterize(a, b, c, c)) counters.culled++;
    } else if (allOutside || anyOutside & UNUSABLE) {
      counters.culled++;
    } else {
      // What is left is a convex polygon, which is drawn as a fan.
      counters.clipped++;
      const corners = clipper.clip(3, a, b, c, this.#program.layout.flatStart);
      for (let corner = 2; corner < corners; corner++)
        this.rasterize(vertices.spare(0), vertices.spare(corner - 1), vertices.spare(corner), c);
    }
  }

  // 3. Coverage. A sample is inside if it is on the inner side of all three edges.

  /** Takes three vertices on the screen, and a fourth for the flat varyings. Returns false if the triangle is culled. */
  rasterize(a: number, b: number, c: number, flat: number): boolean {
    if (this.#hooks?.onTriangle) {
      this.#hooks.onTriangle(a, b, c, flat);
      return true;
    }
    if (!this.setUp(a, b, c)) return false;
    this.fill(flat);
    return true;
  }

  /** Culls a triangle, or finds its edges and its bounding box. */
  setUp(a: number, b: number, c: number): boolean {
    const { primitive, cull, frontFace, scissor } = this.#call;
    const { vertices, triangle } = this.#work;
    const area = signedArea(vertices.ints, a, b, c);
    if (area === 0) return false;

    // The order of the corners on the screen shows which side is seen. Lines and points have no back.
    const hasSides = primitive === 'triangles';
    const frontFacing = !hasSides || area > 0 === (frontFace === 'ccw');
    if (hasSides && (cull === (frontFacing ? 'front' : 'back') || cull === 'both')) return false;
    this.#program.triangle.frontFacing = frontFacing;

    return triangle.setUp(vertices.ints, a, area > 0 ? b : c, area > 0 ? c : b, scissor);
  }

  /** Draws the triangle that has been set up, a row at a time. */
  fill(flat: number): void {
    const { vertices, triangle, interpolator } = this.#work;
    const { depthSlopeBias, depthBias } = this.#call;
    const { depth } = interpolator;
    if (!triangle.skipEmptyRows()) return;
    interpolator.loadVaryings(this.#program, vertices, triangle, flat);
    interpolator.setUp(vertices, triangle);
    depth.atA += depthSlopeBias * Math.max(Math.abs(depth.perX), Math.abs(depth.perY)) * PIXEL + depthBias;

    const { bottom, top } = triangle;
    if (!this.#program.features.needsQuads) for (let y = bottom; y < top; y++) this.#drawRow(y);
    else for (let y = lowerRowOfQuad(bottom, this.#framebuffer.height); y < top; y += 2) this.#drawQuads(y);
  }

  /** Makes `span` the samples of row y that are worth shading. Returns whether there are any. */
  #findVisible(span: Span, y: number): boolean {
    const { sampleMask } = this.#call;
    this.#work.timer?.step();
    this.#work.triangle.cover(span, y);
    if (span.start >= span.end) return false;
    if (sampleMask !== ALL_SAMPLES) {
      applySampleMask(span, sampleMask);
      this.#hooks?.onStage?.('coverage', span);
    }

    if (!this.#testsLate) this.#testStencilAndDepth(span);
    // A late test can still be tried early, if the depth is known and failing it changes nothing.
    else if (!this.#program.features.writesDepth && !this.#stencilBuffer) this.#testDepth(span, false);
    return span.trim();
  }

  // 4. Stencil and depth. GL puts them after the shader; where that makes no difference, doing them first saves its work.

  #testStencilAndDepth(span: Span): void {
    const buffer = this.#stencilBuffer;
    const { stencil, depthWrite } = this.#call;
    if (buffer === undefined || stencil === undefined) {
      this.#testDepth(span, depthWrite);
      return;
    }
    const face = this.#program.triangle.frontFacing ? stencil.front : stencil.back;
    testStencil(span, buffer, face);
    this.#hooks?.onStage?.('stencil', span);
    this.#testDepth(span, depthWrite);
    updateStencil(span, buffer, face);
  }

  #testDepth(span: Span, write: boolean): void {
    if (this.#depthTest === undefined) return;
    this.#depthTest.apply(span, write);
    this.#hooks?.onStage?.('depth', span);
  }

  // 5 and 6. Interpolation and shading, once for each pixel that has a sample left.

  #drawRow(y: number): void {
    const { spans, interpolator } = this.#work;
    const span = spans[0];
    if (!this.#findVisible(span, y)) return;
    interpolator.weigh(span);
    this.#fragmentStage.shade(span);
    this.#write(span);
  }

  /** The same for rows y and y + 1 at once, in 2×2 quads, so that a shader can compare a pixel with its neighbours. */
  #drawQuads(y: number): void {
    const { spans, interpolator, triangle } = this.#work;
    let start = triangle.right;
    let end = 0;
    for (let row = 0; row < 2; row++) {
      if (!this.#findVisible(spans[row], y + 1 - row)) continue;
      start = Math.min(start, spans[row].start);
      end = Math.max(end, spans[row].end);
    }
    if (start >= end) return;
    for (const span of spans) {
      span.pad(start & ~1, end + (end & 1));
      interpolator.weigh(span);
    }
    this.#fragmentStage.shadeQuads();
    for (const span of spans) this.#write(span);
  }

  // 7. Blending, for the samples that the shader and the late tests leave.

  #write(span: Span): void {
    if (this.#testsLate) {
      this.#hooks?.onStage?.('discard', span);
      if (this.#alphaToCoverage) {
        applyAlphaToCoverage(span);
        this.#hooks?.onStage?.('coverage', span);
      }
      this.#testStencilAndDepth(span);
    }
    if (this.#call.query !== undefined) this.passedSamples += span.countSamples();
    const writers = this.#colorWriters;
    for (let n = 0; n < writers.length; n++) writers[n].write(span);
  }
}
