// The space that a few pixels show, between four planes. What lies wholly beyond one of them is not in it: each box and
// vertex gets a bit for each plane that it is beyond (the outcodes of Cohen and Sutherland).

import type { Matrix } from '../math.js';
import { BLOCK, extentOf } from '../mesh/extent.js';
import { CORNERS, elementCount, modeOf, type Shape } from '../mesh/mesh.js';
import type { PlacedMesh } from '../mesh/placed-mesh.js';
import type { Batch, ElementRange } from './batches.js';

/** Meshes are given in view space. */
export class Beam {
  /** Each plane is four numbers, whose product with a point is positive beyond it. */
  readonly #inView: Float64Array;
  /** The same, in the coordinates of the mesh at hand. */
  readonly #planes = new Float64Array(16);
  readonly #box = new Float32Array(6);

  /** Around a rectangle of clip space. */
  constructor(projection: Matrix, middle: number[], radii: number[]) {
    this.#inView = Float64Array.from({ length: 16 }, (_, at) => {
      const [axis, sign, column] = [at >> 3, at & 4 ? -1 : 1, 4 * (at & 3)];
      return sign * projection[column + axis] - (sign * middle[axis] + radii[axis]) * projection[column + 3];
    });
  }

  meetsBox({ shape, matrix }: PlacedMesh): boolean {
    const { center, radii } = extentOf(shape);
    for (let axis = 0; axis < 3; axis++) {
      this.#box[axis] = center[axis] - radii[axis];
      this.#box[3 + axis] = center[axis] + radii[axis];
    }
    this.#enter(matrix);
    return this.#outcode(this.#box, 0, 3) === 0;
  }

  /** The first element of each primitive that may lie in it, in order. */
  primitivesOf({ shape, matrix, elements = { first: 0, count: elementCount(shape) } }: Batch): number[] {
    const { positions, indices } = shape;
    const { blocks } = extentOf(shape);
    this.#enter(matrix);
    const codes = new Uint8Array(positions.length / 3);
    for (let start = 0, block = 0; start < codes.length; start += BLOCK, block += 6) {
      const end = Math.min(start + BLOCK, codes.length);
      const shared = this.#outcode(blocks, block, block + 3);
      if (shared) codes.fill(shared, start, end);
      else
        for (let vertex = start; vertex < end; vertex++)
          codes[vertex] = this.#outcode(positions, 3 * vertex, 3 * vertex);
    }
    // A block's code has only the bits that all its vertices share.
    const corners = CORNERS[modeOf(shape)];
    return primitivesWithin(codes, indices, elements, corners).filter((first) => {
      let shared = 15;
      for (let element = first; element < first + corners; element++) {
        const at = 3 * (indices ? indices[element] : element);
        shared &= this.#outcode(positions, at, at);
      }
      return shared === 0;
    });
  }

  #enter(matrix: Matrix): void {
    for (let at = 0; at < 16; at++) {
      let sum = 0;
      for (let row = 0; row < 4; row++) sum += this.#inView[(at & 12) + row] * matrix[4 * (at & 3) + row];
      this.#planes[at] = sum;
    }
  }

  /** Of the box whose least and greatest corners start at these places among `values`. */
  #outcode(values: Float32Array, least: number, greatest: number): number {
    const planes = this.#planes;
    let code = 0;
    for (let plane = 0; plane < 4; plane++) {
      let height = planes[4 * plane + 3];
      for (let axis = 0; axis < 3; axis++) {
        const slope = planes[4 * plane + axis];
        height += slope * values[(slope > 0 ? least : greatest) + axis];
      }
      if (height > 0) code |= 1 << plane;
    }
    return code;
  }
}

function primitivesWithin(
  codes: Uint8Array,
  indices: Shape['indices'],
  range: ElementRange,
  corners: number,
): number[] {
  const found: number[] = [];
  // For a line or a point, some of the three are the same.
  const second = corners >> 1;
  const third = corners - 1;
  for (let first = range.first, end = first + range.count; first < end; first += corners) {
    const shared = indices
      ? codes[indices[first]] & codes[indices[first + second]] & codes[indices[first + third]]
      : codes[first] & codes[first + second] & codes[first + third];
    if (shared === 0) found.push(first);
  }
  return found;
}
