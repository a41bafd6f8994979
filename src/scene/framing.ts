import { mat4 } from 'gl-matrix';
import { ArgumentError } from '../core/errors.js';
import { flag, invalid, oneOf } from '../core/validate.js';
import { axisInClipSpace } from './calibration.js';
import { type Camera, checkCamera, type Orbit, OrthographicCamera, PerspectiveCamera } from './camera.js';
import { type Bounds, boundsOfHull, type Hull, hullOf, middleOf, type Poses, posesOf, sweptHull } from './hull.js';
import {
  checkBetween,
  checkNumbers,
  DEGREE,
  type Numbers,
  newMatrix,
  subtract,
  toVec3,
  transformPoint,
  type Vec3,
} from './math.js';
import { checkNode, type SceneNode } from './node.js';
import { chooseView, NAMED_VIEWS, THREE_QUARTERS, type ViewAngles, type ViewName } from './views.js';

export { type Bounds, boundsOf } from './hull.js';
export { NAMED_VIEWS, type ViewName } from './views.js';

export interface FrameOptions {
  /** The frame's width over its height. By default 1. */
  aspect?: number;
  /** Where to look from, in degrees. By default a three-quarter view that shows the scene well. */
  yaw?: number;
  pitch?: number;
  /** Gives the yaw and the pitch, where they are not given. */
  view?: ViewName;
  /** The share of the frame left free at each side. By default 0.05. */
  margin?: number;
  /** A point to keep in the middle of the picture. By default the scene is centred. */
  target?: Numbers;
  /** Whether the scene must fit at every yaw. */
  turntable?: boolean;
  /** Functions that each pose the scene. It must fit in every pose, and is left in the last. */
  poses?: readonly (() => void)[];
}

/** The eye keeps this share of the scene's size away from what has no width, such as a line seen end on. */
const CLEARANCE = 0.05;

/**
 * Places a camera so that a scene just fills the frame, and for an orthographic camera sets its height. Returns the
 * view, to carry on from with `camera.orbit`.
 */
export function frameCamera(camera: Camera, scene: SceneNode, options: FrameOptions = {}): Orbit {
  const { aspect = 1, margin = 0.05, target, turntable = false } = options;
  checkCamera(camera);
  checkNode('scene', scene);
  checkBetween('aspect', aspect, 0);
  if (margin !== 0) checkBetween('margin', margin, 0, 0.5);
  if (target) checkNumbers('target', target, 3);
  if (options.poses && !(Array.isArray(options.poses) && options.poses.every((pose) => typeof pose === 'function'))) {
    throw invalid('poses', 'an array of functions', options.poses);
  }

  const poses = posesOf(scene, options.poses);
  const { yaw, pitch } = anglesFor(options, poses);
  const bounds = boundsOfHull(hullOf(poses));
  if (!bounds) throw new ArgumentError('the scene has no visible vertex to frame');
  const pivot = target ? toVec3(target) : middleOf(bounds);
  const inWorld = flag('turntable', turntable) ? sweptHull(poses, pivot, bounds) : hullOf(poses);

  // Work in axes that are turned as the camera will be: x right, y up and z towards it.
  const axes = new PerspectiveCamera().orbit({ target: pivot, distance: 0, yaw, pitch });
  const [toWorld, toView] = [axes.localMatrix(), axes.viewMatrix()];
  const turn = toWorld.with(12, 0).with(13, 0).with(14, 0);
  const hull: Hull = (directions) =>
    inWorld(directions.map((direction) => transformPoint(turn, direction))).map((point) =>
      transformPoint(toView, point),
    );

  const box = boundsOfHull(hull) as Bounds;
  const { min, max } = box;
  const size = Math.hypot(...subtract(bounds.max, bounds.min)) || 1;
  const fill = 1 - 2 * margin;
  let [x, y, z] = target ? [0, 0, 0] : middleOf(box);
  let eyeZ = max[2] + size;
  camera.aspect = undefined;
  if (camera instanceof OrthographicCamera) {
    const reach = Math.max((max[0] - x) / aspect, (x - min[0]) / aspect, max[1] - y, y - min[1]);
    camera.height = reach > size * 1e-9 ? (2 * reach) / fill : size;
  } else if (camera.isPerspective) {
    const fits = slopesAroundAxis(camera, aspect, fill).map((side, axis) => touch(hull, axis, side));
    const nearestEye = (fit: Touch) => (target ? Math.max(fit.low, fit.high) : (fit.low + fit.high) / 2) / fit.slope;
    eyeZ = Math.max(...fits.map(nearestEye), max[2] + size * CLEARANCE);
    if (!target) [x, y] = fits.map((fit) => centerAxis(hull, fit, eyeZ));
  }
  // The camera is to circle the upright axis, so the target is where the line of sight meets that.
  if (turntable && Math.abs(Math.cos(pitch * DEGREE)) > 1e-6) z = y * Math.tan(pitch * DEGREE);

  const distance = Math.max(eyeZ - z, size * CLEARANCE);
  const orbit: Orbit = { target: transformPoint(toWorld, [x, y, z]), distance, yaw, pitch };
  if (camera.parent && !mat4.exactEquals(camera.parent.worldMatrix() as number[], newMatrix())) orbit.space = 'world';
  camera.orbit(orbit);
  return orbit;
}

