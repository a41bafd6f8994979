import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { availableParallelism, tmpdir } from 'node:os';
import { join } from 'node:path';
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
  middleX,
  PATIENTLY,
  pictureAfter,
  pixelsOf,
  RED_MTL,
  SQUARE_OBJ,
  STILL,
  slidingGltf,
} from './viewer-support.js';

function temporaryFolder() {
  const folder = mkdtempSync(join(tmpdir(), 'rastra-viewer-'));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

function expectRedMiddle({ width, height, data }) {
  const [red, green, blue] = data.subarray(4 * ((height >> 1) * width + (width >> 1)));
  expect(red).toBeGreaterThan(100 + green + blue);
}

/** Counts the frames that reach the canvas while `frames` animation frames pass. */
function framesDrawn(page, frames) {
  return page.evaluate(async (frames) => {
    const context = document.querySelector('canvas').getContext('2d');
    let drawn = 0;
    context.putImageData = () => drawn++;
    for (let frame = 0; frame < frames; frame++) await new Promise(requestAnimationFrame);
    delete context.putImageData;
    return drawn;
  }, frames);
}

describeDemo('the viewer', ({ openView, openPage }) => {
  async function openViewer(options) {
    const opened = await openView('viewer', { ...STILL, ...options });
    onTestFinished(() => expect(opened.errors).toEqual([]));
    return { page: opened.page, first: await firstPicture(opened.page) };
  }

  it.each([true, false])('draws the same scene with every engine (isolated: %s)', async (isolated) => {
    const { page, first } = await openViewer({ isolated });
    expect(coverage(first)).toBeGreaterThan(0.1);
    expect(coverage(first)).toBeLessThan(0.4);
    expect(new Set(pixelsOf(first)).size).toBeGreaterThan(5000);
    if (!isolated) expect(await page.textContent('.threads-note')).toMatch('not cross-origin isolated');
    expect(Number(await figure(page, 'Threads')) > 1).toBe(isolated && availableParallelism() > 1);

    await page.getByLabel('Threads').uncheck();
    await expectFigure(page, 'Threads').toBe('1');
    expect(psnr(await pictureAfter(page), first)).toBe(Infinity);

    await page.getByLabel('TypeScript').check();
    await expect.poll(() => page.textContent('.threads-note'), PATIENTLY).toMatch(/back end/);
    expect(psnr(await pictureAfter(page), first)).toBeGreaterThan(40);
  });

  it('changes the picture with each switch, and changes it back', async () => {
    const { page, first } = await openViewer();
    const likeness = () => expect.poll(async () => psnr(await pictureAfter(page), first), PATIENTLY);
    for (const label of ['4× MSAA', 'Shadows', 'Wireframe']) {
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

  it('opens dropped files, and keeps them when a bad one follows', async () => {
    const { page } = await openViewer();
    await drop(page, { 'red.mtl': RED_MTL, 'square.obj': SQUARE_OBJ });
    await expectFigure(page, 'Triangles').toBe('2');
    const square = await pictureAfter(page);
    expectRedMiddle(square);

    for (const [files, message] of [
      [{ '<b>bad.glb': 'glTF, but not really' }, 'Could not open <b>bad.glb: '],
      [{ 'empty.obj': '' }, 'Could not open empty.obj: '],
      [{ 'a.txt': 'a', 'b.txt': 'b' }, 'None of these 2 files is a model'],
    ]) {
      await drop(page, files);
      await page.getByRole('alert').getByText(message).waitFor();
      expect(psnr(await pictureAfter(page, () => page.getByText('Reset view').click()), square)).toBe(Infinity);
    }

    await drop(page, { 'square.obj': SQUARE_OBJ });
    await page.locator('details').getByText('red.mtl').first().waitFor();
    expect(await page.getByRole('alert').count()).toBe(0);
  });

  it.each(['dropped', 'picked'])('opens a %s folder, and offers its other models', async (way) => {
    const { page } = await openViewer();
    const folder = temporaryFolder();
    mkdirSync(join(folder, 'materials'));
    writeFileSync(join(folder, 'materials/red.mtl'), RED_MTL);
    writeFileSync(join(folder, 'square.obj'), SQUARE_OBJ.replace('red.mtl', 'materials/red.mtl'));
    writeFileSync(join(folder, 'triangle.obj'), 'v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n');
    if (way === 'picked') {
      await page.setInputFiles('input[webkitdirectory]', folder);
    } else {
      const devtools = await page.context().newCDPSession(page);
      const data = { items: [], files: [folder], dragOperationsMask: 1 };
      for (const type of ['dragEnter', 'dragOver', 'drop']) {
        await devtools.send('Input.dispatchDragEvent', { type, x: 300, y: 300, data });
      }
    }
    await expectFigure(page, 'Triangles').toBe('2');
    expectRedMiddle(await pictureAfter(page));
    await page.getByLabel('Model', { exact: true }).selectOption({ index: 1 });
    await expectFigure(page, 'Triangles').toBe('1');
  });

  it('plays and pauses an animation', async () => {
    const { page } = await openViewer();
    await page.setInputFiles('input[type=file]:not([webkitdirectory])', {
      name: 'slide.gltf',
      mimeType: 'model/gltf+json',
      buffer: Buffer.from(slidingGltf()),
    });
    await page.getByText('slide.gltf').waitFor();
    const start = await pictureAfter(page);
    await page.getByLabel('Play', { exact: true }).check();
    await framesDrawn(page, 20);
    const paused = await pictureAfter(page, () => page.getByLabel('Play', { exact: true }).uncheck());
    expect(middleX(paused)).toBeGreaterThan(middleX(start));
    expect(await framesDrawn(page, 10)).toBe(0);
    expect(psnr(await pictureAfter(page, () => page.getByLabel('Animation').selectOption('rest')), start)).toBe(
      Infinity,
    );
  });

  it('saves the picture as a PNG', async () => {
    const { page, first } = await openViewer();
    const [download] = await Promise.all([page.waitForEvent('download'), page.getByText('Save PNG').click()]);
    expect(download.suggestedFilename()).toBe('Enamel knot.png');
    expect(psnr(PNG.sync.read(readFileSync(await download.path())), first)).toBeGreaterThan(50);
  });

  it('stops its workers when the visitor leaves, and comes back with the Back button', async () => {
    const { page, first } = await openViewer();
    await page.getByRole('link', { name: 'How it works' }).click();
    await page.waitForSelector('main[data-view=explain] > *');
    await expect.poll(() => page.workers().length, PATIENTLY).toBe(0);
    await page.goBack();
    expect(psnr(await firstPicture(page), first)).toBe(Infinity);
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
