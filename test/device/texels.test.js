import { expect, it } from 'vitest';
import { FORMATS } from '../../src/device/formats.js';
import { packRow, TEXEL_TYPES, texelLength, unpackRow } from '../../src/device/packing.js';
import { describeBackends } from '../pipeline/support.js';
import { prefixOf, texelsOf, UPLOADS } from '../webgl/formats.js';
import { seeded } from '../webgl/scenery.js';

const COUNT = 7 * 5 * 3;
/** Nothing is ever read in the packed floats, or as depth with stencil. */
const PACKABLE = UPLOADS.filter(({ format }) => !/^rg11|^rgb9|stencil/.test(format));

function packingOf({ format, Type }) {
  const { channels, types } = FORMATS[format];
  return { channels, type: types.find((type) => TEXEL_TYPES[type].Words === Type) };
}

/** The lowest value of a signed normalized type means the same as the next. */
function canonicalTexels(upload) {
  const texels = texelsOf(seeded(upload.format), upload, COUNT);
  return upload.format.endsWith('snorm') ? texels.map((value) => Math.max(value, -127)) : texels;
}

it.each(PACKABLE)('$format survives unpacking and packing', (upload) => {
  const [texels, packing, integers] = [canonicalTexels(upload), packingOf(upload), prefixOf(upload.format) !== ''];
  const [rgba, again] = [new Float64Array(4 * COUNT), new upload.Type(COUNT * texelLength(packing))];
  unpackRow(texels, 0, packing, integers, rgba);
  packRow(rgba, packing, integers, again, 0);
  expect(again).toEqual(texels);
});

describeBackends('a texture', (open) => {
  it.each(['rg11b10f', 'rgb9e5'])('of format %s holds no negative numbers', async (format) => {
    const texture = (await open()).createTexture({ width: 1, height: 1, format, data: Float32Array.of(-2, 0.5, 3) });
    expect([...texture.read()]).toEqual([0, 0.5, 3, 1]);
  });

  it.each([
    ['depth24stencil8', [0xffffff07, 0x000000c8]],
    ['depth32fstencil8', [0x3f800000, 7, 0, 200]],
  ])('of format %s takes depth and stencil together', async (format, words) => {
    const r = await open();
    const texture = r.createTexture({ width: 2, height: 1, format, data: Uint32Array.from(words) });
    const target = r.createRenderTarget({ depth: { texture } });
    expect([...target.readDepth().data, ...target.readStencil().data]).toEqual([1, 0, 7, 200]);
  });

  it('gives back the texels of every format', async () => {
    const r = await open();
    // Floats are rounded to halves, and 24 bits of depth to a float.
    const exact = PACKABLE.filter(
      ({ format, Type }) => !(format.endsWith('16f') && Type === Float32Array) && format !== 'depth24',
    );
    for (const upload of exact) {
      const { format, Type } = upload;
      const data = canonicalTexels(upload);
      const read = r.createTexture({ width: 7, height: 5, layers: 3, format, data }).read();
      const integers = prefixOf(format) !== '';
      const scale = read instanceof Uint8Array ? 255 : 1;
      const step = read.length / COUNT;
      const rgba = Float64Array.from({ length: 4 * COUNT }, (_, at) => read[step * (at >> 2) + (at % step)] / scale);
      const again = new Type(data.length);
      packRow(rgba, packingOf(upload), integers, again, 0);
      expect(again, format).toEqual(data);
    }
  });
});
