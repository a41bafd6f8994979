import { vec3 } from 'gl-matrix';
import { describe, expect, test } from 'vitest';
import { createSphere, createTorus, Mesh, markChanged, PhongMaterial } from '../../src/scene/index.js';
import { mirrors, newMatrix, transformPoint } from '../../src/scene/math.js';
import { placeMeshes } from '../../src/scene/mesh/placed-mesh.js';
import { placeVisible } from '../../src/scene/node.js';
import { settingsOf } from '../../src/scene/render/options.js';
import { cutMeshes } from '../../src/scene/render/section.js';
import { capOf } from '../../src/scene/section/cap.js';
import { box, cube, insideOut, revolve, seeded, soup, strips, tube } from './solids.js';
import { createStage, expectNear, group, SQUARE } from './support.js';

const meshOf = (polygons, options) => new Mesh({ shape: soup(polygons), ...options });
const place = (scene) => placeMeshes(placeVisible(scene, newMatrix()), newMatrix());
const cut = (scene, point = [0, 0, 0], normal = [0, 0, 1]) =>
  cutMeshes(place(scene), settingsOf({ section: { point, normal } }));
const capsIn = (meshes) => meshes.filter(({ node }) => node.name === 'section');

/** In the world, counter-clockwise. */
function trianglesOf(meshes) {
  return meshes.flatMap(({ shape: { positions, indices }, matrix }) => {
    const corners = Array.from(indices ?? Array(positions.length / 3).keys(), (vertex) =>
      transformPoint(matrix, positions.subarray(3 * vertex, 3 * vertex + 3)),
    );
    if (mirrors(matrix)) corners.reverse();
    return Array.from({ length: corners.length / 3 }, (_, at) => corners.slice(3 * at, 3 * at + 3));
  });
}

const normalOf = ([a, b, c]) => vec3.cross([], vec3.sub([], b, a), vec3.sub([], c, a));
const sumOver = (meshes, measure) => trianglesOf(meshes).reduce((sum, triangle) => sum + measure(triangle), 0);
const areaOf = (meshes) => sumOver(meshes, (triangle) => Math.hypot(...normalOf(triangle)) / 2);
/** By the divergence theorem. Only a closed surface gives the same from every origin. */
const volumeOf = (meshes, origin = [0, 0, 0]) =>
  sumOver(meshes, (triangle) => vec3.dot(vec3.sub([], triangle[0], origin), normalOf(triangle)) / 6);
const capArea = (...args) => areaOf(capsIn(cut(...args)));
const polygonArea = (radius, sides = 48) => (sides / 2) * radius ** 2 * Math.sin((2 * Math.PI) / sides);

