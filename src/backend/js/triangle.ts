// Which samples a triangle covers, by edge functions (Pineda, 1988).

import type { Rect } from '../../core/backend/index.js';
import type { Span } from './span.js';
import { HALF_PIXEL, PIXEL, SCREEN_X, SCREEN_Y } from './vertex-record.js';

/** Where a pixel's samples are, in steps from its bottom left corner. */
export interface SamplePattern {
  count: number;
  x: Int32Array;
  y: Int32Array;
  /** No sample is further than this from the centre, along either axis. */
  reach: number;
}

export const SAMPLE_PATTERNS: Record<number, SamplePattern> = {
  1: { count: 1, x: Int32Array.of(HALF_PIXEL), y: Int32Array.of(HALF_PIXEL), reach: 0 },
  4: { count: 4, x: Int32Array.of(96, 224, 32, 160), y: Int32Array.of(32, 96, 160, 224), reach: 96 },
};

/** Up to this width, testing every pixel of a bounding box is quicker than finding where its rows start and end. */
const NARROW_BOX = 3;
/** Up to this length, a loop is quicker than a call to `fill`. */
const LONG_SPAN = 24;

/**
 * The function perX × x + perY × y + constant, which is zero along an edge and grows towards the inside. Coordinates
 * are integers below 2²⁴, so its terms stay below 2⁵⁰ and are exact.
 */
class Edge {
  perX = NaN;
  perY = NaN;
  constant = NaN;

  /** The inside is to the left of the way from (x0, y0) to (x1, y1). */
  join(x0: number, y0: number, x1: number, y1: number): void {
    this.perX = y0 - y1;
    this.perY = x1 - x0;
    // The top-left rule: a sample exactly on an edge is inside only if that is a left edge, or a level top one.
    const ownsTies = y1 < y0 || (y1 === y0 && x0 > x1);
    this.constant = -(this.perX * x0 + this.perY * y0) - (ownsTies ? 0 : 1);
  }

  at(x: number, y: number): number {
    return this.perX * x + this.perY * y + this.constant;
  }
}

/** Twice the area of a triangle on the screen: positive if its corners run counter-clockwise. */
export function signedArea(records: Int32Array, a: number, b: number, c: number): number {
  const x = records[a + SCREEN_X];
  const y = records[a + SCREEN_Y];
  return (
    (records[b + SCREEN_X] - x) * (records[c + SCREEN_Y] - y) -
    (records[c + SCREEN_X] - x) * (records[b + SCREEN_Y] - y)
  );
}

export class Triangle {
  pattern = SAMPLE_PATTERNS[1];

  /** Its vertices, counter-clockwise. */
  a = 0;
  b = 0;
  c = 0;

  /** The bounding box, in pixels; `right` and `top` are just outside it. */
  left = 0;
  bottom = 0;
  right = 0;
  top = 0;

  readonly #edges = [new Edge(), new Edge(), new Edge()];

  /** Takes three vertices in counter-clockwise order. Returns false if their bounding box holds no sample. */
  setUp(records: Int32Array, a: number, b: number, c: number, scissor: Rect): boolean {
    const ax = records[a + SCREEN_X];
    const ay = records[a + SCREEN_Y];
    const bx = records[b + SCREEN_X];
    const by = records[b + SCREEN_Y];
    const cx = records[c + SCREEN_X];
    const cy = records[c + SCREEN_Y];

    // A sample on the box's right or bottom side can only be on an edge that does not own it.
    const firstSample = HALF_PIXEL - this.pattern.reach;
    const lastSample = HALF_PIXEL + this.pattern.reach;
    this.left = Math.max(scissor.x, pixelOf(Math.min(ax, bx, cx) - lastSample - 1) + 1);
    this.bottom = Math.max(scissor.y, pixelOf(Math.min(ay, by, cy) - lastSample) + 1);
    this.right = Math.min(scissor.x + scissor.width, pixelOf(Math.max(ax, bx, cx) - firstSample - 1) + 1);
    this.top = Math.min(scissor.y + scissor.height, pixelOf(Math.max(ay, by, cy) - firstSample) + 1);
    if (this.left >= this.right || this.bottom >= this.top) return false;

    this.a = a;
    this.b = b;
    this.c = c;
    this.#edges[0].join(ax, ay, bx, by);
    this.#edges[1].join(bx, by, cx, cy);
    this.#edges[2].join(cx, cy, ax, ay);
    return true;
  }

  /** Drops empty rows from the bottom of a narrow box. Returns false if none is left, as for much of a dense mesh. */
  skipEmptyRows(): boolean {
    const { left, right, top } = this;
    if (right - left > NARROW_BOX) return true;
    for (; this.bottom < top; this.bottom++)
      for (let x = left; x < right; x++) if (this.coverage(x, this.bottom) !== 0) return true;
    return false;
  }

  /** Makes `span` the triangle's part of row y. */
  cover(span: Span, y: number): void {
    const { count } = this.pattern;
    if (this.right - this.left <= NARROW_BOX) {
      span.y = y;
      span.start = this.left;
      span.end = y >= this.bottom && y < this.top ? this.right : this.left;
      for (let x = span.start; x < span.end; x++) span.masks[x] = this.coverage(x, y);
      span.trim();
      return;
    }
    this.narrow(span, y);
    // If the centre is the only sample, that was already the exact answer.
    if (count === 1 && span.end - span.start > LONG_SPAN) span.masks.fill(1, span.start, span.end);
    else for (let x = span.start; x < span.end; x++) span.masks[x] = count === 1 ? 1 : this.coverage(x, y);
  }

  /** Solving each edge function for x narrows row y to the pixels that may have a sample inside. */
  narrow(span: Span, y: number): void {
    const { reach } = this.pattern;
    let start = this.left;
    let end = y >= this.bottom && y < this.top ? this.right : start;
    for (let n = 0; n < 3; n++) {
      const { perX, perY, constant } = this.#edges[n];
      const atCentre = perX * HALF_PIXEL + perY * (y * PIXEL + HALF_PIXEL) + constant;
      const atBest = atCentre + reach * (Math.abs(perX) + Math.abs(perY));
      if (perX > 0) start = Math.max(start, Math.ceil(-atBest / (perX * PIXEL)));
      else if (perX < 0) end = Math.min(end, Math.floor(-atBest / (perX * PIXEL)) + 1);
      else if (atBest < 0) end = this.left;
    }
    span.y = y;
    span.start = Math.min(start, this.right) | 0;
    span.end = Math.max(end, this.left) | 0;
  }

  /** A bit for each of a pixel's samples that is inside. */
  coverage(x: number, y: number): number {
    const { pattern } = this;
    if (pattern.count === 1) return this.contains(x * PIXEL + HALF_PIXEL, y * PIXEL + HALF_PIXEL) ? 1 : 0;
    const edges = this.#edges;
    const first = edges[0];
    const second = edges[1];
    const third = edges[2];
    let mask = 0;
    for (let sample = 0; sample < pattern.count; sample++) {
      const screenX = x * PIXEL + pattern.x[sample];
      const screenY = y * PIXEL + pattern.y[sample];
      const least = Math.min(first.at(screenX, screenY), second.at(screenX, screenY), third.at(screenX, screenY));
      mask |= Number(least >= 0) << sample;
    }
    return mask;
  }

  contains(screenX: number, screenY: number): boolean {
    const edges = this.#edges;
    return Math.min(edges[0].at(screenX, screenY), edges[1].at(screenX, screenY), edges[2].at(screenX, screenY)) >= 0;
  }
}

const pixelOf = (screen: number): number => screen >> 8;
