import { describe, expect, it } from 'vitest';
import { decodeImage } from '../../src/formats/index.js';
import { imageInCase, pixelAt } from './helpers.js';

// biome-ignore format: one line reads best
const QUADRANTS = [[210, 50, 40, 255], [50, 170, 70, 255], [40, 80, 200, 255], [230, 200, 60, 255]];

function patched(name, offset, value) {
  const file = imageInCase(name);
  new DataView(file.buffer).setUint32(offset, value, true);
  return file;
}

describe('WebP and KTX2', () => {
  it.each([
    ['webp-lossless', 0],
    ['webp-lossy', 10],
    ['ktx2-etc1s', 14],
    ['ktx2-uastc', 14],
  ])('decodes %s, and refuses half of it', async (name, tolerance) => {
    const file = imageInCase(name);
    await expect(decodeImage(file.subarray(0, file.length >> 1))).rejects.toMatchObject({ code: 'MODEL_INVALID' });
    const image = await decodeImage(file);
    for (const [quadrant, color] of QUADRANTS.entries()) {
      const pixel = pixelAt(
        image,
        image.width * (0.25 + (quadrant & 1) / 2),
        image.height * (0.25 + (quadrant >> 1) / 2),
      );
      expect(Math.max(...pixel.map((value, i) => Math.abs(value - color[i])))).toBeLessThanOrEqual(tolerance);
    }
    expect('ImageData' in globalThis).toBe(false);
  });

  it.each([
    ['webp-lossless', 21, 0x0fffffff, '16384×16384; the limit'],
    ['ktx2-etc1s', 20, 100000, '100000×'],
    ['ktx2-uastc', 96, 2 ** 30, 'cannot take 1073741824 bytes'],
    ['ktx2-uastc', 12, 43, 'Vulkan format 43'],
  ])('checks the header of %s before decoding', async (name, offset, value, message) => {
    await expect(decodeImage(patched(name, offset, value))).rejects.toThrow(message);
  });
});

describe.each(['jpeg-progressive', 'webp-lossy', 'ktx2-uastc', 'png-palette'])('decoding %s', (name) => {
  it('gives pixels that web APIs take, in a buffer of fixed size', async () => {
    const { data } = await decodeImage(imageInCase(name));
    expect([data.constructor, data.buffer.resizable]).toEqual([Uint8ClampedArray, false]);
  });

  it('leaves the global scope as it was, even when it fails', async () => {
    const globals = () =>
      ['ImageData', 'Uint8ClampedArray'].map((key) => Object.getOwnPropertyDescriptor(globalThis, key));
    const [before, file] = [globals(), imageInCase(name)];
    await decodeImage(file);
    await expect(decodeImage(file.subarray(0, file.length >> 1))).rejects.toThrow();
    expect(globals()).toStrictEqual(before);
  });
});
