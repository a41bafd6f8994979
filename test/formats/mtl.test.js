import { describe, expect, it } from 'vitest';
import { normalMapSpace } from '../../src/formats/index.js';
import { casePath, loadModel, makeImage, parseObj, pixelAt, primitivesOf, rgbaPng, writePng } from './helpers.js';

const FACE = 'v 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nf 1/1 2/1 3/1\n';
const RED = rgbaPng(1, 1, () => [255, 0, 0, 255]);
const materialOf = (model) => primitivesOf(model)[0].material;
const load = (statements, files) =>
  parseObj(`mtllib a.mtl\nusemtl m\n${FACE}`, { 'a.mtl': `newmtl m\n${statements}`, 'red.png': RED, ...files });
const material = async (statements, files) => materialOf(await load(statements, files));

describe('MTL statements', () => {
  it.each([
    ['Kd 1 0.5 0', { color: [1, expect.closeTo(0.214, 3), 0] }],
    ['\tKD 1 # grey', { color: [1, 1, 1] }],
    ['Kd 255 102 0', { color: [1, expect.closeTo(0.133, 3), 0] }],
    ['Kd 0 0 0\nmap_Kd red.png', { color: [1, 1, 1] }],
    ['Kd 0 0 0\nmap_Kd gone.png', { color: Array(3).fill(expect.closeTo(0.604, 3)) }],
    ['Kd 0.4 0.4 0.4\nmap_Kd red.png', { color: [1, 1, 1] }],
    ['Kd 0.2 0.2 0.2\nmap_Kd red.png', { color: Array(3).fill(expect.closeTo(0.033, 3)) }],
    ['Kd 1 1 0\nmap_Kd red.png', { color: [1, 1, 0] }],
    ['Ks 0.4 0.4 0.4\nNs 1', { specular: [0, 0, 0] }],
    ['illum 4\nTf 0.25 0.25 0.25', { opacity: 0.25 }],
    ['illum 4\nTf 0 0 0', { opacity: 1 }],
    ['illum 4\nTf 0.25 0.25 0.25\nd 1', { opacity: 1 }],
    ['Ks 1 1 1\nNs 250', { specular: [1, 1, 1], shininess: 250 }],
    ['Ks 1 1 1\nNs 0', { specular: [0, 0, 0], shininess: 1 }],
    ['Ks 1 1 1\nillum 1', { specular: [0, 0, 0] }],
    ['map_Ks red.png', { specular: [1, 1, 1], specularMap: { image: { name: 'red.png' } } }],
    ['Pr 0.25\nPm 1\nNi 1.25', { shading: 'metallic-roughness', roughness: 0.25, metallic: 1, ior: 1.25 }],
    ['Pm 0\nNs 30\nNi 1\nTf 1 1 1', { roughness: 0.5, metallic: 0, ior: undefined, transmission: 0 }],
    [
      'Pm 0\nmap_Pm red.png\nmap_Pr red.png\nNs 30',
      { metallic: 1, roughness: 1, roughnessMap: { image: { name: 'red.png' } } },
    ],
    ['map_Pm gone.png\nmap_Pr gone.png', { metallic: 0, roughness: 0.5 }],
    [
      'Pr 0\nPs 0.5\nPc 1\nPcr 0.25\naniso 0.5\nanisor 0.5\nTf 1 1 1',
      {
        roughness: 0,
        sheenColor: [0.5, 0.5, 0.5],
        clearcoat: 1,
        clearcoatRoughness: 0.25,
        anisotropy: 0.5,
        anisotropyRotation: Math.PI,
        transmission: 1,
      },
    ],
    ['Ke 0 5 0', { emissive: [0, 5, 0] }],
    ['Ke 0 0 0\nmap_Ke red.png', { emissive: [1, 1, 1] }],
    ['Ke 1 1 1\nmap_Ke gone.png', { emissive: [0, 0, 0] }],
    ['d -halo 0.25', { opacity: 0.25 }],
    ['Tr 0.25', { opacity: 0.75 }],
    ['d 0.75\nTr 0.5', { opacity: 0.75 }],
    ['Tr 1', { opacity: 1 }],
    ['d 0', { opacity: 1 }],
    ['map_Kd red.png\nmap_d red.png', { opacityMap: undefined }],
    ['map_Bump -bm 0.5 red.png', { normalScale: 0.5 }],
    ['bump -imfchan l red.png -bm 2', { normalScale: 2 }],
    ['map_Kd -clamp on "red.png"', { colorMap: { wrapS: 'clamp', wrapT: 'clamp' } }],
    ['map_Kd -s 2 3 1 -o -0.5 .25 red.png', { colorMap: { transform: { scale: [2, 3], offset: [-0.5, -2.25] } } }],
  ])('reads %j', async (statements, expected) => {
    expect(await material(statements)).toMatchObject(expected);
  });

  it.each(['1.png', 'wall - old  2.png', 'wall #2.png', '-s.png', 'Stein ä.png'])(
    'finds %j after options',
    async (name) => {
      expect((await material(`map_Kd -s 2 2 ${name}`, { [name]: RED })).colorMap.image.name).toBe(name);
    },
  );

  it('reads the channel that -imfchan names', async () => {
    const { roughnessMap, metallicMap } = await material('map_Pr -imfchan r red.png\nmap_Pm -imfchan g red.png');
    expect(pixelAt(await roughnessMap.image.decode(), 0, 0)).toEqual([255, 255, 255, 255]);
    expect(pixelAt(await metallicMap.image.decode(), 0, 0)).toEqual([0, 0, 0, 255]);
  });

  it('takes one number for -bm, and the next for the start of a name', async () => {
    expect((await material('bump -bm 1 01 normal.png', { '01 normal.png': RED })).normalMap.image.name).toBe(
      '01 normal.png',
    );
  });

  it('finds a texture named in a Windows code page if only one fits, or says why not', async () => {
    const files = { 'a.mtl': Buffer.from('newmtl m\nmap_Kd T\xfcr.png', 'latin1'), 'Tür.png': RED };
    expect((await load('', files)).warnings).toEqual([]);
    const model = await load('', { ...files, 'Tör.png': RED });
    expect(model.warnings).toEqual([expect.stringMatching(/not found.*as UTF-8/)]);
  });

  it.each([
    ['in a Windows code page', '\xca\xf0', '\xc7\xe5'],
    ['that end in a number sign and a number', 'Material # 1', 'Material # 2'],
    ['that end in a backslash', 'C:\\a\\', 'C:\\b\\'],
  ])('tells apart names %s', async (_, red, blue) => {
    const model = await parseObj(Buffer.from(`mtllib a.mtl\nusemtl ${red}\n${FACE}usemtl ${blue}\n${FACE}`, 'latin1'), {
      'a.mtl': Buffer.from(`newmtl ${red}\nKd 1 0 0\nnewmtl ${blue}\nKd 0 0 1`, 'latin1'),
    });
    expect(primitivesOf(model).flatMap(({ material }) => material.color)).toEqual([1, 0, 0, 0, 0, 1]);
  });

  it('uses the only material of a file that has no usemtl', async () => {
    expect(materialOf(await parseObj(`mtllib a.mtl\n${FACE}`, { 'a.mtl': 'newmtl m\nKd 0 1 0' })).color).toEqual([
      0, 1, 0,
    ]);
  });

  it('keeps vertex colours beside a plain material that no face uses', async () => {
    const model = await parseObj(`mtllib a.mtl\n${FACE.replace(/^v .*/gm, '$& 0 0 1')}`, {
      'a.mtl': 'newmtl m\nKd 1 0 0',
    });
    expect(materialOf(model)).toBeUndefined();
  });

  it('takes a number after a name for a comment if no material has it', async () => {
    const model = await parseObj(`mtllib a.mtl\nusemtl m # 1\n${FACE}`, { 'a.mtl': 'newmtl m\nKd 1 0 0' });
    expect(materialOf(model).color).toEqual([1, 0, 0]);
  });

  it('warns of a texture that no face has coordinates for', async () => {
    const files = { 'a.mtl': 'newmtl m\nmap_Kd red.png', 'red.png': RED };
    const { warnings } = await parseObj(`mtllib a.mtl\nusemtl m\n${FACE.replaceAll('/1', '')}`, files);
    expect(warnings).toEqual([expect.stringMatching(/"red.png".*no texture coordinates/)]);
  });

  it('leaves out vertex colours beside a texture', async () => {
    const files = { 'a.mtl': 'newmtl m\nmap_Kd red.png', 'red.png': RED };
    const model = await parseObj(`mtllib a.mtl\nusemtl m\n${FACE.replace(/^v .*/gm, '$& 0.5 0 0')}`, files);
    expect(primitivesOf(model)[0].colors).toBeUndefined();
  });

  it('keeps an invisible material beside a visible one', async () => {
    const model = await parseObj(`mtllib a.mtl\nusemtl a\n${FACE}usemtl b\n${FACE}`, {
      'a.mtl': 'newmtl a\nd 0\nnewmtl b',
    });
    expect(primitivesOf(model).map((primitive) => primitive.material.opacity)).toEqual([0, 1]);
  });
});

