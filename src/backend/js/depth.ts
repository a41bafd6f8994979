import type { Plane } from './interpolate.js';
import { passes, saturate } from './numbers.js';
import type { Span } from './span.js';
import type { JsTarget } from './target.js';
import { SAMPLE_PATTERNS } from './triangle.js';
import { PIXEL } from './vertex-record.js';

/**
 * Takes the samples that fail the depth test out of a span, and with `write` stores the depth of the others. Without a
 * plane, the depths are those that the shader gave.
 */
export function testDepth(
  span: Span,
  plane: Plane | undefined,
  target: JsTarget,
  outcomes: number,
  write: boolean,
): void {
  const { y, start, end, masks } = span;
  const { depths, samples, width } = target;
  const pattern = SAMPLE_PATTERNS[samples];
  const perPixel = plane ? plane.perX * PIXEL : 0;

  for (let sample = 0; sample < samples; sample++) {
    const bit = 1 << sample;
    const atRowStart = plane ? plane.at(pattern.x[sample], y * PIXEL + pattern.y[sample]) : 0;
    for (let x = start, at = (y * width + start) * samples + sample; x < end; x++, at += samples) {
      const mask = masks[x];
      if ((mask & bit) === 0) continue;
      const depth = Math.fround(saturate(plane === undefined ? span.depths[x] : atRowStart + perPixel * x));
      if (!passes(outcomes, depth, depths[at])) masks[x] = mask ^ bit;
      else if (write) depths[at] = depth;
    }
  }
}