describe('the area of a cap', () => {
  const ring = polygonArea(2) - polygonArea(1);
  const random = seeded(1);
  const anyWinding = (polygons) => polygons.map((polygon) => (random() < 0.5 ? polygon : polygon.toReversed()));

  test.each([
    ['a tube', tube(1, 2), ring],
    ['a tube that is inside out', insideOut(tube(1, 2)), ring],
    ['a tube wound by chance', anyWinding(tube(1, 2)), ring],
    ['a pin that just fits a tube', [...tube(1, 2), ...tube(0, 1)], polygonArea(2)],
    ['a tube in a tube', [...tube(1, 2), ...tube(3, 4)], ring + polygonArea(4) - polygonArea(3)],
    ['a cube in a cavity', [...cube(3), ...insideOut(cube(2)), ...cube(1)], 36 - 16 + 4],
    ['boxes that share a face', [...cube(1), ...box([1, -1, -1], [3, 1, 1])], 8],
    ['boxes that share an edge', [...cube(1), ...box([1, 1, -1], [3, 3, 1])], 8],
    ['a cube with T-junctions', cube(1).flatMap((face, index) => strips(face, index + 2)), 4],
    ['a tube with a face missing', tube(1, 2, 48).toSpliced(50, 1), ring],
    ['a cube without a lid', cube(1).slice(0, 5), 0],
    ['a cube without a side', cube(1).slice(1), 0],
    // biome-ignore format: a profile reads best on one line
    ['a pipe without thickness', revolve([[1, -1], [1, 1]], 24, { isClosed: false }), 0],
  ])('%s', (_, polygons, area) => {
    expect(capArea(meshOf(polygons))).toBeCloseTo(area, 4);
  });

  test('a torus, across its axis and along it', () => {
    const torus = new Mesh({ shape: createTorus({ radius: 2, tubeRadius: 0.5, segments: 128 }) });
    expect(capArea(torus, [0, 0, 0], [0, 1, 0]) / (Math.PI * (2.5 ** 2 - 1.5 ** 2))).toBeCloseTo(1, 2);
    expect(capArea(torus) / (2 * Math.PI * 0.5 ** 2)).toBeCloseTo(1, 2);
  });

  test('a solid whose faces are meshes of their own', () => {
    expect(capArea(group(...cube(1).map((face) => meshOf([face]))))).toBeCloseTo(4, 5);
  });

  test.each([
    [1, 4, 8],
    [-1, 0, 0],
  ])('a plane in the face of a cube at z = %d', (z, area, volume) => {
    const meshes = cut(meshOf(cube(1)), [0, 0, z]);
    expectNear([areaOf(capsIn(meshes)), areaOf(meshes), volumeOf(meshes)], [area, 3 * volume, volume]);
  });

  test('planes through the corners and along the edges of a cube', () => {
    expect(capArea(meshOf(cube(1)), [1, 1, -1], [1, 1, 1])).toBeCloseTo(2 * Math.sqrt(3), 5);
    expect(capArea(meshOf(cube(1)), [0, 0, 0], [1, 1, 0])).toBeCloseTo(4 * Math.SQRT2, 5);
    expect(capArea(meshOf(cube(1)), [1, 1, 1], [1, 1, 1])).toBe(0);
  });

  test('a model far from the origin', () => {
    expect(capArea(meshOf(tube(1, 2), { position: [1e7, 2e7, 3e7] }), [0, 0, 3e7])).toBeCloseTo(ring, 4);
  });
});

test.each([
  ['a torus', new Mesh({ shape: createTorus(), scale: [1, 2, 1.5] })],
  ['a sphere', new Mesh({ shape: createSphere({ segments: 12 }) })],
  ['a mirrored tube', meshOf(tube(0.5, 1, 12), { scale: [-1, 1, 1], rotation: [0.6, 0, 0, 0.8] })],
  ['nested cubes', meshOf([...cube(1), ...insideOut(cube(0.7)), ...cube(0.3)])],
  ['overlapping tubes', group(meshOf(tube(0.3, 1, 12)), meshOf(tube(0.4, 0.9, 16), { position: [0.2, 0, 0.1] }))],
  ['T-junctions', meshOf(cube(1).flatMap((face, index) => strips(face, index + 1)))],
  ['instances', meshOf(cube(0.4), { instances: [-0.5, 0.5].flatMap((x) => newMatrix().with(12, x)) })],
])('the two sides of any plane through %s are closed, and add up to the whole', (_, scene) => {
  const random = seeded(7);
  const vector = () => [0, 1, 2].map(() => random() - 0.5);
  const corners = trianglesOf(place(scene)).flat();
  const corner = () => corners[Math.floor(random() * corners.length)];
  for (let trial = 0; trial < 30; trial++) {
    // Every other plane goes through three vertices, and so often along edges and faces.
    const through = [corner(), corner(), corner()];
    const isSpecial = trial % 2 === 1 && Math.hypot(...normalOf(through)) > 1e-3;
    const [point, normal] = isSpecial ? [through[0], normalOf(through)] : [vector(), vector()];
    const halves = [1, -1].map((sign) => cut(scene, point, vec3.scale([], normal, sign)));
    for (const half of halves) {
      expect(volumeOf(half, [3, -5, 7]), `trial ${trial}`).toBeCloseTo(volumeOf(half), 3);
    }
    expect(volumeOf(halves[0]) + volumeOf(halves[1])).toBeCloseTo(volumeOf(place(scene)), 3);
    const heights = trianglesOf(halves[0]).flatMap((triangle) =>
      triangle.map((each) => vec3.dot(vec3.sub([], each, point), normal)),
    );
    expect(Math.max(...heights)).toBeLessThan(1e-5);
  }
});

