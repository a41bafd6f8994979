import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { beforeAll, describe, expect, it, onTestFinished, vi } from 'vitest';
import { createRasterizer } from '../../src/index.js';
import {
  createBox,
  createSphere,
  DirectionalLight,
  Mesh,
  OrthographicCamera,
  PbrMaterial,
  PerspectiveCamera,
  SceneRenderer,
  ShaderMaterial,
} from '../../src/scene/index.js';
import { describeInChromium } from '../support/browser.js';
import { expectNear, group, mapOf, panorama, SQUARE, square } from './support.js';

const SIZE = 64;
/** No light but what is behind the glass. */
const DARK = { environment: null, toneMapping: 'none' };
const FRONT = new OrthographicCamera({ position: [0, 0, 5] });
const PERSPECTIVE = new PerspectiveCamera({ position: [0, 0, 5], fov: 20 });

const encode = (light) => 255 * (light <= 0.0031308 ? 12.92 * light : 1.055 * light ** (1 / 2.4) - 0.055);
const bytesOf = (lights) => [...lights.map(encode), 255];
const times = (...colors) => colors.reduce((a, b) => a.map((value, channel) => value * b[channel]));

/** By default, it reflects nothing. */
const glass = (options) => new PbrMaterial({ transmission: 1, roughness: 0, specularIntensity: 0, ...options });
const pane = (z, material, options) =>
  new Mesh({ shape: SQUARE, material: glass(material), position: [0, 0, z], ...options });
const flat = (z, material, options) => square({ unlit: true, ...material }, { position: [0, 0, z], ...options });
const wall = (color = [1, 1, 1]) => flat(-2, { color }, { scale: [9, 9, 1] });
/** Black where x is below 0, and white above. */
const halves = () => group(wall([0, 0, 0]), flat(0, {}, { position: [9, 0, -1.999], scale: [9, 9, 1] }));
const ball = (material, options) =>
  new Mesh({ shape: createSphere({ segments: 48 }), material: glass({ thickness: 1, ...material }), ...options });

async function open(options) {
  const rasterizer = await createRasterizer({ width: SIZE, height: SIZE, samples: 4, ...options });
  onTestFinished(() => rasterizer.dispose());
  const renderer = new SceneRenderer(rasterizer);
  function draw(nodes, settings = DARK, camera = FRONT) {
    renderer.render(group(...nodes), camera, settings);
    const { data } = renderer.readPixels();
    const at = (x = SIZE / 2, y = SIZE / 2) => [...data.subarray((y * SIZE + x) * 4, (y * SIZE + x + 1) * 4)];
    return Object.assign(at, { data });
  }
  return { rasterizer, renderer, draw };
}

const rowOf = (at, channel = 0) => Array.from({ length: SIZE }, (_, x) => at(x)[channel] / 255);
/** Where the middle row turns from black to white, in pixels from its middle. */
const edgeOf = (at, channel) => SIZE / 2 - rowOf(at, channel).reduce((sum, value) => sum + value);
const greatestDifference = (a, b) => a.reduce((most, value, at) => Math.max(most, Math.abs(value - b[at])), 0);

/** Snell's law: how far a slab moves a ray sideways. */
function displacement(thickness, degrees, ior) {
  const outside = (degrees * Math.PI) / 180;
  const inside = Math.asin(Math.sin(outside) / ior);
  return (thickness * Math.sin(outside - inside)) / Math.cos(inside);
}

