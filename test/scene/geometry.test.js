import { describe, expect, onTestFinished, test } from 'vitest';
import { createRasterizer } from '../../src/index.js';
import {
  createBox,
  createSphere,
  frameCamera,
  Mesh,
  OrthographicCamera,
  PbrMaterial,
  PerspectiveCamera,
  PinholeCamera,
  SceneNode,
  SceneRenderer,
} from '../../src/scene/index.js';
import { expectNear, group, mapOf, panorama, SQUARE, square } from './support.js';

const [WIDTH, HEIGHT] = [48, 32];
const INTRINSICS = { fx: 50, fy: 40, cx: 15.25, cy: 20.5, width: WIDTH, height: HEIGHT };
/** At z = 5 and looking down -z, in OpenCV's axes. */
const POSE = [
  [1, 0, 0, 0],
  [0, -1, 0, 0],
  [0, 0, -1, 5],
  [0, 0, 0, 1],
];
const pinhole = (intrinsics) =>
  new PinholeCamera({ intrinsics: { ...INTRINSICS, ...intrinsics }, pose: POSE, convention: 'opencv' });
/** The pixel whose centre is nearest to where a point is seen. */
const pixelOf = ([x, y, z]) => Math.round(20.5 - (40 * y) / (5 - z)) * WIDTH + Math.round(15.25 + (50 * x) / (5 - z));

async function createRenderer(backend, options) {
  const rasterizer = await createRasterizer({ width: WIDTH, height: HEIGHT, samples: 4, backend, ...options });
  onTestFinished(() => rasterizer.dispose());
  return new SceneRenderer(rasterizer);
}

describe('PinholeCamera', () => {
  test('gives back its intrinsics and its pose', () => {
    const { intrinsics, pose, extrinsics } = pinhole().matrices(WIDTH, HEIGHT);
    expectNear(Object.values(intrinsics), Object.values(INTRINSICS), 1e-12);
    expectNear(pose.opencv, [1, 0, 0, 0, 0, -1, 0, 0, 0, 0, -1, 0, 0, 0, 5, 1], 1e-12);
    expectNear(extrinsics.opengl, [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, -5, 1], 1e-12);
    expectNear(extrinsics.opencv, pose.opencv, 1e-12);
  });

  test('scales about the corner of the image, and shows more in a frame of another shape', () => {
    expectNear(Object.values(pinhole().matrices(96, 64).intrinsics), [100, 80, 31, 41.5, 96, 64], 1e-12);
    expectNear(Object.values(pinhole().matrices(48, 48).intrinsics), [50, 40, 15.25, 28.5, 48, 48], 1e-12);
  });

  test('stands in for any perspective camera', () => {
    const camera = new PerspectiveCamera({ fov: 90 }).orbit({ target: [1, 2, 3], distance: 4, yaw: 130, pitch: 20 });
    const { intrinsics, pose, projection } = camera.matrices(WIDTH, HEIGHT);
    expectNear(Object.values(intrinsics), [16, 16, 23.5, 15.5, 48, 32], 1e-12);
    for (const convention of ['opengl', 'opencv']) {
      const twin = new PinholeCamera({ intrinsics, pose: pose[convention], convention });
      expectNear(twin.viewMatrix(), camera.viewMatrix(), 1e-12);
      expectNear(twin.matrices(WIDTH, HEIGHT).projection, projection, 1e-12);
    }
  });

  test.each([
    [{ intrinsics: undefined }, /intrinsics/],
    [{ intrinsics: { ...INTRINSICS, fx: 0 } }, /fx must be above 0/],
    [{ pose: POSE.flat() }, /column by column/],
    [{ pose: POSE.with(1, [0, 1, 0, 0]) }, /mirror/],
    [{ pose: POSE, convention: 'blender' }, /convention/],
  ])('refuses %j', (options, message) => {
    expect(() => new PinholeCamera({ intrinsics: INTRINSICS, ...options })).toThrow(message);
  });

  test('off centre, it shows a crop of a centred picture, with glass, edges, occlusion and a backdrop', async () => {
    const glass = new PbrMaterial({ transmission: 1, metallic: 0, roughness: 0 });
    const scene = group(
      new Mesh({ shape: createBox(), material: new PbrMaterial({ metallic: 0 }), position: [1, 0.5, 0] }),
      new Mesh({ shape: SQUARE, material: glass, position: [0, 1, 1], scale: [0.6, 0.6, 1] }),
    );
    const environment = panorama((x, y) => [0.5 + 0.5 * x, 0.5 + 0.5 * y, 0.3]);
    const options = { environment, background: 'environment', edges: { width: 1 }, occlusion: true };
    const [part, whole] = [await createRenderer(), await createRenderer(undefined, { width: 80, height: 50 })];
    part.render(scene, pinhole({ cx: 9.5, cy: 22.5 }), options);
    whole.render(scene, pinhole({ cx: 39.5, cy: 24.5, width: 80, height: 50 }), options);
    const [crop, all] = [part.readPixels().data, whole.readPixels().data];
    for (let y = 0; y < HEIGHT; y++) {
      const start = 4 * (80 * (y + 2) + 30);
      expectNear(crop.subarray(4 * WIDTH * y, 4 * WIDTH * (y + 1)), [...all.subarray(start, start + 4 * WIDTH)], 6);
    }
  });

  test('can be framed', async () => {
    const [renderer, camera, scene] = [await createRenderer(), pinhole(), new Mesh({ shape: createBox() })];
    frameCamera(camera, scene, { aspect: WIDTH / HEIGHT });
    renderer.render(scene, camera);
    const rows = [...renderer.readGeometry().ids.entries()]
      .filter(([, id]) => id)
      .map(([at]) => Math.floor(at / WIDTH));
    expect(rows.at(-1)).toBeLessThan(HEIGHT - 1);
    expect(rows.at(-1) - rows[0]).toBeGreaterThan(HEIGHT / 2);
  });
});

