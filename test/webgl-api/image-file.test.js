import { PNG } from 'pngjs';
import { expect, it } from 'vitest';
import { exactPixels } from '../../src/webgl/hosts/browser/image-file.js';

/** What a 2d canvas makes of the texels 255, 0, 0, 255 and 10, 200, 30, 7. */
const DRAWN = [255, 0, 0, 255, 0, 182, 36, 7];

function uploaded(texels) {
  const file = PNG.sync.write({ width: 2, height: 1, data: Buffer.from(texels) });
  const element = { currentSrc: `data:image/png;base64,${file.toString('base64')}` };
  const drawn = { width: 2, height: 1, data: new Uint8ClampedArray(DRAWN) };
  return [...exactPixels(element, drawn, { premultiplied: false, convertsColors: true, colorSpace: 'srgb' }).data];
}

it("takes an image's texels from its file only if that is still the same picture", () => {
  expect(uploaded([255, 0, 0, 255, 10, 200, 30, 7])).toEqual([255, 0, 0, 255, 10, 200, 30, 7]);
  expect(uploaded([0, 0, 255, 255, 10, 200, 30, 7])).toEqual(DRAWN);
  expect(uploaded([255, 0, 0, 255, 10, 200, 30, 99])).toEqual(DRAWN);
});
