import { existsSync } from 'node:fs';
import { expect, test } from 'vitest';
import { describeDemo, sidewaysScroll } from './support.js';

const GOLD = '242,179,77';
const NIGHT = '13,18,28';

/** For each figure of the lesson, its pixels as 'r,g,b'. Of a large picture, every seventh. */
async function pictures(page) {
  const joined = await page.$$eval('.figures canvas', (canvases) =>
    canvases.map((canvas) => {
      const { data } = canvas.getContext('2d').getImageData(0, 0, canvas.width, canvas.height);
      const pixels = [];
      for (let i = 0; i < data.length; i += canvas.width > 100 ? 28 : 4) pixels.push(data.slice(i, i + 3).join());
      return pixels.join(' ');
    }),
  );
  return joined.map((picture) => picture.split(' '));
}

const count = (picture, color) => picture.filter((pixel) => pixel === color).length;
const differences = (a, b) => a.filter((pixel, i) => pixel !== b[i]).length;
const readouts = (page) => page.locator('.figures').getByRole('status').allTextContents();
const handle = (page, name) => page.locator(`[data-handle="${name}"]`).first();
const seek = (page, key) => page.getByRole('slider', { name: 'Step' }).press(key);
const column = (page, caption, index) =>
  page.locator(`table:has(caption:text-is("${caption}")) tbody tr > :nth-child(${index})`).allTextContents();

async function nudge(page, name, ...keys) {
  await handle(page, name).focus();
  for (const key of keys) await page.keyboard.press(key);
}

/** Where on the page a point of the first figure is. */
const onPage = (page, x, y) =>
  page.$eval(
    '.figures canvas',
    (canvas, at) => {
      const { left, top, width } = canvas.getBoundingClientRect();
      return { x: left + (at.x * width) / canvas.width, y: top + (at.y * width) / canvas.width };
    },
    { x, y },
  );

async function drag(page, name, x, y) {
  await handle(page, name).hover({ force: true });
  const to = await onPage(page, x, y);
  await page.mouse.down();
  await page.mouse.move(to.x, to.y);
  await page.mouse.up();
}

async function goTo(page, id) {
  await page.locator(`.lessons a[href="#/explain/${id}"]`).dispatchEvent('click');
  await page.waitForSelector(`[data-lesson="${id}"] [aria-busy="false"]`);
}

