import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { createServer } from 'vite';
import { afterAll, beforeAll, expect, it } from 'vitest';
import { psnr } from '../../bench/statistics.js';
import { describeInChromium } from '../support/browser.js';

/** Does `action`, waits for the frame that it asks for, and returns the canvas's pixels. */
async function pictureAfter(page, action) {
  await action?.();
  return page.evaluate(async () => {
    // Input is delivered before one frame's callbacks, and may be drawn only by the next one's.
    for (let frame = 0; frame < 3; frame++) await new Promise(requestAnimationFrame);
    const canvas = document.querySelector('canvas');
    const { width, height, data } = canvas.getContext('2d').getImageData(0, 0, canvas.width, canvas.height);
    return { width, height, data };
  });
}

const pixelsOf = ({ data }) => new Uint32Array(data.buffer);

/** The share of a picture that the model covers. */
function coverage(picture) {
  return pixelsOf(picture).filter((pixel) => pixel >>> 24 === 255).length / (picture.width * picture.height);
}

describeInChromium('the demo', ({ openPage }) => {
  let server;
  let cacheDir;
  beforeAll(async () => {
    // An empty cache, as on the first `npm start`.
    cacheDir = mkdtempSync(join(tmpdir(), 'rastra-demo-'));
    const root = fileURLToPath(new URL('../../demo', import.meta.url));
    server = await createServer({ root, cacheDir, logLevel: 'error', server: { port: 0, watch: null } });
    await server.listen();
  });
  afterAll(async () => {
    await server?.close();
    rmSync(cacheDir, { recursive: true, force: true });
  });

  /** With reduced motion the model holds still, so that pictures can be compared. */
  async function openDemo(options) {
    const opened = await openPage({ viewport: { width: 640, height: 480 }, reducedMotion: 'reduce', ...options });
    await opened.page.goto(server.resolvedUrls.local[0]);
    await opened.page.waitForSelector('canvas[data-backend=wasm], #error:not([hidden])');
    expect(opened.errors).toEqual([]);
    return { ...opened, first: await pictureAfter(opened.page) };
  }

  it('draws the same lit, textured model on both back ends, and shows the frame time', async () => {
    const { page, errors, first } = await openDemo();
    expect(coverage(first)).toBeGreaterThan(0.1);
    expect(coverage(first)).toBeLessThan(0.6);
    expect(new Set(pixelsOf(first)).size).toBeGreaterThan(5000);
    expect(await page.textContent('#frame-time')).toMatch(/^\d+\.\d ms$/);

    for (const [label, backend] of [
      ['TypeScript', 'js'],
      ['WASM SIMD', 'wasm'],
    ]) {
      await page.getByText(label).click();
      await page.waitForSelector(`canvas[data-backend=${backend}]`);
      expect(psnr(await pictureAfter(page), first)).toBeGreaterThan(45);
    }
    expect(errors).toEqual([]);
  });

  it('orbits and zooms with the mouse', async () => {
    const { page, errors, first } = await openDemo();
    const dragged = await pictureAfter(page, async () => {
      await page.mouse.move(300, 200);
      await page.mouse.down();
      await page.mouse.move(360, 230);
      await page.mouse.up();
    });
    expect(psnr(dragged, first)).toBeLessThan(25);
    expect(psnr(await pictureAfter(page, () => page.mouse.move(200, 200)), dragged)).toBe(Infinity);
    expect(coverage(await pictureAfter(page, () => page.mouse.wheel(0, 500)))).toBeLessThan(0.6 * coverage(dragged));
    expect(errors).toEqual([]);
  });

  it('orbits and zooms with the keyboard', async () => {
    const { page, errors, first } = await openDemo();
    const press = (key) => pictureAfter(page, () => page.keyboard.press(key));
    await page.keyboard.press('Tab');
    for (const [key, opposite] of [
      ['ArrowLeft', 'ArrowRight'],
      ['ArrowUp', 'ArrowDown'],
    ]) {
      expect(psnr(await press(key), first)).toBeLessThan(30);
      expect(psnr(await press(opposite), first)).toBe(Infinity);
    }
    expect(coverage(await press('+'))).toBeGreaterThan(1.1 * coverage(first));
    expect(errors).toEqual([]);
  });

  it('fits a phone, and orbits and zooms by touch', async () => {
    const { page, errors, first } = await openDemo({ viewport: { width: 360, height: 700 }, hasTouch: true });
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(360);
    const atSides = pixelsOf(first).filter((_, at) => (at + 1) % first.width < 2);
    expect(atSides.some(Boolean)).toBe(false);

    const devtools = await page.context().newCDPSession(page);
    const touch = (type, xs) =>
      devtools.send('Input.dispatchTouchEvent', { type, touchPoints: xs.map((x, id) => ({ id, x, y: 300 })) });
    const gesture = (from, to) =>
      pictureAfter(page, async () => {
        await touch('touchStart', from);
        await touch('touchMove', to);
        await touch('touchEnd', []);
      });
    const swiped = await gesture([150], [220]);
    expect(psnr(swiped, first)).toBeLessThan(25);
    expect(coverage(await gesture([60, 300], [120, 240]))).toBeLessThan(0.4 * coverage(swiped));
    expect(errors).toEqual([]);
  });

  it('spins until the visitor takes over', async () => {
    const { page, first } = await openDemo({ reducedMotion: 'no-preference' });
    expect(psnr(await pictureAfter(page), first)).toBeLessThan(Infinity);
    const held = await pictureAfter(page, () => page.click('canvas'));
    expect(psnr(await pictureAfter(page), held)).toBe(Infinity);
  });
});
