import { mat4, quat, vec2, vec3 } from 'gl-matrix';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { srgbToLinear } from '../../src/core/srgb.js';
import { createRasterizer } from '../../src/index.js';
import { measureFileLights } from '../../src/scene/file-lights.js';
import {
  createBox,
  createPlane,
  createSphere,
  DirectionalLight,
  frameCamera,
  Mesh,
  OrthographicCamera,
  PbrMaterial,
  PerspectiveCamera,
  PhongMaterial,
  SceneNode,
  SceneRenderer,
} from '../../src/scene/index.js';
import { createStage, expectNear, group, mapOf, panorama, SQUARE, square } from './support.js';

const SIDE = 32;
const front = () => new OrthographicCamera({ position: [0, 0, 5] });

async function createRenderer(backend, side = SIDE) {
  const rasterizer = await createRasterizer({ width: side, height: side, samples: 4, backend });
  onTestFinished(() => rasterizer.dispose());
  return new SceneRenderer(rasterizer);
}

describe.each(['wasm', 'js'])('on %s', (backend) => {
  test('pick finds the triangle and the point under each pixel', async () => {
    const renderer = await createRenderer(backend);
    const ball = new Mesh({ shape: createSphere({ segments: 12 }), scale: [-2, 1.5, 1] }).rotate([1, 2, 3], 40);
    const camera = new PerspectiveCamera().orbit({ target: [0, 0, 0], distance: 3, yaw: 20, pitch: 30 });
    renderer.render(ball, camera, { section: { point: [0, 0.5, 0], normal: [0, 1, 0] } });
    const { ids, depth, meshes } = renderer.readGeometry();
    const { positions, indices } = ball.shape;
    const corner = (element) => vec3.transformMat4([], positions.subarray(3 * indices[element]), ball.worldMatrix());
    const area = (a, b, c) => vec3.length(vec3.cross([], vec3.sub([], b, a), vec3.sub([], c, a)));
    const seen = new Set();
    for (let at = 0; at < ids.length; at += 3) {
      const hit = renderer.pick((at % SIDE) + 0.9, at / SIDE);
      expect(hit?.mesh).toBe(meshes[ids[at] - 1]?.mesh);
      seen.add(hit?.mesh.name);
      if (hit?.mesh !== ball) continue;
      expect(hit.depth).toBeCloseTo(depth[at], 4);
      const [a, b, c] = [0, 1, 2].map((nth) => corner(3 * hit.triangle + nth));
      const parts = area(hit.point, a, b) + area(hit.point, b, c) + area(hit.point, c, a);
      expect(parts / area(a, b, c)).toBeLessThan(1.02);
    }
    expect(seen).toEqual(new Set([undefined, '', 'section']));
    expect(renderer.pick(-1, 0)).toBeUndefined();
    expect(() => renderer.pick(Number.NaN, 0)).toThrow(/x and y/);
  });

  test('pick looks through holes, and finds instances, points and lines', async () => {
    const renderer = await createRenderer(backend);
    const colorMap = { ...mapOf([0, 0, 0, 0], [0, 0, 0, 255]), filter: 'nearest' };
    const instances = [-2, -1].flatMap((z) => mat4.fromTranslation([], [0, 0, z]));
    const [leaf, wall] = [square({ colorMap, alphaMode: 'mask' }), square({}, { instances })];
    const positions = Float32Array.of(-0.5, 0.53, 1, 0.5, 0.53, 1, -1, -0.53, 1, 1, -0.53, 1);
    const [points, lines] = ['points', 'lines'].map((mode) => new Mesh({ shape: { mode, positions } }));
    renderer.render(group(leaf, wall, points, lines), front());
    expect(renderer.pick(28, 20)).toMatchObject({ mesh: leaf, instance: undefined, triangle: 0, depth: 5 });
    expect(renderer.pick(4, 12)).toMatchObject({ mesh: wall, instance: 1, triangle: 1, normal: [0, 0, 1] });
    expectNear(renderer.pick(4, 12).point, [-11.5 / 16, 3.5 / 16, -1]);
    expect([renderer.pick(24, 8), renderer.pick(16, 24)]).toMatchObject([
      { mesh: points, triangle: 1 },
      { mesh: lines, triangle: 1 },
    ]);
  });

  test('pick finds a skinned and morphed shape where it is drawn', async () => {
    const renderer = await createRenderer(backend);
    const joint = new SceneNode({ position: [0.5, 0, 0], scale: [0.25, 0.25, 2] });
    const shape = {
      ...SQUARE,
      joints: new Uint8Array(4),
      weights: new Float32Array(4).fill(1),
      morphTargets: [{ positions: SQUARE.normals }],
    };
    const mesh = new Mesh({ shape, skin: { joints: [joint] }, morphWeights: [0.5] });
    for (const middle of [24, 8]) {
      joint.position[0] = middle / 16 - 1;
      renderer.render(group(joint, mesh), front());
      expect(renderer.pick(16, 16)).toBeUndefined();
      expect([renderer.pick(middle + 2, 18).triangle, renderer.pick(middle - 3, 13).triangle]).toEqual([0, 1]);
      expectNear(renderer.pick(middle + 2, 18).point, [(middle + 2.5) / 16 - 1, -2.5 / 16, 1]);
    }
  });

  test.each([
    ['solid', {}],
    ['blended', { opacity: 0.6 }],
    ['glass', { transmission: 1, thickness: 0.3, roughness: 0 }],
    ['bumpy', { normalMap: mapOf([200, 160, 220, 255]) }],
  ])('%s instances look like as many meshes, in draws that do not grow with them', async (_, options) => {
    const material = new PbrMaterial({ color: [0.8, 0.4, 0.2], metallic: 0, roughness: 0.4, ...options });
    const shape = createSphere({ segments: 8 });
    const matrices = Array.from({ length: 12 }, (_, at) =>
      new SceneNode({ position: [(at % 4) - 1.5, (at >> 2) - 1, 0], scale: [at % 3 ? 1 : -0.7, 0.5 + at / 20, 1.2] })
        .rotate([1, 2, 3], 30 * at)
        .localMatrix(),
    );
    const renderer = await createRenderer(backend);
    const draws = vi.spyOn(renderer.rasterizer, 'draw');
    const draw = (...nodes) => {
      const wall = new Mesh({
        shape: createPlane({ width: 5, height: 4 }),
        material: new PbrMaterial({ metallic: 0 }),
        position: [0, 0, -0.7],
      });
      const scene = group(...nodes, wall, new DirectionalLight({ position: [1, 1, 2] }).lookAt([0, 0, 0]));
      draws.mockClear();
      renderer.render(scene, new PerspectiveCamera({ position: [0, 0, 5] }), {
        shadows: true,
        occlusion: true,
        shadowMapSize: 64,
        environment: panorama(() => [0.4, 0.4, 0.4]),
      });
      return { count: draws.mock.calls.length, pixels: renderer.readPixels().data, ...renderer.readGeometry() };
    };
    const apart = draw(...matrices.map((matrix) => new Mesh({ shape, material, matrix })));
    const together = draw(new Mesh({ shape, material, instances: matrices.flat() }));
    expect(together.ids).toEqual(apart.ids);
    expectNear(together.normals, [...apart.normals], 0.01);
    expect(apart.pixels.filter((value, at) => Math.abs(value - together.pixels[at]) > 2).length).toBeLessThan(12);
    expect(draw(new Mesh({ shape, material, instances: [matrices, matrices].flat(2) })).count).toBe(together.count);
  });

  describe.each(['rgba8', 'srgba8', 'rgba16f', 'rgba32f'])('a target of %s', (format) => {
    const ball = (options, position) =>
      new Mesh({
        shape: createSphere({ segments: 16 }),
        material: new PbrMaterial({ metallic: 0, ...options }),
        position,
      });

    test.each(['#4080c0', 'environment'])('has the light that the frame shows, on %s', async (background) => {
      const scene = group(
        ball({ color: [0.5, 0.2, 0.1] }, [-0.4, 0.4, -1]),
        ball({ color: [0.2, 0.6, 0.1], unlit: true }, [0.5, 0.5, 0]),
        ball({ color: [0.9, 0.7, 0.7], transmission: 1, thickness: 0.2, roughness: 0.1 }, [-0.2, -0.3, 0.5]),
      );
      const environment = panorama((_, y) => [0.5, 0.5 + 0.2 * y, 0.4]);
      const options = { background, environment, toneMapping: 'none', edges: { width: 4, color: [0.2, 0.2, 0.5] } };
      const [shown, renderer] = [await createRenderer(backend), await createRenderer(backend, 1)];
      shown.render(scene, front(), options);
      const target = renderer.rasterizer.createRenderTarget({
        width: SIDE,
        height: SIDE,
        samples: 4,
        color: { format },
      });
      renderer.render(scene, front(), { ...options, target });
      const [bytes, texels] = [shown.rasterizer.frame.color.read(), target.color.read()];
      if (format === 'rgba8') return expect(texels).toEqual(bytes);
      const lightOf = (byte) => srgbToLinear(byte / 255);
      const errors = [...bytes]
        .map((byte, at) => Math.abs(lightOf(byte) - (format === 'srgba8' ? lightOf(texels[at]) : texels[at])))
        .sort((a, b) => a - b);
      // Only where colours are mixed do the two differ.
      expect(errors[Math.floor(0.8 * errors.length)]).toBeLessThan(0.01);
      expect(errors.at(-1)).toBeLessThan(0.12);
    });
  });

  test('a float target keeps bright light through glass, and blends and resolves it linearly', async () => {
    const renderer = await createRenderer(backend);
    const target = renderer.rasterizer.createRenderTarget({
      width: 4,
      height: 4,
      samples: 4,
      color: { format: 'rgba16f' },
      depth: { format: 'depth24stencil8' },
    });
    const lamp = new Mesh({
      shape: SQUARE,
      material: new PbrMaterial({ color: [0, 0, 0], emissive: [8, 4, 2] }),
      position: [0, 0, -1],
    });
    const lightOf = (...nodes) => {
      renderer.render(group(...nodes), front(), { target, environment: null, exposure: 2 });
      return target.color.read({ x: 2, y: 2, width: 1, height: 1 });
    };
    expectNear(lightOf(lamp), [16, 8, 4, 1]);
    expectNear(lightOf(lamp, square({ color: [0, 0, 1], unlit: true, opacity: 0.5 })), [8, 4, 2.5, 1]);
    const pane = new PbrMaterial({ color: [0.5, 0.5, 0.5], metallic: 0, roughness: 0.05, transmission: 1 });
    expectNear(lightOf(lamp, new Mesh({ shape: SQUARE, material: pane })), [7.68, 3.84, 1.92, 1], 0.1);
    lamp.position = [1.25, 0, 0];
    expectNear(lightOf(lamp), [8, 4, 2, 0.5]);
    expect(renderer.readGeometry().width).toBe(4);
  });
});

