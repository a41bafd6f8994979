import { expect, it } from 'vitest';
import { loadModel, Mesh } from '../../src/scene/index.js';
import { dataUri, Gltf } from '../formats/gltf/support.js';
import { rgbaPng, toBytes } from '../formats/helpers.js';

const PNG = rgbaPng(1, 1, () => [10, 20, 30, 255]);
const FACE = 'v 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nf 1/1 2/1 3/1\n';
const STL =
  'solid\nfacet normal 0 0 1\nouter loop\nvertex 0 0 0\nvertex 1 0 0\nvertex 0 1 0\nendloop\nendfacet\nendsolid';

const load = (file, options) => loadModel(toBytes(typeof file === 'string' ? file : JSON.stringify(file)), options);
const meshOf = ({ root }) => [...root.traverse()].find((node) => node instanceof Mesh);

function textured(...materials) {
  const gltf = new Gltf();
  const uvs = gltf.accessor([0, 0, 1, 0, 0, 1], 'VEC2');
  Object.assign(gltf.primitive.attributes, { TEXCOORD_0: uvs, TEXCOORD_1: uvs });
  gltf.primitive.material = 0;
  return Object.assign(gltf, { materials, textures: [{ source: 0 }], images: [{ uri: dataUri(PNG) }] });
}

/** A reference to the texture, and the map that it should become: the offset tells them apart. */
const texture = (x) => ({ index: 0, extensions: { KHR_texture_transform: { offset: [x, 0] } } });
const map = (x) => ({ image: { width: 1 }, transform: { offset: [x, 0] } });

it.each([
  [
    { specular: { specularFactor: 0.5, specularTexture: texture(1), specularColorTexture: texture(2) } },
    { specularIntensity: 0.5, specularIntensityMap: map(1), specularColorMap: map(2) },
  ],
  [
    {
      transmission: { transmissionFactor: 0.5, transmissionTexture: texture(1) },
      volume: {
        thicknessFactor: 2,
        thicknessTexture: { ...texture(2), texCoord: 1 },
        attenuationColor: [1, 0, 1],
        attenuationDistance: 3,
      },
      dispersion: { dispersion: 4 },
      ior: { ior: 2 },
    },
    {
      transmission: 0.5,
      transmissionMap: map(1),
      thickness: 2,
      thicknessMap: { ...map(2), uvSet: 1 },
      attenuationColor: [1, 0, 1],
      attenuationDistance: 3,
      dispersion: 4,
      ior: 2,
    },
  ],
  [
    {
      diffuse_transmission: {
        diffuseTransmissionFactor: 0.5,
        diffuseTransmissionTexture: texture(1),
        diffuseTransmissionColorFactor: [0, 1, 0],
        diffuseTransmissionColorTexture: texture(2),
      },
    },
    {
      diffuseTransmission: 0.5,
      diffuseTransmissionMap: map(1),
      diffuseTransmissionColor: [0, 1, 0],
      diffuseTransmissionColorMap: map(2),
    },
  ],
  [
    {
      clearcoat: {
        clearcoatFactor: 7,
        clearcoatTexture: texture(1),
        clearcoatRoughnessFactor: 0.5,
        clearcoatRoughnessTexture: texture(2),
        clearcoatNormalTexture: { ...texture(3), scale: 2 },
      },
    },
    {
      clearcoat: 1,
      clearcoatMap: map(1),
      clearcoatRoughness: 0.5,
      clearcoatRoughnessMap: map(2),
      clearcoatNormalMap: map(3),
      clearcoatNormalScale: 2,
    },
  ],
  [
    {
      sheen: {
        sheenColorFactor: [1, 0, 0],
        sheenColorTexture: texture(1),
        sheenRoughnessFactor: 0.5,
        sheenRoughnessTexture: texture(2),
      },
    },
    { sheenColor: [1, 0, 0], sheenColorMap: map(1), sheenRoughness: 0.5, sheenRoughnessMap: map(2) },
  ],
  [
    {
      iridescence: {
        iridescenceFactor: 1,
        iridescenceTexture: texture(1),
        iridescenceThicknessMaximum: 50,
        iridescenceThicknessTexture: texture(2),
      },
    },
    {
      iridescence: 1,
      iridescenceMap: map(1),
      iridescenceIor: 1.3,
      iridescenceThicknessRange: [100, 50],
      iridescenceThicknessMap: map(2),
    },
  ],
  [
    { anisotropy: { anisotropyStrength: 0.5, anisotropyRotation: Math.PI, anisotropyTexture: texture(1) } },
    { anisotropy: 0.5, anisotropyRotation: 180, anisotropyMap: map(1) },
  ],
  [{ clearcoat: { clearcoatTexture: { index: 99 } } }, { clearcoat: 0, clearcoatMap: undefined }],
])('reads the material extensions of case %#', async (given, wanted) => {
  const extensions = Object.fromEntries(Object.entries(given).map(([name, value]) => [`KHR_materials_${name}`, value]));
  const names = Object.keys(extensions);
  const model = await load({ ...textured({ extensions }), extensionsUsed: names, extensionsRequired: names });
  expect(model.warnings).toEqual([]);
  expect(meshOf(model).material).toMatchObject(wanted);
});

