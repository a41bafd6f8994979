// The midpoint circle. One octant is walked, from (0, radius) to the diagonal, and mirrored into the other seven.

import type { Color, Image } from '../core/image.js';
import { invalid } from '../core/validate.js';
import { checkObservable, type Observable, pixelIndex } from './arguments.js';
import { Painter } from './painter.js';

export interface CircleStep {
  /** The octant's pixel, from the centre: 0 ≤ x ≤ y. */
  x: number;
  y: number;
  /** If this is below zero, the next step keeps its y. */
  decision: number;
}

export type CircleOptions = Observable<CircleStep>;

const OPTIONS = new Set<keyof CircleOptions>(['onStep']);

/** Distances from the centre along one axis, both included. */
type Range = readonly [near: number, far: number];
type Visit = (x: number, y: number, decision: number) => void;

/** Draws the outline around pixel (cx, cy). Radius 0 is that pixel. */
export function drawCircle(
  image: Image,
  cx: number,
  cy: number,
  radius: number,
  color: Color,
  options: CircleOptions = {},
): void {
  const painter = new Painter(image, color);
  checkCircle(cx, cy, radius);
  checkObservable('drawCircle', options, OPTIONS);
  const { onStep } = options;

  const plotMirrored = (x: number, y: number) => {
    painter.plot(cx + x, cy + y);
    painter.plot(cx - x, cy + y);
    painter.plot(cx + x, cy - y);
    painter.plot(cx - x, cy - y);
  };
  walkVisible(radius, distances(cx, painter.width), distances(cy, painter.height), (x, y, decision) => {
    plotMirrored(x, y);
    plotMirrored(y, x);
    onStep?.({ x, y, decision });
  });
}

/** Fills the outline that `drawCircle` draws, and everything inside it. */
export function fillCircle(image: Image, cx: number, cy: number, radius: number, color: Color): void {
  const painter = new Painter(image, color);
  checkCircle(cx, cy, radius);
  const columns = distances(cx, painter.width);
  const rows = distances(cy, painter.height);
  if (!inDisc(radius, columns[0], rows[0])) return;

  // How far the outline reaches from the centre in each row, by the row's distance less the nearest row's.
  const reaches = new Array<number>(Math.min(rows[1], radius) - rows[0] + 1).fill(-1);
  const extend = (row: number, reach: number) => {
    const at = row - rows[0];
    if (at >= 0 && at < reaches.length) reaches[at] = Math.max(reaches[at], reach);
  };
  walkVisible(radius, columns, rows, (x, y) => {
    extend(y, x);
    extend(x, y);
  });

  for (let y = Math.max(0, cy - radius); y <= Math.min(painter.height - 1, cy + radius); y++) {
    const row = Math.abs(y - cy);
    const reach = reaches[row - rows[0]];
    if (reach >= 0) painter.span(y, cx - reach, cx + reach + 1);
    // Where the outline does not show, a row is all inside or all outside.
    else if (inDisc(radius, columns[0], row)) painter.span(y, 0, painter.width);
  }
}

/**
 * Each step moves x on by one, and y down by one or not at all. `decision` is x² + y² - radius² at the midpoint of those
 * two pixels, less a quarter to make it an integer: negative if the midpoint is inside the circle.
 */
function walkOctant(radius: number, [first, last]: Range, visit: Visit): void {
  if (first > radius) return;
  let [y, decision] = first === 0 ? [radius, 1 - radius] : stateAt(radius, first);
  for (let x = first; x <= last && x <= y; x++) {
    visit(x, y, decision);
    if (decision >= 0) {
      y--;
      decision -= 2 * y;
    }
    decision += 2 * x + 3;
  }
}

/** The octant's x is a column in four mirror images and a row in the other four, so only those steps can show. */
function walkVisible(radius: number, columns: Range, rows: Range, visit: Visit): void {
  if (columns[0] > radius || rows[0] > radius) return;
  const [earlier, later] = columns[0] <= rows[0] ? [columns, rows] : [rows, columns];
  walkOctant(radius, earlier, visit);
  if (later[1] > earlier[1]) walkOctant(radius, [Math.max(later[0], earlier[1] + 1), later[1]], visit);
}

/** The walk's state on reaching `x`, without the walk: y is the largest for which x² + y(y - 1) < radius². */
function stateAt(radius: number, x: number): [y: number, decision: number] {
  // The square root is within a pixel even for the largest radius, and the exact test settles it.
  let y = Math.ceil(Math.sqrt((radius - x) * (radius + x))) + 1;
  while (y > 0 && midpointTest(radius, x, y) >= 0n) y--;
  return [y, Number(midpointTest(radius, x + 1, y))];
}

/** The decision variable for the point (x, y - ½). */
function midpointTest(radius: number, x: number, y: number): bigint {
  return BigInt(x) ** 2n + BigInt(y) * BigInt(y - 1) - BigInt(radius) ** 2n;
}

/** Whether the pixel at these distances from the centre is on or inside the outline. */
function inDisc(radius: number, column: number, row: number): boolean {
  return column + row <= radius || midpointTest(radius, Math.min(column, row), Math.max(column, row)) < 0n;
}

/** How near and how far from `centre` the pixels 0 to `size - 1` are. */
function distances(centre: number, size: number): Range {
  return [Math.max(0, -centre, centre - (size - 1)), Math.max(centre, size - 1 - centre)];
}

function checkCircle(cx: number, cy: number, radius: number): void {
  pixelIndex('cx', cx);
  pixelIndex('cy', cy);
  pixelIndex('radius', radius);
  if (radius < 0) throw invalid('radius', '0 or more', radius);
}
