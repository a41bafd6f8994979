// A pixel is in a triangle if its centre is on the inner side of all three edges. Rather than test every pixel of the
// bounding box, each row is narrowed to where the three edge functions allow.

import type { Color, Image } from '../core/image.js';
import { finite, invalid, oneOf } from '../core/validate.js';
import { checkObservable, checkPoints, type Observable, type Point } from './arguments.js';
import { crossing, edgeFunction, firstColumnPast, side } from './edge-function.js';
import { firstCentreFrom, Painter, type Span } from './painter.js';

export type Triangle = readonly [Point, Point, Point];

/** Which of two triangles gets a centre that is exactly on the edge between them. */
export type EdgeRule = 'top-left' | 'offscreen-point';

export interface TriangleOptions extends Observable<Span> {
  /** Default 'top-left'. */
  edgeRule?: EdgeRule;
}

/** Each list is in the order of the vertices; an edge goes with the vertex opposite. */
export interface TriangleSample {
  /** Positive on the inner side, whichever the winding. */
  edgeValues: number[];
  /** Whether points exactly on the edge are covered. */
  ownsEdge: boolean[];
  barycentrics: number[];
  covered: boolean;
}

const OPTIONS = new Set<keyof TriangleOptions>(['edgeRule', 'onStep']);
const OFFSCREEN_POINT: Point = [-1, -1];

/** Directed so that its edge function is positive inside: left edges go up, and top edges go right. */
interface Edge {
  from: Point;
  to: Point;
  owned: boolean;
}

/** Fills the pixels whose centres are inside a triangle of either winding. */
export function fillTriangle(image: Image, triangle: Triangle, color: Color, options: TriangleOptions = {}): void {
  const painter = new Painter(image, color);
  checkObservable('fillTriangle', options, OPTIONS);
  const { edgeRule = 'top-left', onStep } = options;
  const edges = edgesOf(triangle, edgeRule);
  if (!edges) return;

  const { width, height } = painter;
  const [a, b, c] = triangle;
  // The box keeps centres on its far sides too, since the off-screen point can give those to this triangle.
  const boxLeft = firstCentreFrom(Math.min(a[0], b[0], c[0]), width);
  const boxTop = firstCentreFrom(Math.min(a[1], b[1], c[1]), height);
  const boxRight = Math.min(width, Math.floor(Math.max(a[0], b[0], c[0]) + 0.5));
  const boxBottom = Math.min(height, Math.floor(Math.max(a[1], b[1], c[1]) + 0.5));
  if (boxLeft >= boxRight) return;

  for (let y = boxTop; y < boxBottom; y++) {
    let left = boxLeft;
    let right = boxRight;
    for (const edge of edges) {
      const { from, to, owned } = edge;
      if (from[1] === to[1]) {
        if (!admits(edge, 0, y + 0.5)) right = boxLeft;
        continue;
      }
      const zero = crossing(from, to, y + 0.5);
      if (to[1] < from[1]) left = Math.max(left, firstColumnPast(to, from, y, width, zero, owned));
      else right = Math.min(right, firstColumnPast(from, to, y, width, zero, !owned));
    }
    painter.span(y, left, right);
    onStep?.({ y, left, right: Math.max(left, right) });
  }
}

/** The test behind `fillTriangle`, for one point. Gives undefined if the triangle has no area. */
export function sampleTriangle(
  triangle: Triangle,
  x: number,
  y: number,
  edgeRule: EdgeRule = 'top-left',
): TriangleSample | undefined {
  finite('x', x);
  finite('y', y);
  const edges = edgesOf(triangle, edgeRule);
  if (!edges) return undefined;
  const edgeValues = edges.map(({ from, to }) => edgeFunction(from, to, x, y));
  const doubleArea = edgeValues[0] + edgeValues[1] + edgeValues[2];
  return {
    edgeValues,
    ownsEdge: edges.map(({ owned }) => owned),
    barycentrics: edgeValues.map((value) => value / doubleArea),
    covered: edges.every((edge) => admits(edge, x, y)),
  };
}

function admits({ from, to, owned }: Edge, x: number, y: number): boolean {
  const sign = side(from, to, x, y);
  return sign > 0 || (sign === 0 && owned);
}

function edgesOf(triangle: Triangle, rule: EdgeRule): Edge[] | undefined {
  checkPoints('triangle', triangle);
  if (triangle.length !== 3) throw invalid('the number of points in a triangle', '3', triangle.length);
  const owns =
    oneOf('edgeRule', rule, ['top-left', 'offscreen-point']) === 'top-left' ? isTopLeft : facesOffscreenPoint;

  const [a, b, c] = triangle;
  const winding = side(a, b, c[0], c[1]);
  if (winding === 0) return undefined;
  const edge = (from: Point, to: Point): Edge => ({ from, to, owned: owns(from, to) });
  return winding > 0 ? [edge(b, c), edge(c, a), edge(a, b)] : [edge(c, b), edge(a, c), edge(b, a)];
}

// Neighbours run along their shared edge in opposite directions, and either rule holds for exactly one direction.

function isTopLeft(from: Point, to: Point): boolean {
  return to[1] < from[1] || (to[1] === from[1] && to[0] > from[0]);
}

/** The edge goes to the triangle on the same side as the point. If it is in line with the point, neither is. */
function facesOffscreenPoint(from: Point, to: Point): boolean {
  const sign = side(from, to, OFFSCREEN_POINT[0], OFFSCREEN_POINT[1]);
  return sign === 0 ? isTopLeft(from, to) : sign > 0;
}