/** Across and up: the widest view around the line of sight that stays within the share `fill` of the frame. */
function slopesAroundAxis(camera: Camera, aspect: number, fill: number): number[] {
  const projection = camera.projectionMatrix(aspect, 1, 2);
  const slopes = axisInClipSpace(projection).map((axis, side) => (fill - Math.abs(axis)) / projection[5 * side]);
  if (slopes.every((slope) => slope > 0)) return slopes;
  throw new ArgumentError('cannot frame a scene with a camera whose cx or cy is in the margin or outside the image');
}

function anglesFor({ yaw, pitch, view }: FrameOptions, poses: Poses): ViewAngles {
  if (view === undefined && yaw === undefined && pitch === undefined) {
    const [first] = poses();
    return chooseView(first);
  }
  const names = Object.keys(NAMED_VIEWS) as ViewName[];
  const usual = view === undefined ? THREE_QUARTERS : NAMED_VIEWS[oneOf('view', view, names)];
  return { yaw: yaw ?? usual.yaw, pitch: pitch ?? usual.pitch };
}

/**
 * Two opposite sides of a view, slid up against the scene. They would meet at the eye: a point is between them if
 * |across - center| ≤ slope × (eyeZ - z).
 */
interface Touch {
  axis: number;
  slope: number;
  /** The points that they touch. */
  points: Vec3[];
  /** The greatest slope × z - across, and the greatest slope × z + across. */
  low: number;
  high: number;
}

function touch(hull: Hull, axis: number, slope: number): Touch {
  const points = hull([-1, 1].map((side): Vec3 => (axis === 0 ? [side, 0, slope] : [0, side, slope])));
  const [first, last] = points;
  return { axis, slope, points, low: slope * first[2] - first[axis], high: slope * last[2] + last[axis] };
}

/** Where to put the eye across an axis so that the two outermost points are equally far from the picture's middle. */
function centerAxis(hull: Hull, start: Touch, eyeZ: number): number {
  const { axis } = start;
  let fit = start;
  // Narrow the sides until they meet at the eye's depth. Each step is exact unless it makes them touch other points.
  for (let step = 0; step < 8; step++) {
    const [first, last] = fit.points;
    const slope = (last[axis] - first[axis]) / (2 * eyeZ - first[2] - last[2]);
    if (Math.abs(slope - fit.slope) <= fit.slope * 1e-4) break;
    fit = touch(hull, axis, slope);
  }
  return (fit.high - fit.low) / 2;
}
