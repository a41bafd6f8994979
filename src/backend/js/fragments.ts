// Runs the fragment shader on the pixels of a span that have a sample left, and keeps what it gives in the span.

import { type FragmentIo, WEIGHTS } from '../../core/js-shader.js';
import { packColor } from './blend-bytes.js';
import type { JsProgram } from './program.js';
import type { Span } from './span.js';
import { HALF_PIXEL, PIXEL } from './vertex-record.js';
import type { Workspace } from './workspace.js';

export function shadeSpan(program: JsProgram, workspace: Workspace, span: Span, packs: boolean): void {
  const { fragments, fragmentShader, needsGradients } = program;
  const { counters, interpolator, timer } = workspace;
  const { start, end, masks, b, c, packedColors } = span;
  const fragment = fragments[0];
  const { weights, colors } = fragment;
  // Most shaders take only varyings and give only a colour. Calls would cost them as much as their own work does.
  const takesMore = program.needsCentroid === true || program.needsFragCoord === true;
  const givesMore = packs === false || program.decidesVisibility === true;
  let shaded = 0;

  for (let x = start; x < end; x++) {
    if (masks[x] === 0) continue;
    if (takesMore) giveInputs(program, workspace, fragment, span, x);
    else {
      weights[WEIGHTS.centre] = b[x];
      weights[WEIGHTS.centre + 1] = c[x];
      if (needsGradients === true) interpolator.differentiate(weights, span, x);
    }
    fragmentShader.run();
    if (givesMore) takeOutputs(fragment, span, x, packs);
    else packedColors[x] = packColor(colors);
    shaded++;
    timer?.step();
  }
  counters.fragments += shaded;
}

/** For both of the workspace's spans. A quad's hidden pixels are shaded too, for the others' derivatives. */
export function shadeQuads(program: JsProgram, workspace: Workspace, packs: boolean): void {
  const { fragments, fragmentShader } = program;
  const { spans, counters, timer } = workspace;
  const [upper, lower] = spans;
  for (let x = upper.start; x < upper.end; x += 2) {
    if ((upper.masks[x] | upper.masks[x + 1] | lower.masks[x] | lower.masks[x + 1]) === 0) continue;
    for (let lane = 0; lane < 4; lane++)
      giveInputs(program, workspace, fragments[lane], spans[lane >> 1], x + (lane & 1));
    fragmentShader.run();
    for (let lane = 0; lane < 4; lane++) {
      timer?.step();
      if (spans[lane >> 1].masks[x + (lane & 1)] === 0) continue;
      takeOutputs(fragments[lane], spans[lane >> 1], x + (lane & 1), packs);
      counters.fragments++;
    }
  }
}

function giveInputs(program: JsProgram, workspace: Workspace, fragment: FragmentIo, span: Span, x: number): void {
  const { weights } = fragment;
  weights[WEIGHTS.centre] = span.b[x];
  weights[WEIGHTS.centre + 1] = span.c[x];
  if (program.needsCentroid) workspace.interpolator.weighCentroid(weights, workspace.triangle, x, span.y);
  if (program.needsGradients) workspace.interpolator.differentiate(weights, span, x);
  if (program.needsFragCoord) giveFragCoord(workspace, fragment.fragCoord, span, x);
}

function giveFragCoord({ interpolator }: Workspace, fragCoord: Float64Array, { y, w }: Span, x: number): void {
  fragCoord[0] = x + 0.5;
  fragCoord[1] = y + 0.5;
  fragCoord[2] = Math.fround(interpolator.depth.at(x * PIXEL + HALF_PIXEL, y * PIXEL + HALF_PIXEL));
  fragCoord[3] = 1 / w[x];
}

function takeOutputs({ colors, depth, discarded }: FragmentIo, span: Span, x: number, packs: boolean): void {
  if (packs) span.packedColors[x] = packColor(colors);
  else for (let n = 0; n < span.colorsPerPixel; n++) span.colors[x * span.colorsPerPixel + n] = colors[n];
  span.depths[x] = depth;
  if (discarded) span.masks[x] = 0;
}
