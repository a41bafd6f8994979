// The two tests that compare a sample with what the framebuffer holds. Each takes those that fail out of a span.

import { COMPARISONS, type Comparison, type StencilFace, type StencilOperation } from '../../core/backend/index.js';
import type { Attachment } from './image.js';
import type { Plane } from './interpolate.js';
import { passes, saturate } from './numbers.js';
import type { Span } from './span.js';
import { SAMPLE_PATTERNS } from './triangle.js';
import { PIXEL } from './vertex-record.js';

export class DepthTest {
  readonly #buffer: Attachment;
  readonly #orderings: number = 0;
  readonly #plane: Plane | undefined;

  /** Without a plane, the depths are those that the shader gives. */
  constructor(buffer: Attachment, comparison: Comparison, plane: Plane | undefined) {
    this.#buffer = buffer;
    this.#orderings = COMPARISONS[comparison];
    this.#plane = plane;
  }

  /** With `write`, the samples that pass store their depth. */
  apply(span: Span, write: boolean): void {
    const { y, start, end, masks } = span;
    const { samples, data: depths } = this.#buffer.level;
    const orderings = this.#orderings;
    const plane = this.#plane;
    const pattern = SAMPLE_PATTERNS[samples];
    const perPixel = plane === undefined ? 0 : plane.perX * PIXEL;
    const first = this.#buffer.sampleAt(start, y);

    for (let sample = 0; sample < samples; sample++) {
      const bit = 1 << sample;
      const atRowStart = plane === undefined ? 0 : plane.at(pattern.x[sample], y * PIXEL + pattern.y[sample]);
      for (let x = start, at = first + sample; x < end; x++, at += samples) {
        const mask = masks[x];
        if ((mask & bit) === 0) continue;
        const depth = Math.fround(saturate(plane === undefined ? span.depths[x] : atRowStart + perPixel * x));
        if (!passes(orderings, depth, depths[at])) masks[x] = mask ^ bit;
        else if (write === true) depths[at] = depth;
      }
    }
  }
}

const OPERATIONS: Record<StencilOperation, (stored: number, reference: number) => number> = {
  keep: (stored) => stored,
  zero: () => 0,
  replace: (_, reference) => reference,
  increment: (stored) => Math.min(stored + 1, 255),
  decrement: (stored) => Math.max(stored - 1, 0),
  invert: (stored) => stored ^ 255,
  'increment-wrap': (stored) => (stored + 1) & 255,
  'decrement-wrap': (stored) => (stored - 1) & 255,
};

const merge = (stored: number, value: number, mask: number): number => (value & mask) | (stored & ~mask);

/** The samples that fail get the face's `fail` operation. */
export function testStencil(span: Span, buffer: Attachment, face: StencilFace): void {
  const { y, start, end, masks, passedStencil } = span;
  const { words, samples } = buffer.level;
  const { reference, readMask, writeMask } = face;
  const orderings = COMPARISONS[face.compare];
  const fail = OPERATIONS[face.fail];

  for (let x = start, at = buffer.sampleAt(start, y); x < end; x++) {
    for (let bit = 1; bit < 1 << samples; bit <<= 1, at++) {
      if ((masks[x] & bit) === 0 || passes(orderings, reference & readMask, words[at] & readMask)) continue;
      masks[x] ^= bit;
      words[at] = merge(words[at], fail(words[at], reference), writeMask);
    }
    passedStencil[x] = masks[x];
  }
}

/** After the depth test, the samples that passed the stencil test get the `pass` or the `depthFail` operation. */
export function updateStencil(span: Span, buffer: Attachment, face: StencilFace): void {
  const { y, start, end, masks, passedStencil } = span;
  const { words, samples } = buffer.level;
  const pass = OPERATIONS[face.pass];
  const depthFail = OPERATIONS[face.depthFail];

  for (let x = start, at = buffer.sampleAt(start, y); x < end; x++) {
    for (let bit = 1; bit < 1 << samples; bit <<= 1, at++) {
      if ((passedStencil[x] & bit) === 0) continue;
      const operation = masks[x] & bit ? pass : depthFail;
      words[at] = merge(words[at], operation(words[at], face.reference), face.writeMask);
    }
  }
}
