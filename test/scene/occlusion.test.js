import { describe, expect, it, onTestFinished } from 'vitest';
import { srgbToLinear } from '../../src/core/srgb.js';
import { createRasterizer } from '../../src/index.js';
import {
  createBox,
  createSphere,
  Mesh,
  OrthographicCamera,
  PbrMaterial,
  PerspectiveCamera,
  PhongMaterial,
  SceneRenderer,
} from '../../src/scene/index.js';
import { trace } from './path-tracer.js';
import { group, mapOf, panorama, SQUARE } from './support.js';

const SIZE = 64;
const grey = (value) => [value, value, value];
const matte = (albedo, options) =>
  new PbrMaterial({ color: grey(albedo), specularIntensity: 0, roughness: 1, ...options });
const even = () => 0.8;
const skyOf = (light) => panorama((...way) => grey(light(...way)));
const EVEN = skyOf(even);

const FLOOR = { center: [0, -0.05, 0], size: [4, 0.1, 4] };
const BALL = { center: [0, 0.5, 0], radius: 0.5 };
const WALLS = [-1, 1].flatMap((side) => [
  { center: [side, 0.4, 0], size: [0.2, 0.8, 2.2] },
  { center: [0, 0.4, side], size: [2.2, 0.8, 0.2] },
]);

const meshOf = ({ center, radius, size }, material) =>
  new Mesh({
    shape: radius ? createSphere({ radius, segments: 32 }) : createBox(),
    position: center,
    scale: size,
    material,
  });
const sceneOf = (solids, material = matte(0.5)) => group(...solids.map((solid) => meshOf(solid, material)));
const fromAbove = (height = 4) =>
  new OrthographicCamera({ height }).orbit({ target: [0, 0, 0], distance: 5, yaw: 0, pitch: 90 });

/** `draw` gives a function from a pixel to its linear light. */
async function createStage(backend) {
  const rasterizer = await createRasterizer({ width: SIZE, height: SIZE, backend });
  onTestFinished(() => rasterizer.dispose());
  const renderer = new SceneRenderer(rasterizer);
  function draw(scene, camera = fromAbove(), options = {}) {
    renderer.render(scene, camera, { environment: EVEN, toneMapping: 'none', occlusion: true, ...options });
    const { data } = renderer.readPixels();
    return Object.assign((x, y, channel = 0) => srgbToLinear(data[4 * (y * SIZE + x) + channel] / 255), { data });
  }
  return { rasterizer, draw };
}

const largestDifference = (a, b) => a.data.reduce((most, value, at) => Math.max(most, Math.abs(value - b.data[at])), 0);

describe.each(['wasm', 'js'])('occlusion on %s', (backend) => {
  const window = (x, y) => (x > 0.5 && y > 0.3 ? 3 : 0.2);
  it.each([
    ['a ball on a floor', [FLOOR, BALL], 0.5, even],
    ['a dark pocket', [FLOOR, ...WALLS], 0.15, even],
    ['a bright pocket', [FLOOR, ...WALLS], 0.85, even],
    ['a pocket by a window', [FLOOR, ...WALLS], 0.5, window],
  ])('comes near a path tracer for %s', async (_, solids, albedo, sky) => {
    const { draw } = await createStage(backend);
    const options = { environment: skyOf(sky) };
    const scene = sceneOf(solids, matte(albedo));
    const pictures = [true, false].map((occlusion) => draw(scene, fromAbove(), { ...options, occlusion }));
    const squares = [0, 0];
    const columns = [19, 21, 23, 40, 42, 44];
    for (const x of columns) {
      const eye = [(4 * (x + 0.5)) / SIZE - 2, 5, 2 / SIZE];
      const wanted = trace(
        solids.map((solid) => ({ ...solid, albedo })),
        sky,
        eye,
        [0, -1, 0],
        1500,
      );
      for (const [index, picture] of pictures.entries()) squares[index] += (picture(x, SIZE / 2) / wanted - 1) ** 2;
    }
    const [occluded, plain] = squares.map((sum) => Math.sqrt(sum / columns.length));
    expect(occluded).toBeLessThan(0.25);
    expect(occluded).toBeLessThan(plain / 2);
  });

  it('keeps a white model as bright as an even sky', async () => {
    const { draw } = await createStage(backend);
    const scene = sceneOf([FLOOR, BALL, ...WALLS], matte(1));
    expect(largestDifference(draw(scene), draw(scene, fromAbove(), { occlusion: false }))).toBeLessThanOrEqual(3);
  });
});

