// Removes hidden lines with an irregular z-buffer (Johnson et al., "The Irregular Z-Buffer", 2005): points along the
// lines are kept in a grid, and each triangle is tested at the very points that it covers.
//
// The frame's own depths would not do. They are known only at pixels, so the test would need a bias, which is either too
// little for a line in a sloping face or too much for one behind a thin wall.

import { NumberList } from '../../formats/number-list.js';
import { NONE } from '../mesh/weld.js';
import type { Screen } from './screen.js';

/** Lines of a greater length in all, in cells, are sampled more sparsely. */
const MAX_SAMPLES = 2 ** 22;
/** A cell keeps its nearest samples. The others are hidden if those are, and inked over if they are not. */
const SAMPLES_IN_CELL = 8;
/** In cells: how far behind a triangle's plane a point must be to be hidden, for the sake of rounded coordinates. */
const CONTACT = 0.01;
/** In cells: triangles are this much wider, so that no point slips between two. */
const OVERLAP = 1e-7;

export class LineSamples {
  readonly #screen: Screen;
  readonly #columns: number;
  readonly #rows: number;
  readonly #lines: Float64Array;
  /** Each line's first sample, and then the number of samples. */
  readonly #starts: Int32Array;
  readonly #points: Float64Array;
  /** For each cell, a list of the samples that are not hidden, the nearest first. */
  readonly #first: Int32Array;
  readonly #next: Int32Array;

  /** Each line is two points on the screen. */
  constructor(screen: Screen, lines: Float64Array) {
    this.#screen = screen;
    this.#lines = lines;
    this.#columns = Math.floor(screen.width) + 1;
    this.#rows = Math.floor(screen.height) + 1;
    this.#first = new Int32Array(this.#columns * this.#rows).fill(NONE);

    const lengths = new Float64Array(lines.length / 6).map((_, line) =>
      Math.sqrt((lines[6 * line + 3] - lines[6 * line]) ** 2 + (lines[6 * line + 4] - lines[6 * line + 1]) ** 2),
    );
    const spacing = Math.max(1, lengths.reduce((sum, length) => sum + length, 0) / MAX_SAMPLES);
    const starts = new Int32Array(lengths.length + 1);
    for (let line = 0; line < lengths.length; line++)
      starts[line + 1] = starts[line] + Math.ceil(lengths[line] / spacing);
    this.#starts = starts;
    this.#points = new Float64Array(3 * starts[lengths.length]);
    this.#next = new Int32Array(starts[lengths.length]);
    for (let line = 0; line < lengths.length; line++) {
      for (let sample = starts[line]; sample < starts[line + 1]; sample++) {
        for (let axis = 0; axis < 3; axis++) this.#points[3 * sample + axis] = this.#along(line, sample + 0.5, axis);
        this.#insert(sample);
      }
    }
  }

