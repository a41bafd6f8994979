import { expect, test } from 'vitest';
import { describeDemo } from './support.js';

const pixelsOf = (canvas) =>
  canvas.evaluate((element) => {
    const { data } = element.getContext('2d').getImageData(0, 0, element.width, element.height);
    return [...data.filter((_, index) => index % 101 === 0)];
  });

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
    if (!isolated) expect(await page.locator('.threads-note').textContent()).toMatch(/cross-origin isolated/);

    const speeds = figures.map((figure) => 1 / Number.parseFloat(figure) || 0);
    const bars = await chart.locator('.bar').evaluateAll((all) => all.map((bar) => Number.parseFloat(bar.style.width)));
    for (const [lane, speed] of speeds.entries()) expect(bars[lane] / 100).toBeCloseTo(speed / Math.max(...speeds), 1);

    const [reference, ...others] = await Promise.all((await chart.locator('canvas').all()).map(pixelsOf));
    expect(new Set(reference).size).toBeGreaterThan(50);
    expect(others).toHaveLength(hasThreads ? 2 : 1);
    for (const other of others) expect(other.filter((byte, at) => Math.abs(byte - reference[at]) > 2)).toEqual([]);
    expect(errors).toEqual([]);
  });

  test('stops when asked, and leaves no worker behind with the view', async () => {
    const { page, errors } = await openView('race', { isolated: false });
    await page.getByRole('button', { name: 'Start the race' }).press('Enter');
    await page.getByRole('status').getByText(' on ').waitFor();
    await page.getByRole('button', { name: 'Stop' }).press('Enter');
    expect(await page.getByRole('status').textContent()).toBe('Stopped.');
    expect(await page.locator('.figure', { hasText: '…' }).count()).toBe(0);

    await page.getByRole('button', { name: 'Start the race' }).click();
    await page.getByRole('link', { name: 'How it works' }).click();
    await expect.poll(() => page.workers().length, { timeout: 60_000 }).toBe(0);
    expect(errors).toEqual([]);
  });
});
