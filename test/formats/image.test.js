import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { decodeImage, encodePng } from '../../src/formats/index.js';
import { fixture, makeImage, pixelAt, pngChunk, rgbaPng, toBytes, writePng, writeTga } from './helpers.js';

function expectNear(actual, expected, tolerance) {
  expect(actual.length).toBe(expected.length);
  expect(Math.max(...Array.from(actual, (value, i) => Math.abs(value - expected[i])))).toBeLessThanOrEqual(tolerance);
}

describe('PNG', () => {
  it('passes over a colour key beside an alpha channel', async () => {
    const chunks = [pngChunk('tRNS', [0, 1, 0, 2, 0, 3])];
    const file = writePng({ width: 1, height: 1, colorType: 6, depth: 8, chunks, samplesAt: () => [1, 2, 3, 4] });
    expect([...(await decodeImage(file)).data]).toEqual([1, 2, 3, 4]);
  });

  const DEPTHS = { 0: [1, 2, 4, 8, 16], 2: [8, 16], 3: [1, 2, 4, 8], 4: [8, 16], 6: [8, 16] };
  const CHANNELS = { 0: 1, 2: 3, 3: 1, 4: 2, 6: 4 };
  const kinds = Object.entries(DEPTHS).flatMap(([type, depths]) =>
    depths.flatMap((depth) =>
      [false, true].flatMap((interlaced) =>
        (type < 4 ? [false, true] : [false]).map((keyed) => ({ colorType: Number(type), depth, interlaced, keyed })),
      ),
    ),
  );

  it.each(kinds)('decodes type $colorType at $depth bits, interlaced $interlaced, tRNS $keyed', async (kind) => {
    const { colorType, depth, keyed } = kind;
    const levels = 2 ** depth;
    const samplesAt = (x, y) =>
      Array.from({ length: CHANNELS[colorType] }, (_, i) => (4999 * x + 7717 * y + 9001 * i) % levels);
    const paletteColor = (index) => [index, 255 - index, (7 * index) % 256];
    const key = samplesAt(0, 0);
    const chunks = [pngChunk('gAMA', [0, 1, 0x86, 0xa0])];
    if (colorType === 3)
      chunks.push(pngChunk('PLTE', Array.from({ length: levels }, (_, i) => paletteColor(i)).flat()));
    if (keyed)
      chunks.push(pngChunk('tRNS', colorType === 3 ? [0] : key.flatMap((sample) => [sample >> 8, sample & 255])));

    const expected = makeImage(11, 9, (x, y) => {
      const samples = samplesAt(x, y);
      const values =
        colorType === 3 ? paletteColor(samples[0]) : samples.map((sample) => (255 * sample) / (levels - 1));
      if (colorType < 4) values.push(keyed && samples.join() === key.join() ? 0 : 255);
      return values.length === 2 ? [values[0], values[0], ...values] : values;
    });
    const image = await decodeImage(writePng({ ...kind, width: 11, height: 9, chunks, samplesAt }));
    expectNear(image.data, expected.data, depth === 16 ? 1 : 0);
  });

  it('passes over damaged metadata and a missing end', async () => {
    const chunks = [pngChunk('iCCP', [1, 2, 3]).with(-1, 0)];
    const file = writePng({ width: 1, height: 1, colorType: 0, depth: 8, chunks, samplesAt: () => [7] });
    expect([...(await decodeImage(file.subarray(0, -12))).data]).toEqual([7, 7, 7, 255]);
  });

  it('encodes the pixels as they were at the call', async () => {
    const make = () => makeImage(37, 21, (x, y) => [x * 7, y * 11, (x * y) % 256, (x * 31 + y) % 256]);
    const image = make();
    const file = encodePng(image);
    image.data.fill(0);
    expect(await decodeImage(await file)).toEqual(make());
  });

  it('refuses to encode what is not an image', async () => {
    await expect(encodePng({ width: 0, height: 1, data: [] })).rejects.toThrow('not 0×1');
    await expect(encodePng({ width: 2, height: 1, data: new Uint8ClampedArray(4) })).rejects.toThrow(
      '8 bytes, but has 4',
    );
  });
});

