import { newVector, type Vec3 } from '../math.js';
import { CORNERS, elementCount, modeOf, type Shape } from './mesh.js';
import { faceNormal } from './normals.js';

/** Where a shape lies, in its own coordinates. */
export interface Extent {
  /** The positions of the primitives that can be seen. */
  points: Float32Array;
  /** The middle and the half sizes of their bounding box. */
  center: Vec3;
  radii: Vec3;
}

const extents = new WeakMap<Shape, Extent & { revision: number | undefined }>();

export function extentOf(shape: Shape): Extent {
  let extent = extents.get(shape);
  if (!extent || extent.revision !== shape.revision) {
    extent = { ...measure(drawnPoints(shape)), revision: shape.revision };
    extents.set(shape, extent);
  }
  return extent;
}

/** A stray face that leaves no mark must not widen the view. A shape with only such faces keeps them, to have a place. */
function drawnPoints(shape: Shape): Float32Array {
  const points = pointsOf(shape, modeOf(shape) === 'triangles');
  return points.length > 0 ? points : pointsOf(shape, false);
}

function pointsOf(shape: Shape, needsArea: boolean): Float32Array {
  const { positions, indices } = shape;
  const corners = CORNERS[modeOf(shape)];
  const vertexAt = (element: number) => (indices ? indices[element] : element);
  const drawn = new Uint8Array(positions.length / 3);
  const normal = newVector();
  for (let first = 0, end = elementCount(shape); first < end; first += corners) {
    let sum = 0;
    for (let corner = 0; corner < corners; corner++) {
      const at = vertexAt(first + corner) * 3;
      sum += positions[at] + positions[at + 1] + positions[at + 2];
    }
    if (!Number.isFinite(sum)) continue;
    if (needsArea) {
      faceNormal(normal, positions, vertexAt(first), vertexAt(first + 1), vertexAt(first + 2));
      if (normal[0] === 0 && normal[1] === 0 && normal[2] === 0) continue;
    }
    for (let corner = 0; corner < corners; corner++) drawn[vertexAt(first + corner)] = 1;
  }
  if (!drawn.includes(0)) return positions;

  const points = new Float32Array(positions.length);
  let length = 0;
  for (let vertex = 0; vertex < drawn.length; vertex++) {
    if (drawn[vertex]) for (let axis = 0; axis < 3; axis++) points[length++] = positions[vertex * 3 + axis];
  }
  return points.subarray(0, length);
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
