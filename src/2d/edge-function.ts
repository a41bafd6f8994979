// Which side of an edge a point is on. Triangles and polygons both ask here and get exact answers, so they agree on
// every pixel, however near the edge its centre or however far off the vertices.

import type { Point } from './arguments.js';
import { firstCentreFrom } from './painter.js';

/** Twice the area of the triangle from, to, (x, y): positive if that runs clockwise in the picture. */
export function edgeFunction(from: Point, to: Point, x: number, y: number): number {
  return (to[0] - from[0]) * (y - from[1]) - (to[1] - from[1]) * (x - from[0]);
}

/** Each product carries three roundings of 2^-53. */
const RELATIVE_ERROR = 2 ** -50;
const UNDERFLOW_ERROR = 2 ** -1000;

/** The sign that `edgeFunction` would have with no rounding: -1, 0 or 1. */
export function side(from: Point, to: Point, x: number, y: number): number {
  const down = (to[0] - from[0]) * (y - from[1]);
  const across = (to[1] - from[1]) * (x - from[0]);
  const error = RELATIVE_ERROR * (Math.abs(down) + Math.abs(across)) + UNDERFLOW_ERROR;
  if (Math.abs(down - across) > error) return down > across ? 1 : -1;
  const coordinates = [from[0], from[1], to[0], to[1], x, y];
  return coordinates.every(isShort) ? Math.sign(down - across) : exactSide(coordinates);
}

/** With 25 bits a coordinate, differences have 26 and products 52: nothing was rounded. */
function isShort(coordinate: number): boolean {
  return Math.abs(coordinate) < 2 ** 17 && Number.isInteger(coordinate * 256);
}

/** Every double is an integer over a power of two, so on a common denominator the sum can be done in integers. */
function exactSide(coordinates: number[]): number {
  const fractions = coordinates.map((numerator) => {
    let shift = 0;
    for (; !Number.isInteger(numerator); shift += 32) numerator *= 2 ** 32;
    return { numerator, shift };
  });
  const common = Math.max(...fractions.map(({ shift }) => shift));
  const [x0, y0, x1, y1, x, y] = fractions.map(({ numerator, shift }) => BigInt(numerator) << BigInt(common - shift));
  return Math.sign(Number((x1 - x0) * (y - y0) - (y1 - y0) * (x - x0)));
}

/** Where an edge that is not horizontal meets the height `y`, give or take rounding. */
export function crossing(from: Point, to: Point, y: number): number {
  return from[0] + ((y - from[1]) * (to[0] - from[0])) / (to[1] - from[1]);
}

/**
 * The first pixel of `row`, from 0 to `width`, whose centre is right of the edge from `top` down to `bottom`, or on it
 * if `orOn`. `estimate` is about where the edge crosses the row; if rounding has spoilt it, bisection takes over.
 */
export function firstColumnPast(
  top: Point,
  bottom: Point,
  row: number,
  width: number,
  estimate: number,
  orOn: boolean,
): number {
  const bound = orOn ? 1 : 0;
  const guess = firstCentreFrom(estimate || 0, width);
  let low = 0;
  let high = width;
  for (let probes = 0; low < high; probes++) {
    // The guess and then its neighbour nearly always close the range.
    const column = probes < 3 ? Math.max(low, Math.min(high - 1, guess)) : (low + high) >> 1;
    if (side(top, bottom, column + 0.5, row + 0.5) < bound) high = column;
    else low = column + 1;
  }
  return low;
}
