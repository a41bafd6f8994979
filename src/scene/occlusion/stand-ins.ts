// Coarser shapes for the maps of blockers, by vertex clustering (Rossignac and Borrel, 1993): all the vertices in a cell
// of a grid become one, and the triangles that are left with no area go.

import { remember } from '../../core/remember.js';
import { column, inverse } from '../math.js';
import { extentOf } from '../mesh/extent.js';
import { elementCount, gatherVertices, type Shape } from '../mesh/mesh.js';
import type { PlacedMesh } from '../mesh/placed-mesh.js';

/** Along each side of a grid. */
const MOST_CELLS = 192;

const trianglesIn = (meshes: PlacedMesh[]) => meshes.reduce((sum, { shape }) => sum + elementCount(shape) / 3, 0);

interface Coarseness {
  /** In all the meshes together. */
  mostTriangles: number;
  /** The least cell worth trying. */
  finest: number;
  /** The grids end this far from the origin, and their outer cells take all that lies beyond. */
  reach: number;
}

/** Also gives the cell that was needed, or 0 if the meshes are left as they are. */
export function standInsFor(
  meshes: PlacedMesh[],
  { mostTriangles, finest, reach }: Coarseness,
): { meshes: PlacedMesh[]; cell: number } {
  if (trianglesIn(meshes) <= mostTriangles) return { meshes, cell: 0 };
  let coarse = meshes;
  for (let cell = finest; ; cell *= Math.SQRT2) {
    const known = new Map<Shape, Map<string, Shape>>();
    coarse = coarse.flatMap((mesh) => {
      const grid = gridFor(mesh, cell, reach);
      const variants = remember(known, mesh.shape, () => new Map<string, Shape>());
      const shape = remember(variants, JSON.stringify(grid), () => cluster(mesh.shape, grid));
      return elementCount(shape) > 0 ? [{ ...mesh, shape }] : [];
    });
    if (trianglesIn(coarse) <= mostTriangles) return { meshes: coarse, cell };
  }
}

/** Along one of a shape's own axes. */
interface Cells {
  start: number;
  perUnit: number;
  last: number;
}

function gridFor({ shape, matrix }: PlacedMesh, cell: number, reach: number): Cells[] {
  const { center, radii } = extentOf(shape);
  const origin = column(inverse(matrix), 3);
  return center.map((middle, axis) => {
    const scale = Math.hypot(...column(matrix, axis));
    const start = Math.max(middle - radii[axis], origin[axis] - reach / scale);
    const length = Math.min(middle + radii[axis], origin[axis] + reach / scale) - start;
    const count = Math.min(Math.ceil((length * scale) / cell), MOST_CELLS);
    return count > 0 ? { start, perUnit: count / length, last: count - 1 } : { start, perUnit: 0, last: 0 };
  });
}

const cellOf = ({ start, perUnit, last }: Cells, value: number) =>
  Math.min(Math.max((value - start) * perUnit, 0), last) | 0;

function cluster(shape: Shape, [alongX, alongY, alongZ]: Cells[]): Shape {
  const { positions, indices } = shape;
  const { drawn } = extentOf(shape);
  const across = alongX.last + 1;
  const rows = alongY.last + 1;

  /** For each cell, 1 more than its place in `kept`, or 0 while it is empty. */
  const grid = new Uint32Array(across * rows * (alongZ.last + 1));
  const kept: number[] = [];
  const clusterOf = (element: number): number => {
    const vertex = indices ? indices[element] : element;
    if (drawn[vertex] === 0) return 0;
    const x = cellOf(alongX, positions[3 * vertex]);
    const y = cellOf(alongY, positions[3 * vertex + 1]);
    const z = cellOf(alongZ, positions[3 * vertex + 2]);
    const cell = (z * rows + y) * across + x;
    if (grid[cell] === 0) grid[cell] = kept.push(vertex);
    return grid[cell];
  };

  const corners: number[] = [];
  for (let first = 0, end = elementCount(shape); first < end; first += 3) {
    const a = clusterOf(first);
    const b = clusterOf(first + 1);
    const c = clusterOf(first + 2);
    if (a !== b && b !== c && c !== a && a && b && c) corners.push(a - 1, b - 1, c - 1);
  }
  const { uvs, uvs1, colors } = shape;
  return { ...gatherVertices({ positions, uvs, uvs1, colors }, kept), indices: Uint32Array.from(corners) };
}
