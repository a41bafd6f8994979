import { fileURLToPath } from 'node:url';
import { build } from 'vite';
import { expect, it } from 'vitest';
import { createGifEncoder, decodeImage } from '../../src/formats/index.js';
import { codecScripts } from '../../vite.config.js';
import { describeInChromium } from '../support/browser.js';
import { fixture, imageInCase, makeImage, rgbaPng, writeTga } from './helpers.js';

describeInChromium('formats in a browser', ({ openPage }) => {
  it('decodes as Node does, and writes a PNG that the browser reads', async () => {
    const entry = fileURLToPath(new URL('../../src/formats/index.ts', import.meta.url));
    const [{ output }] = await build({
      configFile: false,
      logLevel: 'silent',
      plugins: [codecScripts],
      build: { write: false, lib: { entry, formats: ['iife'], name: 'formats' } },
    });
    const { page, errors } = await openPage();
    await page.addScriptTag({ content: output[0].code });

    const files = [
      rgbaPng(9, 5, (x, y) => [20 * x, 40 * y, 7, 255]),
      fixture('progressive.jpg'),
      ...['plain.avif', 'plain.bmp', 'lzw.tif', 'zip.exr', 'ycck.jpg'].map((name) => fixture(`ramps/${name}`)),
      imageInCase('webp-lossy'),
      imageInCase('ktx2-uastc'),
      writeTga({ width: 2, height: 1, type: 2, bits: 24, pixels: [1, 2, 3, 4, 5, 6] }),
    ];
    for (const file of files) {
      const pixels = await page.evaluate(
        async (bytes) => {
          const { formats } = globalThis;
          const png = await formats.encodePng(await formats.decodeImage(Uint8Array.from(bytes)));
          const bitmap = await createImageBitmap(new Blob([png]));
          const context = new OffscreenCanvas(bitmap.width, bitmap.height).getContext('2d');
          context.drawImage(bitmap, 0, 0);
          return [...context.getImageData(0, 0, bitmap.width, bitmap.height).data];
        },
        [...file],
      );
      expect(pixels).toEqual([...(await decodeImage(file)).data]);
    }
    expect(errors).toEqual([]);
  });

  it('writes a GIF that the browser plays without bands, flicker or trails', async () => {
    const [width, height] = [256, 16];
    const ramp = (hole, colorOf) =>
      makeImage(width, height, (x, y) => (y >> 2 === hole ? [0, 0, 0, 0] : [...colorOf(x), 255]));
    const frames = [ramp(0, (x) => [x, x, x]), ramp(1, (x) => [x, x, x]), ramp(0, (x) => [x, 0, 99])];
    const gif = await createGifEncoder({ width, height });
    for (const frame of frames) gif.addFrame(frame, 1 / 30);
    const { page } = await openPage();
    // ImageDecoder needs a secure origin.
    await page.route('**/*', (route) => route.fulfill({ contentType: 'text/html', body: '' }));
    await page.goto('http://localhost/');
    const { shown, loops } = await page.evaluate(
      async (bytes) => {
        const decoder = new ImageDecoder({ data: Uint8Array.from(bytes), type: 'image/gif' });
        const shown = [];
        for (const frameIndex of [0, 1, 2]) {
          const { image } = await decoder.decode({ frameIndex });
          const context = new OffscreenCanvas(256, 16).getContext('2d');
          context.drawImage(image, 0, 0);
          shown.push({ milliseconds: image.duration / 1000, data: [...context.getImageData(0, 0, 256, 16).data] });
        }
        return { shown, loops: decoder.tracks.selectedTrack.repetitionCount };
      },
      [...gif.finish()],
    );

    expect([loops, shown.map(({ milliseconds }) => milliseconds)]).toEqual([Number.POSITIVE_INFINITY, [30, 40, 30]]);
    const lowerHalf = ({ data }) => data.slice(data.length / 2);
    expect(lowerHalf(shown[1])).toEqual(lowerHalf(shown[0]));
    for (const [frame, { data }] of shown.entries()) {
      const errors = data.map((value, i) => value - frames[frame].data[i]);
      expect(Math.max(...errors.map(Math.abs))).toBeLessThanOrEqual(8);
      // Over each 4×4 block, the pattern's mean is the ramp's.
      for (let left = 8; left < width - 8; left += 4) {
        const block = Array.from({ length: 16 }, (_, i) => errors[4 * ((12 + (i >> 2)) * width + left + (i & 3))]);
        expect(Math.abs(block.reduce((sum, error) => sum + error) / 16)).toBeLessThanOrEqual(1);
      }
    }
  });
});