describe('JPEG', () => {
  const QUARTERS = [210, 50, 40, 255, 50, 170, 70, 255, 40, 80, 200, 255, 230, 200, 60, 255];
  const quarters = (image) => [8, 24].flatMap((y) => [8, 24].flatMap((x) => pixelAt(image, x, y)));

  it.each(['baseline.jpg', 'progressive.jpg'])('decodes %s, with or without its end marker', async (name) => {
    expectNear(quarters(await decodeImage(fixture(name))), QUARTERS, 3);
    expectNear(quarters(await decodeImage(fixture(name).subarray(0, -2))), QUARTERS, 3);
  });

  it('decodes grey', async () => {
    expectNear(
      quarters(await decodeImage(fixture('grey.jpg'))),
      [60, 60, 180, 180].flatMap((v) => [v, v, v, 255]),
      1,
    );
  });

  it('refuses CMYK and a truncated file, prints nothing and leaves no global', async () => {
    const spies = ['log', 'warn', 'error'].map((method) => vi.spyOn(console, method));
    onTestFinished(() => vi.restoreAllMocks());
    await expect(decodeImage(fixture('cmyk.jpg'))).rejects.toThrow('color conversion');
    await expect(decodeImage(fixture('baseline.jpg').subarray(0, -12))).rejects.toThrow('truncated');
    for (const spy of spies) expect(spy).not.toHaveBeenCalled();
    expect(globalThis).not.toHaveProperty('ImageData');
  });
});

describe('TGA', () => {
  const RED_OVER_BLUE = [255, 0, 0, 255, 0, 0, 255, 255];

  it.each([
    ['bottom row first', { type: 2, bits: 24, pixels: [255, 0, 0, 0, 0, 255] }, RED_OVER_BLUE],
    ['top row first', { type: 2, bits: 24, descriptor: 32, pixels: [0, 0, 255, 255, 0, 0] }, RED_OVER_BLUE],
    ['16 bits', { type: 2, bits: 16, descriptor: 1, pixels: [0x1f, 0x80, 0, 0xfc] }, RED_OVER_BLUE],
    ['an unused alpha', { type: 2, bits: 32, descriptor: 8, pixels: [255, 0, 0, 0, 0, 0, 255, 0] }, RED_OVER_BLUE],
    ['a palette', { type: 1, bits: 8, palette: [0, 0, 255, 255, 0, 0], pixels: [1, 0] }, RED_OVER_BLUE],
    ['grey', { type: 3, bits: 8, pixels: [9, 7] }, [7, 7, 7, 255, 9, 9, 9, 255]],
    ['runs and alpha', { type: 10, bits: 32, descriptor: 8, pixels: [0x81, 1, 2, 3, 4] }, [3, 2, 1, 4, 3, 2, 1, 4]],
  ])('decodes a file with %s', async (_, file, expected) => {
    expect([...(await decodeImage(writeTga({ width: 1, height: 2, ...file }))).data]).toEqual(expected);
  });
});

describe('before decoding', () => {
  const hugeJpeg = Buffer.from(fixture('baseline.jpg'));
  hugeJpeg.writeUInt32BE(0xfff0fff0, hugeJpeg.indexOf('ffc0', 0, 'hex') + 5);
  const scans = Buffer.concat([fixture('progressive.jpg').subarray(0, -2), Buffer.from('ffda0002'.repeat(200), 'hex')]);

  it.each([
    ['100000×1', 'LIMIT_EXCEEDED', writePng({ width: 100000, height: 1, colorType: 0, depth: 1 })],
    ['16384×16384', 'LIMIT_EXCEEDED', writePng({ width: 16384, height: 16384, colorType: 0, depth: 1 })],
    ['65520×65520', 'LIMIT_EXCEEDED', hugeJpeg],
    ['scans', 'LIMIT_EXCEEDED', scans],
    ['0×1', 'MODEL_INVALID', rgbaPng(0, 1)],
    ['cannot hold 8000×8000', 'MODEL_INVALID', writeTga({ width: 8000, height: 8000, type: 10, bits: 32, pixels: [] })],
    ['starts with "GIF89a"', 'MODEL_INVALID', toBytes('GIF89a')],
  ])('refuses: %s', async (message, code, file) => {
    await expect(decodeImage(file)).rejects.toMatchObject({ code, message: expect.stringContaining(message) });
  });
});