it('keeps the uvs of an anisotropic material without maps, for its tangents', async () => {
  const gltf = textured({ extensions: { KHR_materials_anisotropy: { anisotropyStrength: 1 } } });
  expect(meshOf(await load(gltf)).shape.uvs).toHaveLength(6);
  delete gltf.primitive.attributes.TEXCOORD_0;
  expect((await load(gltf)).warnings).toEqual([]);
});

it('loads a variant by name or index, and decodes only its images', async () => {
  const gltf = textured({ name: 'plain', normalTexture: { index: 1 } }, { name: 'red', normalTexture: { index: 0 } });
  gltf.textures.push({ source: 1 });
  gltf.images.push({ uri: dataUri(PNG.slice(0, 45)) });
  gltf.extensions = { KHR_materials_variants: { variants: [{ name: 'Day' }, { name: 'Night' }] } };
  gltf.primitive.extensions = { KHR_materials_variants: { mappings: [{ material: 1, variants: [1] }] } };
  for (const [variant, name, warnings] of [
    [undefined, 'plain', 1],
    ['Day', 'plain', 1],
    ['Night', 'red', 0],
    [1, 'red', 0],
  ]) {
    const model = await load(gltf, { variant });
    expect([meshOf(model).material.name, model.variants, model.warnings.length]).toEqual([
      name,
      ['Day', 'Night'],
      warnings,
    ]);
  }
  await expect(load(gltf, { variant: 'Dusk' })).rejects.toThrow(/no variant "Dusk".*Day.*Night/);
  await expect(load(FACE, { variant: 0 })).rejects.toThrow(/no variant 0/);
});

it('gives `color` only to what has neither a material nor colours', async () => {
  const colorOf = async (file) => meshOf(await load(file, { color: [1, 0, 0] })).material.color;
  for (const bare of [STL, FACE, `${FACE}f 3/1 2/1 1/1`, new Gltf()]) expect(await colorOf(bare)).toEqual([1, 0, 0]);
  for (const own of [textured({}), FACE.replace(/^v .*/gm, '$& 0 0 1')]) expect(await colorOf(own)).toEqual([1, 1, 1]);
  await expect(load(STL, { color: 'red' })).rejects.toThrow(/color/);
});

it('stands an STL on z for `up: auto`, and nothing else', async () => {
  const upOf = async (file, up) => (await load(file, { up })).up;
  expect([await upOf(STL, 'auto'), await upOf(FACE, 'auto'), await upOf(STL), await upOf(FACE, 'z')]).toEqual([
    'z',
    'y',
    'y',
    'z',
  ]);
});
