import { mat4, quat, vec3 } from 'gl-matrix';
import { ArgumentError } from '../core/errors.js';
import { oneOf } from '../core/validate.js';
import {
  type CameraMatrices,
  type CameraPose,
  type Convention,
  checkIntrinsics,
  type Intrinsics,
  matricesOf,
  rigidPose,
} from './calibration.js';
import {
  checkBetween,
  checkNumbers,
  column,
  DEGREE,
  inverse,
  type Matrix,
  multiply,
  type Numbers,
  newMatrix,
  newVector,
  type Quaternion,
  rigidPart,
  translation,
  type Vec3,
} from './math.js';
import { type NodeOptions, SceneNode } from './node.js';

export interface CameraOptions extends NodeOptions {
  near?: number;
  far?: number;
  aspect?: number;
}

/** A view of `target` from `distance` away. At yaw 0 and pitch 0 the camera is on the target's +z side. */
export interface Orbit<Point extends Numbers = Vec3> {
  target: Point;
  distance: number;
  /** Degrees; 90 is on the +x side. */
  yaw: number;
  /** Degrees; 90 is straight above. */
  pitch: number;
  /** Whose coordinates all this is in. By default those of the camera's parent. */
  space?: 'parent' | 'world';
}

export interface PinholeOptions extends Omit<CameraOptions, 'aspect'> {
  intrinsics: Intrinsics;
  /** Sets position and rotation, as `setPose` does. */
  pose?: CameraPose;
  /** That of `pose`. By default `opengl`. */
  convention?: Convention;
}

/** For `matrices`, which has no scene to fit the planes to. */
const [USUAL_NEAR, USUAL_RATIO] = [0.1, 10_000];

/** Looks along its -z axis, with y up. The frame gives it its aspect ratio. */
export abstract class Camera extends SceneNode {
  /** The nearest and farthest depth drawn. Left undefined, each is fitted to the scene in every frame. */
  near: number | undefined;
  far: number | undefined;
  /** The width over the height of a view that must show whole. A narrower frame then shows more above and below. */
  aspect: number | undefined;

  /** Whether its rays meet at the eye. If not, they are parallel. */
  abstract readonly isPerspective: boolean;

  constructor(options: CameraOptions = {}) {
    super(options);
    this.near = options.near;
    this.far = options.far;
    this.aspect = options.aspect;
  }

  /** Sets position and rotation. */
  orbit({ target, distance, yaw, pitch, space = 'parent' }: Orbit<Numbers>): this {
    checkNumbers('target', target, 3);
    checkNumbers('distance, yaw and pitch', [distance, yaw, pitch], 3);
    const rotation: [number, number, number, number] = [0, 0, 0, 1];
    quat.rotateX(rotation, quat.rotateY(rotation, rotation, yaw * DEGREE), -pitch * DEGREE);
    const position = newVector();
    vec3.add(position, target, vec3.transformQuat(position, [0, 0, distance], rotation));
    if (oneOf('space', space, ['parent', 'world']) === 'parent' || !this.parent) return this.#place(position, rotation);

    const toParent = mat4.invert(newMatrix(), this.parent.worldMatrix() as number[]) as Matrix | null;
    const inWorld = mat4.fromRotationTranslation(newMatrix(), rotation, position) as Matrix;
    const inParent = toParent && rigidPart(multiply(toParent, inWorld));
    if (!inParent) throw new ArgumentError(`cannot place camera "${this.name}": a node above it has a scale of zero`);
    return this.#place(column(inParent, 3), rotationOf(inParent));
  }

  /** Sets position and rotation from a matrix that leads from the camera's coordinates to its parent's. */
  setPose(pose: CameraPose, convention: Convention = 'opengl'): this {
    const rigid = rigidPose(pose, convention);
    return this.#place(column(rigid, 3), rotationOf(rigid));
  }

  override lookAt(target: Numbers, up?: Numbers): this {
    const eye = column(this.localMatrix(), 3);
    return this.#place(eye, new SceneNode({ position: eye }).lookAt(target, up).rotation);
  }

