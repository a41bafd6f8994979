import type { Primitive } from '../../core/backend/index.js';
import { LimitError, ModelError } from '../../core/errors.js';
import { LIMITS } from '../../core/limits.js';
import { NumberList } from '../number-list.js';
import type { Warnings } from '../warnings.js';
import type { Table } from './table.js';

/** Faces, edges or points, as lists of vertex indices that are in range. */
export class Elements {
  readonly mode: Primitive;
  readonly table: Table;
  readonly starts = new NumberList(Int32Array);
  readonly corners: NumberList<Int32Array>;
  /** For each element, its row of the table. */
  readonly rows = new NumberList(Int32Array);
  readonly #noun: string;
  readonly #vertexCount: number;

  constructor(mode: Primitive, noun: string, table: Table, vertexCount: number) {
    this.mode = mode;
    this.#noun = noun;
    this.table = table;
    this.#vertexCount = vertexCount;
    this.corners = new NumberList(Int32Array, table.corners?.values.length ?? table.count);
    this.starts.push(0);
  }

  addCorner(index: number, row: number): void {
    if (!(Number.isInteger(index) && index >= 0 && index < this.#vertexCount)) {
      throw new ModelError(
        `${this.#noun} ${row}: vertex index ${index} is out of range: the file has ${this.#vertexCount}`,
      );
    }
    if (this.corners.length === LIMITS.elements) throw new LimitError(`more than ${LIMITS.elements} corners`);
    this.corners.push(index);
  }

  end(row: number): void {
    this.starts.push(this.corners.length);
    this.rows.push(row);
  }
}

export function facesOf(table: Table, vertexCount: number, warnings: Warnings): Elements {
  const faces = new Elements('triangles', 'face', table, vertexCount);
  const { starts, values } = cornerLists(table, 'face');
  for (let row = 0; row < table.count; row++) {
    const count = starts[row + 1] - starts[row];
    if (count > LIMITS.polygonCorners) {
      throw new LimitError(`face ${row} has ${count} corners; the limit is ${LIMITS.polygonCorners}`);
    }
    if (count < 3) continue;
    for (let at = starts[row]; at < starts[row + 1]; at++) faces.addCorner(values[at], row);
    faces.end(row);
  }
  const skipped = table.count - faces.rows.length;
  if (skipped > 0) warnings.add(`faces with fewer than 3 corners are not drawn: ${skipped} in all`);
  return faces;
}

/** An index of -1 starts a new strip. Triangles that repeat a vertex only join strips, and are left out. */
export function stripsOf(table: Table, vertexCount: number): Elements {
  const faces = new Elements('triangles', 'strip', table, vertexCount);
  const { starts, values } = cornerLists(table, 'tristrips');
  for (let row = 0; row < table.count; row++) {
    for (let at = starts[row], first = at; at < starts[row + 1]; at++) {
      if (values[at] === -1 || values[at] === 2 ** 32 - 1) first = at + 1;
      if (at < first + 2) continue;
      // Every other triangle is wound the other way.
      const odd = (at - first) & 1;
      const [a, b, c] = [values[at - 2 + odd], values[at - 1 - odd], values[at]];
      if (a === b || b === c || c === a) continue;
      for (const index of [a, b, c]) faces.addCorner(index, row);
      faces.end(row);
    }
  }
  return faces;
}

export function edgesOf(table: Table, vertexCount: number): Elements {
  const edges = new Elements('lines', 'edge', table, vertexCount);
  const { from, to, corners } = table;
  for (let row = 0; row < table.count; row++) {
    if (from && to) {
      edges.addCorner(from.values[row], row);
      edges.addCorner(to.values[row], row);
    } else if (corners) {
      for (let at = corners.starts[row]; at < corners.starts[row + 1]; at++) edges.addCorner(corners.values[at], row);
    }
    edges.end(row);
  }
  return edges;
}

export function pointsOf(vertexCount: number): Elements {
  const points = new Elements('points', 'point', { count: vertexCount }, vertexCount);
  for (let vertex = 0; vertex < vertexCount; vertex++) points.addCorner(vertex, 0);
  points.end(0);
  return points;
}

function cornerLists({ corners }: Table, name: string): NonNullable<Table['corners']> {
  if (!corners) throw new ModelError(`the element "${name}" has no list called "vertex_indices"`);
  return corners;
}
