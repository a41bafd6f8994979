import { describe, expect, it } from 'vitest';
import { parseModel } from '../../../src/formats/index.js';
import { rgbaPng, toBytes } from '../helpers.js';
import { dataUri, Gltf, nodesIn, TRIANGLE, trianglesIn } from './support.js';

const PNG = rgbaPng(1, 1, () => [1, 2, 3, 255]);

describe('files', () => {
  it('is told by content, after a byte order mark', async () => {
    expect(trianglesIn(await parseModel(toBytes(`\ufeff\r\n${JSON.stringify(new Gltf())}`)))).toBe(1);
  });

  it.each([
    ['a%20b.bin', 'a b.bin'],
    ['a b.bin', 'a b.bin'],
    ['a%20b.bin', 'a%20b.bin'],
    ['100%.bin', '100%.bin'],
  ])('finds the URI %s at %s', async (uri, path) => {
    const gltf = new Gltf();
    gltf.buffers[0].uri = uri;
    const files = { [path]: new Uint8Array(Float32Array.from(TRIANGLE).buffer) };
    expect([...(await gltf.parsePrimitive({ files })).positions]).toEqual(TRIANGLE);
  });
});

describe('scenes', () => {
  const twoScenes = () =>
    Object.assign(new Gltf(), {
      nodes: ['a', 'b'].map((name) => ({ name, mesh: 0 })),
      scenes: [{ nodes: [0] }, { name: 'night', nodes: [1] }],
    });
  const shown = async (gltf, options) => (await gltf.parse(options)).nodes.map(({ name }) => name).join();

  it('shows the one asked for, or the default, or the first, or every tree', async () => {
    expect(await shown(twoScenes(), { scene: 'night' })).toBe('b');
    expect(await shown(Object.assign(twoScenes(), { scene: 1 }), { scene: 0 })).toBe('a');
    expect(await shown(Object.assign(twoScenes(), { scene: 1 }))).toBe('b');
    expect(await shown(twoScenes())).toBe('a');
    expect(await shown(Object.assign(twoScenes(), { scenes: undefined }))).toBe('a,b');
    expect(trianglesIn(await Object.assign(new Gltf(), { scenes: undefined, nodes: undefined }).parse())).toBe(1);
    await expect(shown(twoScenes(), { scene: 'day' })).rejects.toThrow('no scene "day" (it has: 0, 1 "night")');
  });

  it('draws a child once if the scene lists it too', async () => {
    const gltf = Object.assign(new Gltf(), { nodes: [{ mesh: 0 }, { children: [0] }], scenes: [{ nodes: [0, 1] }] });
    expect((await gltf.parse()).nodes.map(({ children }) => children.length)).toEqual([1]);
  });

  it('reads a chain of 100,000 nodes', async () => {
    const nodes = Array.from({ length: 1e5 }, (_, i) => (i < 1e5 - 1 ? { children: [i + 1] } : { mesh: 0 }));
    expect(nodesIn(await Object.assign(new Gltf(), { nodes }).parse())).toHaveLength(1e5);
  });

  it("splits an animated node's mirroring matrix", async () => {
    const gltf = new Gltf();
    gltf.nodes[0].matrix = [-2, 0, 0, 0, 0, 3, 0, 0, 0, 0, 4, 0, 5, 6, 7, 1];
    const sampler = { input: gltf.accessor([0, 1, 2], 'SCALAR'), output: 0, interpolation: 'STEP' };
    gltf.animations = [{ samplers: [sampler], channels: [{ sampler: 0, target: { node: 0, path: 'translation' } }] }];
    const { nodes, animations } = await gltf.parse();
    expect(nodes[0]).toMatchObject({ matrix: undefined, translation: [5, 6, 7], scale: [-2, 3, 4] });
    expect(animations).toMatchObject([{ duration: 2, channels: [{ node: nodes[0], interpolation: 'step' }] }]);
  });

  it.each([
    [[0, 2, 1], 'out of order'],
    [[0, 1, Number.NaN], 'not finite'],
    [[0, 1, 2, 3], 'need 12'],
  ])('leaves out a channel with the times %j', async (times, fault) => {
    const gltf = new Gltf();
    const samplers = [{ input: gltf.accessor(times, 'SCALAR'), output: 0 }];
    gltf.animations = [{ samplers, channels: [{ sampler: 0, target: { node: 0, path: 'scale' } }] }];
    expect(await gltf.parse()).toMatchObject({
      animations: [{ channels: [] }],
      warnings: [expect.stringContaining(fault)],
    });
  });

  it('reads cameras and lights, and leaves out a broken camera', async () => {
    const gltf = Object.assign(new Gltf(), {
      nodes: [{ mesh: 0, camera: 0, extensions: { KHR_lights_punctual: { light: 0 } } }, { camera: 1 }],
      scenes: undefined,
      cameras: [0.5, 0].map((yfov) => ({ type: 'perspective', perspective: { yfov, znear: 1 } })),
      extensions: { KHR_lights_punctual: { lights: [{ type: 'spot', intensity: 7 }] } },
    });
    const { nodes, warnings } = await gltf.parse();
    expect(nodes[0]).toMatchObject({ camera: { yfov: 0.5 }, light: { intensity: 7, outerConeAngle: Math.PI / 4 } });
    expect([nodes[1].camera, warnings]).toEqual([undefined, [expect.stringContaining('yfov 0')]]);
  });
});

