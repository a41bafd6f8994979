import { describe, expect, test } from 'vitest';
import { featuresOf } from '../../src/scene/edges/features.js';
import { Screen } from '../../src/scene/edges/screen.js';
import { strokesOf } from '../../src/scene/edges/strokes.js';
import {
  createBox,
  createSphere,
  createTorus,
  Mesh,
  markChanged,
  OrthographicCamera,
  PerspectiveCamera,
  PhongMaterial,
} from '../../src/scene/index.js';
import { newMatrix } from '../../src/scene/math.js';
import { placeMeshes } from '../../src/scene/mesh/placed-mesh.js';
import { placeVisible } from '../../src/scene/node.js';
import { settingsOf } from '../../src/scene/render/options.js';
import { box, cube, insideOut, revolve, seeded, soup, strips } from './solids.js';
import { group, SQUARE } from './support.js';

const SIZE = 200;
const meshOf = (polygons, options) => new Mesh({ shape: soup(polygons), ...options });
/** A unit is 50 cells. */
const flatView = (yaw, pitch) =>
  new OrthographicCamera({ height: 4 }).orbit({ target: [0, 0, 0], distance: 10, yaw, pitch });
const deepView = (yaw, pitch, distance = 6) =>
  new PerspectiveCamera().orbit({ target: [0, 0, 0], distance, yaw, pitch });

function strokes(scene, camera, creaseAngle = 32) {
  const view = camera.viewMatrix();
  const screen = new Screen(camera.projectionMatrix(1, 0.1, 100), { near: 0.1, far: 100 }, SIZE, SIZE);
  const all = strokesOf(placeMeshes(placeVisible(scene, view), view), screen, creaseAngle);
  return Array.from({ length: all.length / 4 }, (_, at) => [...all.subarray(4 * at, 4 * at + 4)]);
}

const lengthOf = ([x0, y0, x1, y1]) => Math.hypot(x1 - x0, y1 - y0);
const totalLength = (...args) => strokes(...args).reduce((sum, stroke) => sum + lengthOf(stroke), 0);

describe('what is a line', () => {
  function lineLength(shapes, creaseAngle = 32) {
    const { lines, positions } = featuresOf(shapes, creaseAngle);
    const along = (at, axis) => positions[3 * lines[at] + axis] - positions[3 * lines[at + 1] + axis];
    let sum = 0;
    for (let at = 0; at < lines.length; at += 2) sum += Math.hypot(along(at, 0), along(at, 1), along(at, 2));
    return sum;
  }
  const askew = (polygons) =>
    polygons.map((polygon) =>
      polygon.map(([x, y, z]) => [0.6 * x + 0.8 * y + 3, 0.6 * y - 0.8 * x, z].map((value) => +value.toPrecision(7))),
    );
  const halves = [0, 1].map((x) => box([x, 0, 0], [x + 1, 1, 1])[5]);
  // biome-ignore format: a profile reads best on one line
  const pipe = (sides) => soup(revolve([[1, 0], [1, 1]], sides, { isClosed: false }));
  const rims = (sides) => 4 * sides * Math.sin(Math.PI / sides);
  const withRoundNormals = ({ positions }) => ({
    positions,
    normals: positions.map((value, at) => (at % 3 === 2 ? 0 : value)),
  });
  const turned = ([a, ...rest]) => [...rest, a];

  test.each([
    ['a box with uv seams', [createBox()], 12],
    ['a cube of separate triangles', [soup(cube(1))], 24],
    ['a cube of six shapes', cube(1).map((face) => soup([face])), 24],
    ['a cube with each face twice', [soup([...cube(1), ...insideOut(cube(1))])], 24],
    ['a cube with T-junctions', [soup(askew(cube(1).flatMap((face, index) => strips(face, index + 2))))], 24],
    [
      'a sheet with staggered T-junctions',
      [soup(askew(halves.flatMap((half, index) => strips(turned(half), 3 + 4 * index))))],
      6,
    ],
    ['a sheet wound both ways', [soup([halves[0], halves[1].toReversed()])], 6],
    ['a sphere', [createSphere()], 0],
    ['a torus', [createTorus()], 0],
    ['a pipe of 12 sides', [pipe(12)], rims(12)],
    ['a pipe of 8 sides', [pipe(8)], rims(8) + 8],
    ['a pipe of 8 sides with smooth normals', [withRoundNormals(pipe(8))], rims(8)],
    ['a pipe of 4 sides with smooth normals', [withRoundNormals(pipe(4))], rims(4) + 4],
    [
      'a cube beside a triangle that is not finite',
      [soup([...cube(1), cube(1)[0].with(0, [Number.NaN, 0, Infinity])])],
      24,
    ],
  ])('%s', (_, shapes, length) => {
    expect(lineLength(shapes)).toBeCloseTo(length, 4);
  });

  test('creaseAngle moves the limit', () => {
    const shapes = [pipe(12)];
    expect(lineLength(shapes, 20) - lineLength(shapes, 40)).toBeCloseTo(12, 4);
  });
});

