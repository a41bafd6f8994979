// Fits the near and far planes to a scene. Depth is most precise when the near plane is as far out as it can be.

import { vec3 } from 'gl-matrix';
import { axisInClipSpace } from '../calibration.js';
import type { Camera } from '../camera.js';
import { cross, type Matrix, normalized, scaled, subtract, transformPoint, type Vec3 } from '../math.js';
import { extentOf, farthestVertex } from '../mesh/extent.js';
import { CORNERS, elementCount, modeOf } from '../mesh/mesh.js';
import type { PlacedMesh } from '../mesh/placed-mesh.js';

/** Room around the scene, as a share of its depth, so that rounding clips nothing. */
export const SLACK = 0.01;
/** A bounding box is a good enough guide while its front is at least this share of the far depth away. */
const BOX_RATIO = 0.01;
/** A primitive whose line or plane is nearer to the eye than this share of its size is seen edge on, and leaves no mark. */
const EDGE_ON = 1e-12;
/** A perspective depth buffer resolves 2⁻²⁴ × depth / near of a depth: up to this ratio, better than a ten-thousandth. */
export const GREATEST_RATIO = 1000;

export interface DepthRange {
  near: number;
  far: number;
}

/** `meshes` are in view space. The camera's own near and far, if set, are kept. */
export function depthRange(meshes: PlacedMesh[], camera: Camera, aspect: number): DepthRange {
  if (camera.near !== undefined && camera.far !== undefined) return { near: camera.near, far: camera.far };
  const boxes = meshes.map((mesh) => ({ mesh, ...boxDepths(mesh) })).filter(({ back }) => back > 0);
  const deepest = boxes.reduce((depth, { back }) => Math.max(depth, back), camera.near ?? 0);
  const far = camera.far ?? (deepest > 0 ? deepest * (1 + SLACK) : 1);
  if (camera.near !== undefined) return { near: camera.near, far };

  const nearest = boxes.reduce(
    (limit, { mesh, front }) => frontOf(mesh, front, limit, camera, aspect),
    Math.min(far, deepest || far),
  );
  return { near: Math.max(nearest * (1 - SLACK), 0), far };
}

/** A depth, no more than `limit`, that nothing visible of a mesh is nearer than. `boxFront` is that of its box. */
export function frontOf(mesh: PlacedMesh, boxFront: number, limit: number, camera: Camera, aspect: number): number {
  if (!(camera.isPerspective && boxFront < limit * BOX_RATIO)) return Math.min(limit, boxFront);
  return nearestVisibleDepth(mesh, limit, cornerCosine(camera, aspect));
}

/** The depths of the front, middle and back of a mesh's bounding box. */
export function boxDepths({ shape, matrix }: PlacedMesh): { front: number; middle: number; back: number } {
  const { center, radii } = extentOf(shape);
  const middle = depthAt(matrix, center, 0);
  const reach = Math.abs(matrix[2]) * radii[0] + Math.abs(matrix[6]) * radii[1] + Math.abs(matrix[10]) * radii[2];
  return { front: middle - reach, middle, back: middle + reach };
}

/** The scale and offset that take view-space z to 1 at the nearest vertex that is drawn, and to 0 at the farthest. */
export function depthScale(meshes: PlacedMesh[], near: number, far: number): Float32Array {
  let [front, back] = [far, near];
  for (const { shape, matrix } of meshes) {
    const toEye: Vec3 = [matrix[2], matrix[6], matrix[10]];
    const [nearest, farthest] = [1, -1].map((sign) => farthestVertex(shape, scaled(toEye, sign)));
    if (!nearest || !farthest) continue;
    front = Math.min(front, Math.max(near, -transformPoint(matrix, nearest)[2]));
    back = Math.max(back, Math.min(far, -transformPoint(matrix, farthest)[2]));
  }
  const span = Math.max(back - front, 1e-3 * Math.abs(back));
  return Float32Array.of(1 / span, 1 + front / span);
}

/** The box around the meshes' own boxes, in the space that they are placed in. */
export function boxAround(meshes: PlacedMesh[]): { min: number[]; max: number[] } {
  const min = [Infinity, Infinity, Infinity];
  const max = [-Infinity, -Infinity, -Infinity];
  for (const { shape, matrix } of meshes) {
    const { center, radii } = extentOf(shape);
    for (let axis = 0; axis < 3; axis++) {
      let middle = matrix[12 + axis];
      let reach = 0;
      for (let own = 0; own < 3; own++) {
        middle += matrix[own * 4 + axis] * center[own];
        reach += Math.abs(matrix[own * 4 + axis]) * radii[own];
      }
      min[axis] = Math.min(min[axis], middle - reach);
      max[axis] = Math.max(max[axis], middle + reach);
    }
  }
  return { min, max };
}

/** A point in view lies at least this share of its distance deep. */
function cornerCosine(camera: Camera, aspect: number): number {
  const projection = camera.projectionMatrix(aspect, 1, 2);
  const slopes = axisInClipSpace(projection).map((axis, side) => (1 + Math.abs(axis)) / projection[5 * side]);
  return 1 / Math.hypot(1, ...slopes);
}

/** For an eye in or near a mesh's box: a depth, no more than `limit`, that nothing visible of the mesh is nearer than. */
function nearestVisibleDepth({ shape, matrix }: PlacedMesh, limit: number, cosine: number): number {
  const { positions, indices } = shape;
  const corners = CORNERS[modeOf(shape)];
  const offsetOf = (element: number) => (indices ? indices[element] : element) * 3;
  let nearest = limit;
  for (let first = 0, end = elementCount(shape); first < end; first += corners) {
    let front = Infinity;
    let back = -Infinity;
    for (let corner = 0; corner < corners; corner++) {
      const depth = depthAt(matrix, positions, offsetOf(first + corner));
      front = Math.min(front, depth);
      back = Math.max(back, depth);
    }
    if (!(front < nearest && back > 0)) continue;
    const points: Vec3[] = [];
    for (let corner = 0; corner < corners; corner++) {
      const at = offsetOf(first + corner);
      points.push(transformPoint(matrix, [positions[at], positions[at + 1], positions[at + 2]]));
    }
    const depth = Math.max(front, leastDistance(points) * cosine);
    if (depth < nearest && depth > EDGE_ON * (back - front)) nearest = depth;
  }
  return nearest;
}

function depthAt(matrix: Matrix, positions: ArrayLike<number>, at: number): number {
  return -(matrix[2] * positions[at] + matrix[6] * positions[at + 1] + matrix[10] * positions[at + 2] + matrix[14]);
}

/** A primitive is no nearer to the origin than its bounding box is, nor than its line or plane. */
function leastDistance(points: Vec3[]): number {
  const gaps = [0, 1, 2].map((axis) => {
    const values = points.map((point) => point[axis]);
    return Math.max(Math.min(...values), -Math.max(...values), 0);
  });
  const toBox = Math.hypot(...gaps);
  const [a, b, c] = points;
  if (!b) return toBox;
  if (!c) return Math.max(toBox, Math.hypot(...cross(a, normalized(subtract(b, a)))));
  return Math.max(toBox, Math.abs(vec3.dot(a, normalized(cross(subtract(b, a), subtract(c, a))))));
}
