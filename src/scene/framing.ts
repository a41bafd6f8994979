import { ArgumentError } from '../core/errors.js';
import { type Camera, checkCamera, type Orbit, OrthographicCamera, PerspectiveCamera } from './camera.js';
import { checkBetween, DEGREE, type Matrix, newMatrix, transformPoint, type Vec3 } from './math.js';
import { extentOf } from './mesh/extent.js';
import { type Mesh, meshesAmong } from './mesh/mesh.js';
import { checkNode, type Placed, placeVisible, type SceneNode } from './node.js';

export interface FrameOptions {
  /** The frame's width over its height. By default 1. */
  aspect?: number;
  /** Where to look from, in degrees. By default a three-quarter view from a little above. */
  yaw?: number;
  pitch?: number;
  /** The share of the frame left free at each side. By default 0.05. */
  margin?: number;
  /** A point to keep in the middle of the picture. By default the scene is centred. */
  target?: Vec3;
}

export interface Bounds {
  min: Vec3;
  max: Vec3;
}

/** The box, in the world's coordinates, around the visible vertices of a tree; undefined if there are none. */
export function boundsOf(scene: SceneNode): Bounds | undefined {
  checkNode('scene', scene);
  return boxAround(meshesAmong(placeVisible(scene, newMatrix())));
}

/**
 * Places a camera so that a scene just fills the frame, and for an orthographic camera sets its height. The camera's
 * parent, if any, must not be transformed. Returns the view, to carry on from with `camera.orbit`.
 */
export function frameCamera(camera: Camera, scene: SceneNode, options: FrameOptions = {}): Orbit {
  const { aspect = 1, yaw = 35, pitch = 28, margin = 0.05, target } = options;
  checkCamera(camera);
  checkNode('scene', scene);
  checkBetween('aspect', aspect, 0);
  if (margin !== 0) checkBetween('margin', margin, 0, 0.5);

  // Work in axes that are turned as the camera will be: x right, y up and z towards it.
  const axes = new PerspectiveCamera().orbit({ target: target ?? [0, 0, 0], distance: 0, yaw, pitch });
  const meshes = meshesAmong(placeVisible(scene, axes.viewMatrix()));
  const box = boxAround(meshes);
  if (!box) throw new ArgumentError('the scene has no visible vertex to frame');
  const { min, max } = box;
  const size = Math.hypot(max[0] - min[0], max[1] - min[1], max[2] - min[2]) || 1;
  const fill = 1 - 2 * margin;

  let center = [0, 1, 2].map((axis) => (target ? 0 : (min[axis] + max[axis]) / 2));
  let eyeZ = max[2] + size;
  if (camera instanceof OrthographicCamera) {
    const reach = (axis: number) => Math.max(max[axis] - center[axis], center[axis] - min[axis]);
    camera.height = (2 * Math.max(reach(0) / aspect, reach(1))) / fill || size;
  } else if (camera instanceof PerspectiveCamera) {
    checkBetween('fov', camera.fov, 0, 180);
    const slope = Math.tan((camera.fov * DEGREE) / 2) * fill;
    const fits = [slope * aspect, slope].map((side, axis) => fitAxis(meshes, axis, side, target !== undefined));
    // The last term is for what has no width, such as a point or a line seen end on.
    eyeZ = Math.max(fits[0].eyeZ, fits[1].eyeZ, max[2] + size * 0.05);
    if (!target) center = [...fits.map((fit, axis) => centerAxis(meshes, axis, fit.center, eyeZ)), center[2]];
  }

  const middle = transformPoint(axes.localMatrix(), [center[0], center[1], center[2]]);
  const orbit = { target: middle, distance: Math.max(eyeZ - center[2], size * 0.05), yaw, pitch };
  camera.orbit(orbit);
  return orbit;
}

/** Calls `visit` with one coordinate and the z of every drawn vertex. */
function eachPoint(meshes: Placed<Mesh>[], axis: number, visit: (across: number, z: number) => void): void {
  for (const { node, matrix } of meshes) {
    const { points } = extentOf(node.shape);
    for (let at = 0; at < points.length; at += 3) {
      visit(coordinate(matrix, axis, points, at), coordinate(matrix, 2, points, at));
    }
  }
}

function coordinate(matrix: Matrix, axis: number, points: Float32Array, at: number): number {
  return (
    matrix[axis] * points[at] +
    matrix[axis + 4] * points[at + 1] +
    matrix[axis + 8] * points[at + 2] +
    matrix[axis + 12]
  );
}

function boxAround(meshes: Placed<Mesh>[]): Bounds | undefined {
  const min: [number, number, number] = [Infinity, Infinity, Infinity];
  const max: [number, number, number] = [-Infinity, -Infinity, -Infinity];
  for (const axis of [0, 1, 2]) {
    eachPoint(meshes, axis, (value) => {
      if (value < min[axis]) min[axis] = value;
      if (value > max[axis]) max[axis] = value;
    });
  }
  return min[0] <= max[0] ? { min, max } : undefined;
}

/**
 * Slides two opposite sides of the view up against the points; the eye is where they meet. A point is between them if
 * |across - center| ≤ slope × (eyeZ - z).
 */
function fitAxis(meshes: Placed<Mesh>[], axis: number, slope: number, centerOnZero: boolean) {
  const reach = [-Infinity, -Infinity];
  eachPoint(meshes, axis, (across, z) => {
    reach[0] = Math.max(reach[0], slope * z - across);
    reach[1] = Math.max(reach[1], slope * z + across);
  });
  const [low, high] = reach;
  if (centerOnZero) return { center: 0, eyeZ: Math.max(low, high) / slope };
  return { center: (high - low) / 2, eyeZ: (low + high) / (2 * slope) };
}

/** Moves the eye sideways until the two outermost points are equally far from the middle of the picture. */
function centerAxis(meshes: Placed<Mesh>[], axis: number, start: number, eyeZ: number): number {
  let center = start;
  // Each step is exact unless it makes another point the outermost.
  for (let step = 0; step < 8; step++) {
    const low = { slope: Infinity, depth: 1 };
    const high = { slope: -Infinity, depth: 1 };
    eachPoint(meshes, axis, (across, z) => {
      const depth = eyeZ - z;
      const slope = (across - center) / depth;
      if (slope < low.slope) [low.slope, low.depth] = [slope, depth];
      if (slope > high.slope) [high.slope, high.depth] = [slope, depth];
    });
    const imbalance = low.slope + high.slope;
    if (Math.abs(imbalance) <= (high.slope - low.slope) * 1e-3) break;
    center += imbalance / (1 / low.depth + 1 / high.depth);
  }
  return center;
}
