// A number that is not finite, or that overflows once it is multiplied, is the file's fault and never the caller's.
import { describe, expect, it } from 'vitest';
import { renderModel } from '../../src/scene/index.js';
import { dataUri, Gltf } from '../formats/gltf/support.js';
import { rgbaPng } from '../formats/helpers.js';

const PNG = rgbaPng(2, 1, (x) => [200 * x, 128, 255, 255]);
const IDENTITY = [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1];
const OPTIONS = { width: 8, samples: 1, threads: 1 };

/** Nothing if the model is drawn, or is refused for a fault of its own. */
async function wrongError(bytes, options) {
  const error = await renderModel(bytes, { ...OPTIONS, ...options }).then(
    () => undefined,
    (thrown) => thrown,
  );
  return error && error.code !== 'MODEL_INVALID' ? `${error.code}: ${error.message}` : undefined;
}

/** A file with a number in every place that takes one. `floats` stands for each list of binary numbers in turn. */
function everything(floats = (values) => values) {
  const gltf = new Gltf(floats([0, 0, 0, 1, 0, 0, 0, 1, 0]));
  const accessor = (values, type) => gltf.accessor(floats(values), type);
  const thrice = (...values) => accessor([...values, ...values, ...values], `VEC${values.length}`);
  Object.assign(gltf.primitive.attributes, {
    NORMAL: thrice(0, 0, 1),
    TANGENT: thrice(1, 0, 0, 1),
    TEXCOORD_0: thrice(0.5, 0.5),
    COLOR_0: thrice(1, 1, 1, 1),
    JOINTS_0: gltf.accessor(new Uint8Array(12), 'VEC4'),
    WEIGHTS_0: thrice(1, 0, 0, 0),
  });
  Object.assign(gltf.primitive, { material: 0, targets: [{ POSITION: thrice(0, 0, 2), NORMAL: thrice(0, 2, 0) }] });
  gltf.meshes[0].weights = [2];
  const transform = { offset: [0, 0], scale: [2, 2], rotation: 1 };
  gltf.materials = [
    {
      pbrMetallicRoughness: {
        baseColorFactor: [1, 1, 1, 1],
        baseColorTexture: { index: 0, extensions: { KHR_texture_transform: transform } },
        metallicFactor: 0,
        roughnessFactor: 1,
      },
      normalTexture: { index: 0, scale: 1 },
      emissiveFactor: [2, 0, 0],
      alphaMode: 'MASK',
      alphaCutoff: 0.5,
      extensions: {
        KHR_materials_emissive_strength: { emissiveStrength: 2 },
        KHR_materials_ior: { ior: 1.5 },
        KHR_materials_specular: { specularFactor: 1, specularColorFactor: [1, 1, 1] },
      },
    },
  ];
  Object.assign(gltf, { textures: [{ source: 0 }], images: [{ uri: dataUri(PNG) }] });
  const spot = { innerConeAngle: 0.1, outerConeAngle: 1 };
  const lights = [{ type: 'spot', color: [9, 1, 1], intensity: 9, range: 20, spot }, { type: 'directional' }];
  gltf.extensions = { KHR_lights_punctual: { lights } };
  gltf.cameras = [
    { type: 'perspective', perspective: { yfov: 1, znear: 0.1, aspectRatio: 1 } },
    { type: 'orthographic', orthographic: { xmag: 2, ymag: 2, znear: 0.1, zfar: 20 } },
  ];
  const attributes = { TRANSLATION: thrice(0, 0, 0), ROTATION: thrice(0, 0, 0.6, 0.8), SCALE: thrice(2, 2, 2) };
  const light = (index) => ({ KHR_lights_punctual: { light: index } });
  gltf.nodes = [
    { children: [1, 2, 3, 4, 5], matrix: IDENTITY.with(0, 2) },
    { mesh: 0, skin: 0 },
    { mesh: 0, weights: [2], extensions: { EXT_mesh_gpu_instancing: { attributes } } },
    { mesh: 0, translation: [1, 0, 0], rotation: [0, 0, 0, 1], scale: [2, 2, 2] },
    { camera: 0, translation: [0, 0, 9], scale: [1, 1, 1], extensions: light(0) },
    { camera: 1, matrix: IDENTITY.with(14, 9), extensions: light(1) },
  ];
  gltf.skins = [{ joints: [3], inverseBindMatrices: accessor(IDENTITY, 'MAT4') }];
  const channels = [
    ['translation', thrice(1, 0, 0)],
    ['rotation', thrice(0, 0, 0, 1)],
    ['scale', thrice(1, 1, 1)],
    ['weights', accessor([0, 1, 0], 'SCALAR')],
  ];
  const input = accessor([0, 1, 2], 'SCALAR');
  gltf.animations = [
    {
      samplers: channels.map(([, output]) => ({ input, output })),
      channels: channels.map(([path], sampler) => ({ sampler, target: { node: 3, path } })),
    },
  ];
  return gltf;
}

