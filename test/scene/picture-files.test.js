// Ordinary glTF files that need more than a literal reading to give a good picture.
import { describe, expect, it, onTestFinished } from 'vitest';
import { LIMITS } from '../../src/core/limits.js';
import { halve } from '../../src/formats/image/halve.js';
import { encodePng, loadModel, renderModel } from '../../src/scene/index.js';
import { halvingsToFit } from '../../src/scene/model/texture-budget.js';
import { dataUri, Gltf, TRIANGLE } from '../formats/gltf/support.js';
import { makeImage, pixelAt } from '../formats/helpers.js';

const bytesOf = (gltf) => Buffer.from(JSON.stringify(gltf));
const draw = (gltf, options) => renderModel(bytesOf(gltf), { width: 32, height: 32, ...options });

async function textured(image) {
  const gltf = new Gltf();
  gltf.primitive.attributes.TEXCOORD_0 = gltf.accessor([0, 0, 1, 0, 0, 1], 'VEC2');
  gltf.primitive.material = 0;
  gltf.materials = [{ pbrMetallicRoughness: { baseColorTexture: { index: 0 } } }];
  gltf.textures = [{ source: 0 }];
  gltf.images = [{ uri: dataUri(await encodePng(image)) }];
  return gltf;
}

describe('textures past the limit on memory', () => {
  it('are halved, the largest first, and no further than needed', () => {
    const all = LIMITS.textureBytes;
    expect(halvingsToFit([all / 2, all / 2])).toEqual([0, 0]);
    expect(halvingsToFit([all, all / 8])).toEqual([1, 0]);
    expect(halvingsToFit(Array(5).fill(all))).toEqual(Array(5).fill(2));
  });

  it('keep their light, their alpha and their last row and column', () => {
    const image = makeImage(3, 3, (x, y) => (x === 2 && y === 2 ? [1, 2, 3, 4] : Array(4).fill(255 * (x % 2))));
    expect(pixelAt(halve(image, true), 0, 0)).toEqual([188, 188, 188, 128]);
    expect(pixelAt(halve(image, false), 0, 0)).toEqual([128, 128, 128, 128]);
    expect(pixelAt(halve(image, true), 1, 1)).toEqual([1, 2, 3, 4]);
  });

  it('are drawn smaller, with a warning', async () => {
    const gltf = await textured(makeImage(16, 16, (x) => [200, 40, 40, 255 - (x % 2)]));
    const [whole, limit] = [await draw(gltf), LIMITS.textureBytes];
    onTestFinished(() => Object.assign(LIMITS, { textureBytes: limit }));
    LIMITS.textureBytes = 1000;
    expect(await draw(gltf)).toEqual({ ...whole, warnings: [expect.stringMatching(/made smaller/)] });
    const { root } = await loadModel(bytesOf(gltf));
    expect([...root.traverse()].at(-1).material.colorMap.image.width).toBe(8);
  });
});

it('warns of textures that a primitive has no coordinates for', async () => {
  const gltf = await textured(makeImage(1, 1, () => [0, 0, 0, 255]));
  gltf.materials[0].pbrMetallicRoughness.baseColorTexture.texCoord = 1;
  expect((await draw(gltf)).warnings).toEqual([expect.stringMatching(/materials\[0\].*TEXCOORD_1/)]);
});

describe("a file's lights", () => {
  function litBy(light) {
    const gltf = new Gltf();
    gltf.primitive.material = 0;
    gltf.materials = [{ pbrMetallicRoughness: { baseColorFactor: [0.6, 0.02, 0.02, 1], metallicFactor: 0 } }];
    gltf.extensions = { KHR_lights_punctual: { lights: [light] } };
    gltf.scenes[0].nodes.push(
      gltf.nodes.push({ translation: [0, 0, 6], extensions: { KHR_lights_punctual: { light: 0 } } }) - 1,
    );
    return gltf;
  }
  const greenOf = (picture) => pixelAt(picture, 8, 22)[1];

  it.each([
    { type: 'directional', intensity: 683 },
    { type: 'point', intensity: 54351 },
  ])('are dimmed from $intensity as a $type light, unless an exposure is given', async (light) => {
    const [dimmed, kept] = [
      await draw(litBy(light), { view: 'front' }),
      await draw(litBy(light), { view: 'front', exposure: 1 }),
    ];
    expect([greenOf(dimmed) < 150, dimmed.warnings]).toEqual([true, [expect.stringMatching(/dimmed/)]]);
    expect([greenOf(kept) > 230, kept.warnings]).toEqual([true, []]);
  });

  it('are kept at ordinary strengths', async () => {
    const gltf = litBy({ type: 'directional', intensity: 10 });
    expect(await draw(gltf)).toEqual(await draw(gltf, { exposure: 1 }));
  });

  it('are kept if they point away', async () => {
    const beside = (light, rotation) => {
      const gltf = litBy({ type: 'directional', intensity: 3 });
      gltf.extensions.KHR_lights_punctual.lights.push(light);
      const extensions = { KHR_lights_punctual: { light: 1 } };
      gltf.scenes[0].nodes.push(gltf.nodes.push({ translation: [0, 0, -3], rotation, extensions }) - 1);
      return draw(gltf, { environment: 'none' });
    };
    const alone = await draw(litBy({ type: 'directional', intensity: 3 }), { environment: 'none' });
    expect(await beside({ type: 'spot', spot: {}, intensity: 1e5 }, [0, 0, 0, 1])).toEqual(alone);
  });

  it('are missed when there is no environment either', async () => {
    expect((await draw(new Gltf(), { environment: 'none' })).warnings).toEqual([expect.stringMatching(/no lights/)]);
  });
});

