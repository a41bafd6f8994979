// Finds the triangles on both sides of each edge, in linear time and whichever way they are wound.
//
// A triangle on an edge is called a wing, and is named by its tip: the corner that is not on the edge.

import { NumberList } from '../../formats/number-list.js';
import { NONE, type WeldedMesh } from './weld.js';

/** In place of a second wing, where three or more surfaces meet. */
export const BRANCH = -2;

/** `from` and `to` are vertices, and the wings are corners. A border has NONE for its `other` wing. */
export type EdgeVisitor = (from: number, to: number, wing: number, other: number) => void;

/** A point is on a line if it is nearer than this share of its coordinates, which files round to six digits. */
const ROUNDING = 2 ** -18;
/** The cosine above which two wings are one surface given twice. */
const SAME_WING = 0.9999;
/** Where more borders meet, comparing each with each would take too long. */
const MAX_COMPARED_BORDERS = 16;

const after = (corner: number) => (corner % 3 === 2 ? corner - 2 : corner + 1);

export function forEachEdge(mesh: WeldedMesh, visit: EdgeVisitor): void {
  const { positions, corners } = mesh;
  const vertices = positions.length / 3;
  // Each wing is listed at the lesser vertex of its edge. Slivers are left out, since they point anywhere.
  const firstWing = new Int32Array(vertices).fill(NONE);
  const nextWing = new Int32Array(corners.length);
  for (let first = 0; first < corners.length; first += 3) {
    if (!isClearOfLine(positions, corners[first], corners[first + 1], corners[first + 2])) continue;
    for (let wing = first; wing < first + 3; wing++) {
      const from = Math.min(corners[after(wing)], corners[after(after(wing))]);
      nextWing[wing] = firstWing[from];
      firstWing[from] = wing;
    }
  }

  const borders = new Borders(mesh);
  /** For the edges from the vertex in hand, by their other end: a list of their wings. */
  const wingTo = new Int32Array(vertices).fill(NONE);
  const ends = new NumberList(Int32Array);
  for (let from = 0; from < vertices; from++) {
    ends.length = 0;
    for (let wing = firstWing[from]; wing !== NONE; ) {
      const to = corners[after(wing)] + corners[after(after(wing))] - from;
      const following = nextWing[wing];
      if (wingTo[to] === NONE) ends.push(to);
      nextWing[wing] = wingTo[to];
      wingTo[to] = wing;
      wing = following;
    }
    for (let at = 0; at < ends.length; at++) {
      const to = ends.values[at];
      const wing = wingTo[to];
      wingTo[to] = NONE;
      const other = otherWing(mesh, from, to, wing, nextWing);
      if (other === NONE) borders.add(from, to, wing);
      else visit(from, to, wing, other);
    }
  }
  borders.zip(visit);
}

/** Of a list of wings, the one that differs from the first: NONE if none does, and BRANCH if several do. */
function otherWing(mesh: WeldedMesh, from: number, to: number, wing: number, next: Int32Array): number {
  const second = next[wing];
  if (second === NONE) return NONE;
  if (next[second] === NONE) return mesh.corners[second] === mesh.corners[wing] ? NONE : second;
  let other = NONE;
  for (let each = second; each !== NONE; each = next[each]) {
    if (wingCosine(mesh, from, to, wing, each) > SAME_WING) continue;
    if (other === NONE) other = each;
    else if (wingCosine(mesh, from, to, other, each) <= SAME_WING) return BRANCH;
  }
  return other;
}

/** Of the angle between two wings: -1 where the surface is flat, and 1 where it folds back on itself. */
export function wingCosine(
  { positions, corners }: WeldedMesh,
  from: number,
  to: number,
  wing: number,
  other: number,
): number {
  const left = corners[wing];
  const right = corners[other];
  const edge = dot(positions, from, to, to);
  const leftAlong = dot(positions, from, to, left);
  const rightAlong = dot(positions, from, to, right);
  // Lagrange's identity gives the dot products of the wings' normals.
  const leftSquared = edge * dot(positions, from, left, left) - leftAlong * leftAlong;
  const rightSquared = edge * dot(positions, from, right, right) - rightAlong * rightAlong;
  return (edge * dot(positions, from, left, right) - leftAlong * rightAlong) / Math.sqrt(leftSquared * rightSquared);
}

/** Of the ways from `origin` to `a` and to `b`. */
export function dot(positions: Float32Array, origin: number, a: number, b: number): number {
  let sum = 0;
  for (let axis = 0; axis < 3; axis++) {
    const start = positions[3 * origin + axis];
    sum += (positions[3 * a + axis] - start) * (positions[3 * b + axis] - start);
  }
  return sum;
}

