import fc from 'fast-check';
import { expect, it } from 'vitest';
import { boundsOf, frameCamera, Mesh, OrthographicCamera, PerspectiveCamera } from '../../src/scene/index.js';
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

it('stands back from a single point, and refuses an empty scene', () => {
  const orbit = frameCamera(new PerspectiveCamera(), cloud([[1, 2, 3]]));
  expectNear(orbit.target, [1, 2, 3]);
  expect(orbit.distance).toBeGreaterThan(0);
  expect(() => frameCamera(new PerspectiveCamera(), group())).toThrow(/no visible vertex/);
});