const VIEWS = [{ shadows: true, groundShadow: true, time: 0.5 }, { camera: 0, exposure: 1 }, { camera: 1 }];

async function wrongErrors(label, text) {
  const errors = [];
  for (const view of VIEWS) errors.push(await wrongError(Buffer.from(text), view));
  return errors.filter(Boolean).map((error) => `${label} ${error}`);
}

describe('glTF', { timeout: 120_000 }, () => {
  it('draws the file that the others damage', async () => {
    const { data, warnings } = await renderModel(Buffer.from(JSON.stringify(everything())), OPTIONS);
    expect([data.some(Boolean), warnings]).toEqual([true, []]);
  });

  it.each(['1e999', 'NaN', '3.3e38', '1e-320'])('with %s for any number of its JSON', async (word) => {
    const { accessors, bufferViews, buffers, images, asset, ...rest } = everything();
    const fixed = JSON.stringify({ accessors, bufferViews, buffers, images, asset }).slice(0, -1);
    const text = JSON.stringify(rest).slice(1);
    const errors = [];
    for (const { 0: number, index } of text.matchAll(/(?<=[:,[])[\d.]+/g)) {
      const before = text.slice(0, index);
      errors.push(
        ...(await wrongErrors(before.slice(-40), `${fixed},${before}${word}${text.slice(index + number.length)}`)),
      );
    }
    expect(errors).toEqual([]);
  });

  it.each([NaN, Infinity, 3.3e38])('with %s in any accessor', async (value) => {
    const errors = [];
    for (let list = 0; list < everything().accessors.length - 1; list++) {
      for (const damage of [(values) => values.with(0, value), (values) => values.map(() => value)]) {
        let count = 0;
        const gltf = everything((values) => (count++ === list ? damage(values) : values));
        errors.push(...(await wrongErrors(`list ${list}`, JSON.stringify(gltf))));
      }
    }
    expect(errors).toEqual([]);
  });

  it.each([{ mesh: 0 }, { camera: 0 }])('names the node at which transforms overflow, above %j', async (leaf) => {
    const gltf = everything();
    gltf.scenes[0].nodes.push(gltf.nodes.length);
    for (let depth = 0; depth < 12; depth++)
      gltf.nodes.push({ scale: [1e30, 1e30, 1e30], children: [gltf.nodes.length + 1] });
    gltf.nodes.push(leaf);
    await expect(renderModel(Buffer.from(JSON.stringify(gltf)), OPTIONS)).rejects.toMatchObject({
      code: 'MODEL_INVALID',
      message: expect.stringMatching(/nodes\[7\]/),
    });
  });

  it('names the node at which an animation overflows', async () => {
    const gltf = new Gltf();
    gltf.nodes = Array.from({ length: 12 }, (_, index) => ({ name: `arm ${index}`, children: [index + 1] }));
    gltf.nodes.push({ mesh: 0 });
    const samplers = [{ input: gltf.accessor([0], 'SCALAR'), output: gltf.accessor([1e30, 1e30, 1e30], 'VEC3') }];
    const channels = gltf.nodes.map((_, node) => ({ sampler: 0, target: { node, path: 'scale' } }));
    gltf.animations = [{ samplers, channels }];
    const picture = renderModel(Buffer.from(JSON.stringify(gltf)), { ...OPTIONS, time: 0 });
    await expect(picture).rejects.toMatchObject({ code: 'MODEL_INVALID', message: expect.stringMatching(/"arm 1"/) });
  });

  it('names the fault of a camera that is asked for', async () => {
    const text = JSON.stringify(everything()).replace('"ymag":2', '"ymag":1e999');
    await expect(renderModel(Buffer.from(text), { ...OPTIONS, camera: 1 })).rejects.toMatchObject({
      code: 'MODEL_INVALID',
      message: expect.stringMatching(/cameras\[1\].orthographic.ymag/),
    });
  });
});

const TEXTS = {
  'a.obj':
    'mtllib a.mtl\nv 0 0 0 1 1 1\nv 1 0 0 1 1 1\nv 0 1 0 1 1 1\nvt 0 0\nvn 0 0 1\nusemtl a\nf 1/1/1 2/1/1 3/1/1\nl 1 2\np 3\n',
  'a.mtl':
    'newmtl a\nKd 1 1 1\nKs 1 1 1\nKe 1 0 0\nNs 9\nd 1\nTr 0\nTf 1 1 1\nmap_Kd -s 2 2 -o 1 1 a.png\nbump -bm 1 a.png\n',
  'a.stl':
    'solid\nfacet normal 0 0 1\nouter loop\nvertex 0 0 0\nvertex 1 0 0\nvertex 0 1 0\nendloop\nendfacet\nendsolid\n',
  'a.ply': `ply\nformat ascii 1.0\nelement vertex 3\n${'x y z nx ny nz s t red green blue alpha'.replace(/(\w+) ?/g, 'property float $1\n')}element face 1\nproperty list uchar int vertex_indices\nend_header\n 0 0 0 0 0 1 0 0 1 1 1 1\n 1 0 0 0 0 1 0 0 1 1 1 1\n 0 1 0 0 0 1 0 0 1 1 1 1\n3 0 1 2\n`,
};
TEXTS['cloud.ply'] = TEXTS['a.ply'].replace('face 1', 'face 0').replace(/3 0 1 2\n$/, '');

it.each(Object.keys(TEXTS))('%s with any number not finite', { timeout: 60_000 }, async (name) => {
  const errors = [];
  for (const word of ['nan', '-1e999', '3.3e38']) {
    for (const { 0: number, index } of TEXTS[name].matchAll(/(?<= )\d+/g)) {
      const text = TEXTS[name].slice(0, index) + word + TEXTS[name].slice(index + number.length);
      const files = { 'a.png': PNG, 'a.mtl': Buffer.from(name === 'a.mtl' ? text : TEXTS['a.mtl']) };
      const [model, bytes] = name === 'a.mtl' ? ['a.obj', TEXTS['a.obj']] : [name, text];
      const error = await wrongError(Buffer.from(bytes), { name: model, files, groundShadow: true });
      if (error) errors.push(`${word} at ${index}: ${error}`);
    }
  }
  expect(errors).toEqual([]);
});

it.each([NaN, Infinity, 3.3e38])('binary STL with %s for any number', async (value) => {
  for (let place = 0; place < 12; place++) {
    const numbers = Float32Array.of(0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 1, 0).with(place, value);
    const bytes = Buffer.concat([
      Buffer.alloc(80),
      Buffer.of(1, 0, 0, 0),
      Buffer.from(numbers.buffer),
      Buffer.alloc(2),
    ]);
    expect(await wrongError(bytes, { name: 'a.stl' })).toBeUndefined();
  }
});