describe.each(['wasm', 'js'])('glass on %s', (backend) => {
  const TINTS = [
    [0.9, 0.5, 0.7],
    [0.6, 0.9, 0.4],
    [0.8, 0.7, 0.9],
  ];

  it('multiplies the tints of panes, in any order, and within one mesh', async () => {
    const { draw } = await open({ backend });
    const panes = TINTS.map((color, z) => pane(z, { color }));
    const wanted = bytesOf(times(...TINTS));
    const { data } = draw([wall(), ...panes]);
    expectNear([...data.subarray(0, 4)], wanted, 1.5);
    expect(draw([...panes.toReversed(), wall()]).data).toEqual(data);
    const box = new Mesh({ shape: createBox(), material: glass({ color: TINTS[0], doubleSided: true }) });
    expectNear(draw([wall(), box])(), bytesOf(times(TINTS[0], TINTS[0])), 1.5);
  });

  it('moves what is behind a slab as Snell says', async () => {
    const { draw } = await open({ backend });
    const slab = createBox({ width: 5, height: 5, depth: 0.8 });
    for (const [shape, ior] of [
      [slab, 1.5],
      [slab, 2.4],
      [SQUARE, 1.5],
    ]) {
      const scale = shape === SQUARE ? [2, 3, 0.5] : [1, 1, 1];
      const material = glass({ thickness: 0.8 / scale[2], ior });
      const at = draw([halves(), new Mesh({ shape, material, scale }).rotate([0, 1, 0], 30)]);
      expectNear([edgeOf(at)], [(SIZE / 2) * displacement(0.8, 30, ior)], 0.15);
    }
  });

  it('shows blended surfaces behind glass, between panes and before them', async () => {
    const { draw } = await open({ backend });
    const veil = (z, color) => flat(z, { color, opacity: 0.5 });
    const nodes = [
      veil(3, [0, 0, 1]),
      pane(2, { color: [0, 1, 1] }),
      veil(1, [1, 1, 0]),
      pane(0, { color: [1, 1, 0] }),
    ];
    expectNear(draw([...nodes, veil(-1, [0, 1, 1]), wall([0, 0, 0])])(), [0, 96, 128, 255], 1);
  });
});

