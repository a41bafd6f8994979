import { expect, onTestFinished, test } from 'vitest';
import { createRasterizer } from '../../src/index.js';
import {
  createTorus,
  Mesh,
  OrthographicCamera,
  PhongMaterial,
  renderModel,
  SceneRenderer,
} from '../../src/scene/index.js';
import { TOWER } from './picture-models.js';
import { cube, revolve, soup } from './solids.js';

const SIZE = 128;
const WHITE = new PhongMaterial({ unlit: true });
const BLACK_LINES = { width: 2, color: [0, 0, 0] };
/** A unit is 32 pixels. */
const camera = new OrthographicCamera({ height: 4, position: [0, 0, 5] });

async function createDraw(options) {
  const rasterizer = await createRasterizer({ width: SIZE, height: SIZE, ...options });
  onTestFinished(() => rasterizer.dispose());
  const renderer = new SceneRenderer(rasterizer);
  return (scene, settings) => {
    renderer.render(scene, camera, { edges: BLACK_LINES, background: [1, 1, 1, 1], ...settings });
    return renderer.readPixels().data;
  };
}

/** The area of black on white. */
const inkIn = (data) => data.reduce((sum, value, at) => sum + (at % 4 === 0 ? 1 - value / 255 : 0), 0);

test.each([1, 4])('lines have the same width in every direction, with %d samples', async (samples) => {
  const draw = await createDraw({ samples });
  const mesh = new Mesh({ shape: soup(cube(1)), material: WHITE });
  for (const angle of [0, 0.1, 0.4, Math.PI / 4, 1.3]) {
    mesh.rotation = [0, 0, Math.sin(angle / 2), Math.cos(angle / 2)];
    expect(inkIn(draw(mesh)) / 256).toBeCloseTo(2, 1);
  }
});

test('a curve of very many edges is no wider than a straight line', async () => {
  // biome-ignore format: a profile reads best on one line
  const disc = new Mesh({ shape: soup(revolve([[1.5, 0], [0, 0]], 2000, { isClosed: false })), material: WHITE });
  expect(inkIn((await createDraw())(disc)) / (96 * Math.PI)).toBeCloseTo(2, 1);
});

test('a cap is outlined, even where it meets the surface at a shallow angle', async () => {
  // biome-ignore format: a profile reads best on one line
  const lens = new Mesh({ shape: soup(revolve([[0, 0], [1.8, 0], [0, 0.2]], 64)), material: WHITE });
  const data = (await createDraw())(lens, { section: { point: [0, 0, 0.1], normal: [0, 0, 1], color: [1, 1, 1] } });
  expect(data[4 * (64 * SIZE + 64 + 28)]).toBeLessThan(20);
});

test('on a transparent background, the outer half of a line is ink alone', async () => {
  const data = (await createDraw({ samples: 4 }))(new Mesh({ shape: soup(cube(1)), material: WHITE }), {
    background: undefined,
  });
  const row = [30, 31, 32, 33].map((x) => [...data.subarray(4 * (64 * SIZE + x), 4 * (64 * SIZE + x + 1))].join());
  expect(row).toEqual(['0,0,0,0', '0,0,0,255', '0,0,0,255', '255,255,255,255']);
});

test('both back ends draw the same lines', async () => {
  const torus = new Mesh({ shape: createTorus(), material: WHITE, rotation: [0.28, 0, 0, 0.96] });
  const [wasm, js] = [await createDraw({ backend: 'wasm' }), await createDraw({ backend: 'js' })].map((draw) =>
    draw(torus),
  );
  expect(inkIn(wasm)).toBeGreaterThan(100);
  expect(wasm.every((value, at) => Math.abs(value - js[at]) <= 1)).toBe(true);
});

test('supersampling keeps the width', async () => {
  const options = {
    width: SIZE,
    edges: BLACK_LINES,
    color: '#ffffff',
    background: '#ffffff',
    exposure: 1e4,
    toneMapping: 'none',
  };
  const inks = [];
  for (const supersample of [1, 3])
    inks.push(inkIn((await renderModel(Buffer.from(TOWER), { ...options, supersample })).data));
  expect(inks[0]).toBeGreaterThan(500);
  expect(inks[1] / inks[0]).toBeCloseTo(1, 1);
});
