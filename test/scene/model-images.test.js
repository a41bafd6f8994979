import { deflateSync } from 'node:zlib';
import { describe, expect, it, vi } from 'vitest';
import { loadModel, renderModel } from '../../src/scene/index.js';
import { DecodeQueue } from '../../src/scene/model/decode-queue.js';
import { dataUri, Gltf } from '../formats/gltf/support.js';
import { imageInCase, makeImage, parseObj, pixelAt, pngChunk, primitivesOf, rgbaPng } from '../formats/helpers.js';

const GREEN = rgbaPng(2, 2, () => [0, 255, 0, 255]);
const bytesOf = (gltf) => Buffer.from(JSON.stringify(gltf));

/** Black, at one bit a pixel. Without `rows` it has no pixels, and a decoder would refuse it. */
function blankPng(side, rows = side) {
  const header = Buffer.of(0, 0, side >> 8, side & 255, 0, 0, side >> 8, side & 255, 1, 0, 0, 0, 0);
  const pixels = deflateSync(Buffer.alloc(rows * (1 + Math.ceil(side / 8))));
  const chunks = [pngChunk('IHDR', header), pngChunk('IDAT', pixels), pngChunk('IEND', [])];
  return Uint8Array.from([...GREEN.subarray(0, 8), ...chunks.flat()]);
}

function unlitWith(texture, uris) {
  const gltf = new Gltf();
  gltf.primitive.attributes.TEXCOORD_0 = gltf.accessor([0, 0, 1, 0, 0, 1], 'VEC2');
  gltf.primitive.material = 0;
  const extensions = { KHR_materials_unlit: {} };
  gltf.materials = [{ pbrMetallicRoughness: { baseColorTexture: { index: 0 } }, extensions }];
  return bytesOf(Object.assign(gltf, { textures: [texture], images: uris.map((uri) => ({ uri })) }));
}

describe("a texture's fallback", () => {
  const [webp, ktx2] = [imageInCase('webp-lossless'), imageInCase('ktx2-uastc')];
  const texture = { source: 2, extensions: { KHR_texture_basisu: { source: 0 }, EXT_texture_webp: { source: 1 } } };
  const model = unlitWith(texture, ['a.ktx2', 'a.webp', 'a.png']);

  it.each([
    ['missing', {}],
    ['damaged', { 'a.ktx2': ktx2.slice(0, 110), 'a.webp': webp.slice(0, 32) }],
    ['of no known format', { 'a.ktx2': Buffer.from('text'), 'a.webp': Buffer.from('more text') }],
    ['past a limit', { 'a.ktx2': blankPng(20000, 0), 'a.webp': blankPng(11000, 0) }],
  ])('is drawn if the images before it are %s', async (_, files) => {
    const picture = await renderModel(model, { files: { ...files, 'a.png': GREEN }, width: 32, view: 'front' });
    expect(pixelAt(picture, 8, 22)).toEqual([0, 255, 0, 255]);
    expect(picture.warnings).toEqual([expect.stringMatching(/a\.ktx2/), expect.stringMatching(/a\.webp/)]);
  });

  it('is not looked for while the first choice decodes', async () => {
    expect((await loadModel(model, { files: { 'a.ktx2': ktx2 } })).warnings).toEqual([]);
  });

  it('does not start a decoding thread again once it is stopped', async () => {
    const image = makeImage(2, 1, (x) => [x, 0, 0, 0]);
    const fallbacks = new Set([async () => ({ decode: (decoder) => decoder() })]);
    const remote = { decode: vi.fn(), stop() {} };
    const queue = new DecodeQueue([{ pixels: 1e7, decode: async () => {}, fallbacks }], async () => image, remote);
    expect(await queue.next()).toBe(image);
    expect(remote.decode).not.toHaveBeenCalled();
  });
});

it('an image made of two files does not start a decoding thread again once it is stopped', async () => {
  const image = makeImage(2, 1, (x) => [x, 0, 0, 0]);
  const calls = [];
  const remote = { decode: async () => calls.push('decode') && image, stop: () => calls.push('stop') };
  const decode = (decoder) => decoder().then(() => decoder());
  const queue = new DecodeQueue([{ pixels: 1e7, decode }], async () => image, remote);
  expect(await queue.next()).toBe(image);
  expect([calls[0], calls.lastIndexOf('decode')]).toEqual(['decode', 0]);
});

describe('an image of one colour', () => {
  async function imageOf(png) {
    const { root } = await loadModel(unlitWith({ source: 0 }, [dataUri(png)]));
    return [...root.traverse()].at(-1).material.colorMap.image;
  }

  it('becomes one texel', async () => {
    expect(await imageOf(blankPng(4096))).toEqual(makeImage(1, 1, () => [0, 0, 0, 255]));
  });

  it('but for the alpha of its last texel stays whole', async () => {
    expect((await imageOf(rgbaPng(5, 5, (x, y) => [9, 9, 9, x + y === 8 ? 254 : 255]))).width).toBe(5);
  });
});

describe("the pixels decoded grow with a model's bytes", () => {
  /** How many of an OBJ file's images reach a decoder. */
  async function decoded(count, side, padding = 0) {
    const names = Array.from({ length: count }, (_, index) => `${index}.png`);
    const files = Object.fromEntries(names.map((name) => [name, blankPng(side, 0)]));
    files['a.mtl'] = `${names.map((name) => `newmtl ${name}\nmap_Kd ${name}\n`).join('')}#${' '.repeat(padding)}`;
    const faces = names.map((name) => `usemtl ${name}\nf 1/1 2/1 3/1\n`).join('');
    const model = await parseObj(`mtllib a.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\n${faces}`, files);
    const decoder = vi.fn(async () => undefined);
    for (const { material } of primitivesOf(model)) await material.colorMap.image.decode(decoder);
    expect(model.warnings.filter((text) => /limit for files/.test(text))).toHaveLength(
      count - decoder.mock.calls.length,
    );
    return decoder.mock.calls.length;
  }

  it('from eight 4K maps or two 8K maps in the smallest file', async () => {
    expect([await decoded(30, 4096), await decoded(3, 8192), await decoded(4, 11585, 68_000)]).toEqual([8, 2, 0]);
  });

  it('to all that a model may have, in under a megabyte', async () => {
    expect([await decoded(30, 4096, 800_000), await decoded(4, 11585, 800_000)]).toEqual([30, 4]);
  });

  it("counting the model's own file", async () => {
    const model = unlitWith({ source: 0 }, [dataUri(blankPng(11585, 0))]);
    const warningsOf = async (padding) =>
      (await loadModel(Buffer.concat([model, Buffer.alloc(padding, ' ')]))).warnings;
    expect(await warningsOf(0)).toEqual([expect.stringMatching(/limit for files/)]);
    expect(await warningsOf(300_000)).toEqual([expect.stringMatching(/cannot be decoded/)]);
  });
});
