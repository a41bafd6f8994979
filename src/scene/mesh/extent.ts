import type { Vec3 } from '../math.js';
import { CORNERS, elementCount, modeOf, type Shape } from './mesh.js';

/** Where a shape lies, in its own coordinates. Only the vertices of primitives that can be seen count. */
export interface Extent {
  /** The middle and the half sizes of their bounding box. */
  center: Vec3;
  radii: Vec3;
  /** 1 for each vertex that counts. */
  drawn: Uint8Array;
  /** False if all its triangles are without area. They count then, to give the shape a place. */
  leavesMark: boolean;
  /** For each run of BLOCK vertices: the least x, y and z, then the greatest. Searches skip most runs by these. */
  blocks: Float32Array;
  revision: number | undefined;
}

export const BLOCK = 256;

const extents = new WeakMap<Shape, Extent>();

export function extentOf(shape: Shape): Extent {
  let extent = extents.get(shape);
  if (!extent || extent.revision !== shape.revision) {
    extent = measure(shape);
    extents.set(shape, extent);
  }
  return extent;
}

/** The drawn vertex whose dot product with `direction` is greatest, if that is above `least`. */
export function farthestVertex(shape: Shape, [x, y, z]: Vec3, least = -Infinity): Vec3 | undefined {
  const { drawn, blocks } = extentOf(shape);
  const { positions } = shape;
  const [cornerX, cornerY, cornerZ] = [x > 0 ? 3 : 0, y > 0 ? 4 : 1, z > 0 ? 5 : 2];
  const boundOf = (block: number) =>
    x * blocks[block * 6 + cornerX] + y * blocks[block * 6 + cornerY] + z * blocks[block * 6 + cornerZ];
  let found = -1;
  const search = (block: number) => {
    if (!(boundOf(block) > least)) return;
    let best = least;
    for (let vertex = block * BLOCK, end = Math.min(vertex + BLOCK, drawn.length); vertex < end; vertex++) {
      const reach = x * positions[vertex * 3] + y * positions[vertex * 3 + 1] + z * positions[vertex * 3 + 2];
      if (!(reach > best && drawn[vertex])) continue;
      best = reach;
      found = vertex;
    }
    least = best;
  };

  // The most promising block goes first, to raise the bar for the others.
  const count = blocks.length / 6;
  let promising = 0;
  for (let block = 1; block < count; block++) if (boundOf(block) > boundOf(promising)) promising = block;
  search(promising);
  for (let block = 0; block < count; block++) if (block !== promising) search(block);
  return found < 0 ? undefined : [positions[found * 3], positions[found * 3 + 1], positions[found * 3 + 2]];
}

function measure(shape: Shape): Extent {
  const { positions, revision } = shape;
  const drawn = new Uint8Array(positions.length / 3);
  // A stray face that leaves no mark must not widen the view.
  markDrawn(drawn, shape, modeOf(shape) === 'triangles');
  const leavesMark = drawn.includes(1);
  if (!leavesMark) markDrawn(drawn, shape, false);

  const blocks = new Float32Array(Math.ceil(drawn.length / BLOCK) * 6);
  const [low, high] = [Infinity, -Infinity].map((start) => [start, start, start]);
  for (let block = 0; block * 6 < blocks.length; block++) {
    for (let axis = 0; axis < 3; axis++) {
      let least = Infinity;
      let greatest = -Infinity;
      for (let vertex = block * BLOCK, end = Math.min(vertex + BLOCK, drawn.length); vertex < end; vertex++) {
        if (drawn[vertex] === 0) continue;
        const value = positions[vertex * 3 + axis];
        if (value < least) least = value;
        if (value > greatest) greatest = value;
      }
      blocks[block * 6 + axis] = least;
      blocks[block * 6 + 3 + axis] = greatest;
      low[axis] = Math.min(low[axis], least);
      high[axis] = Math.max(high[axis], greatest);
    }
  }
  const halve = (sign: number) => low.map((least, axis) => (least <= high[axis] ? (high[axis] + sign * least) / 2 : 0));
  return {
    center: halve(1) as unknown as Vec3,
    radii: halve(-1) as unknown as Vec3,
    drawn,
    leavesMark,
    blocks,
    revision,
  };
}

function markDrawn(drawn: Uint8Array, shape: Shape, needsArea: boolean): void {
  const { positions, indices } = shape;
  const corners = CORNERS[modeOf(shape)];
  // A point or a line is taken as a triangle with a corner repeated.
  const [second, third] = [Math.min(1, corners - 1), corners - 1];
  for (let first = 0, end = elementCount(shape); first < end; first += corners) {
    const a = indices ? indices[first] : first;
    const b = indices ? indices[first + second] : first + second;
    const c = indices ? indices[first + third] : first + third;
    const area = squaredArea(positions, a * 3, b * 3, c * 3);
    if (!(area < Infinity) || (needsArea && area === 0)) continue;
    drawn[a] = 1;
    drawn[b] = 1;
    drawn[c] = 1;
  }
}

/** Four times the square of a triangle's area. It is finite only if all nine coordinates are. */
function squaredArea(positions: Float32Array, a: number, b: number, c: number): number {
  const toBx = positions[b] - positions[a];
  const toBy = positions[b + 1] - positions[a + 1];
  const toBz = positions[b + 2] - positions[a + 2];
  const toCx = positions[c] - positions[a];
  const toCy = positions[c + 1] - positions[a + 1];
  const toCz = positions[c + 2] - positions[a + 2];
  return (toBy * toCz - toBz * toCy) ** 2 + (toBz * toCx - toBx * toCz) ** 2 + (toBx * toCy - toBy * toCx) ** 2;
}