describe('glass', () => {
  it('absorbs by Beer, over a thickness that follows its map and its node', async () => {
    const { draw } = await open();
    const attenuationColor = [0.8, 0.5, 0.3];
    const through = (material, scale, shape = createBox()) => {
      const options = { thickness: 1, attenuationColor, attenuationDistance: 2, ...material };
      return draw([wall(), new Mesh({ shape, material: glass(options), scale })])();
    };
    const after = (distance) => bytesOf(attenuationColor.map((left) => left ** (distance / 2)));
    expectNear(through({}, [1, 1, 1]), after(1), 1);
    expectNear(through({}, [1, 1, 3]), after(3), 1);
    expectNear(through({ thickness: 4 }, [1, 1, 1], SQUARE), after(4), 1);
    expectNear(through({ thicknessMap: mapOf([0, 51, 0, 255]) }, [1, 1, 1]), after(0.2), 1);
    expectNear(through({ doubleSided: true }, [1, 1, 1]), after(1), 1);
  });

  it('absorbs only as far as what lies inside it', async () => {
    const { draw } = await open();
    const material = glass({ thickness: 1, attenuationColor: [0.1, 0.1, 0.1], attenuationDistance: 1 });
    const at = draw([wall(), new Mesh({ shape: createBox(), material }), flat(0.25, {}, { scale: [0.3, 0.3, 1] })]);
    expectNear(at(), bytesOf(Array(3).fill(0.1 ** 0.25)), 1);
  });

  it('loses what Fresnel says at each wall, and nothing in a white furnace', async () => {
    const { draw } = await open();
    const clear = { specularIntensity: 1 };
    const box = new Mesh({ shape: createBox(), material: glass({ ...clear, thickness: 1 }) });
    expectNear(draw([wall(), pane(0, clear)])(), bytesOf([0.96, 0.96, 0.96]), 1);
    expectNear(draw([wall(), box])(), bytesOf(Array(3).fill(0.96 ** 2)), 1);
    const furnace = { environment: panorama(() => [0.5, 0.5, 0.5]), background: 'environment', toneMapping: 'none' };
    const { data } = draw([ball(clear, { scale: [1.8, 1.8, 1.8] })], furnace);
    expect(data.filter((value, at) => at % 4 < 3 && Math.abs(value - encode(0.5)) > 4).length).toBe(0);
  });

  it('bends blue more than red, by the Abbe number', async () => {
    const { draw } = await open();
    const slab = pane(0, { thickness: 1.5, dispersion: 10 }, { scale: [2, 3, 1] }).rotate([0, 1, 0], 40);
    const at = draw([halves(), slab]);
    const wanted = [1.375, 1.5, 1.625].map((ior) => (SIZE / 2) * displacement(1.5, 40, ior));
    expectNear([edgeOf(at, 0), edgeOf(at, 1), edgeOf(at, 2)], wanted, 0.15);
  });

  it('moves a wall behind a slab by less in perspective, as it is farther', async () => {
    const { draw } = await open();
    const slab = pane(1, { thickness: 0.5 }, { scale: [2, 3, 1] }).rotate([0, 1, 0], 30);
    const perUnit = SIZE / 2 / (7 * Math.tan((10 * Math.PI) / 180));
    const edge = edgeOf(draw([halves(), slab], DARK, PERSPECTIVE));
    // The ray that sees the edge is itself at an angle.
    const angle = 30 + (Math.atan(edge / perUnit / 7) * 180) / Math.PI;
    expectNear([edge], [perUnit * displacement(0.5, angle, 1.5)], 0.15);
  });

  it('turns the world over in a ball, also behind a pane', async () => {
    const { draw } = await open();
    for (const before of [[], [pane(2)], [pane(2, { thickness: 0.1 })]]) {
      const at = draw([halves(), ball(), ...before]);
      expect([at(4)[0], at(26)[0], at(38)[0], at(60)[0]]).toEqual([0, 255, 0, 255]);
    }
  });

  it('does not show what is in front of it', async () => {
    const { draw } = await open();
    const bar = flat(2, { color: [1, 0, 0] }, { scale: [0.06, 1, 1] });
    for (const roughness of [0, 0.3]) {
      const reds = rowOf(draw([wall([0, 1, 0]), ball({ roughness }, { scale: [1.9, 1.9, 1.9] }), bar]));
      expect(reds.slice(8, 56).reduce((sum, value) => sum + value)).toBeLessThan(0.06 * SIZE + 1);
    }
  });

  it('blurs more with roughness and with distance, and not at all with the index of air', async () => {
    const { draw } = await open();
    const widthOf = (z, material) =>
      rowOf(draw([halves(), pane(z, material)])).filter((value) => value > 0.1 && value < 0.9).length;
    expect([widthOf(0, {}), widthOf(0, { roughness: 0.5, ior: 1 }), widthOf(-1.99, { roughness: 0.3 })]).toEqual([
      0, 0, 0,
    ]);
    expect(widthOf(0, { roughness: 0.2 })).toBeGreaterThan(1);
    expect(widthOf(0, { roughness: 0.4 })).toBeGreaterThan(2 * widthOf(0, { roughness: 0.2 }));
    expect(widthOf(2, { roughness: 0.3 })).toBeGreaterThan(1.5 * widthOf(0, { roughness: 0.3 }));
  });

  it.each(['neutral', 'aces', 'none'])('keeps unlit colours and the background under %s', async (toneMapping) => {
    const { draw } = await open();
    const environment = panorama((x, y) => [1 + x, 3 * Math.abs(y), 0.2]);
    const swatches = flat(-1, { colorMap: mapOf([255, 0, 0, 255], [255, 255, 255, 255], [9, 60, 200, 255]) });
    swatches.scale = [1, 0.25, 1];
    for (const background of [[0.2, 0.9, 1, 1], [0, 0, 0, 0], [1, 0, 0, 0.5], 'environment']) {
      const settings = { environment, toneMapping, background };
      const { data } = draw([swatches, pane(0, { ior: 1 })], settings);
      expect(greatestDifference(data, draw([swatches], settings).data)).toBeLessThanOrEqual(3);
    }
  });

  it.each(['neutral', 'aces'])(
    'tints the light of a lit surface, and not its displayed colour, under %s',
    async (toneMapping) => {
      const { draw } = await open();
      const tint = [0.7, 0.4, 0.2];
      const lamp = (emissive) => new Mesh({ shape: SQUARE, material: new PbrMaterial({ color: [0, 0, 0], emissive }) });
      const settings = { environment: null, toneMapping, exposure: 1.5 };
      const light = [0.6, 0.5, 0.3];
      expectNear(
        draw([lamp(light), pane(1, { color: tint })], settings)(),
        draw([lamp(times(light, tint))], settings)(),
        2,
      );
    },
  );

  it('looks on any page much as it does when drawn on that colour', async () => {
    const { draw } = await open();
    const scene = [ball({ specularIntensity: 1, thickness: 0, doubleSided: true }, { scale: [1.8, 1.8, 1.8] })];
    const { data } = draw(scene, {});
    expect(data[4 * (SIZE * 32 + 32) + 3]).toBeLessThan(100);
    for (const page of [0, 0.5, 1]) {
      const onPage = data.map((value, at) => (value * data[at | 3] + (255 - data[at | 3]) * 255 * page) / 255);
      const drawn = draw(scene, { background: [page, page, page, 1] }).data;
      const error = drawn.reduce((sum, value, at) => sum + (at % 4 < 3 ? Math.abs(value - onPage[at]) : 0), 0);
      expect(error / (3 * SIZE * SIZE)).toBeLessThan(12);
    }
    const [red, green, , alpha] = draw([pane(0, { color: [1, 0.1, 0.1] })], {})();
    expect(alpha).toBeLessThan(220);
    expect(((red - green) * alpha) / 255).toBeGreaterThan(100);
  });

  it('shows the environment to a ray that leaves the picture', async () => {
    const { draw } = await open();
    const environment = panorama(() => [0, 0.5, 0]);
    const slab = pane(0, { thickness: 9 }, { scale: [2, 3, 1] }).rotate([0, 1, 0], 45);
    expectNear(
      draw([flat(-20, { color: [1, 0, 0] }), slab], { environment, toneMapping: 'none' })(),
      bytesOf([0, 0.5, 0]),
      2,
    );
  });

  it('is cut out by a mask, and fades with its opacity', async () => {
    const { draw } = await open();
    const color = [1, 0, 0];
    const colorMap = { ...mapOf([255, 255, 255, 0], [255, 255, 255, 255]), filter: 'nearest' };
    const at = draw([wall(), pane(1, { color, colorMap, alphaMode: 'mask' }), pane(0, { color: [1, 1, 0] })]);
    expect([at(8), at(56)]).toEqual([bytesOf([1, 1, 0]).map(Math.round), [255, 0, 0, 255]]);
    expectNear(draw([wall(), pane(0, { color, opacity: 0.25 })])(), [255, 191, 191, 255], 1);
  });

  it('shows a blended custom shader behind it, and lies under one before it', async () => {
    const { draw } = await open();
    const material = new ShaderMaterial({
      vertex: `#version 300 es
        uniform mat4 modelViewProjection;
        in vec4 position;
        void main() { gl_Position = modelViewProjection * position; }`,
      fragment: `#version 300 es
        out highp vec4 color;
        void main() { color = vec4(1, 1, 0, 0.5); }`,
      alphaMode: 'blend',
    });
    const at = (z) =>
      draw([
        wall([0, 0, 0]),
        pane(0, { color: [1, 0, 0] }),
        new Mesh({ shape: SQUARE, material, position: [0, 0, z] }),
      ])();
    expectNear([...at(-1), ...at(1)], [128, 0, 0, 255, 128, 128, 0, 255], 1);
  });

  it('shows no edges of triangles where one wall lies behind another', async () => {
    const { draw } = await open();
    const color = [0.5, 0.5, 0.5];
    const at = draw([wall(), ball({ color, thickness: 0, doubleSided: true }, { scale: [1.9, 1.9, 1.9] })]);
    for (let y = 14; y < 50; y++) for (let x = 14; x < 50; x++) expectNear(at(x, y), bytesOf(times(color, color)), 1.5);
  });

  it('shows glass that is a million times as far away', async () => {
    const { draw } = await open();
    const at = (distance, node) =>
      Object.assign(node, { position: [0, 0, 5 - distance], scale: [distance, distance, 1] });
    const nodes = [
      at(1e5, wall()),
      at(1e4, pane(0, { color: [0.5, 1, 1] })),
      at(0.01, pane(0, { color: [1, 0.5, 1] })),
    ];
    expectNear(draw(nodes, DARK, PERSPECTIVE)(), bytesOf([0.5, 0.5, 1]), 1);
  });

  const still = () => [
    halves(),
    new Mesh({ shape: createBox(), material: new PbrMaterial(), position: [0.3, 0.5, -1.3] }),
    ball({ specularIntensity: 1, color: [1, 0.8, 0.6], dispersion: 3 }, { scale: [1.6, 1.6, 1.6] }),
    pane(1, { roughness: 0.2 }, { scale: [0.3, 0.8, 1] }),
    flat(0, { color: [0, 0, 1], opacity: 0.5 }, { scale: [1, 0.2, 1] }).rotate([0, 1, 0], 50),
  ];

  it('is the same on both back ends, and on any number of threads', async () => {
    const pictures = [];
    for (const options of [{ threads: 1 }, { threads: 3 }, { backend: 'js' }]) {
      pictures.push((await open(options)).draw(still(), {}, PERSPECTIVE).data);
    }
    expect(pictures[1]).toEqual(pictures[0]);
    expect(pictures[2].filter((value, at) => Math.abs(value - pictures[0][at]) > 3).length).toBeLessThan(SIZE);
  });

  it('is the same in bands as whole', async () => {
    const whole = await open({ height: 3 * SIZE });
    const band = await open();
    const look = { occlusion: true, groundShadow: true };
    const camera = new PerspectiveCamera({ position: [0, 0.8, 5], fov: 40 });
    const { data } = whole.draw(still(), look, camera);
    for (let index = 0; index < 3; index++) {
      band.renderer.renderPart(group(...still()), camera, look, {
        x: 0,
        y: -index * SIZE,
        width: SIZE,
        height: 3 * SIZE,
      });
      expect(greatestDifference(band.renderer.readPixels().data, data.subarray(4 * index * SIZE * SIZE))).toBe(0);
    }
  });

  it('makes targets only for glass, and only once, and frees them', async () => {
    const { rasterizer, renderer, draw } = await open();
    const created = vi.spyOn(rasterizer, 'createRenderTarget');
    draw([wall(), pane(0, { transmission: 0 })]);
    expect(created).not.toHaveBeenCalled();
    const scene = still();
    draw(scene);
    const disposals = created.mock.results.map(({ value }) => vi.spyOn(value, 'dispose'));
    draw(scene);
    expect(created).toHaveBeenCalledTimes(disposals.length);
    renderer.release(group(...scene));
    expect(disposals.map(({ mock }) => mock.calls.length)).toEqual(disposals.map(() => 1));
  });
});

