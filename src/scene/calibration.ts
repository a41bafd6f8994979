// A camera as computer vision describes it: intrinsics in pixels, and a pose in OpenGL's axes or OpenCV's.

import { ArgumentError } from '../core/errors.js';
import { checkObject, oneOf } from '../core/validate.js';
import { checkBetween, checkNumbers, inverse, type Matrix, mirrors, multiply, rigidPart } from './math.js';

/**
 * In pixels of an image of `width` × `height`, with y down. As in OpenCV, the centre of the top left pixel is (0, 0), so
 * the middle of the image is at cx = (width - 1) / 2.
 */
export interface Intrinsics {
  fx: number;
  fy: number;
  cx: number;
  cy: number;
  width: number;
  height: number;
}

const CONVENTIONS = ['opengl', 'opencv'] as const;
/** A camera's own axes: in `opengl` it looks along -z with y up, and in `opencv` along +z with y down. */
export type Convention = (typeof CONVENTIONS)[number];

/** From a camera's coordinates to the world's: 16 numbers, column-major, or a list of 4 rows, of which the last may be left out. */
export type CameraPose = ArrayLike<number> | readonly ArrayLike<number>[];

/** Each matrix is 16 numbers, column-major. */
export interface CameraMatrices {
  /** For an orthographic camera, fx and fy are pixels to a unit of length, and nothing is divided by depth. */
  intrinsics: Intrinsics;
  /** From the camera's coordinates to the world's. */
  pose: Record<Convention, Matrix>;
  /** From the world's coordinates to the camera's. */
  extrinsics: Record<Convention, Matrix>;
  /** From the camera's `opengl` coordinates to clip space. */
  projection: Matrix;
}

/** Leads from either convention to the other. */
const HALF_TURN: Matrix = [1, 0, 0, 0, 0, -1, 0, 0, 0, 0, -1, 0, 0, 0, 0, 1];
/** Allows for a pose that was printed with a few digits. */
const POSE_TOLERANCE = 1e-4;

export function checkIntrinsics(intrinsics: Intrinsics): void {
  checkObject('intrinsics', intrinsics);
  for (const name of ['fx', 'fy', 'width', 'height'] as const) checkBetween(name, intrinsics[name], 0);
  checkNumbers('cx and cy', [intrinsics.cx, intrinsics.cy], 2);
}

/** A pose in OpenGL's convention, without any scale. */
export function rigidPose(pose: CameraPose, convention: Convention): Matrix {
  const matrix = typeof pose?.[0] === 'object' ? fromRows(pose as ArrayLike<number>[]) : (pose as Matrix);
  checkNumbers('pose', matrix, 16);
  if (Math.hypot(matrix[3], matrix[7], matrix[11], matrix[15] - 1) > POSE_TOLERANCE) {
    throw new ArgumentError(
      'the last row of pose must be 0, 0, 0, 1: give 16 numbers column by column, or a list of rows',
    );
  }
  const rigid = rigidPart(
    oneOf('convention', convention, CONVENTIONS) === 'opencv' ? multiply(matrix, HALF_TURN) : matrix,
  );
  if (!rigid || mirrors(matrix))
    throw new ArgumentError('pose must turn and move the camera, not mirror or flatten it');
  return rigid;
}

function fromRows(given: readonly ArrayLike<number>[]): Matrix {
  const rows = given.length === 3 ? [...given, [0, 0, 0, 1]] : given;
  if (rows.length !== 4) throw new ArgumentError(`pose must have 3 or 4 rows, not ${rows.length}`);
  for (const row of rows) checkNumbers('each row of pose', row, 4);
  return Array.from({ length: 16 }, (_, at) => rows[at % 4][at >> 2]);
}

export function matricesOf(view: Matrix, projection: Matrix, width: number, height: number): CameraMatrices {
  const [x, y] = axisInClipSpace(projection);
  const pose = inverse(view);
  return {
    intrinsics: {
      fx: (projection[0] * width) / 2,
      fy: (projection[5] * height) / 2,
      cx: ((1 + x) * width - 1) / 2,
      cy: ((1 - y) * height - 1) / 2,
      width,
      height,
    },
    pose: { opengl: pose, opencv: multiply(pose, HALF_TURN) },
    extrinsics: { opengl: view, opencv: multiply(HALF_TURN, view) },
    projection,
  };
}

/** Where a camera's line of sight meets the picture, from -1 to 1 across and up. */
export function axisInClipSpace(projection: Matrix): number[] {
  return [projection[12] - projection[8], projection[13] - projection[9]];
}

/** The x and y, in view space, of what a point of clip space shows at a depth. */
export function unproject(projection: Matrix, clip: readonly number[], depth: number): number[] {
  const w = projection[15] - projection[11] * depth;
  return axisInClipSpace(projection).map((axis, side) => ((clip[side] - axis) * w) / projection[5 * side]);
}
