import type { Vec3 } from '../math.js';
import { remember } from '../remember.js';
import { elementCount, type Shape } from './mesh.js';

/** Where a shape lies, in its own coordinates. */
export interface Extent {
  /** The positions that are finite and in use. */
  points: Float32Array;
  /** The middle and the half sizes of their bounding box. */
  center: Vec3;
  radii: Vec3;
}

const extents = new WeakMap<Shape, Extent>();

export function extentOf(shape: Shape): Extent {
  return remember(extents, shape, () => measure(drawnPoints(shape)));
}

function drawnPoints(shape: Shape): Float32Array {
  const { positions, indices } = shape;
  const drawn = new Uint8Array(positions.length / 3);
  let count = 0;
  for (let element = elementCount(shape) - 1; element >= 0; element--) {
    const vertex = indices ? indices[element] : element;
    if (drawn[vertex]) continue;
    if (!Number.isFinite(positions[vertex * 3] + positions[vertex * 3 + 1] + positions[vertex * 3 + 2])) continue;
    drawn[vertex] = 1;
    count++;
  }
  return count === drawn.length ? positions : positions.filter((_, at) => drawn[Math.floor(at / 3)]);
}

function measure(points: Float32Array): Extent {
  const center: [number, number, number] = [0, 0, 0];
  const radii: [number, number, number] = [0, 0, 0];
  for (let axis = 0; axis < 3 && points.length > 0; axis++) {
    let low = Infinity;
    let high = -Infinity;
    for (let at = axis; at < points.length; at += 3) {
      if (points[at] < low) low = points[at];
      if (points[at] > high) high = points[at];
    }
    center[axis] = (low + high) / 2;
    radii[axis] = (high - low) / 2;
  }
  return { points, center, radii };
}
