import { createHash } from 'node:crypto';
import { createInflate, deflateSync, inflateSync } from 'node:zlib';
import fc from 'fast-check';
import { PNG } from 'pngjs';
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

  const noise = (x, y) => [0, 1, 2, 3].map((i) => Math.imul((x + 99 * y) * (x + i), 0x9e3779b1) >>> 24);

  it.each([0, 1, 2, 3, 4])('undoes filter %i as pngjs applies it', async (filterType) => {
    const image = makeImage(301, 150, noise);
    for (const colorType of [0, 2, 4, 6]) {
      const file = PNG.sync.write({ ...image, data: Buffer.from(image.data) }, { filterType, colorType });
      expect(Buffer.from((await decodeImage(file)).data).equals(PNG.sync.read(file).data)).toBe(true);
    }
  });

  /** Two grey pixels, one above the other. */
  const column = (...parts) => {
    const start = writePng({ width: 1, height: 2, colorType: 0, depth: 8, samplesAt: () => [0] }).subarray(0, 33);
    return Buffer.concat([start, ...parts.map((part) => Buffer.from(pngChunk('IDAT', [...part])))]);
  };
  const ROWS = deflateSync(Uint8Array.of(0, 7, 2, 1));

  it.each([
    ['in chunks of one byte and of none', column(...[...ROWS].flatMap((byte) => [[], [byte]]))],
    ['with bytes after it', column([...ROWS, 1, 2, 3])],
    ['with no checksum', column(ROWS.subarray(0, -4))],
    ['with more rows than the picture', column(deflateSync(Buffer.concat([inflateSync(ROWS), Buffer.alloc(1e6)])))],
  ])('reads a stream %s', async (_, file) => {
    expect([...(await decodeImage(file)).data]).toEqual([7, 7, 7, 255, 8, 8, 8, 255]);
  });

  it.each([
    ['too few rows', column(deflateSync(Uint8Array.of(0, 7)))],
    ['no rows', column()],
    ['an unknown filter', column(deflateSync(Uint8Array.of(0, 7, 5, 1)))],
    ['a wrong checksum', column(ROWS).with(-1, 0)],
    ['half a chunk', column(ROWS).subarray(0, -9)],
  ])('refuses a file with %s', async (_, file) => {
    await expect(decodeImage(file)).rejects.toThrow('the PNG image cannot be decoded: its data is damaged');
  });

  async function expectReadBack(image) {
    const read = PNG.sync.read(Buffer.from(await encodePng(image)));
    expect([read.width, read.height, read.data.equals(Buffer.from(image.data))]).toEqual([
      image.width,
      image.height,
      true,
    ]);
  }

  it('encodes runs of any length so that pngjs reads them back', async () => {
    const runs = fc.array(fc.tuple(fc.nat(255), fc.integer({ min: 1, max: 600 })), { minLength: 1, maxLength: 40 });
    const property = fc.asyncProperty(runs, fc.integer({ min: 1, max: 200 }), (list, width) => {
      const bytes = list.flatMap(([byte, count]) => Array(count).fill(byte));
      const height = Math.ceil(bytes.length / (4 * width));
      return expectReadBack({
        width,
        height,
        data: Uint8ClampedArray.from({ length: 4 * width * height }, (_, i) => bytes[i]),
      });
    });
    await fc.assert(property, { seed: 1, numRuns: 200 });
  });

  it('encodes noise, in several bands', () => expectReadBack(makeImage(700, 401, noise)));

  it('encodes bytes so unevenly common that a plain Huffman code would be too long', async () => {
    // The trailing zeros of a counter: each is half as common as the last, and none comes twice in a row.
    const data = new Uint8ClampedArray(4 * 16384 * 8);
    for (let i = 1; i < data.length; i++) data[i] = ((i % 65536 < 4 ? 0 : data[i - 4]) + 99 - Math.clz32(i & -i)) & 255;
    await expectReadBack({ width: 16384, height: 8, data });
  });

  it('encodes to the same bytes on every platform', async () => {
    const file = await encodePng(makeImage(400, 400, (x, y) => (x < y ? noise(x, y) : [x >> 1, y >> 1, 0, 255])));
    expect(createHash('sha1').update(file).digest('hex')).toBe('6ab614d7186d0a6283ed6090761db9246194263c');
  });

  it('encodes the largest picture', async () => {
    const side = 16384;
    const data = new Uint8ClampedArray(4 * side * side);
    data.set([1, 2, 3, 4], data.length - 4);
    const file = Buffer.from(await encodePng({ width: side, height: side, data }));
    const inflate = createInflate({ chunkSize: 2 ** 20 });
    for (let at = 33; at < file.length - 12; at += 12 + file.readUInt32BE(at)) {
      inflate.write(file.subarray(at + 8, at + 8 + file.readUInt32BE(at)));
    }
    let [length, last] = [0];
    for await (last of inflate.end()) length += last.length;
    expect([length, ...last.subarray(-5)]).toEqual([side * (1 + 4 * side), 0, 1, 2, 3, 4]);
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

  it('decodes CMYK', async () => {
    expectNear(quarters(await decodeImage(fixture('cmyk.jpg'))), QUARTERS, 3);
  });

  it('refuses a truncated file, prints nothing and leaves no global', async () => {
    const spies = ['log', 'warn', 'error'].map((method) => vi.spyOn(console, method));
    onTestFinished(() => vi.restoreAllMocks());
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
