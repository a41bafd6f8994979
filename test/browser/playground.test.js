import { expect, test } from 'vitest';
import { describeDemo } from './support.js';

const PATIENCE = { timeout: 60_000 };

const shadertoy = (...lines) => ['void mainImage(out vec4 color, in vec2 at) {', ...lines, '}'].join('\n');

async function write(page, text) {
  await page.getByRole('textbox', { name: 'Fragment shader' }).press('ControlOrMeta+a');
  await page.keyboard.insertText(text);
}

const colorsOf = (page) =>
  page.locator('.screen canvas').evaluate((canvas) => {
    const { data } = canvas.getContext('2d').getImageData(0, 0, canvas.width, canvas.height);
    return [...new Set(new Uint32Array(data.buffer))].map((pixel) => [...new Uint8Array(Uint32Array.of(pixel).buffer)]);
  });

const expectAllOver = (page, color) => expect.poll(() => colorsOf(page), PATIENCE).toEqual([color]);
const expectStatus = (page, pattern) =>
  expect.poll(() => page.getByRole('status').textContent(), PATIENCE).toMatch(pattern);
const lineWith = (page, selector) => page.locator('.cm-line', { has: page.locator(selector) });

describeDemo('the playground', ({ openView }) => {
  /** Reduced motion starts it paused, which leaves the processor free. */
  const open = (options) => openView('playground', { reducedMotion: 'reduce', ...options });

  test('every example draws a picture', async () => {
    const { page, errors } = await open();
    for (const label of await page.locator('option').allTextContents()) {
      await page.getByRole('combobox').selectOption({ label });
      await expectStatus(page, /^Compiled/);
      const count = await page.locator('.screen canvas').evaluate((canvas) => {
        const { data } = canvas.getContext('2d').getImageData(0, 0, canvas.width, canvas.height);
        return new Set(new Uint32Array(data.buffer)).size;
      });
      expect(count, label).toBeGreaterThan(30);
    }
    expect(errors).toEqual([]);
  });

  test.each([true, false])('draws an edit and explains a pixel (isolated: %s)', async (isolated) => {
    const { page, errors } = await open({ isolated });
    const loop = ['float sum = 0.0;', 'for (int i = 0; i < 4; i++)', 'sum += 0.05;'];
    await write(
      page,
      shadertoy('vec2 top = vec2(at.x, iResolution.y - at.y);', ...loop, 'color = vec4(sum, 1, 0, 0);'),
    );
    await expectAllOver(page, [51, 255, 0, 255]);

    const canvas = page.locator('.screen canvas');
    const { width, height } = await canvas.boundingBox();
    await canvas.click({ position: { x: width / 20, y: height / 10 } });
    const heading = page.getByRole('heading', { name: /^Pixel / });
    const [x, y] = (await heading.textContent()).match(/\d+/g).map(Number);
    expect(x / (await canvas.getAttribute('width'))).toBeCloseTo(1 / 20, 1);
    expect(await page.locator('.stored').textContent()).toBe('rgb(51, 255, 0)');
    const valueOn = (code) => page.locator('.cm-line', { hasText: code }).locator('.line-value').textContent();
    expect(await valueOn('vec2 top')).toBe(`top = vec2(${x + 0.5}, ${y + 0.5})`);
    expect(await valueOn('sum +=')).toBe('sum = 0.2 (last of 4)');

    await canvas.press('ArrowRight');
    await expect.poll(() => heading.textContent(), PATIENCE).toBe(`Pixel ${x + 1}, ${y}`);
    await canvas.press('Escape');
    await expect.poll(() => page.locator('.line-value').count(), PATIENCE).toBe(0);
    expect(errors).toEqual([]);
  });

  test('marks an error at its line, and keeps the last picture', async () => {
    const { page, errors } = await open();
    await write(page, 'out vec4 color;\nvoid main() { color = vec4(0, 0, 1, 1); }');
    await expectAllOver(page, [0, 0, 255, 255]);
    for (const [text, line] of [
      [shadertoy('', 'color = missing;'), 3],
      ['#version 300 es\nprecision highp float;\n\nvoid main() {\nmissing = 1;\n}', 5],
      [`#version 300 es\n${shadertoy('#line 70', 'color = missing;')}`, 4],
    ]) {
      await write(page, text);
      await expectStatus(page, new RegExp(`^Line ${line}: .*missing`));
      expect(await lineWith(page, '.line-problem').textContent()).toContain(text.split('\n')[line - 1]);
      expect(await page.locator('.cm-lintRange-error').textContent()).toBe('missing');
    }
    await expectAllOver(page, [0, 0, 255, 255]);
    expect(errors).toEqual([]);
  });

  test('plays, rewinds, and gives a drag to iMouse', async () => {
    const { page, errors } = await open({ isolated: false });
    const dragged = 'iMouse.x > 0.7 * iResolution.x && iMouse.y > 0.7 * iResolution.y';
    await write(page, shadertoy(`color = vec4(iFrame > 2 && iTime > 0.0, ${dragged}, iMouse.z > 0.0, 1);`));
    await expectAllOver(page, [0, 0, 0, 255]);
    await page.getByRole('button', { name: 'Play' }).click();
    await expectAllOver(page, [255, 0, 0, 255]);
    await page.getByRole('button', { name: 'Pause' }).click();
    await page.getByRole('button', { name: 'Rewind' }).click();
    await expectAllOver(page, [0, 0, 0, 255]);

    const { x, y, width, height } = await page.locator('.screen canvas').boundingBox();
    await page.mouse.move(x + width / 2, y + height / 2);
    await page.mouse.down();
    await page.mouse.move(x + 0.9 * width, y + 0.1 * height);
    await expectAllOver(page, [0, 255, 255, 255]);
    await page.mouse.up();
    await expectAllOver(page, [0, 255, 0, 255]);
    expect(errors).toEqual([]);
  });

  test('survives a shader that never ends, and one that is very slow', async () => {
    const { page, errors } = await open();
    await write(page, shadertoy('while (at.x > -2.0) at.x = sin(at.x);', 'color = at.xxxx;'));
    await expectStatus(page, /^Stopped: .*(loop|too slow)/);

    await write(page, shadertoy('for (int i = 0; i < 900000; i++) at = sin(at + at.yx);', 'color = at.xyxy;'));
    await expectStatus(page, /^Compil/);
    await write(page, shadertoy('color = vec4(1, 0, 1, 1);'));
    await expectAllOver(page, [255, 0, 255, 255]);
    expect(errors).toEqual([]);
  });

  test('keeps edits through other examples, other views and a reload, until they are reverted', async () => {
    const { page, errors } = await open();
    await page.getByRole('combobox').selectOption('julia');
    await write(page, shadertoy('color = vec4(0, 1, 1, 1);'));
    await page.getByRole('combobox').selectOption('first');
    await page.getByRole('combobox').selectOption('julia');
    await page.getByRole('link', { name: 'How it works' }).click();
    await page.locator('.playground').waitFor({ state: 'detached' });
    await page.goBack();
    await expectAllOver(page, [0, 255, 255, 255]);
    await page.reload();
    await expectAllOver(page, [0, 255, 255, 255]);

    await page.getByText('vec4').first().waitFor();
    await page.getByRole('button', { name: 'Revert' }).click();
    expect(await page.getByRole('textbox').textContent()).toContain('A Julia set');
    expect(errors).toEqual([]);
  });
});