describe('occlusion', () => {
  it.each([8, 32, 400])('leaves a ball of %i segments as it is', async (segments) => {
    const { draw } = await createStage();
    const ball = new Mesh({ shape: createSphere({ radius: 1.9, segments }), material: matte(0.3) });
    expect(largestDifference(draw(ball), draw(ball, fromAbove(), { occlusion: false }))).toBeLessThanOrEqual(2);
  });

  it('tints a floor with the colour of a wall', async () => {
    const { draw } = await createStage();
    const wall = meshOf(WALLS[0], matte(0, { color: [0.9, 0, 0] }));
    const pixel = draw(group(meshOf(FLOOR, matte(0.8)), wall));
    expect(pixel(19, 32, 0)).toBeGreaterThan(1.3 * pixel(19, 32, 1));
    expect(pixel(60, 32, 0)).toBeCloseTo(pixel(60, 32, 1), 1);
  });

  it('hides the sky from a mirror that shows a black wall', async () => {
    const { draw } = await createStage();
    const mirror = meshOf(FLOOR, new PbrMaterial({ metallic: 1, roughness: 0 }));
    const wall = meshOf({ center: [0, 2, -2], size: [4, 4, 0.1] }, matte(0));
    const camera = new OrthographicCamera({ height: 1 });
    const seenFrom = (yaw) =>
      draw(group(mirror, wall), camera.orbit({ target: [0, 0, -1], distance: 0.9, yaw, pitch: 40 }))(32, 32);
    expect(seenFrom(0)).toBeLessThan(0.1);
    expect(seenFrom(180)).toBeGreaterThan(0.75);
  });

  it('does not darken again what an occlusion map has darkened', async () => {
    const { draw } = await createStage();
    const pocket = (level) => sceneOf([FLOOR, ...WALLS], matte(0.1, { occlusionMap: mapOf([level, 0, 0, 255]) }));
    const [unmapped, mild, strong] = [255, 200, 25].map((level) => draw(pocket(level))(20, 32));
    expect(mild).toBe(unmapped);
    expect(strong / draw(pocket(25), fromAbove(), { occlusion: false })(20, 32)).toBeCloseTo(1.1, 0);
  });

  it('shades Phong materials under the default lights, beside physical ones', async () => {
    const { draw } = await createStage();
    const scene = group(sceneOf([FLOOR], new PhongMaterial({ color: grey(0.4) })), sceneOf(WALLS, matte(0.4)));
    const pixel = draw(scene, fromAbove(), { environment: undefined });
    expect(pixel(20, 20)).toBeLessThan(0.6 * pixel(2, 2));
  });

  it.each([
    ['a cut-out', { alphaMode: 'mask', colorMap: mapOf([0, 0, 0, 0]) }],
    ['a faint veil', { opacity: 0.001 }],
  ])('lets light through %s', async (_, options) => {
    const { draw } = await createStage();
    const roof = new Mesh({ shape: SQUARE, position: [0, 0.3, 0], material: matte(0, options) }).rotate([1, 0, 0], -90);
    expect(largestDifference(draw(group(sceneOf([FLOOR]), roof)), draw(sceneOf([FLOOR])))).toBeLessThanOrEqual(1);
  });

  it('does not leave a closed room black', async () => {
    const { draw } = await createStage();
    const room = sceneOf([FLOOR, ...WALLS, { ...FLOOR, center: [0, 0.8, 0] }]);
    const camera = new PerspectiveCamera({ position: [0, 0.4, 0.5], fov: 90 });
    const { data } = draw(room, camera);
    expect(Math.min(...data)).toBeGreaterThan(150);
  });

  it('is as fine on a vast floor as on a small one', async () => {
    const { draw } = await createStage();
    const [small, vast] = [4, 4000].map((side) => draw(sceneOf([{ ...FLOOR, size: [side, 0.1, side] }, BALL])));
    expect(small(41, 32)).toBeLessThan(0.9 * small(1, 1));
    expect(vast(41, 32) / small(41, 32)).toBeCloseTo(1, 1);
  });

  it.each([
    [1e-12, 0],
    [1e12, 0],
    [1, 1e9],
  ])('is the same at a scale of %d, %d from the origin', async (scale, x) => {
    const { draw } = await createStage();
    const orbit = { target: [0, 0, 0], distance: 5, yaw: 20, pitch: 50 };
    const scene = sceneOf([FLOOR, BALL]);
    const wanted = draw(scene, new PerspectiveCamera().orbit(orbit));
    Object.assign(scene, { scale: grey(scale), position: [x, 0, 0] });
    const camera = new PerspectiveCamera().orbit({ ...orbit, target: [x, 0, 0], distance: 5 * scale });
    expect(largestDifference(draw(scene, camera), wanted)).toBeLessThanOrEqual(2);
  });

  it('shows no steps on a floor, and no flicker as the lights turn', async () => {
    const { draw } = await createStage();
    const scene = sceneOf([FLOOR, { center: [0, 1, 0], size: [0.8, 0.1, 0.8] }]);
    const bend = (values) =>
      Math.max(...values.slice(2).map((value, at) => Math.abs(value - 2 * values[at + 1] + values[at])));
    const turns = Array.from({ length: 12 }, (_, step) => {
      const environment = panorama((x, y) => grey(x > 0.5 && y > 0.3 ? 3 : 0.2), { rotation: 4 * step });
      const { data } = draw(scene, fromAbove(), { environment });
      return Array.from({ length: SIZE - 4 }, (_, x) => data[4 * (42 * SIZE + 2 + x)]);
    });
    expect(Math.max(...turns.map(bend))).toBeLessThanOrEqual(4);
    expect(Math.max(...turns[0].map((_, x) => bend(turns.map((row) => row[x]))))).toBeLessThanOrEqual(4);
  });

  it('is reused while the scene stands still', async () => {
    const { rasterizer, draw } = await createStage();
    const scene = sceneOf([FLOOR, ...WALLS]);
    const timesDrawn = (camera) => {
      draw(scene, camera);
      return Math.floor(rasterizer.takeCounters().triangles / (5 * 12));
    };
    expect([fromAbove(), fromAbove(), fromAbove(5)].map(timesDrawn)).toEqual([66, 1, 2]);
    const before = draw(scene);
    scene.children[1].visible = false;
    expect(draw(scene)(20, 32)).toBeGreaterThan(1.1 * before(20, 32));
  });
});