test('a target that cannot hold a picture is refused', async () => {
  const { rasterizer, draw } = await createStage();
  const into = (options) => () =>
    draw(square(), undefined, { target: rasterizer.createRenderTarget({ width: 4, height: 4, ...options }) });
  expect(into({ depth: false })).toThrow(/a depth buffer/);
  expect(into({ color: { format: 'r32f' } })).toThrow(/the format of target/);
  expect(() => draw(square(), undefined, { target: { width: 4, height: 4 } })).toThrow(/createRenderTarget/);
});

test('a background may be written as in CSS', async () => {
  const { draw } = await createStage();
  expect(draw(group(), undefined, { background: '#4080C0' })()).toEqual([64, 128, 192, 255]);
  expect(() => draw(group(), undefined, { background: 'blue' })).toThrow(/such as #ffffff/);
});

test("gl-matrix's arrays draw as plain ones do", async () => {
  const { renderer } = await createStage();
  const [typed, plain] = [(array) => array, (array) => [...array]].map((as) => {
    const vector = (...values) => as(vec3.fromValues(...values));
    const colorMap = { ...mapOf([255, 0, 0, 255], [0, 255, 0, 255]), transform: { scale: as(vec2.fromValues(2, 1)) } };
    const material = new PbrMaterial({
      color: vector(1, 0.5, 0.25),
      sheenColor: vector(1, 0, 0),
      emissive: vector(0, 0, 0.5),
      colorMap,
    });
    const mesh = new Mesh({
      shape: createBox(),
      material,
      position: vector(1, 2, 3),
      scale: vector(1, 2, 1),
      matrix: as(mat4.create()),
      rotation: as(quat.fromEuler(quat.create(), 10, 20, 0)),
    });
    const light = new DirectionalLight({ color: vector(1, 1, 0.5) }).lookAt(vector(-1, -1, -1), vector(0, 1, 0));
    const [scene, camera] = [group(mesh.rotate(vector(0, 1, 0), 5), light), new PerspectiveCamera()];
    frameCamera(camera, scene, { target: vector(1, 2, 3) });
    const section = { point: vector(1, 2.5, 3), normal: vector(0, 1, 0) };
    renderer.render(scene, camera, {
      section,
      edges: { color: vector(0, 0, 1) },
      background: as(Float32Array.of(1, 1, 1, 1)),
    });
    const before = renderer.readPixels().data;
    material.color[1] = 1;
    renderer.render(scene.clone(), camera);
    return [before, renderer.readPixels().data];
  });
  expect(typed).toEqual(plain);
  expect(new Set(plain[0]).size).toBeGreaterThan(20);
});

describe('clone', () => {
  test('shares shapes and materials, and nothing that places a node', () => {
    const mesh = square({}, { name: 'leaf', position: [1, 2, 3], visible: false });
    const tree = group(group(mesh), new PerspectiveCamera({ name: 'leaf', fov: 20 }));
    group(tree);
    const copy = tree.clone();
    const leaf = copy.find('leaf');
    expect([leaf.shape === mesh.shape, leaf.material === mesh.material, leaf.visible]).toEqual([true, true, false]);
    leaf.position[0] = 9;
    expect([mesh.position, copy.parent, copy.find('root')]).toEqual([[1, 2, 3], undefined, undefined]);
    expect(copy.children[1].matrices(4, 3)).toEqual(tree.children[1].matrices(4, 3));
  });

  test('follows its own joints, and keeps the lights of a file as such', async () => {
    const { renderer, draw } = await createStage();
    const joint = new SceneNode({ name: 'joint' });
    const shape = { ...SQUARE, joints: new Uint8Array(4), weights: new Float32Array(4).fill(1) };
    const model = group(
      joint,
      new Mesh({ shape, material: new PhongMaterial({ color: [0.2, 0.2, 0.2] }), skin: { joints: [joint] } }),
      new DirectionalLight({ intensity: 500 }),
    );
    measureFileLights(model);
    const copy = model.clone();
    copy.find('joint').position = [0, 0, 1];
    const [original, cloned] = [model, copy].map((scene) => [draw(scene)(), renderer.pick(8, 8).depth]);
    expect([original[1], cloned]).toEqual([5, [original[0], 4]]);
  });
});
