// With four samples to a pixel, a draw may keep only some of those that a triangle covers.

import { ALPHA_PER_SAMPLE } from '../../core/backend/index.js';
import type { Span } from './span.js';

export const ALL_SAMPLES = 0b1111;

export function applySampleMask({ start, end, masks }: Span, sampleMask: number): void {
  for (let x = start; x < end; x++) masks[x] &= sampleMask;
}

const LEAST_ALPHAS = Float32Array.from([1, 2, 3, 4], (samples) => samples * ALPHA_PER_SAMPLE);

/** The more opaque a fragment is, the more samples it keeps: cut-outs get soft edges, in any order of drawing. */
export function applyAlphaToCoverage({ start, end, masks, colors, colorsPerPixel }: Span): void {
  for (let x = start; x < end; x++) {
    const alpha = Math.fround(colors[x * colorsPerPixel + 3]);
    let kept = 0;
    while (kept < 4 && alpha >= LEAST_ALPHAS[kept]) kept++;
    masks[x] &= (1 << kept) - 1;
  }
}