const LESSONS = {
  async lines(page) {
    await seek(page, 'End');
    const [dda, bresenham] = await pictures(page);
    expect(count(dda, GOLD)).toBe(16);
    expect(dda).toEqual(bresenham);
    await nudge(page, 'B', 'ArrowRight');
    // Every other step of a line of slope ½ is a tie, which moves one pixel.
    expect(differences(...(await pictures(page)))).toBe(2 * 8);
    await drag(page, 'B', 1.5, 2.5);
    expect((await pictures(page)).map((picture) => count(picture, GOLD))).toEqual([1, 1]);

    await drag(page, 'B', 13.5, 12.5);
    await seek(page, 'Home');
    const ties = [];
    for (let step = 0; step < 12; step++) {
      const [said] = await readouts(page);
      if (said.includes('.50')) ties.push(said);
      await seek(page, 'ArrowRight');
    }
    expect(ties).toEqual([
      'y = 4.50\nA half rounds up: pixel (4, 5)',
      'y drifted to just under 9.50\nSo round down: pixel (10, 9)',
    ]);
  },

  async circle(page) {
    await seek(page, 'Home');
    expect(count((await pictures(page))[0], GOLD)).toBe(4);
    await page.getByRole('button', { name: 'Step forward' }).press('Enter');
    expect(count((await pictures(page))[0], GOLD)).toBe(12);
    expect(await column(page, 'Steps for radius 11', 3)).toEqual(['-10', '-7']);

    await drag(page, 'Radius', 0.5, 3.5);
    const controlsAt = () => page.$eval('.controls', (controls) => controls.offsetTop);
    const top = await controlsAt();
    await seek(page, 'End');
    expect(await column(page, 'Steps for radius 16', 1)).toEqual(Array.from({ length: 12 }, (_, x) => `${x}`));
    expect(await controlsAt()).toBe(top);
  },

  async scanline(page) {
    await seek(page, 'Home');
    expect(await column(page, 'Active edge table', 1)).toEqual([]);
    expect((await column(page, 'Edge table', 1)).sort()).toEqual(['AB', 'AE', 'CB', 'DC', 'DE']);
    expect(count((await pictures(page))[0], GOLD)).toBe(0);
    await seek(page, 'ArrowRight');
    expect(await column(page, 'Active edge table', 1)).toEqual(['AE', 'AB']);
    expect((await column(page, 'Edge table', 1)).sort()).toEqual(['CB', 'DC', 'DE']);
    await seek(page, 'End');
    const middle = async () => (await pictures(page))[0][11 * 26 + 12];
    expect(await middle()).toBe(NIGHT);
    await page.getByLabel('Non-zero').press('Space');
    expect(await middle()).toBe(GOLD);
  },

  async flood(page) {
    const stack = () => column(page, 'The stack, top first', 1);
    await seek(page, 'Home');
    expect(await stack()).toEqual(['10']);
    await seek(page, 'ArrowRight');
    await seek(page, 'ArrowRight');
    expect(await stack()).toEqual(['11', '9']);
    await seek(page, 'End');
    expect(await stack()).toEqual([]);
    const [contained] = await pictures(page);
    expect(contained[0]).toBe(NIGHT);
    expect((await readouts(page))[0]).toContain(`Pixels painted: ${count(contained, GOLD)}`);
    await page.getByLabel('8 neighbours').press('Space');
    expect(count((await pictures(page))[0], NIGHT)).toBe(0);
  },

  async 'edge-functions'(page) {
    const sum = async (...where) => (await column(page, ...where)).reduce((total, cell) => total + Number(cell), 0);
    expect(await readouts(page)).toEqual(['P is inside']);
    expect(await sum('Barycentrics at P', 3)).toBeCloseTo(1, 2);
    await drag(page, 'P', 20.5, 3.5);
    expect(await readouts(page)).toEqual(['P is outside']);
    expect(await column(page, 'Edge functions at P', 3)).toEqual(['+', '+', '−']);
    // Twice the triangle's area, wherever P is.
    expect(await sum('Edge functions at P', 2)).toBe(280);

    await drag(page, 'A', 2.5, 2.5);
    await drag(page, 'B', 18.5, 2.5);
    await drag(page, 'C', 2.5, 18.5);
    for (const [x, y, verdict] of [
      [8.5, 2.5, 'inside, by the top-left rule:\nit is on AB, at the left or top'],
      [10.5, 10.5, 'outside, by the top-left rule:\nit is on BC, at the right or bottom'],
      [21.5, 2.5, 'outside'],
      [18.5, 2.5, 'outside, by the top-left rule:\nit is on BC, at the right or bottom'],
    ]) {
      await drag(page, 'P', x, y);
      expect(await readouts(page)).toEqual([`P is ${verdict}`]);
    }
    await drag(page, 'A', 10.5, 10.5);
    expect(await readouts(page)).toEqual(['The triangle has no area']);
  },

  async 'shared-edges'(page) {
    expect(await readouts(page)).toEqual([
      'On BC: 0 gold, 8 teal\nDrawn twice: 0',
      'On BC: 8 gold, 0 teal\nDrawn twice: 0',
    ]);
    const onEdge = 7 * 16 + 7;
    expect((await pictures(page)).map((picture) => picture[onEdge] === GOLD)).toEqual([false, true]);
    await drag(page, 'A', 13.5, 1.5);
    expect(await readouts(page)).toEqual([
      'On BC: 0 gold, 8 teal\nDrawn twice: 0\nGold is flat, so it draws nothing',
      'On BC: 0 gold, 0 teal, 8 neither\nDrawn twice: 0\nGold is flat, so it draws nothing',
    ]);
    await drag(page, 'A', 1.5, 2.5);
    await drag(page, 'D', 4.5, 4.5);
    expect((await readouts(page))[0]).toContain('folded');
  },

  async msaa(page) {
    expect((await readouts(page))[1]).toContain('3 of 4');
    await nudge(page, 'A', 'ArrowRight', 'ArrowDown', 'ArrowDown');
    // The dots come from rastra/2d and the pixels from the pipeline: they agree only if the samples are where it says.
    const dots = await page.$$eval('.figures svg', (overlays) =>
      overlays.map((overlay) =>
        [...overlay.querySelectorAll('.covered')].map(
          ({ cx, cy }) => Math.floor(cy.baseVal.value) * 11 + Math.floor(cx.baseVal.value),
        ),
      ),
    );
    for (const [i, picture] of (await pictures(page)).entries()) {
      const shares = picture.map((pixel) => Math.round(([1, 4][i] * (Number.parseInt(pixel, 10) - 13)) / (242 - 13)));
      expect(dots[i].length).toBeGreaterThan(20);
      expect(shares).toEqual(picture.map((_, pixel) => count(dots[i], pixel)));
    }
    await drag(page, 'B', 10.5, 5.5);
    await drag(page, 'C', 2.5, 5.5);
    const [one, four] = await readouts(page);
    expect(one).toBe('Samples covered in P: 0 of 1\nSo it is 0% gold\n1 on an edge: the top-left rule decides');
    expect(four).toBe('Samples covered in P: 2 of 4\nSo it is 50% gold');
  },

  async perspective(page) {
    expect(differences(...(await pictures(page)))).toBeGreaterThan(500);
    await drag(page, 'A', 10, 26);
    await drag(page, 'B', 182, 26);
    expect(differences(...(await pictures(page)))).toBe(0);
    await drag(page, 'B', 60, 110);
    expect((await readouts(page))[1]).toContain('convex');
  },

  async filtering(page) {
    const before = await pictures(page);
    expect(new Set(before[0]).size).toBe(3);
    expect(new Set(before[1]).size).toBeGreaterThan(20);
    await seek(page, 'PageUp');
    const after = await pictures(page);
    const farRows = (picture) => picture.slice(12 * 84, 18 * 84);
    const flicker = before.map((picture, i) => differences(farRows(picture), farRows(after[i])));
    expect(flicker.map((changed) => changed > 0)).toEqual([true, true, false]);
    await page.getByRole('switch').press('Space');
    const tinted = await pictures(page);
    expect(tinted.map((picture, i) => differences(picture, after[i]) > 0)).toEqual([false, false, true]);
  },

  async maps(page) {
    await seek(page, 'Home');
    let [previous] = await pictures(page);
    for (const unused of [2, 1, 0]) {
      await seek(page, 'ArrowRight');
      const [picture] = await pictures(page);
      expect(differences(picture, previous)).toBeGreaterThan(500);
      expect(await page.locator('.unused').count()).toBe(unused);
      previous = picture;
    }
    await nudge(page, 'Sun', 'Shift+ArrowRight', 'Shift+ArrowRight');
    expect(differences((await pictures(page))[0], previous)).toBeGreaterThan(5000);
  },
};