describe('material libraries', () => {
  it('reads several, with spaces in their names, and finds textures beside them', async () => {
    const model = await parseObj(`mtllib my a.mtl sub\\b.mtl\nusemtl Material #1\n${FACE}usemtl Material #2\n${FACE}`, {
      'my a.mtl': 'newmtl Material #1\nKd 0 1 0\nnewmtl unused\nmap_Kd gone.png',
      'sub/b.mtl': 'newmtl Material #2\nmap_Kd red.png',
      'sub/red.png': RED,
    });
    const [one, two] = primitivesOf(model).map((primitive) => primitive.material);
    expect(one.color).toEqual([0, 1, 0]);
    expect(pixelAt(await two.colorMap.image.decode(), 0, 0)).toEqual([255, 0, 0, 255]);
    expect(model.warnings).toEqual([]);
  });

  it('warns of a missing library, material or texture', async () => {
    expect((await parseObj(`mtllib a.mtl\nusemtl m\n${FACE}`)).warnings).toEqual([
      expect.stringMatching(/"a.mtl".*not found/),
    ]);
    expect((await load('', { 'a.mtl': 'newmtl x' })).warnings).toEqual(['material "m" is not defined']);
    expect((await load('map_Kd gone.png')).warnings).toEqual([expect.stringMatching(/"gone.png".*not found/)]);
    expect((await load('map_Kd a.mtl')).warnings).toEqual([expect.stringMatching(/"a.mtl".*unknown image format/)]);
  });

  it("falls back on the library of the model's own name", async () => {
    const model = await parseObj(`mtllib old.mtl\nusemtl m\n${FACE}`, { 'model.mtl': 'newmtl m\nKd 0 0 1' });
    expect(materialOf(model).color).toEqual([0, 0, 1]);
  });

  it('decodes an image only when asked, and warns if it is damaged', async () => {
    const model = await load('map_Kd red.png', { 'red.png': RED.subarray(0, 45) });
    expect(model.warnings).toEqual([]);
    expect(await materialOf(model).colorMap.image.decode()).toBeUndefined();
    expect(model.warnings).toEqual([expect.stringMatching(/"red.png".*truncated/)]);
  });

  it("leaves out images past the limit on a model's pixels", async () => {
    const names = ['0', '1', '2', '3', '4'];
    const model = await parseObj(`mtllib a.mtl\n${names.map((name) => `usemtl ${name}\n${FACE}`).join('')}`, {
      'a.mtl': names.map((name) => `newmtl ${name}\nmap_Kd ${name}\n`).join(''),
      ...names.map(() => writePng({ width: 16384, height: 8192, colorType: 0, depth: 1 })),
    });
    expect(model.warnings).toEqual([expect.stringMatching(/"4".*pixels in all/)]);
  });

  it.each(['spaces', 'backslashes', 'letter-case', 'drive-letter', 'tr-one'])('reads the case %s', async (name) => {
    const model = await loadModel(casePath(`mtl/${name}/model.obj`));
    expect(pixelAt(await materialOf(model).colorMap.image.decode(), 0, 0)).toEqual([255, 0, 0, 255]);
    expect([materialOf(model).opacity, model.warnings]).toEqual([1, []]);
  });

  it('uses a texture outside the folder only under a wider root', async () => {
    const denied = await loadModel(casePath('root/obj/model.obj'));
    expect(materialOf(denied).colorMap).toBeUndefined();
    expect(denied.warnings).toEqual([expect.stringMatching(/outside\.png.*--root/)]);
    expect(
      materialOf(await loadModel(casePath('root/obj/model.obj'), { root: casePath('root') })).colorMap,
    ).toBeDefined();
  });
});

