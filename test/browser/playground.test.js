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
const expectText = (page, text) => expect.poll(() => page.getByRole('textbox').textContent(), PATIENCE).toContain(text);
const press = (page, name) => page.getByRole('button', { name, exact: true }).click();
const valueOn = (page, code) => page.locator('.cm-line', { hasText: code }).locator('.line-value').textContent();

/** Resolves to a function that gives each colour that the picture's corner has changed to since. */
async function recordColors(page) {
  const colors = await page.locator('.screen canvas').evaluateHandle((canvas) => {
    const context = canvas.getContext('2d');
    const seen = [];
    context.drawImage = (...args) => {
      CanvasRenderingContext2D.prototype.drawImage.apply(context, args);
      const color = context.getImageData(0, 0, 1, 1).data.slice(0, 3).join();
      if (color !== seen.at(-1)) seen.push(color);
    };
    return seen;
  });
  return () => colors.jsonValue();
}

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
    expect(await valueOn(page, 'vec2 top')).toBe(`top = vec2(${x + 0.5}, ${y + 0.5})`);
    expect(await valueOn(page, 'sum +=')).toBe('sum = 0.2 (last of 4)');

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
    for (const [text, status] of [
      [
        'float f() { return iTime; }\n/* mainImage\n */ void mainimage(out vec4 c, vec2 p) {}\n',
        /^Line 3: .*void mainImage/,
      ],
      ['\nvoid mainImage(out vec3 c, vec2 p) {}\n', /^Line 2: .*void mainImage/],
      ['out vec4 c;\nuniform float iTime;\n\nvoid mian() {\n}\n', /^Line 4: .*void main\(/],
      ['void mainImage(out vec4 c, vec2 p) {\nc = p.xyxy;', /^Line 1: .*never closed/],
    ]) {
      await write(page, text);
      await expectStatus(page, status);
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
    await expectStatus(page, /^Line 2: this loop|^Stopped: .*too slow/);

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
    await expectText(page, 'A Julia set');
    await page.reload();
    await expectText(page, 'A Julia set');
    await press(page, 'Undo revert');
    await expectAllOver(page, [0, 255, 255, 255]);
    expect(errors).toEqual([]);
  });

  test('keeps the edits of two tabs apart, and loses neither', async () => {
    const { page: first } = await open();
    const [second] = await Promise.all([
      first.waitForEvent('popup'),
      first.evaluate(() => void open(location.href, '_blank', 'noopener')),
    ]);
    await expectText(second, 'A sea at sunset');
    await write(first, '// first');
    await second.waitForFunction(() => Object.values(localStorage).includes('// first'));
    await write(second, '// second');
    await second.reload();
    await expectText(second, '// second');
    await second.getByRole('combobox').selectOption('julia');
    await second.close();

    await first.reload();
    await expectText(first, '// first');
    await first.getByRole('combobox').selectOption({ label: 'Sunset, copy 2' });
    await expectText(first, '// second');
  });

  test('shows nothing of another example beside a draft that has an error', async () => {
    const { page, errors } = await open();
    await write(page, shadertoy('color = missing;'));
    await page.getByRole('combobox').selectOption('first');
    await expectStatus(page, /^Compiled/);
    await page.locator('.screen canvas').click();
    await page.locator('.stored').waitFor();
    await page.getByRole('combobox').selectOption('sunset');
    await expectStatus(page, /^Line 2: /);
    expect(await colorsOf(page)).toEqual([[0, 0, 0, 0]]);
    expect(await page.locator('.stored, .line-value, .marker:visible').count()).toBe(0);
    expect(errors).toEqual([]);
  });

  test('explains the very frame that was clicked while it played', async () => {
    const { page, errors } = await open();
    const slow = 'for (int i = 0; i < 300; i++) color.a = sin(color.a + at.x);';
    const square = 'vec2 square = floor(at / 16.0);';
    await write(page, shadertoy(slow, square, 'color.rgb = vec3(square, iFrame % 256) / 255.0;'));
    await expect.poll(() => colorsOf(page), PATIENCE).toContainEqual([0, 0, 0, 255]);
    await press(page, 'Play');
    const canvas = page.locator('.screen canvas');
    await expect.poll(async () => (await colorsOf(page))[0][2], PATIENCE).toBeGreaterThan(10);
    await canvas.evaluate((element) =>
      element.addEventListener('pointerup', ({ x, y }) => {
        const { left, top, width, height } = element.getBoundingClientRect();
        const pixel = [((x - left) / width) * element.width, ((y - top) / height) * element.height].map(Math.floor);
        window.seen = [element.width, ...element.getContext('2d').getImageData(...pixel, 1, 1).data];
      }),
    );
    await canvas.click({ position: { x: 301, y: 53 } });
    const [width, red, green, blue] = await page.evaluate(() => window.seen);
    expect(await page.locator('.stored').textContent()).toBe(`rgb(${red}, ${green}, ${blue})`);
    expect(await valueOn(page, square)).toBe(`square = vec2(${red}, ${green})`);
    expect(Number(await canvas.getAttribute('width'))).toBe(width);
    expect(errors).toEqual([]);
  });

  test('gives the last value of each line, however long the loop and whatever #line says', async () => {
    const { page, errors } = await open();
    const clicked = 'if (floor(at) != iMouse.xy) return;';
    const loop = ['float s = 0.0;', 'for (int i = 0; i < 12000; i++)', 's += 1.0;'];
    await write(page, shadertoy('#line 1', 'color = vec4(0, 0, 1, 1);', clicked, ...loop, 'float after = s / 2.0;'));
    await expectAllOver(page, [0, 0, 255, 255]);
    await page.locator('.screen canvas').click();
    expect(await valueOn(page, 's +=')).toBe('s = 12000 (last of 12000)');
    expect(await valueOn(page, 'float after')).toBe('after = 6000');
    expect(await page.locator('.trace caption').textContent()).toContain('of 24,005 values');
    expect(errors).toEqual([]);
  });

  test.each([1280, 390])('names a loop that is stopped in mid-play, and goes on, %d px wide', async (width) => {
    const { page, errors } = await open({ viewport: { width, height: 730 } });
    const endless = 'while (iFrame > 5 && at.x + at.y < 1.5) color.a++;';
    await write(page, shadertoy('color = vec4(iFrame > 0, 1, 0, 1);', endless));
    await expectAllOver(page, [0, 255, 0, 255]);
    await press(page, 'Play');
    await expectStatus(page, /^Line 3: this loop/);
    await page.evaluate(() => scrollTo(0, 0));
    const { y, height } = await page.getByRole('status').boundingBox();
    expect(y + height).toBeLessThan(730);

    await press(page, 'Rewind');
    await expectAllOver(page, [0, 255, 0, 255]);
    await expectStatus(page, /^Compiled/);
    await press(page, 'Play');
    await expectStatus(page, /^Line 3: /);
    const colors = await recordColors(page);
    await press(page, 'Play');
    await expect.poll(colors, PATIENCE).toEqual(['0,255,0', '255,255,0']);
    expect(errors).toEqual([]);
  });

  test('has the inputs of Shadertoy, and gives a click to iMouse', async () => {
    const { page, errors } = await open({ timezoneId: 'Asia/Tokyo' });
    await page.clock.setFixedTime('2024-03-05T01:02:03+09:00');
    await write(
      page,
      `void mainImage(out vec4 color, const in vec2 at) {
        vec4 date = iDate;
        vec4 rest = vec4(iFrameRate, iChannelTime[3], iChannelResolution[3].x, HW_PERFORMANCE);
        vec4 noise = texture(iChannel1, at) * texture(iChannel2, at) * texture(iChannel3, at);
        color = vec4(iMouse.x > 0.0, iMouse.z > 0.0, iMouse.w > 0.0, 1) * ceil(noise.r);
      }`,
    );
    await expectAllOver(page, [0, 0, 0, 255]);
    const colors = await recordColors(page);
    await page.locator('.screen canvas').click();
    const sincePress = async () => (await colors()).filter((color) => !['0,0,0', '255,255,0'].includes(color));
    await expect.poll(sincePress, PATIENCE).toEqual(['255,255,255', '255,0,0']);
    expect(await valueOn(page, 'vec4 rest')).toBe('rest = vec4(60, 0, 256, 0)');
    await press(page, 'Rewind');
    await expect.poll(() => valueOn(page, 'vec4 date'), PATIENCE).toBe('date = vec4(2024, 2, 5, 3723)');
    expect(errors).toEqual([]);
  });
});