/** The square of the distance that rounding may have moved a vertex by. */
function squaredRounding(positions: Float32Array, vertex: number): number {
  return ROUNDING ** 2 * (positions[3 * vertex] ** 2 + positions[3 * vertex + 1] ** 2 + positions[3 * vertex + 2] ** 2);
}

/** Whether three vertices are finite, and farther from one line than rounding explains. */
function isClearOfLine(positions: Float32Array, a: number, b: number, c: number): boolean {
  const toB = dot(positions, a, b, b);
  const toC = dot(positions, a, c, c);
  const both = dot(positions, a, b, c);
  const longest = Math.max(toB, toC, toB + toC - 2 * both);
  const rounding = Math.max(
    squaredRounding(positions, a),
    squaredRounding(positions, b),
    squaredRounding(positions, c),
  );
  return toB * toC - both * both > longest * rounding;
}

/** Edges with one wing. At a T-junction, two of them run along each other and are no border at all. */
class Borders {
  readonly #positions: Float32Array;
  /** Border n has the ends 2n and 2n + 1. */
  readonly #vertexOfEnd = new NumberList(Int32Array);
  /** NONE once the border has been paired. */
  readonly #wings = new NumberList(Int32Array);
  /** For each vertex, a list of the ends there. */
  readonly #firstEnd: Int32Array;
  readonly #nextEnd = new NumberList(Int32Array);

  constructor({ positions }: WeldedMesh) {
    this.#positions = positions;
    this.#firstEnd = new Int32Array(positions.length / 3).fill(NONE);
  }

  add(from: number, to: number, wing: number): void {
    this.#wings.push(wing);
    for (let side = 0; side < 2; side++) {
      this.#vertexOfEnd.push(NONE);
      this.#nextEnd.push(NONE);
      this.#attach(this.#nextEnd.length - 1, side === 0 ? from : to);
    }
  }

  /** Closes cracks as a zip does, from the vertices that both their sides share, and visits every edge that results. */
  zip(visit: EdgeVisitor): void {
    const vertexOf = this.#vertexOfEnd.values;
    const wings = this.#wings.view();
    const waiting: number[] = [];
    for (let start = 0; start < this.#firstEnd.length; start++) {
      if (this.#firstEnd[start] !== NONE) waiting.push(start);
      while (waiting.length > 0) {
        const vertex = waiting.pop() as number;
        const ends = this.#detachAll(vertex);
        if (ends.length > MAX_COMPARED_BORDERS) continue;
        for (const short of ends) for (const long of ends) this.#pair(short, long, visit, waiting);
        // What is left may yet be met by a zip from elsewhere.
        for (const end of ends) if (vertexOf[end] === vertex) this.#attach(end, vertex);
      }
    }
    for (let border = 0; border < wings.length; border++) {
      if (wings[border] !== NONE) visit(vertexOf[2 * border], vertexOf[2 * border + 1], wings[border], NONE);
    }
  }

  /** If one border runs along the start of another, makes an edge of that stretch, and leaves the rest of the longer. */
  #pair(short: number, long: number, visit: EdgeVisitor, waiting: number[]): void {
    const positions = this.#positions;
    const vertexOf = this.#vertexOfEnd.values;
    const wings = this.#wings.values;
    const from = vertexOf[short];
    if (short === long || vertexOf[long] !== from || wings[short >> 1] === NONE || wings[long >> 1] === NONE) return;
    const near = vertexOf[short ^ 1];
    const far = vertexOf[long ^ 1];
    const overlaps =
      dot(positions, from, near, far) > 0 && dot(positions, from, near, near) <= dot(positions, from, far, far);
    if (!overlaps || isClearOfLine(positions, from, near, far)) return;

    visit(from, near, wings[short >> 1], wings[long >> 1]);
    wings[short >> 1] = NONE;
    if (dot(positions, near, far, far) > squaredRounding(positions, near)) {
      this.#attach(long, near);
    } else {
      wings[long >> 1] = NONE;
      for (const end of this.#detachAll(far)) this.#attach(end, near);
    }
    waiting.push(near);
  }

  #attach(end: number, vertex: number): void {
    this.#vertexOfEnd.values[end] = vertex;
    this.#nextEnd.values[end] = this.#firstEnd[vertex];
    this.#firstEnd[vertex] = end;
  }

  /** Empties a vertex's list, and returns the ends in it that are still unpaired. */
  #detachAll(vertex: number): number[] {
    const ends = [];
    for (let end = this.#firstEnd[vertex]; end !== NONE; end = this.#nextEnd.values[end]) {
      if (this.#wings.values[end >> 1] !== NONE) ends.push(end);
    }
    this.#firstEnd[vertex] = NONE;
    return ends;
  }
}