describeDemo('How it works', ({ openView }) => {
  test.each([true, false])('every lesson shows what it says, isolated: %s', { timeout: 120_000 }, async (isolated) => {
    const { page, errors } = await openView('explain', { isolated });
    expect(await page.evaluate(() => crossOriginIsolated)).toBe(isolated);
    expect(await page.locator('.lessons a').count()).toBe(Object.keys(LESSONS).length);
    const titles = new Set();
    for (const [id, drive] of Object.entries(LESSONS)) {
      await goTo(page, id);
      titles.add(await page.title());
      await drive(page);
      const sources = await page.locator('.sources code').allTextContents();
      expect(sources.length).toBeGreaterThan(0);
      expect(sources.filter((path) => !existsSync(new URL(`../../${path}`, import.meta.url)))).toEqual([]);
    }
    expect(titles.size).toBe(Object.keys(LESSONS).length);
    expect(errors).toEqual([]);
  });

  test('a link opens its lesson, which plays to the end and can be left at any time', async () => {
    const { page, errors } = await openView('explain/circle');
    await page.getByRole('button', { name: 'Play' }).click();
    await page.getByText('9 / 9').waitFor();
    await page.getByRole('button', { name: 'Play' }).waitFor();

    await goTo(page, 'filtering');
    await page.getByRole('button', { name: 'Play' }).click();
    await page.evaluate(async () => {
      for (const id of ['maps', 'msaa', 'no-such-lesson']) {
        location.hash = `#/explain/${id}`;
        await new Promise((resolve) => addEventListener('hashchange', resolve, { once: true }));
      }
    });
    await page.waitForSelector('[data-lesson="lines"]');
    await goTo(page, 'perspective');
    expect(await page.locator('.figures figcaption').allTextContents()).toEqual(['Affine', 'Perspective-correct']);
    expect(errors).toEqual([]);
  });

  test('a press takes the nearest handle, and a lesson is as it was left after Back', async () => {
    const { page, errors } = await openView('explain/lines');
    const place = async (name) => (await handle(page, name).getAttribute('aria-label')).match(/at (.*)\. Move/)[1];
    await drag(page, 'B', 2.5, 2.5);
    // B's button now lies over the middle of A's.
    await drag(page, 'A', 1.5, 9.5);
    await page.keyboard.press('ArrowRight');
    expect([await place('A'), await place('B')]).toEqual(['2.5, 9.5', '2.5, 2.5']);

    await page.getByRole('link', { name: 'Race' }).click();
    await page.waitForSelector('.race');
    await page.goBack();
    expect(await place('A')).toBe('2.5, 9.5');
    expect(await page.title()).toMatch(/^Lines · How it works/);
    expect(errors).toEqual([]);
  });

  test('on a phone, handles in focus stay clear of the controls, and Next starts at the top', async () => {
    const { page, errors } = await openView('playground', { viewport: { width: 390, height: 664 } });
    // The playground is kept, so it will come back at its full height.
    await page.getByRole('link', { name: 'How it works' }).click();
    const isUncovered = (button) => {
      const { x, y, width, height } = button.getBoundingClientRect();
      return document.elementFromPoint(x + width / 2, y + height / 2)?.matches('.handle, .handle *');
    };
    for (const id of ['lines', 'perspective', 'filtering']) {
      await goTo(page, id);
      for (const button of await page.locator('.handle').all()) {
        await button.focus();
        expect(await button.evaluate(isUncovered), id).toBe(true);
        for (let i = 0; i < 3; i++) await page.keyboard.press('Shift+ArrowDown');
        expect(await button.evaluate(isUncovered), id).toBe(true);
      }
    }

    for (const [next, top] of [
      ['Next: Lighting', '[data-lesson="maps"] h2'],
      ['Next: write a shader', '[data-view="playground"] h1'],
    ]) {
      const link = page.getByRole('link', { name: next });
      await link.scrollIntoViewIfNeeded();
      // As in Safari, this click gives the link no focus.
      await link.dispatchEvent('click');
      expect((await page.locator(top).boundingBox()).y).toBeGreaterThanOrEqual(0);
      await page.waitForSelector('[aria-busy="true"].exhibit', { state: 'detached' });
    }
    expect(errors).toEqual([]);
  });

  test('a view that was visited before opens at its top', async () => {
    const { page, errors } = await openView('explain/lines', { viewport: { width: 390, height: 500 } });
    for (const view of ['race', 'explain']) {
      await page.evaluate((name) => {
        scrollTo(0, 300);
        location.hash = `#/${name}`;
      }, view);
      await page.waitForSelector(`[data-view="${view}"] h1`);
      expect(await page.evaluate(() => scrollY), view).toBe(0);
    }
    expect(errors).toEqual([]);
  });

  test('on a phone, a finger drags a handle and every lesson fits', async () => {
    const { page, errors } = await openView('explain/lines', { viewport: { width: 390, height: 844 }, hasTouch: true });
    const touchscreen = await page.context().newCDPSession(page);
    const touch = (type, ...touchPoints) => touchscreen.send('Input.dispatchTouchEvent', { type, touchPoints });
    await touch('touchStart', await onPage(page, 1.5, 2.5));
    await touch('touchMove', await onPage(page, 4.5, 11.5));
    await touch('touchEnd');
    await page.waitForSelector('[aria-label^="A, at 4.5, 11.5"]');

    await page.setViewportSize({ width: 320, height: 568 });
    for (const id of Object.keys(LESSONS)) {
      await goTo(page, id);
      expect(await sidewaysScroll(page), id).toBe(0);
    }
    expect(errors).toEqual([]);
  });
});
