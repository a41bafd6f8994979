import { describe, expect, it } from 'vitest';
import { boundsOf, Mesh, PbrMaterial } from '../../src/scene/index.js';
import { transformPoint } from '../../src/scene/math.js';
import { buildModel } from '../../src/scene/model/build.js';
import { sampleKeyframes } from '../../src/scene/model/keyframes.js';
import { MaterialBuilder } from '../../src/scene/model/materials.js';
import { expectNear, mapOf, SQUARE } from './support.js';

const floats = (...values) => new Float32Array(values);
const node = (fields) => ({ name: '', children: [], ...fields });
const squareNode = (primitive, fields) =>
  node({ mesh: { name: '', primitives: [{ mode: 'triangles', ...SQUARE, ...primitive }] }, ...fields });
async function build(nodes, fields, { uploadImage, ...options } = {}) {
  const materials = new MaterialBuilder();
  const model = buildModel({ nodes, origin: [0, 0, 0], warnings: [], ...fields }, materials, options);
  await materials.fillImages([], undefined, uploadImage);
  return model;
}

const meshOf = ({ root }) => [...root.traverse()].find((item) => item instanceof Mesh);

describe('keyframes', () => {
  const sample = (interpolation, times, values, time, path = 'weights') =>
    sampleKeyframes({ path, interpolation, times: floats(...times), values: floats(...values) }, time);

  it('steps at each key, and holds still outside them', () => {
    const at = (time) => sample('step', [0.05, 0.1, 0.1, 2], [1, 2, 3, 4], time)[0];
    expect([-1, 0.09, 0.1, 1.9, 2, 9].map(at)).toEqual([1, 1, 3, 3, 4, 4]);
  });

  it('follows a cubic exactly, given its values and slopes', () => {
    // t³ from 1 to 3. The outer tangents are not used.
    for (const t of [1, 1.3, 2, 2.9, 3]) expectNear(sample('cubic', [1, 3], [99, 1, 3, 27, 27, 99], t), [t ** 3]);
  });

  it('turns at an even rate, the short way round', () => {
    const aboutZ = (degrees) => [0, 0, Math.sin((degrees * Math.PI) / 360), Math.cos((degrees * Math.PI) / 360)];
    expectNear(sample('linear', [0, 4], [...aboutZ(0), ...aboutZ(200)], 1, 'rotation'), aboutZ(-40));
  });
});

it('chooses an animation by name or index, clamps or loops it, and returns to rest', async () => {
  const target = squareNode(
    { targets: [{ positions: new Float32Array(12).fill(1) }] },
    { translation: [1, 1, 7], weights: [1] },
  );
  const animation = (name, path, ...values) => ({
    name,
    duration: 2,
    channels: [{ node: target, path, interpolation: 'linear', times: floats(0, 2), values: floats(...values) }],
  });
  const animations = [animation('slide', 'translation', 0, 0, 0, 0, 0, 4), animation('swell', 'weights', 0, 20)];
  const model = await build([target], { animations });
  const depthAt = (options) => {
    model.pose(options);
    return boundsOf(model.root).min[2];
  };
  const poses = [{ time: 1 }, { time: 5 }, { time: 5, loop: true }, { time: -0.5, loop: true }];
  expect(poses.map(depthAt)).toEqual([3, 5, 3, 4]);
  expect([{ animation: 'swell', time: 1 }, { animation: 0 }, { animation: 1 }].map(depthAt)).toEqual([17, 1, 7]);
  model.rest();
  expect(boundsOf(model.root).min[2]).toBe(8);
  expect(() => model.pose({ animation: 'run' })).toThrow(/no animation "run".*0: slide, 1: swell/);
  expect(() => model.pose({ time: Number.NaN })).toThrow(/time.*NaN/);
});

it('builds, skins and measures a very deep tree', async () => {
  const chain = Array.from({ length: 20000 }, () => node({ translation: [0, 0, 1] }));
  for (let at = 1; at < chain.length; at++) chain[at - 1].children.push(chain[at]);
  const set = (joint, weight) => ({
    joints: new Uint16Array(16).fill(joint),
    weights: new Float32Array(16).fill(weight),
  });
  const mesh = squareNode({ influences: [set(19999, 3 / 16), set(3999, 1 / 16)] }, { skin: { joints: chain } });
  expectNear(boundsOf((await build([chain[0], mesh])).root).min, [-1, -1, 16000]);
});

it('stands a z-up model upright, with its origin', async () => {
  const { root } = await build([squareNode()], { origin: [10, 20, 30] }, { up: 'z' });
  expect(boundsOf(root)).toEqual({ min: [9, 30, -21], max: [11, 30, -19] });
});

it("keeps the order of the file's cameras, and crops no camera's view", async () => {
  const { cameras } = await build([
    node({ camera: { name: 'plan', index: 1, type: 'orthographic', xmag: 4, ymag: 1, near: 0, far: 9 } }),
    node({ camera: { name: 'eye', index: 0, type: 'perspective', yfov: Math.PI / 2, aspectRatio: 2, near: 1 } }),
  ]);
  const project = (camera, aspect, point) => transformPoint(camera.projectionMatrix(aspect, 0.5, 9), point);
  expect(cameras.map(({ name }) => name)).toEqual(['eye', 'plan']);
  expectNear(project(cameras[0], 1, [2, 1, -1]), [1, 0.5]);
  expectNear(project(cameras[0], 4, [2, 1, -1]), [0.5, 1]);
  expectNear(project(cameras[1], 1, [4, 1, -1]), [1, 0.25]);
});

it("converts a light's units", async () => {
  const light = {
    type: 'spot',
    intensity: 2 * Math.PI,
    range: 5,
    innerConeAngle: Math.PI / 6,
    outerConeAngle: Math.PI / 4,
  };
  const [spot] = (await build([node({ light })])).lights;
  expectNear([spot.intensity, spot.range, spot.innerAngle, spot.outerAngle], [2, 5, 30, 45]);
});

describe('images', () => {
  function painted(log, fields) {
    const texture = (name) => ({
      image: {
        pixels: 1,
        async decode() {
          log.push(`decode ${name}`);
          return mapOf([1, 2, 3, 255]).image;
        },
      },
    });
    const maps = ['color', 'emissive', 'normal', 'occlusion'].map((name) => [`${name}Map`, texture(name)]);
    const material = { shading: 'metallic-roughness', alphaMode: 'opaque', emissive: [0, 0, 0], occlusionStrength: 1 };
    const secondSet = { ...texture('second set'), uvSet: 1 };
    return squareNode({
      material: { ...material, ...Object.fromEntries(maps), roughness: 1, metallicRoughnessMap: secondSet, ...fields },
    });
  }

  it('decodes only those that can show', async () => {
    const log = [];
    expect(meshOf(await build([painted(log, { unlit: true })])).material).toBeInstanceOf(PbrMaterial);
    expect(log).toEqual(['decode color']);
  });

  it('hands each over before the next is decoded, and keeps none', async () => {
    const log = [];
    const uploadImage = (image, materials) => log.push(`upload ${image.data.length} for ${materials.length}`);
    const { material } = meshOf(await build([painted(log)], {}, { uploadImage }));
    expect(log).toEqual(['normal', 'occlusion', 'color'].flatMap((name) => [`decode ${name}`, 'upload 4 for 1']));
    expect(material.colorMap.image.data).toHaveLength(0);
  });
});
