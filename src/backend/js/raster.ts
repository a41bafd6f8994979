import type { Counters, DrawCall } from '../../core/backend/index.js';
import { type FragmentIo, WEIGHTS } from '../../core/js-shader.js';
import { writeColors } from './blend.js';
import { testDepth } from './depth.js';
import { Interpolator, loadVaryings } from './interpolate.js';
import { OUTCOMES, packColor } from './numbers.js';
import type { JsProgram } from './program.js';
import { Span } from './span.js';
import type { JsTarget } from './target.js';
import { SAMPLE_PATTERNS, signedArea, Triangle } from './triangle.js';
import { HALF_PIXEL, PIXEL } from './vertex-record.js';
import type { Vertices } from './vertices.js';

/** Turns triangles into fragments, shades them and writes them to the target. */
export class Rasterizer {
  protected readonly vertices: Vertices;
  private readonly counters: Counters;
  protected readonly triangle = new Triangle();
  protected readonly interpolator = new Interpolator();
  private readonly spans = [new Span(), new Span()];

  protected call!: DrawCall;
  protected program!: JsProgram;
  protected target!: JsTarget;
  private depthOutcomes = 0;

  constructor(vertices: Vertices, counters: Counters) {
    this.vertices = vertices;
    this.counters = counters;
  }

  bind(call: DrawCall): void {
    this.call = call;
    this.program = call.program as JsProgram;
    this.target = call.target as JsTarget;
    this.depthOutcomes = OUTCOMES[call.depthCompare];
    this.triangle.pattern = SAMPLE_PATTERNS[this.target.samples];
  }

  /** Draws three projected vertices, with the flat varyings of a fourth. Returns false if the triangle was culled. */
  drawTriangle(a: number, second: number, third: number, flat: number): boolean {
    const { call, program, vertices, triangle, interpolator } = this;
    const area = signedArea(vertices.ints, a, second, third);
    if (area === 0) return false;

    // Lines and points have no back.
    const hasSides = call.primitive === 'triangles';
    const frontFacing = !hasSides || area > 0 === (call.frontFace === 'ccw');
    if (hasSides && call.cull === (frontFacing ? 'front' : 'back')) return false;

    const b = area > 0 ? second : third;
    const c = area > 0 ? third : second;
    if (!triangle.setUp(vertices.ints, a, b, c, call.scissor)) return false;

    program.triangle.frontFacing = frontFacing;
    loadVaryings(program, vertices, a, b, c, flat);
    interpolator.setUp(vertices, a, b, c);
    const { depth } = interpolator;
    depth.atA += call.depthSlopeBias * Math.max(Math.abs(depth.perX), Math.abs(depth.perY)) * PIXEL + call.depthBias;

    const { top, bottom } = triangle;
    if (program.features.needsQuads) for (let y = top & ~1; y < bottom; y += 2) this.drawQuads(y);
    else for (let y = top; y < bottom; y++) this.drawRow(y);
    return true;
  }

  private drawRow(y: number): void {
    const span = this.spans[0];
    if (!this.findVisible(span, y)) return;
    this.interpolator.weigh(span);
    this.shade(span);
    this.write(span);
  }

  /** Draws rows y and y + 1 in 2×2 quads. A quad's hidden pixels are shaded too, for the others' derivatives. */
  private drawQuads(y: number): void {
    const { spans } = this;
    let start = this.triangle.right;
    let end = 0;
    for (let row = 0; row < 2; row++) {
      if (!this.findVisible(spans[row], y + row)) continue;
      start = Math.min(start, spans[row].start);
      end = Math.max(end, spans[row].end);
    }
    if (start >= end) return;
    for (const span of spans) {
      span.pad(start & ~1, end + (end & 1));
      this.interpolator.weigh(span);
    }
    this.shadeQuads();
    for (const span of spans) this.write(span);
  }

  /** The depth test comes before the shader, unless the shader gives the depth. Returns whether anything is left. */
  protected findVisible(span: Span, y: number): boolean {
    const { writesDepth, discards } = this.program.features;
    this.triangle.cover(span, y);
    if (!writesDepth) this.testDepth(span, this.call.depthWrite && !discards);
    return span.trim();
  }

  protected shade(span: Span): void {
    const { fragments, fragmentShader } = this.program;
    const fragment = fragments[0];
    const { start, end, masks } = span;
    for (let x = start; x < end; x++) {
      if (masks[x] === 0) continue;
      this.giveInputs(fragment, span, x);
      fragmentShader.run();
      this.takeOutputs(fragment, span, x);
    }
  }

  protected shadeQuads(): void {
    const { fragments, fragmentShader } = this.program;
    const { spans } = this;
    const [upper, lower] = spans;
    for (let x = upper.start; x < upper.end; x += 2) {
      if ((upper.masks[x] | upper.masks[x + 1] | lower.masks[x] | lower.masks[x + 1]) === 0) continue;
      for (let lane = 0; lane < 4; lane++) this.giveInputs(fragments[lane], spans[lane >> 1], x + (lane & 1));
      fragmentShader.run();
      for (let lane = 0; lane < 4; lane++)
        if (spans[lane >> 1].masks[x + (lane & 1)]) this.takeOutputs(fragments[lane], spans[lane >> 1], x + (lane & 1));
    }
  }

  protected giveInputs(fragment: FragmentIo, span: Span, x: number): void {
    const { interpolator, program } = this;
    const { layout, features } = program;
    const { weights } = fragment;
    weights[WEIGHTS.centre] = span.b[x];
    weights[WEIGHTS.centre + 1] = span.c[x];
    if (layout.centroid > 0) interpolator.weighCentroid(weights, this.triangle, x, span.y);
    if (program.needsGradients) interpolator.differentiate(weights, span, x);
    if (features.readsFragCoordXy || features.readsFragCoordZw) this.giveFragCoord(fragment.fragCoord, span, x);
  }

  private giveFragCoord(fragCoord: Float64Array, { y, w }: Span, x: number): void {
    fragCoord[0] = x + 0.5;
    fragCoord[1] = this.target.height - (y + 0.5);
    fragCoord[2] = Math.fround(this.interpolator.depth.at(x * PIXEL + HALF_PIXEL, y * PIXEL + HALF_PIXEL));
    fragCoord[3] = 1 / w[x];
  }

  private takeOutputs({ color, depth, discarded }: FragmentIo, span: Span, x: number): void {
    this.counters.fragments++;
    span.colors[x] = packColor(color);
    span.depths[x] = depth;
    if (discarded) span.masks[x] = 0;
  }

  protected write(span: Span): void {
    const { writesColor, writesDepth, discards } = this.program.features;
    const { depthWrite } = this.call;
    if (writesDepth || (discards && depthWrite)) this.testDepth(span, depthWrite);
    if (writesColor) writeColors(span, this.target, this.call);
  }

  protected testDepth(span: Span, write: boolean): void {
    if (this.depthOutcomes === OUTCOMES.always && !write) return;
    const plane = this.program.features.writesDepth ? undefined : this.interpolator.depth;
    testDepth(span, plane, this.target, this.depthOutcomes, write);
  }
}