const THREE_FOLDER = fileURLToPath(new URL('../../node_modules/three/build', import.meta.url));
const PAGE = `<script type="module">window.THREE = await import('/three.module.js');</script>`;
const WALL = { color: [0.7, 0.5, 0.3], roughness: 1 };
const TO_LIGHT = [1, 2, 3];

/** Runs in the page. Gives the picture's bytes, bottom row first. */
function drawWithThree({ size, wall, toLight, material, toneMapping }) {
  const { THREE } = window;
  const renderer = new THREE.WebGLRenderer({ canvas: new OffscreenCanvas(size, size), antialias: true });
  const physical = ({ color = [1, 1, 1], attenuationColor = [1, 1, 1], ...rest }) =>
    new THREE.MeshPhysicalMaterial({
      ...rest,
      color: new THREE.Color(...color),
      attenuationColor: new THREE.Color(...attenuationColor),
    });
  const back = new THREE.Mesh(new THREE.PlaneGeometry(18, 18), physical(wall)).translateZ(-2);
  const dot = new THREE.Mesh(new THREE.PlaneGeometry(0.5, 0.5), physical({ roughness: 1 })).translateZ(-1.9);
  const front = new THREE.Mesh(new THREE.PlaneGeometry(1.4, 1.4), physical(material)).translateZ(-1).rotateY(0.4);
  const light = new THREE.DirectionalLight(0xffffff, Math.PI);
  light.position.set(...toLight);
  renderer.toneMapping = { neutral: THREE.NeutralToneMapping, aces: THREE.ACESFilmicToneMapping }[toneMapping];
  const [scene, camera] = [
    new THREE.Scene().add(back, dot, front, light),
    new THREE.PerspectiveCamera(20).translateZ(5),
  ];
  // In its first frame, the glass shows nothing.
  for (let frame = 0; frame < 2; frame++) renderer.render(scene, camera);
  const gl = renderer.getContext();
  const bytes = new Uint8Array(size * size * 4);
  gl.readPixels(0, 0, size, size, gl.RGBA, gl.UNSIGNED_BYTE, bytes);
  renderer.forceContextLoss();
  return [...bytes];
}

