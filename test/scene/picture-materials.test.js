import { describe, expect, it } from 'vitest';
import { encodePng, renderModel } from '../../src/scene/index.js';
import { DecodeQueue } from '../../src/scene/model/decode-queue.js';
import { pixelsIn } from '../cli/support.js';
import { Gltf } from '../formats/gltf/support.js';

describe('OBJ lines and points', () => {
  const colorOf = async (statements, kd) => {
    const files = { 'a.mtl': Buffer.from(`newmtl a\nKd ${kd}\n`) };
    const text = `mtllib a.mtl\nv 0 0 0\nv 1 1 0\nusemtl a\n${statements}\n`;
    const picture = await renderModel(Buffer.from(text), { files, width: 32, samples: 1 });
    return pixelsIn(picture)
      .find(({ rgba }) => rgba[3] === 255)
      .rgba.slice(0, 3);
  };

  it.each([
    ['l 1 2', '1 1 1'],
    ['l 1 2', '0.8 0.8 0.8'],
    ['p 1 2', '1 1 1'],
    ['v 2 2 2 1 0 0\nusemtl none\nl 1 2', '1 1 1'],
  ])('show on a white page: %j with Kd %s', async (statements, kd) => {
    expect(Math.max(...(await colorOf(statements, kd)))).toBeLessThan(200);
  });

  it('keep a colour of their own', async () => {
    expect(await colorOf('l 1 2', '1 1 0')).toEqual([255, 255, 0]);
    expect(await colorOf('l 1 2', '0 0 0')).toEqual([0, 0, 0]);
  });
});

it('an image that is shared across samplers and colour spaces draws as separate copies do', async () => {
  const data = Uint8ClampedArray.of(200, 90, 40, 255, 30, 160, 220, 255, 120, 120, 250, 255, 250, 200, 130, 255);
  const uri = `data:image/png;base64,${Buffer.from(await encodePng({ width: 2, height: 2, data })).toString('base64')}`;
  const draw = (sources) => {
    const gltf = new Gltf();
    gltf.primitive.attributes.TEXCOORD_0 = gltf.accessor([0, 0, 3, 0, 0, 3], 'VEC2');
    gltf.images = sources.map(() => ({ uri }));
    gltf.samplers = [{ magFilter: 9728 }, { wrapS: 33071, wrapT: 33648 }];
    gltf.textures = sources.map((source, index) => ({ source, sampler: index % 2 }));
    gltf.materials = [
      { pbrMetallicRoughness: { baseColorTexture: { index: 0 }, metallicRoughnessTexture: { index: 2 } } },
      { pbrMetallicRoughness: { baseColorTexture: { index: 1 }, metallicFactor: 0 }, normalTexture: { index: 3 } },
    ];
    gltf.meshes = [0, 1].map((material) => ({ primitives: [{ ...gltf.primitive, material }] }));
    gltf.nodes = [{ mesh: 0 }, { mesh: 1, translation: [1, 0, 0] }];
    gltf.scenes = [{ nodes: [0, 1] }];
    return renderModel(Buffer.from(JSON.stringify(gltf)), { width: 48 });
  };
  const separate = await draw([0, 1, 2, 3]);
  expect(new Set(pixelsIn(separate).map(({ rgba }) => rgba.join())).size).toBeGreaterThan(50);
  expect(await draw([0, 0, 0, 0])).toEqual(separate);
});

it('an image that fails ahead of its turn fails at its turn, and not as an unhandled rejection', async () => {
  const slow = { pixels: 1e7, decode: () => new Promise((resolve) => setTimeout(resolve, 20, 'first')) };
  const failing = { pixels: 1e7, decode: () => Promise.reject(new RangeError('no memory')) };
  const queue = new DecodeQueue([slow, failing], undefined, { stop() {} });
  expect(await queue.next()).toBe('first');
  await expect(queue.next()).rejects.toThrow('no memory');
});
