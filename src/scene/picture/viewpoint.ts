// Where the camera stands in each frame.

import { ArgumentError, ModelError } from '../../core/errors.js';
import { show, showNames } from '../../core/validate.js';
import { byIndexOrName } from '../../formats/choose.js';
import { type CameraMatrices, matricesOf, rigidPose } from '../calibration.js';
import { type Camera, type Orbit, OrthographicCamera, PerspectiveCamera, PinholeCamera } from '../camera.js';
import { boundsOf, frameCamera } from '../framing.js';
import { middleOf } from '../hull.js';
import type { LoadedModel } from '../load.js';
import { DEGREE, type Matrix, multiply, subtract, type Vec3 } from '../math.js';
import { type SequenceOptions, samePoint, sizeOf } from './options.js';
import type { Timeline } from './timeline.js';

/** Leaves room for the shadow, which reaches beyond the model. */
const GROUND_SHADOW_MARGIN = 0.12;

/** Gives a function from a frame's index to its camera. A framing camera crops no frame. */
export function planCamera(
  model: LoadedModel,
  options: SequenceOptions,
  timeline: Timeline,
): (frame: number) => Camera {
  if (options.camera !== undefined) {
    const own = ownCamera(model, options.camera);
    return () => own;
  }
  const { fov = 45, yaw, pitch, view, turntable, groundShadow } = options;
  if (typeof view === 'object') {
    const cameras = view.map((name) => planCamera(model, { ...options, view: name }, timeline)(0));
    return (frame) => cameras[frame];
  }
  const [eye, target] = [options.eye, options.target].map((point) => point && toWorld(model, point));
  const camera = cameraOf(options);
  if (options.pose) {
    camera.setPose(multiply(uprightOf(model), rigidPose(options.pose, options.convention ?? 'opengl')));
    return () => camera;
  }

  let orbit: Orbit;
  if (eye) {
    const bounds = target ? undefined : boundsOf(model.root);
    orbit = orbitThrough(eye, target ?? (bounds ? middleOf(bounds) : eye));
    // At the target, it shows as much as the perspective camera would.
    if (camera instanceof OrthographicCamera) camera.height = 2 * orbit.distance * Math.tan((fov * DEGREE) / 2);
  } else {
    const { width, height } = sizeOf(options);
    const margin = options.margin ?? (groundShadow ? GROUND_SHADOW_MARGIN : undefined);
    const { poses } = timeline;
    orbit = frameCamera(camera, model.root, {
      aspect: width / height,
      yaw,
      pitch,
      view,
      margin,
      target,
      turntable,
      poses,
    });
  }
  return (frame) => camera.orbit({ ...orbit, yaw: orbit.yaw + (turntable ? (360 * frame) / timeline.frames : 0) });
}

function cameraOf(options: SequenceOptions): Camera {
  const { intrinsics, orthographic, fov } = options;
  if (!intrinsics) return orthographic ? new OrthographicCamera() : new PerspectiveCamera({ fov });
  const size = sizeOf(options);
  const { width = size.width, height = size.height } = intrinsics;
  return new PinholeCamera({ intrinsics: { ...intrinsics, width, height } });
}

/** A camera's matrices, with the model's own coordinates in place of the world's. */
export function matricesInModel(model: LoadedModel, camera: Camera, options: SequenceOptions): CameraMatrices {
  const { width, height } = sizeOf(options);
  const { extrinsics, projection } = camera.matrices(width, height);
  return matricesOf(multiply(extrinsics.opengl, uprightOf(model)), projection, width, height);
}

function uprightOf(model: LoadedModel): Matrix {
  const column = (axis: Vec3) => [...toWorld(model, axis), 0];
  return [...column([1, 0, 0]), ...column([0, 1, 0]), ...column([0, 0, 1]), 0, 0, 0, 1];
}

/** From the model's own coordinates, for a point or a direction. */
export function toWorld({ up }: LoadedModel, [x, y, z]: Vec3): Vec3 {
  return up === 'z' ? [x, z, -y] : [x, y, z];
}

function ownCamera({ cameras, cameraFaults }: LoadedModel, wanted: number | string): Camera {
  // Modelling programs show the name of the node that holds a camera.
  const camera = byIndexOrName(cameras, wanted) ?? cameras.find(({ parent }) => parent?.name === `${wanted}`);
  if (camera) return camera;
  if (cameraFaults.length > 0)
    throw new ModelError(`the model has no usable camera ${show(wanted)}: ${cameraFaults[0]}`);
  const known = showNames(cameras.map(({ name }, index) => `${index} ${name}`.trim()));
  throw new ArgumentError(`the model has no camera ${show(wanted)} (it has: ${known})`);
}

/** Straight above or below the target the yaw is 0, which keeps +x on the right. */
function orbitThrough(eye: Vec3, target: Vec3): Orbit {
  if (samePoint(eye, target)) return { target: subtract(eye, [0, 0, 1]), distance: 1, yaw: 0, pitch: 0 };
  const [x, y, z] = subtract(eye, target);
  const across = Math.hypot(x, z);
  const yaw = across > Math.abs(y) * 1e-9 ? Math.atan2(x, z) / DEGREE : 0;
  return { target, distance: Math.hypot(x, y, z), yaw, pitch: Math.atan2(y, across) / DEGREE };
}
