// A line has one pixel for each step along its longer, or major, axis: the pixel nearest to it on the minor axis.

import type { Color, Image } from '../core/image.js';
import { oneOf } from '../core/validate.js';
import { checkObservable, type Observable, pixelIndex } from './arguments.js';
import { Painter } from './painter.js';

export interface LineStep {
  x: number;
  y: number;
  /** Bresenham: if this is above zero, the next step is diagonal. */
  decision?: number;
  /** DDA: the minor coordinate before rounding. */
  unrounded?: number;
}

export interface LineOptions extends Observable<LineStep> {
  /** Default 'bresenham'. */
  algorithm?: 'bresenham' | 'dda';
}

const OPTIONS = new Set<keyof LineOptions>(['algorithm', 'onStep']);

/** A line of any octant, folded into the first: `run` steps forward, and `rise` of them also sideways. */
interface Line {
  /** Whether y is the major axis. */
  steep: boolean;
  major: number;
  minor: number;
  run: number;
  rise: number;
  /** Which way the minor coordinate goes: 1 or -1. */
  direction: number;
}

/** Draws from pixel (x0, y0) to pixel (x1, y1), both included. */
export function drawLine(
  image: Image,
  x0: number,
  y0: number,
  x1: number,
  y1: number,
  color: Color,
  options: LineOptions = {},
): void {
  const painter = new Painter(image, color);
  pixelIndex('x0', x0);
  pixelIndex('y0', y0);
  pixelIndex('x1', x1);
  pixelIndex('y1', y1);
  checkObservable('drawLine', options, OPTIONS);
  const { algorithm = 'bresenham', onStep } = options;
  const walk = oneOf('algorithm', algorithm, ['bresenham', 'dda']) === 'dda' ? dda : bresenham;

  const line = Math.abs(y1 - y0) > Math.abs(x1 - x0) ? fold(true, y0, x0, y1, x1) : fold(false, x0, y0, x1, y1);
  const [first, last] = painter.contains(x0, y0) && painter.contains(x1, y1) ? [0, line.run] : clip(line, painter);
  if (first <= last) walk(painter, line, first, last, onStep);
}

/** Always starting from the same end settles ties the same way, whichever end the caller named first. */
function fold(steep: boolean, major0: number, minor0: number, major1: number, minor1: number): Line {
  if (major1 < major0) return fold(steep, major1, minor1, major0, minor0);
  const rise = Math.abs(minor1 - minor0);
  return { steep, major: major0, minor: minor0, run: major1 - major0, rise, direction: minor1 < minor0 ? -1 : 1 };
}

/**
 * The midpoint form of Bresenham's algorithm. The next pixel is either straight ahead or diagonal, and `decision` is
 * how far the line passes beyond the midpoint of the two, times 2 × run to make it an integer.
 */
function bresenham(painter: Painter, line: Line, first: number, last: number, onStep: LineOptions['onStep']): void {
  const { steep, run, rise, direction } = line;
  let [risen, remainder] = riseAfter(line, first);
  if (2 * remainder > run) [risen, remainder] = [risen + 1, remainder - run];
  let minor = line.minor + direction * risen;
  let decision = 2 * remainder + 2 * rise - run;

  for (let major = line.major + first; major <= line.major + last; major++) {
    const x = steep ? minor : major;
    const y = steep ? major : minor;
    painter.plot(x, y);
    onStep?.({ x, y, decision });
    if (decision > 0) {
      minor += direction;
      decision -= 2 * run;
    }
    decision += 2 * rise;
  }
}

const DDA_STRETCH = 256;

/**
 * The digital differential analyser: add the slope, and round. A sum of floats drifts, and can be reproduced only by
 * doing it again, so it restarts from the true value at fixed steps. Clipping then changes no pixel.
 */
function dda(painter: Painter, line: Line, first: number, last: number, onStep: LineOptions['onStep']): void {
  const { steep, direction } = line;
  const run = Math.max(line.run, 1);
  const slope = (direction * line.rise) / run;

  for (let start = first - (first % DDA_STRETCH); start <= last; start += DDA_STRETCH) {
    const [risen, remainder] = riseAfter(line, start);
    const base = line.minor + direction * risen;
    let offset = (direction * remainder) / run;
    for (let step = start; step <= last && step < start + DDA_STRETCH; step++, offset += slope) {
      if (step < first) continue;
      const major = line.major + step;
      const minor = base + Math.round(offset);
      const x = steep ? minor : major;
      const y = steep ? major : minor;
      painter.plot(x, y);
      onStep?.({ x, y, unrounded: base + offset });
    }
  }
}

/** steps × rise / run, exactly: the jump that spares a walk from a far-off end. */
function riseAfter({ run, rise }: Line, steps: number): [quotient: number, remainder: number] {
  if (steps === 0) return [0, 0];
  const product = BigInt(steps) * BigInt(rise);
  return [Number(product / BigInt(run)), Number(product % BigInt(run))];
}

/** The first and last step at which the line itself is less than a pixel from the centres of the image. */
function clip({ steep, major, minor, run, rise, direction }: Line, { width, height }: Painter): [number, number] {
  const [majorSize, minorSize] = steep ? [height, width] : [width, height];
  const riseAtEntry = direction > 0 ? -1 - minor : minor - minorSize;
  const riseAtExit = riseAtEntry + minorSize + 1;
  if (riseAtEntry >= rise || riseAtExit <= 0) return [0, -1];

  const stepAt = (risen: number) => Number((BigInt(risen) * BigInt(run)) / BigInt(rise));
  const entry = riseAtEntry < 0 ? 0 : stepAt(riseAtEntry) + 1;
  const exit = riseAtExit > rise ? run : stepAt(riseAtExit);
  return [Math.max(entry, -major), Math.min(exit, majorSize - 1 - major)];
}
