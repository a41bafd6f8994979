import fc from 'fast-check';
import { expect, it } from 'vitest';
import {
  boundsOf,
  createBox,
  createPlane,
  frameCamera,
  Mesh,
  OrthographicCamera,
  PerspectiveCamera,
} from '../../src/scene/index.js';
import { multiply, transformPoint } from '../../src/scene/math.js';
import { expectNear, group, square } from './support.js';

const cloud = (points, options) =>
  new Mesh({ shape: { mode: 'points', positions: new Float32Array(points.flat()) }, ...options });
const between = (min, max) => fc.integer({ min, max });

it('centres any points, and fills the frame up to the margin', () => {
  const point = fc.tuple(between(-99, 99), between(-99, 99), between(-99, 99));
  // With these corners, the points are not all on a line through the eye.
  const points = fc
    .array(point, { maxLength: 20 })
    .map((some) => [...some, [60, 0, 0], [0, 60, 0], [0, 0, 60], [-60, -60, -60]]);
  const view = fc.record({ yaw: between(-180, 180), pitch: between(-90, 90), aspect: fc.constantFrom(0.3, 1, 2.5) });
  const camera = fc
    .option(between(5, 50))
    .map((fov) => (fov ? new PerspectiveCamera({ fov }) : new OrthographicCamera()));
  const property = fc.property(points, view, camera, fc.constantFrom(0, 5e6), (points, view, camera, offset) => {
    const mesh = cloud(points, { position: [offset, 0, -offset], scale: [0.01, 0.02, -0.01] }).rotate([1, 2, 3], 40);
    frameCamera(camera, mesh, view);
    const matrix = multiply(
      camera.projectionMatrix(view.aspect, 1e-3, 1e4),
      multiply(camera.viewMatrix(), mesh.worldMatrix()),
    );
    const seen = points.map((point) => transformPoint(matrix, point));
    const [left, right, bottom, top] = [0, 1].flatMap((axis) =>
      [Math.min, Math.max].map((pick) => pick(...seen.map((point) => point[axis]))),
    );
    expectNear([left + right, bottom + top, Math.max(right, top)], [0, 0, 0.9], 0.003);
    expect(seen.every(([, , z]) => Math.abs(z) < 1)).toBe(true);
  });
  fc.assert(property, { seed: 1, numRuns: 300 });
});

it('measures only vertices that are finite, used and visible', () => {
  const positions = new Float32Array([0, 0, 0, 1, 2, 3, 99, 99, 99, 50, Number.NaN, 0, Infinity, 0, 0]);
  const mesh = new Mesh({
    shape: { mode: 'points', positions, indices: new Uint8Array([0, 1, 3, 4]) },
    position: [1, 0, 0],
  });
  expect(boundsOf(group(mesh, square({}, { visible: false })))).toEqual({ min: [1, 0, 0], max: [2, 2, 3] });
});

it('leaves out triangles that have no area or a corner that is not finite', () => {
  const positions = new Float32Array([0, 0, 0, 1, 0, 0, 0, 1, 0, 99, 0, 0, 0, Number.NaN, 0]);
  const indices = new Uint8Array([0, 1, 2, 0, 1, 3, 2, 3, 4]);
  expect(boundsOf(new Mesh({ shape: { positions, indices } }))).toEqual({ min: [0, 0, 0], max: [1, 1, 0] });
});

it('leaves out parts that are scaled to nothing or fully transparent', () => {
  const hidden = [square({}, { position: [9, 0, 0], scale: [0, 0, 0] }), square({ opacity: 0 }, { scale: [9, 9, 9] })];
  expect(boundsOf(group(square({}), ...hidden))).toEqual({ min: [-1, -1, 0], max: [1, 1, 0] });
});

it('stands back from a single point, and refuses an empty scene', () => {
  const orbit = frameCamera(new PerspectiveCamera(), cloud([[1, 2, 3]]));
  expectNear(orbit.target, [1, 2, 3]);
  expect(orbit.distance).toBeGreaterThan(0);
  expect(() => frameCamera(new PerspectiveCamera(), group())).toThrow(/no visible vertex/);
});