  /** Hides the samples behind the triangle at these offsets in `points`, unless its area has the sign of `cull`. */
  hideBehind(points: Float64Array, a: number, b: number, c: number, cull: number): void {
    const x = points[a];
    const y = points[a + 1];
    const toBx = points[b] - x;
    const toBy = points[b + 1] - y;
    const toCx = points[c] - x;
    const toCy = points[c + 1] - y;
    const area = toBx * toCy - toBy * toCx;
    if (area * cull > 0 || !(Math.abs(area) > 0)) return;

    const toB = points[b + 2] - points[a + 2];
    const toC = points[c + 2] - points[a + 2];
    const slopeX = (toB * toCy - toC * toBy) / area;
    const slopeY = (toC * toBx - toB * toCx) / area;
    const slope = Math.abs(slopeX) + Math.abs(slopeY);
    const slack = (OVERLAP * (Math.abs(toBx) + Math.abs(toBy) + Math.abs(toCx) + Math.abs(toCy))) / Math.abs(area);
    const left = Math.max(0, x + Math.min(0, toBx, toCx) - OVERLAP);
    const right = Math.min(this.#columns - 1, x + Math.max(0, toBx, toCx) + OVERLAP);
    const bottom = Math.max(0, Math.floor(y + Math.min(0, toBy, toCy) - OVERLAP));
    const top = Math.min(this.#rows - 1, y + Math.max(0, toBy, toCy) + OVERLAP);

    const first = this.#first;
    const next = this.#next;
    const samples = this.#points;
    for (let row = bottom; row <= top; row++) {
      span[0] = left;
      span[1] = right;
      // CAD models are full of long thin triangles, whose boxes are mostly empty.
      if (right - left > 4) {
        narrowSpan(points, area > 0 ? a : b, area > 0 ? b : a, row);
        narrowSpan(points, area > 0 ? b : c, area > 0 ? c : b, row);
        narrowSpan(points, area > 0 ? c : a, area > 0 ? a : c, row);
      }
      for (let column = Math.floor(span[0]); column <= span[1]; column++) {
        const cell = row * this.#columns + column;
        for (let sample = first[cell], before = NONE; sample !== NONE; sample = next[sample]) {
          const dx = samples[3 * sample] - x;
          const dy = samples[3 * sample + 1] - y;
          const nearness = samples[3 * sample + 2];
          const shareOfB = (dx * toCy - dy * toCx) / area;
          const shareOfC = (dy * toBx - dx * toBy) / area;
          const isInside = shareOfB >= -slack && shareOfC >= -slack && shareOfB + shareOfC <= 1 + slack;
          const behind = points[a + 2] + slopeX * dx + slopeY * dy - nearness;
          if (!isInside || behind <= CONTACT * (slope + this.#screen.nearnessOfCell(nearness))) before = sample;
          else if (before === NONE) first[cell] = next[sample];
          else next[before] = next[sample];
        }
      }
    }
  }

  /** The stretches that nothing has hidden: x and y of both ends. */
  visibleStrokes(): Float32Array {
    const isVisible = new Uint8Array(this.#next.length);
    for (let cell = 0; cell < this.#first.length; cell++) {
      for (let sample = this.#first[cell]; sample !== NONE; sample = this.#next[sample]) isVisible[sample] = 1;
    }
    const strokes = new NumberList(Float32Array);
    for (let line = 0; line + 1 < this.#starts.length; line++) {
      const start = this.#starts[line];
      const end = this.#starts[line + 1];
      for (let sample = start; sample < end; sample++) {
        if (!isVisible[sample]) continue;
        // Where a line goes out of sight it stops at its last sample, so as not to reach over what hides it.
        const from = sample === start ? start : sample + 0.5;
        while (sample + 1 < end && isVisible[sample + 1]) sample++;
        const to = sample + 1 === end ? end : sample + 0.5;
        for (let part = 0; part < 4; part++) strokes.push(this.#along(line, part < 2 ? from : to, part & 1));
      }
    }
    return strokes.view();
  }

  /** A coordinate of a place on a line, which is counted as its samples are. */
  #along(line: number, place: number, axis: number): number {
    const share = (place - this.#starts[line]) / (this.#starts[line + 1] - this.#starts[line]);
    const start = this.#lines[6 * line + axis];
    return start + share * (this.#lines[6 * line + 3 + axis] - start);
  }

  #insert(sample: number): void {
    const points = this.#points;
    const next = this.#next;
    const cell = (points[3 * sample + 1] | 0) * this.#columns + (points[3 * sample] | 0);
    let before = NONE;
    let place = 0;
    for (let other = this.#first[cell]; other !== NONE && points[3 * other + 2] >= points[3 * sample + 2]; place++) {
      before = other;
      other = next[other];
    }
    if (place >= SAMPLES_IN_CELL) return;
    next[sample] = before === NONE ? this.#first[cell] : next[before];
    if (before === NONE) this.#first[cell] = sample;
    else next[before] = sample;

    let last = sample;
    while (++place < SAMPLES_IN_CELL && next[last] !== NONE) last = next[last];
    next[last] = NONE;
  }
}

/** The least and the greatest x that a triangle may have in the row in hand. */
const span = new Float64Array(2);

/** Narrows `span` to what lies on the left of an edge somewhere in a row. */
function narrowSpan(points: Float64Array, from: number, to: number, row: number): void {
  const rise = points[to + 1] - points[from + 1];
  if (rise === 0) return;
  const step = (points[to] - points[from]) / rise;
  const x = points[from] + (row - points[from + 1]) * step;
  if (rise > 0) span[1] = Math.min(span[1], x + Math.max(0, step) + OVERLAP);
  else span[0] = Math.max(span[0], x + Math.min(0, step) - OVERLAP);
}
