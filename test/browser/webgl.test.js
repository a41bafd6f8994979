import { readFileSync } from 'node:fs';
import { PNG } from 'pngjs';
import { expect, test } from 'vitest';
import { DEMO_ROOT } from '../../bench/demo-site.js';
import { psnr } from '../../bench/statistics.js';
import { describeInChromium } from '../support/browser.js';
import { describeDemo } from './support.js';

const PAUSED = { viewport: { width: 800, height: 800 }, reducedMotion: 'reduce' };
const PATIENTLY = { timeout: 120_000 };

const choice = (page, name) => page.getByRole('radio', { name });
const readout = (page, renderer) => page.locator(`[data-renderer=${renderer}]`);
const source = (path) => readFileSync(`${DEMO_ROOT}/webgl/${path}`, 'utf8');

/** Waits until `renderer` has been timed, and gives what is on the screen. */
async function pictureBy(page, renderer) {
  await readout(page, renderer)
    .getByText(/^\d+\.\d ms$/)
    .waitFor();
  return PNG.sync.read(await page.locator('.stage canvas').screenshot());
}

const colorsIn = ({ data }) => new Set(new Uint32Array(Uint8Array.from(data).buffer)).size;

describeDemo('real libraries, in a browser without WebGL', ({ openView }) => {
  test('load with the view, draw beside their source, and end with it', async () => {
    const { page, errors } = await openView('explain', { ...PAUSED, isolated: false });
    const loaded = () => page.evaluate(() => performance.getEntriesByType('resource').map(({ name }) => name));
    expect((await loaded()).join()).not.toMatch(/assets\/(webgl|three|pixi)/);

    await page.getByRole('link', { name: 'WebGL' }).click();
    expect(colorsIn(await pictureBy(page, 'rastra'))).toBeGreaterThan(5000);
    expect(await readout(page, 'rastra').textContent()).toMatch(/Drawn by rastra .* on one core/);
    expect(await readout(page, 'browser').textContent()).toContain('This browser has no WebGL');
    expect(await choice(page, 'Your browser').isDisabled()).toBe(true);
    expect(await page.locator('pre').allTextContents()).toEqual([source('use-rastra.ts'), source('scenes/three.js')]);

    await choice(page, 'PixiJS').check();
    const paused = await pictureBy(page, 'rastra');
    expect(await page.locator('pre').last().textContent()).toBe(source('scenes/pixi.js'));
    await expect.poll(() => page.workers().length, PATIENTLY).toBe(1);

    await page.goBack();
    await expect.poll(() => page.workers().length, PATIENTLY).toBe(0);
    await page.goForward();
    expect(psnr(await pictureBy(page, 'rastra'), paused)).toBe(Infinity);

    await page.getByRole('button', { name: 'Play' }).click();
    await expect.poll(async () => psnr(await pictureBy(page, 'rastra'), paused), PATIENTLY).toBeLessThan(30);

    await page.setViewportSize({ width: 320, height: 640 });
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBeLessThanOrEqual(320);
    const notices = await (await fetch(new URL('THIRD-PARTY-NOTICES.md', page.url()))).text();
    expect(notices).toMatch(/## pixi\.js - .*\s+The MIT License/);
    expect(errors).toEqual([]);
  });

  test('say when a library cannot be loaded, and go on with the other', async () => {
    const { page } = await openView('explain', { ...PAUSED, isolated: false });
    await page.context().route('**/assets/three*.js', (route) => route.abort());
    await page.getByRole('link', { name: 'WebGL' }).click();
    await page.getByRole('alert').getByText('three.js stopped').waitFor();
    await choice(page, 'PixiJS').check();
    expect(colorsIn(await pictureBy(page, 'rastra'))).toBeGreaterThan(5000);
    expect(await page.getByRole('alert').count()).toBe(0);
  });
});

describeDemo(
  'real libraries, in a browser with WebGL',
  ({ openView }) => {
    test.each(['three.js', 'PixiJS'])('%s draws the same picture on both, and each is timed', async (library) => {
      const { page, errors } = await openView('webgl', PAUSED);
      await choice(page, library).check();
      const ours = await pictureBy(page, 'rastra');
      await choice(page, 'Your browser').check();
      expect(psnr(ours, await pictureBy(page, 'browser'))).toBeGreaterThan(35);
      expect(await readout(page, 'browser').textContent()).toContain('SwiftShader');
      expect(await readout(page, 'rastra').textContent()).toMatch(/\d msDrawn by rastra/);
      // rastra's threads have gone with the worker that started them.
      await expect.poll(() => page.workers().length, PATIENTLY).toBe(1);
      expect(errors).toEqual([]);
    });
  },
  (name, suite) => describeInChromium(name, suite, { webgl: true }),
);
