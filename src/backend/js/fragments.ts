import { type FragmentIo, WEIGHTS } from '../../core/js-shader.js';
import { packColor } from './blend-bytes.js';
import type { JsProgram } from './program.js';
import type { Span } from './span.js';
import { HALF_PIXEL, PIXEL } from './vertex-record.js';
import type { Workspace } from './workspace.js';

/** Runs the fragment shader on the pixels of a span that have a sample left, and keeps what it gives in the span. */
export class FragmentStage {
  readonly #program: JsProgram;
  readonly #work: Workspace;
  readonly #packsColor: boolean;
  // Most shaders take only varyings and give only a colour. Calls would cost them as much as their own work does.
  readonly #takesMore: boolean;
  readonly #givesMore: boolean;

  constructor(program: JsProgram, workspace: Workspace, packsColor: boolean) {
    this.#program = program;
    this.#work = workspace;
    this.#packsColor = packsColor;
    this.#takesMore = program.layout.centroid > 0 || program.needsFragCoord;
    this.#givesMore = !packsColor || program.decidesVisibility;
  }

  shade(span: Span): void {
    const { fragments, fragmentShader, needsGradients } = this.#program;
    const { counters, interpolator, timer } = this.#work;
    const { start, end, masks, b, c, packedColors } = span;
    const fragment = fragments[0];
    const { weights, colors } = fragment;
    const takesMore = this.#takesMore;
    const givesMore = this.#givesMore;
    let shaded = 0;

    for (let x = start; x < end; x++) {
      if (masks[x] === 0) continue;
      if (takesMore === true) this.#giveInputs(fragment, span, x);
      else {
        weights[WEIGHTS.centre] = b[x];
        weights[WEIGHTS.centre + 1] = c[x];
        if (needsGradients === true) interpolator.differentiate(weights, span, x);
      }
      fragmentShader.run();
      if (givesMore === true) this.#takeOutputs(fragment, span, x);
      else packedColors[x] = packColor(colors);
      shaded++;
      if (timer !== undefined) timer.step();
    }
    counters.fragments += shaded;
  }

  /** For both of the workspace's spans. A quad's hidden pixels are shaded too, for the others' derivatives. */
  shadeQuads(): void {
    const { fragments, fragmentShader } = this.#program;
    const { spans, counters, timer } = this.#work;
    const [upper, lower] = spans;
    for (let x = upper.start; x < upper.end; x += 2) {
      if ((upper.masks[x] | upper.masks[x + 1] | lower.masks[x] | lower.masks[x + 1]) === 0) continue;
      for (let lane = 0; lane < 4; lane++) this.#giveInputs(fragments[lane], spans[lane >> 1], x + (lane & 1));
      fragmentShader.run();
      for (let lane = 0; lane < 4; lane++) {
        timer?.step();
        if (spans[lane >> 1].masks[x + (lane & 1)] === 0) continue;
        this.#takeOutputs(fragments[lane], spans[lane >> 1], x + (lane & 1));
        counters.fragments++;
      }
    }
  }

  #giveInputs({ weights, fragCoord }: FragmentIo, span: Span, x: number): void {
    const { layout, needsGradients, needsFragCoord } = this.#program;
    const { interpolator, triangle } = this.#work;
    weights[WEIGHTS.centre] = span.b[x];
    weights[WEIGHTS.centre + 1] = span.c[x];
    if (layout.centroid > 0) interpolator.weighCentroid(weights, triangle, x, span.y);
    if (needsGradients) interpolator.differentiate(weights, span, x);
    if (needsFragCoord) this.#giveFragCoord(fragCoord, span, x);
  }

  #giveFragCoord(fragCoord: Float64Array, { y, w }: Span, x: number): void {
    fragCoord[0] = x + 0.5;
    fragCoord[1] = y + 0.5;
    fragCoord[2] = Math.fround(this.#work.interpolator.depth.at(x * PIXEL + HALF_PIXEL, y * PIXEL + HALF_PIXEL));
    fragCoord[3] = 1 / w[x];
  }

  #takeOutputs({ colors, depth, discarded }: FragmentIo, span: Span, x: number): void {
    span.depths[x] = depth;
    if (discarded) span.masks[x] = 0;
    else if (this.#packsColor === true) span.packedColors[x] = packColor(colors);
    else for (let n = 0; n < span.colorsPerPixel; n++) span.colors[x * span.colorsPerPixel + n] = colors[n];
  }
}