describeInChromium(
  'glass beside three.js',
  ({ browser }) => {
    let page;
    beforeAll(async () => {
      page = await browser().newPage();
      await page.route('http://localhost/**', (route) => {
        const { pathname } = new URL(route.request().url());
        return route.fulfill(
          pathname === '/' ? { contentType: 'text/html', body: PAGE } : { path: join(THREE_FOLDER, pathname) },
        );
      });
      await page.goto('http://localhost/');
      await page.waitForFunction(() => window.THREE);
    });

    it.for([
      ['a tinted pane', 'neutral', { color: [0.3, 0.8, 0.5] }],
      ['a half clear pane', 'aces', { color: [0.9, 0.3, 0.5], transmission: 0.5 }],
      ['a frosted pane', 'neutral', { color: [0.5, 0.5, 0.9], roughness: 0.3 }],
      ['a thick pane', 'aces', { thickness: 0.8, attenuationColor: [0.3, 0.6, 0.9], attenuationDistance: 1 }],
    ])('draws %s within 38 dB, under %s', { timeout: 60_000 }, async ([, toneMapping, own], { annotate }) => {
      const material = { transmission: 1, roughness: 0, specularIntensity: 1, ...own };
      const lit = (options, z, side) =>
        new Mesh({ shape: SQUARE, material: new PbrMaterial(options), position: [0, 0, z], scale: [side, side, 1] });
      const nodes = [
        lit(WALL, -2, 9),
        lit({ roughness: 1 }, -1.9, 0.25),
        lit(material, -1, 0.7).rotate([0, 1, 0], (0.4 * 180) / Math.PI),
        new DirectionalLight({ position: TO_LIGHT }).lookAt([0, 0, 0]),
      ];
      const ours = (await open()).draw(nodes, { toneMapping }, PERSPECTIVE);
      const theirs = await page.evaluate(drawWithThree, {
        size: SIZE,
        wall: WALL,
        toLight: TO_LIGHT,
        material,
        toneMapping,
      });
      const squares = theirs.reduce((sum, value, at) => {
        const [x, y] = [(at >> 2) % SIZE, Math.floor(at / 4 / SIZE)];
        return sum + (value - ours(x, SIZE - 1 - y)[at % 4]) ** 2;
      }, 0);
      const decibels = 10 * Math.log10((255 * 255 * 3 * SIZE * SIZE) / squares);
      await annotate(`${decibels.toFixed(1)} dB`);
      expect(decibels).toBeGreaterThanOrEqual(38);
    });
  },
  { webgl: true },
);
