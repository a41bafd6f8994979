// What glass needs to know of its meshes.

import { vec4 } from 'gl-matrix';
import type { Rect } from '../../../index.js';
import type { PbrMaterial } from '../../materials/pbr.js';
import { type Matrix, multiply } from '../../math.js';
import { extentOf } from '../../mesh/extent.js';
import { elementCount, type Shape } from '../../mesh/mesh.js';
import type { PlacedMesh } from '../../mesh/placed-mesh.js';
import type { Destination } from '../passes.js';

/** A surface whose openings are a smaller share of its area counts as closed. */
const MOST_OPEN = 0.02;

const known = new WeakMap<Shape, { revision: number | undefined; isClosed: boolean }>();

/** Whether a mesh of glass is a closed volume, whose back faces are where rays leave it. */
export function hasFarWall({ node, shape }: PlacedMesh): boolean {
  if (!((node.material as PbrMaterial).thickness > 0)) return false;
  let entry = known.get(shape);
  if (!entry || entry.revision !== shape.revision) {
    entry = { revision: shape.revision, isClosed: isClosed(shape) };
    known.set(shape, entry);
  }
  return entry.isClosed;
}

/** The area vectors of a closed surface cancel, whether or not its triangles share their vertices. */
function isClosed(shape: Shape): boolean {
  const { positions, indices } = shape;
  let [sumX, sumY, sumZ, area] = [0, 0, 0, 0];
  for (let first = 0, end = elementCount(shape); first < end; first += 3) {
    const a = 3 * (indices ? indices[first] : first);
    const b = 3 * (indices ? indices[first + 1] : first + 1);
    const c = 3 * (indices ? indices[first + 2] : first + 2);
    const toB = (axis: number) => positions[b + axis] - positions[a + axis];
    const toC = (axis: number) => positions[c + axis] - positions[a + axis];
    const x = toB(1) * toC(2) - toB(2) * toC(1);
    const y = toB(2) * toC(0) - toB(0) * toC(2);
    const z = toB(0) * toC(1) - toB(1) * toC(0);
    const length = Math.sqrt(x * x + y * y + z * z);
    if (!(length < Infinity)) continue;
    sumX += x;
    sumY += y;
    sumZ += z;
    area += length;
  }
  return Math.hypot(sumX, sumY, sumZ) <= MOST_OPEN * area;
}

/** The pixels of a destination that meshes in view space may cover, if there are any. */
export function pixelsAround(meshes: PlacedMesh[], projection: Matrix, destination: Destination): Rect | undefined {
  const { target, viewport } = destination;
  let [left, top, right, bottom] = [Infinity, Infinity, -Infinity, -Infinity];
  for (const { shape, matrix } of meshes) {
    const { center, radii } = extentOf(shape);
    const toClip = multiply(projection, matrix) as number[];
    for (let corner = 0; corner < 8; corner++) {
      const point = center.map((middle, axis) => middle + ((corner >> axis) & 1 ? radii[axis] : -radii[axis]));
      const [x, y, , w] = vec4.transformMat4([], [...point, 1], toClip);
      if (!(w > 0)) return { x: 0, y: 0, width: target.width, height: target.height };
      const column = viewport.x + (viewport.width * (1 + x / w)) / 2;
      const row = viewport.y + (viewport.height * (1 - y / w)) / 2;
      [left, right] = [Math.min(left, column), Math.max(right, column)];
      [top, bottom] = [Math.min(top, row), Math.max(bottom, row)];
    }
  }
  // A pixel to spare, for snapping.
  const [x, y] = [left, top].map((start) => Math.max(Math.floor(start) - 1, 0));
  const width = Math.min(Math.ceil(right) + 1, target.width) - x;
  const height = Math.min(Math.ceil(bottom) + 1, target.height) - y;
  return width > 0 && height > 0 ? { x, y, width, height } : undefined;
}