  /** Puts the eye at a place in the parent's coordinates, making up for what the camera's scale and matrix do to it. */
  #place(eye: Vec3, rotation: Numbers): this {
    const inner = new SceneNode({ name: this.name, scale: this.scale, matrix: this.matrix }).localMatrix();
    const undo = inverse(rigidPart(inner) ?? translation(column(inner, 3)));
    const offset = vec3.transformQuat(newVector(), column(undo, 3), rotation);
    this.position = vec3.add(offset, eye, offset) as [number, number, number];
    this.rotation = quat.multiply([0, 0, 0, 1], rotation, rotationOf(undo)) as [number, number, number, number];
    return this;
  }

  /** From the world to the camera's coordinates. As in glTF, scale is left out, and with it shear and mirroring. */
  viewMatrix(): Matrix {
    const world = this.worldMatrix();
    return inverse(rigidPart(world) ?? multiply(translation(column(world, 3)), this.#rotations()));
  }

  /** The rotations of the camera and the nodes above it, which are all that a scale of zero leaves to go by. */
  #rotations(): Matrix {
    const total = quat.identity([0, 0, 0, 1]);
    for (let node: SceneNode | undefined = this; node; node = node.parent) quat.multiply(total, node.rotation, total);
    return mat4.fromQuat(newMatrix(), total) as Matrix;
  }

  /** From the camera's coordinates to clip space. `aspect` is the frame's width over its height. */
  abstract projectionMatrix(aspect: number, near: number, far: number): Matrix;

  /** The camera as it takes a picture of this size. In the projection, planes that are fitted are at 0.1 and 1000. */
  matrices(width: number, height: number): CameraMatrices {
    checkBetween('width', width, 0);
    checkBetween('height', height, 0);
    const near = this.near ?? Math.min(USUAL_NEAR, (this.far ?? Infinity) / USUAL_RATIO);
    const far = this.far ?? USUAL_RATIO * Math.max(near, USUAL_NEAR);
    return matricesOf(this.viewMatrix(), this.projectionMatrix(width / height, near, far), width, height);
  }

  /** How much taller the view must be for all its width to show in a frame. */
  protected widening(frameAspect: number): number {
    if (this.aspect === undefined) return 1;
    checkBetween('aspect', this.aspect, 0);
    return Math.max(1, this.aspect / frameAspect);
  }
}

function rotationOf(rigid: Matrix): Quaternion {
  return mat4.getRotation([0, 0, 0, 1], rigid as number[]) as [number, number, number, number];
}

function perspective(fov: number, aspect: number, near: number, far: number): number[] {
  checkBetween('near', near, 0);
  if (far !== Infinity) checkBetween('far', far, near);
  return mat4.perspective(newMatrix(), fov, aspect, near, far) as number[];
}

export class PerspectiveCamera extends Camera {
  readonly isPerspective = true;
  /** The vertical field of view, in degrees. */
  fov: number;

  constructor(options: CameraOptions & { fov?: number } = {}) {
    super(options);
    this.fov = options.fov ?? 45;
  }

  projectionMatrix(aspect: number, near: number, far: number): Matrix {
    checkBetween('fov', this.fov, 0, 180);
    const fov = 2 * Math.atan(Math.tan((this.fov * DEGREE) / 2) * this.widening(aspect));
    return perspective(fov, aspect, near, far);
  }
}

/** A calibrated camera. A frame of another size shows its image scaled, and one of another shape shows more around it. */
export class PinholeCamera extends Camera {
  readonly isPerspective = true;
  intrinsics: Intrinsics;

  constructor(options: PinholeOptions) {
    super(options);
    this.intrinsics = options?.intrinsics;
    checkIntrinsics(this.intrinsics);
    if (options.pose !== undefined) this.setPose(options.pose, options.convention);
  }

  projectionMatrix(aspect: number, near: number, far: number): Matrix {
    checkIntrinsics(this.intrinsics);
    const { fx, fy, cx, cy, width, height } = this.intrinsics;
    // The frame, in the image's pixels.
    const down = Math.max(height, width / aspect);
    const across = down * aspect;
    const projection = perspective(90 * DEGREE, 1, near, far);
    projection[0] = (2 * fx) / across;
    projection[5] = (2 * fy) / down;
    projection[8] = (width - 1 - 2 * cx) / across;
    projection[9] = (2 * cy + 1 - height) / down;
    return projection;
  }
}

export class OrthographicCamera extends Camera {
  readonly isPerspective = false;
  /** The height of the view, in the world's units. */
  height: number;

  constructor(options: CameraOptions & { height?: number } = {}) {
    super(options);
    this.height = options.height ?? 2;
  }

  projectionMatrix(aspect: number, near: number, far: number): Matrix {
    checkBetween('height', this.height, 0);
    checkBetween('near', near, -Infinity);
    checkBetween('far', far, near);
    const top = (this.height / 2) * this.widening(aspect);
    return mat4.ortho(newMatrix(), -top * aspect, top * aspect, -top, top, near, far) as number[];
  }
}

export function checkCamera(camera: Camera): void {
  if (!(camera instanceof Camera)) {
    throw new ArgumentError(
      `camera must be a PerspectiveCamera, a PinholeCamera or an OrthographicCamera, not ${camera}`,
    );
  }
}
