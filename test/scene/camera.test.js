import { describe, it } from 'vitest';
import {
  createBox,
  frameCamera,
  Mesh,
  OrthographicCamera,
  PerspectiveCamera,
  SceneNode,
} from '../../src/scene/index.js';
import { transformPoint } from '../../src/scene/math.js';
import { expectNear } from './support.js';

const SHEAR = [0, 0.3, -2, 0, 0.4, 1, 0, 0, -1, 0.2, 0.5, 0, 3, -4, 5, 1];
const turned = (options) => new SceneNode(options).rotate([1, 2, 3], 50);

describe('a view leaves out scale', () => {
  it.each([[[3, 1, 0.5]], [[-1, 1, 1]], [[0, 1, 1]], [[0, 0, 0]]])('of %j', (scale) => {
    const [plain, scaled] = [[1, 1, 1], scale].map((each) => {
      const camera = new PerspectiveCamera();
      turned({ position: [1, 2, 3], scale: each }).add(camera);
      return camera.viewMatrix();
    });
    expectNear(scaled, plain);
  });

  it.each([[[3, 1, 0.5]], [[1, 1, -1]], [[-2, -1, -4]]])('of %j above a turned camera, and keeps its aim', (scale) => {
    const camera = new PerspectiveCamera({ position: [2, 3, 4] }).lookAt([0, 1, 0]);
    const parent = turned({ scale }).add(camera);
    const view = camera.viewMatrix();
    const seen = (point) => transformPoint(view, transformPoint(parent.worldMatrix(), point));
    expectNear(seen([0, 1, 0]), [0, 0, -Math.hypot(2 * scale[0], 2 * scale[1], 4 * scale[2])]);
    expectNear([seen([0, 2, 0])[0], Math.sign(seen([0, 2, 0])[1])], [0, 1]);
    // Only a rotation has unit axes of which the third is the cross product of the others.
    const [x, y, z] = [0, 4, 8].map((at) => view.slice(at, at + 3));
    expectNear([Math.hypot(...x), Math.hypot(...y), Math.hypot(...z)], [1, 1, 1]);
    expectNear(z, [x[1] * y[2] - x[2] * y[1], x[2] * y[0] - x[0] * y[2], x[0] * y[1] - x[1] * y[0]]);
  });
});

describe.each([
  ['a matrix', { matrix: SHEAR }],
  ['a negative scale', { scale: [1, -2, -3] }],
  ['a scaled parent', {}, { position: [9, 0, 1], scale: [2, -1, 0.3] }],
  ['a matrix and a sheared parent', { matrix: SHEAR, scale: [2, 1, 1] }, { matrix: SHEAR }],
])('a camera with %s', (_, own, above) => {
  function create(Kind) {
    const camera = new Kind(own);
    if (above) turned(above).add(camera);
    return camera;
  }

  it.each([PerspectiveCamera, OrthographicCamera])('frames and orbits as a plain one does', (Kind) => {
    const box = new Mesh({ shape: createBox({ width: 3 }), position: [5, 1, 0] });
    const [plain, camera] = [new Kind(), create(Kind)];
    const [plainView, view] = [frameCamera(plain, box), frameCamera(camera, box)];
    expectNear(camera.viewMatrix(), plain.viewMatrix());
    expectNear(camera.orbit({ ...view, yaw: 99 }).viewMatrix(), plain.orbit({ ...plainView, yaw: 99 }).viewMatrix());
  });

  it("looks at and orbits a point in its parent's coordinates", () => {
    const camera = create(PerspectiveCamera);
    const target = [1, 2, 3];
    const inWorld = camera.parent ? transformPoint(camera.parent.worldMatrix(), target) : target;
    const eye = camera.worldMatrix().slice(12, 15);
    const distance = Math.hypot(...eye.map((value, axis) => value - inWorld[axis]));
    expectNear(transformPoint(camera.lookAt(target).viewMatrix(), inWorld), [0, 0, -distance]);
    camera.orbit({ target, distance: 4, yaw: 0, pitch: 0 });
    expectNear(camera.localMatrix().slice(12, 15), [1, 2, 7]);
    expectNear(transformPoint(camera.viewMatrix(), inWorld), [0, 0]);
  });
});
