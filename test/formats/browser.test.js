import { fileURLToPath } from 'node:url';
import { build } from 'vite';
import { expect, it } from 'vitest';
import { decodeImage } from '../../src/formats/index.js';
import { describeInChromium } from '../support/browser.js';
import { fixture, rgbaPng, writeTga } from './helpers.js';

describeInChromium('formats in a browser', ({ openPage }) => {
  it('decodes as Node does, and writes a PNG that the browser reads', async () => {
    const entry = fileURLToPath(new URL('../../src/formats/index.ts', import.meta.url));
    const [{ output }] = await build({
      configFile: false,
      logLevel: 'silent',
      build: { write: false, lib: { entry, formats: ['iife'], name: 'formats' } },
    });
    const { page, errors } = await openPage();
    await page.addScriptTag({ content: output[0].code });

    const files = [
      rgbaPng(9, 5, (x, y) => [20 * x, 40 * y, 7, 255]),
      fixture('progressive.jpg'),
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
});
