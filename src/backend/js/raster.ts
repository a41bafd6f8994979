import type { Counters, DrawCall } from '../../core/backend.js';
import type { FragmentIo } from '../../core/js-shader.js';
import { Blender } from './blend.js';
import { Interpolator } from './interpolate.js';
import { OUTCOMES, passes, saturate } from './numbers.js';
import type { JsProgram } from './program.js';
import type { JsTarget } from './target.js';
import { SAMPLE_PATTERNS, signedArea, Triangle } from './triangle.js';
import { PIXEL, VARYINGS } from './vertex-record.js';
import type { Vertices } from './vertices.js';

/** Turns triangles into fragments, shades them and writes them to the target. */
export class Rasterizer {
  private readonly vertices: Vertices;
  private readonly counters: Counters;
  private readonly triangle = new Triangle();
  private readonly interpolator = new Interpolator();
  private readonly blender = new Blender();
  private readonly quadMasks = new Int32Array(4);

  private call!: DrawCall;
  private program!: JsProgram;
  private target!: JsTarget;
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
    this.blender.bind(this.target.colors, call);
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

    const { flatStart, flat: flatCount } = program.layout;
    interpolator.setUp(vertices, a, b, c, flatStart);
    const { depth } = interpolator;
    depth.atA += call.depthSlopeBias * Math.max(Math.abs(depth.perX), Math.abs(depth.perY)) * PIXEL + call.depthBias;
    for (let lane = 0; lane < program.fragments.length; lane++) {
      const fragment = program.fragments[lane];
      fragment.frontFacing = frontFacing;
      for (let slot = flatStart; slot < flatStart + flatCount; slot++)
        fragment.flats[slot] = vertices.ints[flat + VARYINGS + slot];
    }

    if (program.features.needsQuads) for (let y = triangle.top & ~1; y < triangle.bottom; y += 2) this.drawQuads(y);
    else for (let y = triangle.top; y < triangle.bottom; y++) this.drawRow(y);
    return true;
  }

  private drawRow(y: number): void {
    const { triangle, interpolator, program, target } = this;
    const fragment = program.fragments[0];
    triangle.findSpan(y);
    for (let x = triangle.spanStart; x < triangle.spanEnd; x++) {
      const visible = this.visibleSamples(x, y, target.samples === 1 ? 1 : triangle.coverage(x, y));
      if (visible === 0) continue;
      interpolator.fill(fragment, program, triangle, x, y, target.height);
      program.fragmentShader.run();
      this.write(fragment, x, y, visible);
    }
  }

  /** Draws rows y and y + 1 in 2×2 quads. A quad's hidden pixels are shaded too, to give the others their derivatives. */
  private drawQuads(y: number): void {
    const { triangle, interpolator, program, quadMasks } = this;
    triangle.findSpan(y);
    const { spanStart, spanEnd } = triangle;
    triangle.findSpan(y + 1);
    for (let x = Math.min(spanStart, triangle.spanStart) & ~1; x < Math.max(spanEnd, triangle.spanEnd); x += 2) {
      let anyVisible = 0;
      for (let lane = 0; lane < 4; lane++) {
        const laneX = x + (lane & 1);
        const laneY = y + (lane >> 1);
        const covered = triangle.boxHolds(laneX, laneY) ? triangle.coverage(laneX, laneY) : 0;
        quadMasks[lane] = this.visibleSamples(laneX, laneY, covered);
        anyVisible |= quadMasks[lane];
      }
      if (anyVisible === 0) continue;
      for (let lane = 0; lane < 4; lane++)
        interpolator.fill(
          program.fragments[lane],
          program,
          triangle,
          x + (lane & 1),
          y + (lane >> 1),
          this.target.height,
        );
      program.fragmentShader.run();
      for (let lane = 0; lane < 4; lane++)
        if (quadMasks[lane]) this.write(program.fragments[lane], x + (lane & 1), y + (lane >> 1), quadMasks[lane]);
    }
  }

  /** The depth test comes before the shader, unless the shader is to give the depth. */
  private visibleSamples(x: number, y: number, covered: number): number {
    if (this.program.features.writesDepth || this.depthOutcomes === OUTCOMES.always) return covered;
    const { depths, samples, width } = this.target;
    const firstSample = (y * width + x) * samples;
    let visible = covered;
    for (let sample = 0; sample < samples; sample++) {
      const bit = 1 << sample;
      if (covered & bit && !passes(this.depthOutcomes, this.depthAt(x, y, sample), depths[firstSample + sample]))
        visible ^= bit;
    }
    return visible;
  }

  private depthAt(x: number, y: number, sample: number): number {
    const { depth, originX, originY } = this.interpolator;
    const { pattern } = this.triangle;
    return Math.fround(
      saturate(depth.at(x * PIXEL + pattern.x[sample] - originX, y * PIXEL + pattern.y[sample] - originY)),
    );
  }

  private write(fragment: FragmentIo, x: number, y: number, mask: number): void {
    const { depths, samples, width } = this.target;
    const { writesDepth, writesColor } = this.program.features;
    const { depthWrite } = this.call;
    this.counters.fragments++;
    if (fragment.discarded) return;

    const firstSample = (y * width + x) * samples;
    let visible = mask;
    for (let sample = 0; sample < samples && (depthWrite || writesDepth); sample++) {
      if (!(mask & (1 << sample))) continue;
      const depth = writesDepth ? Math.fround(saturate(fragment.depth)) : this.depthAt(x, y, sample);
      if (writesDepth && !passes(this.depthOutcomes, depth, depths[firstSample + sample])) visible ^= 1 << sample;
      else if (depthWrite) depths[firstSample + sample] = depth;
    }
    if (writesColor) this.blender.write(fragment.color, firstSample, visible);
  }
}