/** How far from the picture's middle the outermost of a mesh's points is, where 1 is the edge. */
function reach(camera, mesh, points, aspect = 1) {
  const view = multiply(camera.viewMatrix(), mesh.worldMatrix());
  const matrix = multiply(camera.projectionMatrix(aspect, 1e-3, 1e4), view);
  expect(points.every((point) => transformPoint(view, point)[2] < 0)).toBe(true);
  return Math.max(...points.flatMap((point) => transformPoint(matrix, point).slice(0, 2).map(Math.abs)));
}

it('fits every frame of a turntable, and no more', () => {
  const points = fc.array(fc.tuple(between(-99, 99), between(-99, 99), between(-99, 99)), { minLength: 4 });
  const view = fc.record({
    pitch: between(-90, 90),
    aspect: fc.constantFrom(0.5, 1, 2),
    target: fc.constantFrom(undefined, [10, 20, 30]),
  });
  const property = fc.property(points, view, fc.boolean(), (some, view, flat) => {
    const points = [...some, [60, 0, 0], [-60, 9, 0]];
    const [camera, mesh] = [flat ? new OrthographicCamera() : new PerspectiveCamera(), cloud(points)];
    const orbit = frameCamera(camera, mesh, { ...view, turntable: true });
    const reaches = Array.from({ length: 60 }, (_, frame) =>
      reach(camera.orbit({ ...orbit, yaw: frame * 6 }), mesh, points, view.aspect),
    );
    expectNear([Math.max(...reaches)], [0.89], 0.0101);
  });
  fc.assert(property, { seed: 2, numRuns: 60 });
});

it('fits every pose at once', () => {
  const points = [
    [0, 0, 0],
    [1, 2, 3],
  ];
  const [camera, mesh] = [new PerspectiveCamera(), cloud(points)];
  const poses = [-9, 2, 5].map((x) => () => Object.assign(mesh, { position: [x, 0, 0] }));
  frameCamera(camera, mesh, { poses });
  const reaches = poses.map((pose) => reach(camera, pose(), points));
  expectNear([reaches[0], reaches[2]], [0.9, 0.9]);
  expect(reaches[1]).toBeLessThan(0.9);
});

it('finds the outermost of many points', () => {
  const points = Array.from({ length: 3000 }, (_, at) =>
    [Math.sin(at) * at, at < 600 ? Number.NaN : at % 701, Math.cos(at / 300) * 999].map(Math.fround),
  );
  const [camera, mesh] = [new PerspectiveCamera(), cloud(points, { scale: [0.1, 0.1, 0.1] })];
  frameCamera(camera, mesh);
  expectNear([reach(camera, mesh, points.slice(600))], [0.9], 1e-3);
});

it('looks at the front of a flat model, whichever way it faces', () => {
  const property = fc.property(
    between(-180, 180),
    between(-90, 90),
    fc.boolean(),
    fc.boolean(),
    (yaw, pitch, mirrored, points) => {
      const shape = { ...createPlane({ segments: 3 }), mode: points ? 'points' : 'triangles' };
      const mesh = new Mesh({ shape, scale: [mirrored ? -1 : 1, 1, 1] })
        .rotate([1, 0, 0], pitch)
        .rotate([0, 1, 0], yaw);
      const camera = new PerspectiveCamera();
      frameCamera(camera, mesh);
      const facing = multiply(camera.viewMatrix(), mesh.worldMatrix())[10];
      expect(points ? Math.abs(facing) : facing).toBeGreaterThan(0.35);
    },
  );
  fc.assert(property, {
    seed: 3,
    numRuns: 60,
    examples: [
      [125, 0, false, false],
      [0, 90, false, false],
    ],
  });
  expect(frameCamera(new PerspectiveCamera(), new Mesh({ shape: createBox() }))).toMatchObject({ yaw: 35, pitch: 28 });
});

it('takes a named view, even of a line end on', () => {
  const mesh = new Mesh({ shape: { mode: 'lines', positions: new Float32Array([0, 0, 0, 4, 0, 0]) } });
  const camera = new OrthographicCamera();
  frameCamera(camera, mesh, { view: 'right' });
  expect(camera.position[0]).toBeGreaterThan(4);
  expectNear([camera.position[1], camera.position[2], camera.height], [0, 0, 4]);
  expect(() => frameCamera(camera, mesh, { view: 'above' })).toThrow(/"top".*"above"/);
});
