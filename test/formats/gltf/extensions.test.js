import { describe, expect, it } from 'vitest';
import { fixture } from '../helpers.js';
import { Gltf, nodesIn, primitivesIn } from './support.js';

describe('KHR_node_visibility', () => {
  const visible = (value) => ({ KHR_node_visibility: { visible: value } });

  it('hides the meshes and lights at and below a node, and keeps its cameras', async () => {
    const gltf = new Gltf();
    gltf.extensionsRequired = ['KHR_node_visibility'];
    gltf.extensions = { KHR_lights_punctual: { lights: [{ type: 'point' }] } };
    gltf.cameras = [{ type: 'perspective', perspective: { yfov: 1, znear: 1 } }];
    gltf.nodes = [
      { mesh: 0, children: [1], extensions: visible(true) },
      { mesh: 0, children: [2], extensions: visible(false) },
      { mesh: 0, camera: 0, extensions: { ...visible(true), KHR_lights_punctual: { light: 0 } } },
    ];
    const parts = nodesIn(await gltf.parse()).map((node) => ['mesh', 'light', 'camera'].filter((key) => node[key]));
    expect(parts).toEqual([['mesh'], [], ['camera']]);
  });

  it('is named when it leaves nothing to draw', async () => {
    const gltf = new Gltf();
    gltf.nodes[0].extensions = visible(false);
    await expect(gltf.parse()).rejects.toThrow('KHR_node_visibility hides');
  });
});

it('takes the centre of CESIUM_RTC, in which z is up, as the origin', async () => {
  const gltf = Object.assign(new Gltf(), { extensionsRequired: ['CESIUM_RTC'] });
  gltf.extensions = { CESIUM_RTC: { center: [3900000.25, 310000.5, 5020000.75] } };
  expect((await gltf.parse()).origin).toEqual([3900000.25, 5020000.75, -310000.5]);
});

it('reads the image of EXT_texture_avif', async () => {
  const gltf = Object.assign(new Gltf(), { extensionsRequired: ['EXT_texture_avif'], images: [{ uri: 'a.avif' }] });
  gltf.textures = [{ extensions: { EXT_texture_avif: { source: 0 } } }];
  gltf.materials = [{ pbrMetallicRoughness: { baseColorTexture: { index: 0 } } }];
  gltf.primitive.material = 0;
  const { material } = await gltf.parsePrimitive({ files: { 'a.avif': fixture('ramps/plain.avif') } });
  expect(await material.colorMap.image.decode()).toMatchObject({ width: 37, height: 35 });
});

describe('VRM', () => {
  it.each([
    ['0', { VRM: { materialProperties: [{ shader: 'VRM/MToon' }] } }, {}, [0, 1, 0, 0]],
    ['1', { VRMC_vrm: {} }, { VRMC_materials_mtoon: {} }, [0, 0, 0, 1]],
  ])('version %s faces +z, with MToon unlit and no warning', async (_, extensions, ofMaterial, rotation) => {
    const gltf = Object.assign(new Gltf(), { extensions, materials: [{ extensions: ofMaterial }] });
    gltf.extensionsUsed = Object.keys({ ...extensions, ...ofMaterial });
    gltf.primitive.material = 0;
    const model = await gltf.parse();
    expect([model.nodes[0].rotation, primitivesIn(model)[0].material.unlit, model.warnings]).toEqual([
      rotation,
      true,
      [],
    ]);
  });

  it('may write -1 for an index that is absent', async () => {
    const gltf = new Gltf();
    Object.assign(gltf.nodes[0], { skin: -1, camera: -1 });
    Object.assign(gltf.primitive, { indices: -1, material: -1, targets: [{ POSITION: 0, NORMAL: -1 }] });
    expect((await gltf.parsePrimitive()).targets).toEqual([{ positions: expect.any(Float32Array) }]);
  });
});
