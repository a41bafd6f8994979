import type { Primitive } from '../../core/backend/index.js';

/**
 * A mesh as modelling formats hold it. An element is a polygon, a polyline or a set of points. Each of its corners picks
 * a position, a colour, texture coordinates and a normal by separate indices.
 */
export interface Polygons {
  /** Three a position. One that cannot be drawn has NaN for x. */
  positions: Float64Array;
  /** Linear RGB and alpha. */
  colors: Float32Array;
  uvs: Float32Array;
  /** Of unit length. */
  normals: Float32Array;
  /** Element n has the corners from `starts[n]` up to `starts[n + 1]`. */
  starts: Int32Array;
  cornerPositions: Int32Array;
  /** Empty if there are no colours. */
  cornerColors: Int32Array;
  /** NONE where a corner has none. Empty if none has. */
  cornerUvs: Int32Array;
  /** NONE where a corner has none. Empty if none has. */
  cornerNormals: Int32Array;
  /** For each element: a smoothing group above 0, FLAT, AUTO_SMOOTH, or NOT_A_SURFACE. */
  smoothing: Int32Array;
}

export type Outlines = Pick<Polygons, 'positions' | 'starts' | 'cornerPositions'>;

export const NONE = -1;

export const FLAT = 0;
/** The file does not say: smooth but for sharp edges. */
export const AUTO_SMOOTH = -1;
/** Points and lines. */
export const NOT_A_SURFACE = -2;

/** The elements from `first` up to `end`, all of one kind. */
export interface ElementRun {
  mode: Primitive;
  first: number;
  end: number;
}

/**
 * Writes a polygon's normal, scaled by twice its area. It sums a fan of triangles, whose signed areas make it right for
 * concave and bent polygons too.
 */
export function areaNormal(mesh: Outlines, polygon: number, normal: Float64Array): void {
  const { positions, cornerPositions, starts } = mesh;
  const a = 3 * cornerPositions[starts[polygon]];
  normal[0] = normal[1] = normal[2] = 0;
  for (let corner = starts[polygon] + 2; corner < starts[polygon + 1]; corner++) {
    const b = 3 * cornerPositions[corner - 1];
    const c = 3 * cornerPositions[corner];
    const abX = positions[b] - positions[a];
    const abY = positions[b + 1] - positions[a + 1];
    const abZ = positions[b + 2] - positions[a + 2];
    const acX = positions[c] - positions[a];
    const acY = positions[c + 1] - positions[a + 1];
    const acZ = positions[c + 2] - positions[a + 2];
    if (Number.isNaN(abX + acX)) continue;
    normal[0] += abY * acZ - abZ * acY;
    normal[1] += abZ * acX - abX * acZ;
    normal[2] += abX * acY - abY * acX;
  }
}

/** Scales the vector at `offset` to unit length. Gives false, and leaves it, if it has no direction. */
export function normalize(vectors: Float32Array | Float64Array, offset = 0): boolean {
  const length = Math.sqrt(vectors[offset] ** 2 + vectors[offset + 1] ** 2 + vectors[offset + 2] ** 2);
  if (!(length > 0 && length < Number.POSITIVE_INFINITY)) return false;
  for (let axis = 0; axis < 3; axis++) vectors[offset + axis] /= length;
  return true;
}
