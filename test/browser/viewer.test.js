import { readFileSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { PNG } from 'pngjs';
import { createServer } from 'vite';
import { expect, it, onTestFinished } from 'vitest';
import { DEMO_ROOT } from '../../bench/demo-site.js';
import { psnr } from '../../bench/statistics.js';
import { describeDemo } from './support.js';
import {
  coverage,
  drop,
  expectFigure,
  figure,
  firstPicture,
  framesDrawn,
  meanColor,
  middleX,
  openStill,
  PATIENTLY,
  pictureAfter,
  pixelsOf,
  STILL,
  TRIANGLE_OBJ,
  temporaryFolder,
} from './viewer-support.js';

const sum = (numbers) => numbers.reduce((total, number) => total + number);

/** The share of the pixels that the model covers in `before` that have under half the light, before gamma, in `after`. */
function darkenedShare(before, after) {
  const light = ({ data }, at) => sum(data.subarray(4 * at, 4 * at + 3));
  const covered = [...pixelsOf(before).keys()].filter((at) => before.data[4 * at + 3] === 255);
  return covered.filter((at) => light(after, at) < 0.73 * light(before, at)).length / covered.length;
}

describeDemo('the viewer', ({ openView, openPage }) => {
  const openViewer = (options) => openStill(openView, options);

  it.each([true, false])('draws the same scene with every engine (isolated: %s)', async (isolated) => {
    const { page, first } = await openViewer({ isolated });
    expect(coverage(first)).toBeGreaterThan(0.1);
    expect(coverage(first)).toBeLessThan(0.4);
    expect(new Set(pixelsOf(first)).size).toBeGreaterThan(5000);
    if (!isolated) expect(await page.textContent('.threads-note')).toMatch('not set up for threads');
    expect(Number(await figure(page, 'Threads')) > 1).toBe(isolated && availableParallelism() > 1);

    await page.getByLabel('Threads').uncheck();
    await expectFigure(page, 'Threads').toBe('1');
    expect(psnr(await pictureAfter(page), first)).toBe(Infinity);

    await page.getByLabel('TypeScript').check();
    await page.getByLabel('Threads').check();
    await page.getByText('The TypeScript renderer always uses one thread.').waitFor();
    expect(psnr(await pictureAfter(page), first)).toBeGreaterThan(40);
  });

  it('changes the picture with each switch, and changes it back', async () => {
    const { page, first } = await openViewer();
    const likeness = () => expect.poll(async () => psnr(await pictureAfter(page), first), PATIENTLY);
    for (const label of ['4× MSAA', 'Shadows', 'Occlusion', 'Glass', 'Edges', 'Wireframe']) {
      await page.getByLabel(label).click();
      await likeness().toBeLessThan(50);
      await page.getByLabel(label).click();
      await likeness().toBe(Infinity);
    }
    await page.getByLabel('Texture filtering').selectOption('nearest');
    await likeness().toBeLessThan(40);
    await page.getByLabel('Texture filtering').selectOption('model');
    await likeness().toBe(Infinity);

    const seen = [first];
    for (const view of ['Depth', 'Normals', 'Mip levels', 'Overdraw']) {
      const picture = await pictureAfter(page, () => page.getByLabel(view).check());
      for (const other of seen) expect(psnr(picture, other)).toBeLessThan(30);
      seen.push(picture);
    }
  });

  it('orbits, pans and zooms with the mouse and the keyboard', async () => {
    const { page, first } = await openViewer();
    const drag = (button) =>
      pictureAfter(page, async () => {
        await page.mouse.move(300, 300);
        await page.mouse.down({ button });
        await page.mouse.move(340, 300);
        await page.mouse.up({ button });
      });
    const press = (key) => pictureAfter(page, () => page.keyboard.press(key));
    expect(Math.abs(middleX(await drag('right')) - middleX(first) - 40)).toBeLessThan(8);
    expect(psnr(await press('Home'), first)).toBe(Infinity);
    expect(psnr(await drag('left'), first)).toBeLessThan(25);
    await press('Home');
    expect(coverage(await pictureAfter(page, () => page.mouse.wheel(0, 500)))).toBeLessThan(0.6 * coverage(first));
    await press('Home');
    expect(psnr(await press('ArrowUp'), first)).toBeLessThan(30);
    expect(psnr(await press('ArrowDown'), first)).toBeGreaterThan(60);
    expect(middleX(await press('Shift+ArrowLeft'))).toBeLessThan(middleX(first) - 5);
    expect(coverage(await press('+'))).toBeGreaterThan(1.1 * coverage(first));
  });

  it('fits a phone, and orbits, pans and zooms by touch', async () => {
    const { page, first } = await openViewer({ viewport: { width: 360, height: 700 }, hasTouch: true });
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBeLessThanOrEqual(360);
    const devtools = await page.context().newCDPSession(page);
    const touch = (type, xs) =>
      devtools.send('Input.dispatchTouchEvent', { type, touchPoints: xs.map((x, id) => ({ id, x, y: 350 })) });
    const gesture = (from, to) =>
      pictureAfter(page, async () => {
        await touch('touchStart', from);
        await touch('touchMove', to);
        await touch('touchEnd', []);
      });
    const swiped = await gesture([150], [220]);
    expect(psnr(swiped, first)).toBeLessThan(25);
    const pinched = await gesture([60, 300], [120, 240]);
    expect(coverage(pinched)).toBeLessThan(0.4 * coverage(swiped));
    expect(middleX(await gesture([80, 240], [120, 280]))).toBeGreaterThan(middleX(pinched) + 20);
  });

  it('turns until the visitor takes over, and then draws nothing', async () => {
    const { page } = await openView('viewer', { ...STILL, reducedMotion: 'no-preference' });
    await expectFigure(page, 'Frame time').toMatch('ms');
    expect(await framesDrawn(page, 5)).toBeGreaterThan(3);
    await pictureAfter(page, () => page.click('canvas'));
    expect(await page.getByLabel('Turn').isChecked()).toBe(false);
    expect(await framesDrawn(page, 30)).toBe(0);
  });

  it('lowers its resolution while frames are slow, and restores it at rest', async () => {
    // Without workers, which would seem to hang by this clock.
    const { page, first } = await openViewer({ isolated: false });
    await page.evaluate(() => {
      let clock = 0;
      performance.now = () => (clock += 100);
    });
    await page.getByLabel('Turn').check();
    await page.waitForFunction((full) => document.querySelector('canvas').width < full / 2, first.width);
    const rested = await pictureAfter(page, () => page.getByLabel('Turn').uncheck());
    expect([rested.width, rested.height]).toEqual([first.width, first.height]);
  });

  it('casts plain shadows, follows the exposure, and shades itself only at rest', async () => {
    const { page, first } = await openViewer();
    const click = (label) => pictureAfter(page, () => page.getByLabel(label).click());
    const exposed = async (stops) =>
      sum(meanColor(await pictureAfter(page, () => page.getByLabel('Exposure').fill(stops))));
    const plain = await click('Occlusion');
    expect(sum(meanColor(first))).toBeLessThan(sum(meanColor(plain)) - 5);
    expect(await exposed('1')).toBeGreaterThan(1.15 * sum(meanColor(plain)));
    expect(await exposed('0')).toBe(sum(meanColor(plain)));

    const shadowed = await click('Shadows');
    expect(darkenedShare(plain, shadowed)).toBeGreaterThan(0.2);
    expect(sum(meanColor(shadowed))).toBeGreaterThan(0.7 * sum(meanColor(plain)));
    await click('Shadows');

    await click('Occlusion');
    await page.locator('canvas').hover();
    expect(psnr(await pictureAfter(page, () => page.mouse.down()), plain)).toBe(Infinity);
    expect(psnr(await pictureAfter(page, () => page.mouse.up()), first)).toBe(Infinity);
  });

  it('has a stage on which black and white both show', async () => {
    const { page } = await openViewer();
    async function expectContrast() {
      const { x, y, width, height } = await page.locator('canvas').boundingBox();
      const clip = { x: x + width - 20, y: y + height - 20, width: 1, height: 1 };
      const grey = PNG.sync.read(await page.screenshot({ clip })).data[1];
      const luminance = (grey / 255) ** 2.2;
      // WCAG's ratio for graphics.
      expect(Math.min((luminance + 0.05) / 0.05, 1.05 / (luminance + 0.05))).toBeGreaterThan(3);
    }
    await page.getByLabel('Edges').check();
    await expectContrast();
    await page.getByLabel('Edges').uncheck();
    await drop(page, { 'triangle.obj': TRIANGLE_OBJ });
    await expectContrast();
  });

  it('keeps the picture and its errors in view on a phone, and refits when that is rotated', async () => {
    const [upright, sideways] = [
      { width: 390, height: 660 },
      { width: 844, height: 390 },
    ];
    const { page } = await openViewer({ viewport: upright });
    for (const viewport of [upright, sideways]) {
      await page.setViewportSize(viewport);
      await page.getByLabel('Threads').focus();
      await drop(page, { 'broken.glb': 'glTF' });
      for (const part of [page.locator('canvas'), page.getByRole('alert'), page.getByLabel('Threads')]) {
        const { y, height } = await part.boundingBox();
        expect(y).toBeGreaterThanOrEqual(0);
        expect(y + height).toBeLessThanOrEqual(viewport.height);
      }
    }
    const wide = { 'wide.obj': 'v 0 0 0\nv 9 0 0\nv 0 1 0\nf 1 2 3\n' };
    const openedSideways = await drop(page, wide);
    await page.setViewportSize({ width: 320, height: 900 });
    await pictureAfter(page);
    await drop(page, wide);
    await page.locator('canvas').press('-');
    await page.setViewportSize(sideways);
    expect(psnr(await pictureAfter(page, () => page.getByText('Reset view').click()), openedSideways)).toBe(Infinity);
  });

  it('saves the picture as a PNG', async () => {
    const { page, first } = await openViewer();
    const [download] = await Promise.all([page.waitForEvent('download'), page.getByText('Save PNG').click()]);
    expect(download.suggestedFilename()).toBe('Enamel knot.png');
    expect(psnr(PNG.sync.read(readFileSync(await download.path())), first)).toBeGreaterThan(50);
  });

  it('stops its workers when the visitor leaves, and is as it was after Back', async () => {
    const { page } = await openViewer();
    await drop(page, { 'triangle.obj': TRIANGLE_OBJ });
    await page.getByLabel('Edges').check();
    const left = await pictureAfter(page, () => page.locator('canvas').press('+'));
    const canvas = await page.locator('canvas').elementHandle();
    await page.getByRole('link', { name: 'How it works' }).click();
    await page.waitForSelector('main[data-view=explain] > *');
    await expect.poll(() => page.workers().length, PATIENTLY).toBe(0);
    await canvas.evaluate((canvas) => {
      canvas.getContext('2d').reset();
      canvas.ariaBusy = 'true';
    });
    await page.goBack();
    await page.getByText('triangle.obj').waitFor();
    expect(await page.title()).toMatch(/^Viewer/);
    expect(await page.getByLabel('Edges').isChecked()).toBe(true);
    expect(psnr(await pictureAfter(page), left)).toBe(Infinity);
  });

  it('is served by the development server, isolated', async () => {
    // An empty cache, as on the first `npm start`.
    const server = await createServer({
      root: DEMO_ROOT,
      cacheDir: temporaryFolder(),
      logLevel: 'error',
      server: { host: '127.0.0.1', port: 0, watch: null },
    });
    onTestFinished(() => server.close());
    await server.listen();
    const { page, errors } = await openPage(STILL);
    await page.goto(server.resolvedUrls.local[0]);
    expect(coverage(await firstPicture(page))).toBeGreaterThan(0.1);
    expect(await page.evaluate(() => crossOriginIsolated)).toBe(true);
    expect(errors).toEqual([]);
  });
});