describe('maps', () => {
  const decoded = async (keyword, field, samplesAt) =>
    (await material(`${keyword} map.png`, { 'map.png': rgbaPng(8, 8, samplesAt) }))[field].image.decode();

  it('takes opacity from alpha if there is any, and otherwise from grey', async () => {
    expect(pixelAt(await decoded('map_d', 'opacityMap', () => [255, 255, 255, 40]), 0, 0)[0]).toBe(40);
    expect(pixelAt(await decoded('map_d', 'opacityMap', () => [90, 90, 90, 255]), 0, 0)[0]).toBe(90);
  });

  it('keeps a bump map that holds normals', async () => {
    expect(pixelAt(await decoded('map_Bump', 'normalMap', () => [204, 128, 230, 255]), 3, 3)).toEqual([
      204, 128, 230, 255,
    ]);
  });

  it('turns heights into normals that lean downhill', async () => {
    const [x, y, z] = pixelAt(
      await decoded('bump', 'normalMap', (x, y) => [...Array(3).fill(16 * (x + y)), 255]),
      3,
      3,
    );
    // It rises by a quarter texel to the right and down the image, so the normal is along (-1, 1, 4).
    expect([x, y, z]).toEqual([97, 158, 248]);
  });

  it('tells object space from tangent space', () => {
    const arc = (angle) =>
      makeImage(64, 2, (x, y) => {
        const normal = [Math.sin((x / 64 - 0.5) * angle), 0, Math.cos((x / 64 - 0.5) * angle)];
        return y === 0 ? [0, 0, 0, 255] : [...normal.map((value) => 127.5 * (value + 1)), 255];
      });
    expect([normalMapSpace(arc(Math.PI)), normalMapSpace(arc(2 * Math.PI))]).toEqual(['tangent', 'object']);
  });
});