describe.each(['wasm', 'js'])('readGeometry on %s', (backend) => {
  async function geometryOf(scene, options, camera = pinhole()) {
    const renderer = await createRenderer(backend);
    renderer.render(scene, camera, options);
    return renderer.readGeometry();
  }

  test.each([SQUARE, { ...SQUARE, normals: undefined }])(
    'gives the depth and normal of a slanted plane',
    async (shape) => {
      const plane = new Mesh({ shape, scale: [9, 9, 9] }).rotate([0, 1, 0], 30);
      const { depth, normals, ids } = await geometryOf(plane, {
        groundShadow: true,
        edges: true,
        wireframe: 'overlay',
      });
      expect(new Set(ids)).toEqual(new Set([1]));
      for (let at = 0; at < ids.length; at++) {
        const slope = ((at % WIDTH) - 15.25) / 50;
        expect(Math.abs(depth[at] * (1 - slope * Math.tan(Math.PI / 6)) - 5)).toBeLessThan(2e-4);
        expectNear(normals.subarray(3 * at), [0.5, 0, Math.sqrt(0.75)], 1e-4);
      }
    },
  );

  test('covers the pixels whose centres a mesh covers, and keeps depths in a sliced view', async () => {
    const speck = square({}, { position: [0, 0, 5 - 2 ** -10], scale: [2 ** -13, 2 ** -13, 1] });
    const sky = square({}, { position: [0, 0, -1e6], scale: [1e7, 1e7, 1] });
    const { depth, ids } = await geometryOf(group(speck, sky));
    for (let at = 0; at < ids.length; at++) {
      const isSpeck = Math.abs((at % WIDTH) - 15.25) < 50 / 8 && Math.abs(Math.floor(at / WIDTH) - 20.5) < 40 / 8;
      if (at % WIDTH === 9) continue;
      expect(ids[at]).toBe(isSpeck ? 1 : 2);
      expect(depth[at] / (isSpeck ? 2 ** -10 : 1e6 + 5)).toBeCloseTo(1, 6);
    }
  });

  test('counts blended meshes, glass, instances and points, and leaves holes open', async () => {
    const at = (x, y) => ({ position: [x, y, 0], scale: [0.4, 0.4, 1] });
    const colorMap = { ...mapOf([255, 255, 255, 0], [255, 255, 255, 255]), filter: 'nearest' };
    const instances = [0, 2.5].flatMap((x) => new SceneNode({ position: [x, 0, 0] }).localMatrix());
    const nodes = [
      square({ opacity: 0.1 }, at(-1, 0)),
      new Mesh({ shape: SQUARE, material: new PbrMaterial({ transmission: 1 }), ...at(0, 0) }),
      square({ colorMap, alphaMode: 'mask' }, at(1, 0)),
      square({ colorMap, alphaMode: 'blend' }, at(2, 0)),
      square({}, { ...at(0, 1), instances }),
      new Mesh({ shape: { mode: 'points', positions: Float32Array.of(0, 1, 0) } }),
    ];
    const { ids, meshes, depth, normals } = await geometryOf(group(...nodes));
    const places = [
      [-1, 0],
      [0, 0],
      [0.8, 0],
      [1.2, 0],
      [1.8, 0],
      [2.2, 0],
      [0.3, 1],
      [1, 1],
      [0, 1],
    ];
    expect(places.map((place) => ids[pixelOf([...place, 0])])).toEqual([1, 2, 0, 3, 0, 4, 5, 6, 7]);
    expect(meshes.map(({ mesh }) => nodes.indexOf(mesh))).toEqual([0, 1, 2, 3, 4, 4, 5]);
    expect(meshes.slice(3, 6).map(({ instance }) => instance)).toEqual([undefined, 0, 1]);
    expect([depth[0], ...normals.subarray(0, 3)]).toEqual([0, 0, 0, 0]);
  });

  test('shows the cap of a section, and a morphed shape', async () => {
    const camera = new OrthographicCamera({ position: [0, 0, 5] });
    const middle = 16 * WIDTH + 24;
    const cut = await geometryOf(
      new Mesh({ shape: createSphere() }),
      { section: { point: [0, 0, 0.25], normal: [0, 0, 1] } },
      camera,
    );
    expect([cut.depth[middle], cut.meshes[cut.ids[middle] - 1].mesh.name]).toEqual([4.75, 'section']);
    const shape = { ...SQUARE, morphTargets: [{ positions: SQUARE.normals }] };
    expect((await geometryOf(new Mesh({ shape, morphWeights: [0.5] }), {}, camera)).depth[middle]).toBe(4.5);
  });

  test('is of the last render, for a band too', async () => {
    const [scene, camera] = [new Mesh({ shape: createSphere(), scale: [3, 3, 3] }), pinhole()];
    const whole = await geometryOf(scene);
    const renderer = await createRenderer(backend, { height: 16 });
    expect(() => renderer.readGeometry()).toThrow(/call render first/);
    renderer.renderPart(scene, camera, {}, { x: 0, y: -16, width: WIDTH, height: HEIGHT });
    scene.position = camera.position = [9, 9, 9];
    const band = renderer.readGeometry();
    expect(band.ids).toEqual(whole.ids.subarray(16 * WIDTH));
    expectNear(band.depth, [...whole.depth.subarray(16 * WIDTH)], 1e-5);
  });
});
