// Scanline fill. The edge table lists each edge under the first row that it crosses. Going down the image, the active
// edge table holds the edges that cross the current row, from left to right, and the spans between them are filled.
//
// An edge includes its top end but not its bottom, and a span its left end but not its right: the top-left rule.

import type { Color, Image } from '../core/image.js';
import { invalid, oneOf } from '../core/validate.js';
import { checkObservable, checkPoints, type Observable, type Point } from './arguments.js';
import { crossing, firstColumnPast } from './edge-function.js';
import { firstCentreFrom, Painter, type Span } from './painter.js';

export interface PolygonEdge {
  top: Point;
  bottom: Point;
  /** 1 if the ring runs down this edge, -1 if up. */
  winding: number;
  /** It crosses the centres of the rows from `firstRow` up to, but not including, `endRow`. */
  firstRow: number;
  endRow: number;
  /** Where it crosses the current row's centres; in the edge table, its first row's. */
  x: number;
  xPerRow: number;
  /** The first pixel whose centre is on it or to its right. */
  column: number;
}

export interface PolygonStep {
  y: number;
  /** The edges still to come, by first row. */
  edgeTable: PolygonEdge[];
  activeEdges: PolygonEdge[];
  spans: Span[];
}

export interface PolygonOptions extends Observable<PolygonStep> {
  /** Default 'evenodd'. Under 'nonzero', a hole must run the other way from its ring. */
  fillRule?: 'evenodd' | 'nonzero';
}

const OPTIONS = new Set<keyof PolygonOptions>(['fillRule', 'onStep']);

interface EdgeTable {
  byFirstRow: Map<number, PolygonEdge[]>;
  /** Edges wholly left of the image only add to the winding number that rows start with. This is its change by row. */
  startWindingChanges: Map<number, number>;
  firstRow: number;
  endRow: number;
}

/** Fills the pixels whose centres are inside. Rings close by themselves, and may be concave or cross anything. */
export function fillPolygon(
  image: Image,
  rings: readonly (readonly Point[])[],
  color: Color,
  options: PolygonOptions = {},
): void {
  const painter = new Painter(image, color);
  if (!Array.isArray(rings)) throw invalid('rings', 'an array of rings, [ring, ...holes]', rings);
  for (let i = 0; i < rings.length; i++) checkPoints(`rings[${i}]`, rings[i]);
  checkObservable('fillPolygon', options, OPTIONS);
  const { fillRule = 'evenodd', onStep } = options;
  const isInside = oneOf('fillRule', fillRule, ['evenodd', 'nonzero']) === 'evenodd' ? isOdd : isNonZero;

  const table = buildEdgeTable(rings, painter);
  let active: PolygonEdge[] = [];
  let startWinding = 0;
  for (let y = table.firstRow; y < table.endRow; y++) {
    active = active.filter((edge) => edge.endRow > y);
    for (const edge of active) {
      edge.x += edge.xPerRow;
      edge.column = firstColumnPast(edge.top, edge.bottom, y, painter.width, edge.x, true);
    }
    for (const edge of table.byFirstRow.get(y) ?? []) active.push(edge);
    active.sort((a, b) => a.column - b.column || a.x - b.x);

    startWinding += table.startWindingChanges.get(y) ?? 0;
    const spans = spansOf(active, y, painter.width, startWinding, isInside);
    for (const { left, right } of spans) painter.span(y, left, right);
    onStep?.({ y, edgeTable: edgesAfter(table, y), activeEdges: active.map((edge) => ({ ...edge })), spans });
  }
}

const isOdd = (winding: number): boolean => winding % 2 !== 0;
const isNonZero = (winding: number): boolean => winding !== 0;

function buildEdgeTable(rings: readonly (readonly Point[])[], { width, height }: Painter): EdgeTable {
  const table: EdgeTable = { byFirstRow: new Map(), startWindingChanges: new Map(), firstRow: height, endRow: 0 };
  const { byFirstRow, startWindingChanges } = table;
  for (const ring of rings) {
    for (let i = 0; i < ring.length; i++) {
      const from = ring[i];
      const to = ring[(i + 1) % ring.length];
      const [top, bottom, winding] = from[1] < to[1] ? [from, to, 1] : [to, from, -1];
      const firstRow = firstCentreFrom(top[1], height);
      const endRow = firstCentreFrom(bottom[1], height);
      // No pixel depends on an edge that crosses no row, as horizontal ones never do, or that is right of the image.
      if (firstRow === endRow || Math.min(top[0], bottom[0]) > width) continue;
      table.firstRow = Math.min(table.firstRow, firstRow);
      table.endRow = Math.max(table.endRow, endRow);

      if (Math.max(top[0], bottom[0]) < 0) {
        startWindingChanges.set(firstRow, (startWindingChanges.get(firstRow) ?? 0) + winding);
        startWindingChanges.set(endRow, (startWindingChanges.get(endRow) ?? 0) - winding);
        continue;
      }
      const x = crossing(top, bottom, firstRow + 0.5);
      const xPerRow = (bottom[0] - top[0]) / (bottom[1] - top[1]);
      const column = firstColumnPast(top, bottom, firstRow, width, x, true);
      const bucket = byFirstRow.get(firstRow) ?? [];
      bucket.push({ top, bottom, winding, firstRow, endRow, x, xPerRow, column });
      byFirstRow.set(firstRow, bucket);
    }
  }
  return table;
}

/** Walks a row from the left, keeping the winding number. */
function spansOf(
  active: readonly PolygonEdge[],
  y: number,
  width: number,
  startWinding: number,
  isInside: (winding: number) => boolean,
): Span[] {
  const spans: Span[] = [];
  let winding = startWinding;
  let left = 0;
  for (const edge of active) {
    if (!isInside(winding)) left = edge.column;
    else if (!isInside(winding + edge.winding) && left < edge.column) spans.push({ y, left, right: edge.column });
    winding += edge.winding;
  }
  if (isInside(winding) && left < width) spans.push({ y, left, right: width });
  return spans;
}

/** A copy, for an observer, of what the table holds below row `y`. */
function edgesAfter({ byFirstRow }: EdgeTable, y: number): PolygonEdge[] {
  const waiting = [...byFirstRow.values()].flat().filter((edge) => edge.firstRow > y);
  return waiting.sort((a, b) => a.firstRow - b.firstRow).map((edge) => ({ ...edge }));
}