describe('materials', () => {
  function textured(material, images) {
    const gltf = Object.assign(new Gltf(), { materials: [material], images });
    gltf.textures = images.map((_, source) => ({ source }));
    gltf.primitive.material = 0;
    return gltf;
  }

  it('reads only the images that show, and names a missing one', async () => {
    const material = { normalTexture: { index: 0 }, emissiveTexture: { index: 1 } };
    const gltf = textured(material, [{ uri: 'gone%20now.png' }, { uri: 'black.png' }, { uri: 'unused.png' }]);
    const asked = new Set();
    const model = await gltf.parse({ readSideFile: (path) => void asked.add(decodeURI(path)) });
    expect([...asked]).toEqual(['gone now.png']);
    expect([trianglesIn(model), model.warnings]).toEqual([1, [expect.stringContaining('"gone now.png"')]]);
  });

  it("follows a transform's own set of coordinates", async () => {
    const extensions = { KHR_texture_transform: { texCoord: 3, rotation: 1 } };
    const gltf = textured({ normalTexture: { index: 0 }, occlusionTexture: { index: 0, extensions } }, [
      { uri: dataUri(PNG) },
    ]);
    for (const set of [0, 3]) gltf.primitive.attributes[`TEXCOORD_${set}`] = gltf.accessor(Array(6).fill(set), 'VEC2');
    const { uvs, uvs1, material } = await gltf.parsePrimitive();
    expect([uvs[0], uvs1[0], material.normalMap.uvSet]).toEqual([0, 3, 0]);
    expect(material.occlusionMap).toMatchObject({ uvSet: 1, transform: { rotation: 1, scale: [1, 1] } });
    expect([...(await material.occlusionMap.image.decode()).data]).toEqual([1, 2, 3, 255]);
  });

  it('reads specular-glossiness and emissive strength, and names an extension that it lacks', async () => {
    const extensions = {
      KHR_materials_pbrSpecularGlossiness: { diffuseFactor: [1, 0, 0, 0.5], glossinessFactor: 0.25 },
      KHR_materials_emissive_strength: { emissiveStrength: 4 },
    };
    const gltf = textured({ extensions, emissiveFactor: [0, 1, 0] }, []);
    gltf.extensionsUsed = [...Object.keys(extensions), 'EXT_made_up'];
    const { nodes, warnings } = await gltf.parse();
    const expected = { shading: 'specular-glossiness', opacity: 0.5, glossiness: 0.25, emissive: [0, 4, 0] };
    expect(nodes[0].mesh.primitives[0].material).toMatchObject(expected);
    expect(warnings).toEqual([expect.stringContaining('EXT_made_up')]);
  });
});
