import { expect, test } from 'vitest';
import { describeDemo, sidewaysScroll } from './support.js';

const pixelsOf = (canvas) =>
  canvas.evaluate((element) => {
    const { data } = element.getContext('2d').getImageData(0, 0, element.width, element.height);
    return [...data.filter((_, index) => index % 101 === 0)];
  });

const status = (page) => page.getByRole('status').textContent();

describeDemo('the race', ({ openView }) => {
  test.each([true, false])('times and shows a workload on each lane (isolated: %s)', async (isolated) => {
    const { page, errors } = await openView('race', { isolated });
    await page.getByRole('button', { name: 'Race: Fill rate' }).click();
    await page.getByRole('status').getByText('Finished.').waitFor();

    const hasThreads = isolated && (await page.evaluate(() => navigator.hardwareConcurrency > 1));
    const chart = page.getByRole('table', { name: 'Fill rate' });
    const figures = await chart.locator('.figure').allTextContents();
    const time = expect.stringMatching(/^\d+\.\d ms$/);
    expect(figures).toEqual([time, time, hasThreads ? time : 'no threads']);
    expect(await page.getByRole('table', { name: 'Overall' }).locator('.figure').allTextContents()).toEqual(figures);
    if (!isolated)
      expect(await page.locator('.threads-note').textContent()).toMatch(/cross-origin isolated|one processor/);

    const speeds = figures.map((figure) => 1 / Number.parseFloat(figure) || 0);
    const bars = await chart.locator('.bar').evaluateAll((all) => all.map((bar) => Number.parseFloat(bar.style.width)));
    for (const [lane, speed] of speeds.entries()) expect(bars[lane] / 100).toBeCloseTo(speed / Math.max(...speeds), 1);

    const [reference, ...others] = await Promise.all((await chart.locator('canvas').all()).map(pixelsOf));
    expect(new Set(reference).size).toBeGreaterThan(50);
    expect(others).toHaveLength(hasThreads ? 2 : 1);
    for (const other of others) expect(other.filter((byte, at) => Math.abs(byte - reference[at]) > 2)).toEqual([]);

    await page.getByRole('link', { name: 'How it works' }).click();
    await page.waitForSelector('.lesson');
    await page.goBack();
    expect(await chart.locator('.figure').allTextContents()).toEqual(figures);
    expect(await pixelsOf(chart.locator('canvas').first())).toEqual(reference);
    expect(await status(page)).toBe('Finished.');

    await page.getByRole('button', { name: 'Start the race' }).dblclick();
    expect(await status(page)).toMatch(/…$/);
    await page.getByRole('button', { name: 'Stop' }).dblclick();
    expect(await status(page)).toBe('Stopped.');
    expect(await chart.locator('.figure').allTextContents()).toEqual(figures);
    expect(errors).toEqual([]);
  });

  test('on a phone, a card cannot cancel the race, and Stop is in view from the last one', async () => {
    const viewport = { width: 320, height: 568 };
    const { page, errors } = await openView('race', { isolated: false, viewport });
    await page.getByRole('button', { name: 'Start the race' }).click();
    const last = page.getByRole('button', { name: 'Race: Tiny triangles' });
    expect(await last.isDisabled()).toBe(true);
    await last.click({ force: true });
    expect(await page.getByRole('progressbar').getAttribute('max')).toBe('24');
    expect(await sidewaysScroll(page)).toBe(0);

    const { x, y, width, height } = await page.getByRole('button', { name: 'Stop' }).boundingBox();
    expect(await page.evaluate(() => scrollY)).toBeGreaterThan(viewport.height);
    await page.mouse.click(x + width / 2, y + height / 2);
    expect(await status(page)).toBe('Stopped.');
    expect(await last.isEnabled()).toBe(true);
    expect(errors).toEqual([]);
  });

  test('stops when asked, and leaves no worker behind with the view', async () => {
    const { page, errors } = await openView('race', { isolated: false });
    await page.getByRole('button', { name: 'Start the race' }).press('Enter');
    await page.getByRole('status').getByText(' on ').waitFor();
    await page.getByRole('button', { name: 'Stop' }).press('Enter');
    expect(await status(page)).toBe('Stopped.');
    expect(await page.locator('.figure', { hasText: '…' }).count()).toBe(0);

    await page.getByRole('button', { name: 'Start the race' }).click();
    await page.getByRole('link', { name: 'How it works' }).click();
    await expect.poll(() => page.workers().length, { timeout: 60_000 }).toBe(0);
    expect(errors).toEqual([]);
  });
});
