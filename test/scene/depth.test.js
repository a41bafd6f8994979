import { describe, expect, it, vi } from 'vitest';
import { createRasterizer } from '../../src/index.js';
import {
  createSphere,
  Mesh,
  OrthographicCamera,
  PerspectiveCamera,
  PhongMaterial,
  PointLight,
  SceneRenderer,
  ShaderMaterial,
  SpotLight,
} from '../../src/scene/index.js';
import { createStage, expectNear, group, SIZE, SQUARE, square } from './support.js';

const [RED, GREEN, BLUE] = [0, 1, 2].map((own) => [0, 1, 2].map((channel) => Number(channel === own)));
const opaque = (color) => [...color.map((value) => 255 * value), 255];
const flat = (color, more) => new PhongMaterial({ color, unlit: true, doubleSided: true, ...more });
const card = (color, position, size, more) =>
  new Mesh({ shape: SQUARE, material: flat(color, more), position, scale: [size, size, size] });
const sky = (radius) => new Mesh({ shape: createSphere({ radius }), material: flat(BLUE) });
const floor = (color, size, more) => card(color, [0, -1, 0], size, more).rotate([1, 0, 0], -90);
const wide = (options) => new PerspectiveCamera({ fov: 90, ...options });

describe.each(['wasm', 'js'])('depth on %s', (backend) => {
  /** The pixels of a larger picture than a stage's. */
  async function picture(scene, camera, samples) {
    const rasterizer = await createRasterizer({ width: 96, height: 96, samples, backend });
    const renderer = new SceneRenderer(rasterizer);
    renderer.render(scene, camera);
    const { data } = renderer.readPixels();
    rasterizer.dispose();
    return Array.from({ length: data.length / 4 }, (_, at) => [...data.subarray(4 * at, 4 * at + 4)]);
  }

  it.each([1e3, 1e6, 1e9, 1e15])(
    'shows a speck, a label on a wall and a sky that is %d times as far',
    async (ratio) => {
      const { draw } = await createStage(backend);
      const [near, middle] = [1e-3, 1e-3 * Math.sqrt(ratio)];
      const wall = card(RED, [middle / 2, 0, -middle], middle / 3);
      const label = card(GREEN, [middle / 2, 0, -middle * 0.9997], middle / 6);
      const pixel = draw(group(sky(near * ratio), wall, label, card(RED, [-near / 2, 0, -near], near / 4)), wide());
      expect([pixel(4, 8), pixel(12, 8), pixel(12, 6)]).toEqual([RED, GREEN, RED].map(opaque));
      for (let at = 0; at < SIZE * 4; at++) expect(pixel(at % SIZE, at >> 4)).toEqual(opaque(BLUE));
    },
  );

  it.each([1e4, 1e5, 1e6].flatMap((size) => [1, 4].map((samples) => [size, samples])))(
    'leaves no crack in a floor of size %d, with %d samples',
    async (size, samples) => {
      for (const turn of [0, 17, 40, 73]) {
        const camera = wide().rotate([0, 1, 0], turn).rotate([0, 0, 1], turn);
        camera.add(card(GREEN, [0, 0, -1e-3], 1e-4));
        const pixels = await picture(group(sky(4 * size), floor(GREEN, size), camera), camera, samples);
        const ordinary = await picture(group(sky(1200), floor(GREEN, 300), card(GREEN, [0, 0, 9], 0)), camera, samples);
        expect(pixels.filter((pixel, at) => ordinary[at][1] === 255 && pixel[1] < 255)).toEqual([]);
        expect(pixels.filter((pixel) => pixel[3] < 255)).toEqual([]);
      }
    },
  );

  it('blends each layer once, from back to front, across slices', async () => {
    const { draw } = await createStage(backend);
    const glass = (color, depth) => card(color, [0, 0, -depth], depth, { opacity: 0.5, alphaMode: 'blend' });
    const layers = (depths) => draw(group(glass(RED, depths[0]), glass(GREEN, depths[1]), sky(depths[2])), wide())();
    expect(layers([1e-3, 1e2, 1e8])).toEqual(layers([1, 2, 8]));
  });

  it('clips nothing in front of an orthographic camera, and keeps near things in order', async () => {
    const { draw } = await createStage(backend);
    const scene = group(card(BLUE, [0, 0, -1e10], 1), card(RED, [0, 0, -0.02], 0.5), card(GREEN, [0, 0, -0.01], 0.2));
    for (const planes of [{}, { near: 0, far: 1e12 }, { near: -1e12, far: 1e12 }]) {
      const pixel = draw(scene, new OrthographicCamera(planes));
      expect([pixel(), pixel(5, 8), pixel(0, 8)]).toEqual([GREEN, RED, BLUE].map(opaque));
    }
  });

  it("keeps to a camera's wasteful planes, in the picture and in the depths, and loses no precision", async () => {
    const { draw, rasterizer } = await createStage(backend);
    const [near, far] = [0.01, 2000];
    const clipped = [card(BLUE, [0, 0, -0.0099], 1), card(BLUE, [0, 0, -2001], 4000)];
    const scene = group(card(RED, [0, 0, -1000], 500), card(GREEN, [0, 0, -999.8], 200), ...clipped);
    const pixel = draw(scene.add(card(RED, [-0.75, 0, -1], 0.2)), wide({ near, far }));
    expect([pixel(), pixel(5, 8), pixel(0, 0)]).toEqual([opaque(GREEN), opaque(RED), [0, 0, 0, 0]]);
    const { data } = rasterizer.readDepth();
    const wanted = [1, 999.8, far].map((depth) => (far * (depth - near)) / (depth * (far - near)));
    expectNear([data[8 * SIZE + 2], data[8 * SIZE + 8], data[0]], wanted, 2e-7);
  });

  it('lets a custom shader move its vertices anywhere between the planes that are set', async () => {
    const { draw } = await createStage(backend);
    const material = new ShaderMaterial({
      vertex: `#version 300 es
        uniform mat4 projection; in vec3 position;
        void main() { gl_Position = projection * vec4(position.xy, -1, 1); }`,
      fragment: '#version 300 es\nprecision highp float; out vec4 color; void main() { color = vec4(0, 1, 0, 1); }',
    });
    const scene = group(new Mesh({ shape: SQUARE, material, position: [0, 0, -500] }));
    expect(draw(scene, wide({ near: 1e-3, far: 1e3 }))()).toEqual(opaque(GREEN));
  });

  it('draws an ordinary scene once, even with the eye in the plane of its floor', async () => {
    const { draw, rasterizer } = await createStage(backend);
    const spies = ['clear', 'draw'].map((name) => vi.spyOn(rasterizer, name));
    const scene = group(floor(GREEN, 50), card(RED, [0, 0, -5], 1));
    for (const options of [{}, { position: [0, -1, 0] }, { near: 0.1, far: 1e6 }]) draw(scene, wide(options));
    expect(spies.map(({ mock }) => mock.calls.length)).toEqual([3, 6]);
  });

  it.each([PointLight, SpotLight])('casts shadows from near a light and far from it in a vast scene', async (Light) => {
    const { draw } = await createStage(backend);
    const light = new Light({ position: [-4, 0, 4], intensity: 30 }).lookAt([0, 0, 0]);
    const near = square({}, { position: [-4 + 2e-4, 3e-5, 4 - 2e-4], scale: [3e-5, 2.5e-5, 1] });
    const far = square({}, { position: [-2, -0.3, 2], scale: [0.3, 0.15, 1] });
    const scene = group(square(), near, far, light, card(BLUE, [0, 0, -1e7], 1e7));
    const [plain, shadowed] = [draw(scene), draw(scene, undefined, { shadows: true, shadowMapSize: 512 })];
    expect([shadowed(8, 3)[0], shadowed(8, 12)[0]]).toEqual([0, 0]);
    expect(plain(8, 8)[0]).toBeGreaterThan(100);
    for (let x = 0; x < SIZE; x++) expect(shadowed(x, 8)).toEqual(plain(x, 8));
  });

  describe.each([
    ['lines', {}],
    ['points', { pointSize: 7 }],
    ['points', {}],
    ['points', { pointSize: 7, opacity: 0.9, alphaMode: 'blend' }],
  ])('%s %j', (mode, more) => {
    const spots = [-0.7, -0.6, 0.7, 0.5, -0.6, 0.7, 0.1, -0.7, 0.6, -0.3, -0.2, 0.1];
    const marks = (z) => {
      const positions = Float32Array.from({ length: 18 }, (_, at) => (at % 3 < 2 ? spots[at - Math.floor(at / 3)] : z));
      return new Mesh({ shape: { mode, positions }, material: flat(RED, more) });
    };
    const reds = async (...view) => (await picture(...view)).map(([red, , , alpha]) => Math.round((red * alpha) / 255));

    it.each([1, 4])('are whole in a face at any slope, with %d samples', async (samples) => {
      for (const Camera of [PerspectiveCamera, OrthographicCamera]) {
        for (const pitch of [0, 30, 60, 85]) {
          const camera = new Camera().orbit({ target: [0, 0, 0], distance: 4, yaw: pitch / 3, pitch });
          const alone = await reds(group(marks(0)), camera, samples);
          expect(Math.max(...alone)).toBeGreaterThan(200);
          expectNear(await reds(group(card(BLUE, [0, 0, 0], 1), marks(0)), camera, samples), alone, 2);
        }
      }
    });

    it('stay hidden just behind a face', async () => {
      const scene = group(card(BLUE, [0, 0, 0], 1), marks(-0.002));
      expect(Math.max(...(await reds(scene, new PerspectiveCamera({ position: [0, 0, 4] }), 4)))).toBe(0);
    });
  });
});
