import { expect, test } from 'vitest';
import { describeInFirefox } from '../support/browser.js';
import { describeDemo } from './support.js';

/** In the page: whether one of the view's canvases shows more than a few flat colours. */
function hasPicture() {
  return [...document.querySelectorAll('main canvas')].some((canvas) => {
    if (!canvas.width || !canvas.height) return false;
    const copy = new OffscreenCanvas(64, 64).getContext('2d');
    copy.imageSmoothingEnabled = false;
    copy.drawImage(canvas, 0, 0, 64, 64);
    return new Set(new Uint32Array(copy.getImageData(0, 0, 64, 64).data.buffer)).size > 2;
  });
}

/** Each view, and what to press if it does not draw by itself. */
const VIEWS = [
  ['viewer'],
  ['webgl'],
  ['webgl', '[value=pixi]'],
  ['race', '[aria-label="Race: Fill rate"]'],
  ['playground'],
  ['explain'],
].map(([view, press]) => ({ view, press, title: press ? `${view}, after ${press},` : view }));

describeDemo(
  'the demo in Firefox',
  ({ openView }) => {
    test.each(VIEWS)('$title draws with no error', async ({ view, press }) => {
      const { page, errors } = await openView(view);
      if (press) await page.click(press);
      // A worker's canvas is read only once it has a frame.
      if (view === 'webgl') await page.waitForFunction(() => /\d ms/.test(document.querySelector('dl').textContent));
      await page.waitForFunction(hasPicture, { polling: 200 });
      const alerts = await page.$$eval('.error', (all) =>
        all.filter((one) => one.checkVisibility()).map((one) => one.textContent),
      );
      expect([...errors, ...alerts]).toEqual([]);

      const linked = await page.$$eval('.site-header nav a', (links) => links.map(({ hash }) => hash.slice(2)));
      expect(new Set(linked), 'every view is tested').toEqual(new Set(VIEWS.map(({ view }) => view)));
    });
  },
  describeInFirefox,
);
