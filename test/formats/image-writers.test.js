import { PNG } from 'pngjs';
import { describe, expect, test } from 'vitest';
import { appendWebpChunk, decodeImage, encodeJpeg, encodePng16, encodeWebp } from '../../src/formats/image/index.js';

/** Ramps of red and green, opaque on the left and of every alpha on the right. */
function ramps(width = 48, height = 32) {
  const pixel = (x, y) => [5 * x, 8 * y, 90, x < width / 2 ? 255 : 8 * y];
  const pixels = Array.from({ length: width * height }, (_, at) => pixel(at % width, Math.floor(at / width)));
  return { width, height, data: Uint8ClampedArray.from(pixels.flat()) };
}

const meanError = (a, b) => a.reduce((sum, value, at) => sum + Math.abs(value - b[at]), 0) / a.length;
const alphas = ({ data }) => data.filter((_, at) => at % 4 === 3);

describe('encodeJpeg', () => {
  test.each([
    [undefined, [255, 255, 255]],
    ['#036', [0, 51, 102]],
    [
      [1, 0.2, 0, 1],
      [255, 51, 0],
    ],
  ])('shows the background %j through what is transparent', async (background, color) => {
    const image = ramps();
    const expected = image.data.map((value, at) => {
      const alpha = image.data[at | 3] / 255;
      return at % 4 === 3 ? 255 : alpha * value + (1 - alpha) * color[at % 4];
    });
    const { data } = await decodeImage(await encodeJpeg(image, { background }));
    expect(meanError(data, expected)).toBeLessThan(2);
    expect(image).toEqual(ramps());
  });

  test('starts with a JFIF header of 20 bytes, and is smaller at a lower quality', async () => {
    const [low, high] = await Promise.all([1, 100].map((quality) => encodeJpeg(ramps(), { quality })));
    expect(Buffer.from(low).toString('latin1', 0, 10)).toBe('\xff\xd8\xff\xe0\0\x10JFIF');
    expect(low.length).toBeLessThan(high.length / 2);
  });
});

describe('encodeWebp', () => {
  test('is lossless at quality 100', async () => {
    expect(await decodeImage(await encodeWebp(ramps(), { quality: 100 }))).toEqual(ramps());
  });

  test('keeps alpha exactly when it is lossy', async () => {
    const image = await decodeImage(await encodeWebp(ramps()));
    expect(alphas(image)).toEqual(alphas(ramps()));
    expect(meanError(image.data, ramps().data)).toBeLessThan(3);
  });

  test.each([90, 100])('gives a file that takes another chunk at quality %i', async (quality) => {
    const file = await encodeWebp(ramps(), { quality });
    const longer = appendWebpChunk(file, Buffer.from('NOTE\x02\0\0\0hi'));
    expect(Buffer.from(longer).readUint32LE(4)).toBe(longer.length - 8);
    expect(await decodeImage(longer)).toEqual(await decodeImage(file));
  });

  test('refuses a side that the format cannot state', async () => {
    await expect(encodeWebp(ramps(16384, 1))).rejects.toThrow('the limit is 16383 a side');
  });
});

test.each([
  [encodeJpeg, { quality: 0.9 }, /quality/],
  [encodeJpeg, { background: 'white' }, /background/],
  [encodeWebp, { quality: 101 }, /quality/],
  [encodeWebp, { lossless: true }, /lossless/],
])('%o refuses %j', async (encode, options, message) => {
  await expect(encode(ramps(), options)).rejects.toThrow(message);
});

test.each([1, 3, 4])('encodePng16 keeps every bit of %i channels', async (channels) => {
  const data = new Uint16Array(7 * 5 * channels).map((_, at) => 40503 * at);
  const file = await encodePng16({ width: 7, height: 5, channels, data });
  const read = PNG.sync.read(Buffer.from(file), { skipRescale: true });
  expect(read.data.filter((_, at) => at % 4 < channels)).toEqual(data);
});