describe('what is seen', () => {
  test('a cube shows nine whole edges from any corner', () => {
    const random = seeded(3);
    for (let trial = 0; trial < 20; trial++) {
      const [yaw, pitch] = [90 * trial + 25 + 40 * random(), (trial % 3 ? 1 : -1) * (25 + 25 * random())];
      for (const camera of [flatView(yaw, pitch), deepView(yaw, pitch)])
        expect(strokes(meshOf(cube(1)), camera)).toHaveLength(9);
    }
    const edge = 100 * Math.sqrt(2 / 3);
    expect(totalLength(meshOf(cube(1)), flatView(45, 35.26439))).toBeCloseTo(9 * edge, 2);
  });

  test('nothing shows through a wall a twentieth of a cell thick, however it slopes', () => {
    const hollow = meshOf([...cube(1), ...insideOut(cube(0.999)), ...box([-0.999, -0.2, -0.999], [0.999, 0.2, 0.999])]);
    for (const yaw of [2, 30, 88]) expect(strokes(hollow, flatView(yaw, 20))).toHaveLength(9);
  });

  test('a concave crease is whole', () => {
    const room = meshOf(insideOut(cube(1)));
    expect(strokes(room, deepView(40, 30))).toHaveLength(12);
  });

  test.each([
    ['without perspective', flatView(20, 30), 50],
    ['in perspective', deepView(20, 30), 100 / Math.tan(Math.PI / 8) / Math.sqrt(35)],
  ])('a sphere is one circle %s', (_, camera, radius) => {
    const sphere = new Mesh({ shape: createSphere({ radius: 1, segments: 64 }) });
    for (const [x, y] of strokes(sphere, camera))
      expect(Math.abs(Math.hypot(x - 100, y - 100) - radius)).toBeLessThan(0.3);
    expect(totalLength(sphere, camera) / (2 * Math.PI * radius)).toBeCloseTo(1, 1);
  });

  test('a rounded part has its outline from straight above, where its walls are edge on', () => {
    const fillet = [0, 1, 2, 3, 4].map((step) => [
      0.5 + 0.5 * Math.cos((step * Math.PI) / 8),
      0.5 * Math.sin((step * Math.PI) / 8),
    ]);
    const knob = meshOf(revolve([[0, -1], [1, -1], ...fillet, [0, 0.5]], 48));
    expect(totalLength(knob, flatView(0, 0)) / (100 * Math.PI)).toBeCloseTo(1, 2);
  });

  test('a line stops at what hides it, and goes on behind glass', () => {
    const behind = new Mesh({ shape: SQUARE });
    const front = new Mesh({ shape: SQUARE, position: [0.5, 0.5, 1] });
    expect(totalLength(group(behind, front), flatView(0, 0))).toBeCloseTo(800 - 150 - 1, 0);
    front.material = new PhongMaterial({ opacity: 0.5 });
    expect(totalLength(group(behind, front), flatView(0, 0))).toBeCloseTo(800, 2);
    front.material.opacity = 0;
    expect(totalLength(group(behind, front), flatView(0, 0))).toBeCloseTo(400, 2);
  });

  test('a floor that reaches behind the eye hides what is under it', () => {
    const floor = meshOf([box([-50, -1, -50], [50, 0, 50])[3]]);
    const camera = deepView(30, 20);
    expect(strokes(group(floor, meshOf(cube(0.4), { position: [0, -0.5, 0] })), camera)).toEqual(
      strokes(floor, camera),
    );
    expect(strokes(floor, camera)).toHaveLength(2);
  });

  test('instances, mirrored or not, and morphed and changed shapes have their own lines', () => {
    const instances = [newMatrix().with(12, -1), newMatrix().with(12, 1).with(0, -1)].flat();
    expect(strokes(meshOf(cube(0.3), { instances }), flatView(30, 20))).toHaveLength(18);

    const shape = {
      positions: SQUARE.positions.slice(),
      indices: SQUARE.indices,
      morphTargets: [{ positions: SQUARE.positions }],
    };
    const mesh = new Mesh({ shape });
    for (const weight of [0, 0.5, -0.5]) {
      mesh.morphWeights = [weight];
      expect(totalLength(mesh, flatView(0, 0))).toBeCloseTo(400 * (1 + weight), 2);
    }
    shape.positions.set(SQUARE.positions.map((value) => 2 * value));
    markChanged(shape);
    expect(totalLength(mesh, flatView(0, 0))).toBeCloseTo(600, 2);
  });
});

test.each([
  ['yes', /edges must be true, false or/],
  [{ width: 0 }, /the width of edges must be above 0/],
  [{ color: '#000' }, /the color of edges must be 3 finite numbers/],
  [{ creaseAngle: 180 }, /the creaseAngle of edges must be above 0 and below 180/],
  [{ angle: 30 }, /"angle"/],
])('the edges %j are refused', (edges, message) => {
  expect(() => settingsOf({ edges })).toThrow(message);
});