it.each([
  [
    'a cut-off that its opacity is below',
    (gltf, primitive) => {
      gltf.materials = [{ alphaMode: 'MASK', pbrMetallicRoughness: { baseColorFactor: [1, 1, 1, 0.2] } }];
      primitive.material = 0;
    },
  ],
  [
    'a joint of scale 0',
    (gltf, primitive) => {
      primitive.attributes.JOINTS_0 = gltf.accessor(new Uint8Array(12), 'VEC4');
      primitive.attributes.WEIGHTS_0 = gltf.accessor(Array(3).fill([1, 0, 0, 0]).flat(), 'VEC4');
      gltf.skins = [{ joints: [gltf.nodes.push({ translation: [30, 0, 0], scale: [0, 0, 0] }) - 1] }];
      gltf.nodes[1].skin = 0;
    },
  ],
])('does not frame a part that is hidden by %s', async (_, hide) => {
  const gltf = new Gltf();
  const primitive = structuredClone(gltf.primitive);
  gltf.meshes.push({ primitives: [primitive] });
  gltf.scenes[0].nodes.push(gltf.nodes.push({ mesh: 1, translation: [30, 0, 0] }) - 1);
  hide(gltf, primitive);
  expect((await draw(gltf)).data).toEqual((await draw(new Gltf())).data);
});

it.each([
  [
    'morph targets',
    (gltf) => {
      gltf.primitive.targets = [{ POSITION: gltf.accessor([0, 0, 0, 1, 0, 0, 0, 0, 0], 'VEC3') }];
      gltf.meshes[0].weights = [0.3];
    },
  ],
  [
    'instances',
    (gltf) => {
      const attributes = { TRANSLATION: gltf.accessor([0, 0, 0, 0.7, 0.2, -1], 'VEC3') };
      gltf.nodes[0].extensions = { EXT_mesh_gpu_instancing: { attributes } };
    },
  ],
])('draws a far-off mesh with %s as it does one at zero', async (_, extend) => {
  const [near, far] = await Promise.all(
    [0, 4e6].map((offset) => {
      const gltf = new Gltf(TRIANGLE.map((value) => value + offset));
      extend(gltf);
      return draw(gltf);
    }),
  );
  expect(far.data.filter((value, at) => Math.abs(value - near.data[at]) > 2).length).toBeLessThan(8);
});

it("finds a camera by its node's name, and takes a number that is no index for a name", async () => {
  const gltf = new Gltf();
  gltf.cameras = [{ name: '2024', type: 'perspective', perspective: { yfov: 1, znear: 0.1 } }];
  gltf.scenes[0].nodes.push(gltf.nodes.push({ name: 'Hero', camera: 0, translation: [0, 0, 3] }) - 1);
  gltf.scenes[0].name = '7';
  const byIndex = await draw(gltf, { camera: 0 });
  expect([await draw(gltf, { camera: 'Hero' }), await draw(gltf, { camera: 2024, scene: 7 })]).toEqual([
    byIndex,
    byIndex,
  ]);
});

it('draws the same picture after others of other sizes, and after one that failed', async () => {
  const gltf = await textured(makeImage(16, 16, (x) => [16 * x, 0, 0, 255]));
  const options = { threads: 1, samples: 1, groundShadow: true, shadows: true };
  const first = await draw(gltf, { ...options, threads: 2 });
  await draw(gltf, { ...options, width: 48 });
  await expect(draw(gltf, { ...options, camera: 1 })).rejects.toThrow(/no camera/);
  expect(await draw(gltf, options)).toEqual(first);
});