test('a cut keeps the vertex arrays, and cuts lines and points too', () => {
  const [{ shape }] = cut(new Mesh({ shape: SQUARE }), [0.5, 0, 0], [1, 0, 0]);
  for (const vertex of shape.indices) expect(shape.uvs[2 * vertex]).toBe((shape.positions[3 * vertex] + 1) / 2);

  const positions = Float32Array.of(0, 0, 3, 4, 0, -1, 0, 0, -1, 0, 0, -2, 0, 0, 1, 0, 0, 2);
  const [lines, points] = ['lines', 'points'].map((mode) => cut(new Mesh({ shape: { mode, positions } }))[0].shape);
  const placesOf = ({ indices, positions }) =>
    [...indices].flatMap((at) => [...positions.subarray(3 * at, 3 * at + 3)]);
  expect(placesOf(lines)).toEqual([3, 0, 0, 4, 0, -1, 0, 0, -1, 0, 0, -2]);
  expect(placesOf(points)).toEqual([4, 0, -1, 0, 0, -1, 0, 0, -2]);
});

test('a cut is made again only when the plane, the mesh or its shape changes', () => {
  const mesh = meshOf(cube(1));
  const [first, again] = [cut(mesh), cut(mesh)];
  for (const at of [0, 1]) expect(again[at].shape).toBe(first[at].shape);
  expect(volumeOf(cut(mesh, [0, 0, 0.5]))).toBeCloseTo(6);
  mesh.position = [5, 0, 0];
  expect(volumeOf(cut(mesh, [0, 0, 0.5]))).toBeCloseTo(6);
  expect(trianglesOf(capsIn(cut(mesh, [0, 0, 0.5])))[0][0][0]).toBeGreaterThan(3);
  mesh.shape.positions.set(soup(cube(2)).positions);
  markChanged(mesh.shape);
  expect(capArea(mesh, [0, 0, 0.5])).toBeCloseTo(16);
});

test('a cap of too many pieces is refused', () => {
  const normal = [0, 0, 1];
  const contours = Array(50_000).fill({ positions: [0, 0, 0, 1, 0, 0, 0, 1, 0], isOriented: true });
  const cap = () => capOf([{ contours, matrix: newMatrix() }], { point: [0, 0, 0], normal, color: [1, 1, 1] });
  expect(cap).toThrow(/too many pieces and holes/);
});

test.each(['wasm', 'js'])('%s draws the cap in its colour, and the hole open', async (backend) => {
  const { draw } = await createStage(backend);
  const mesh = meshOf(tube(0.4, 0.9), { material: new PhongMaterial({ color: [1, 0, 0] }) });
  const pixel = draw(mesh, undefined, { section: { point: [0, 0, 0], normal: [0, 0, 1], color: [0, 0.5, 0] } });
  const [red, green, , alpha] = pixel(2, 8);
  expect([green > red + 50, alpha, pixel()[3]]).toEqual([true, 255, 0]);
});

test.each([
  ['x', /section must be a plane/],
  [null, /section must be an object/],
  [{ normal: [0, 0, 1] }, /the point of section must be 3 finite numbers/],
  [{ point: [0, 0, 0], normal: [0, 0, 0] }, /the normal of section must be longer than 0/],
  [{ point: [0, 0, 0], normal: [0, 0, 1], colour: [1, 1, 1] }, /"colour"/],
])('the section %j is refused', (section, message) => {
  expect(() => settingsOf({ section })).toThrow(message);
});
