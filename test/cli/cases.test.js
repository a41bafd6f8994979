// Runs test/cases/cases.json, whose keys are explained in the README beside it.
import { readFileSync } from 'node:fs';
import { basename } from 'node:path';
import { fileURLToPath } from 'node:url';
import { describe, expect, it } from 'vitest';
import { expectAlike, expectFramed, isVisible, pixelsIn, renderOne } from './support.js';

const HUES = { red: [0], green: [1], blue: [2], yellow: [0, 1], cyan: [1, 2], magenta: [0, 2] };

const casePath = (name) => fileURLToPath(new URL(`../cases/${name}`, import.meta.url));
const cases = JSON.parse(readFileSync(casePath('cases.json'), 'utf8'));

function hasHue({ rgba }, hue) {
  const others = [0, 1, 2].filter((channel) => !HUES[hue].includes(channel)).map((channel) => rgba[channel]);
  const least = Math.max(Math.max(...others) + 30, Math.max(...rgba.slice(0, 3)) / 2);
  return HUES[hue].every((channel) => rgba[channel] >= least);
}

function matches(pixel, { rgba, alpha, brighter, hue, tolerance = 3 }) {
  const near = (value, channel) => Math.abs(pixel.rgba[channel] - value) <= tolerance;
  return (
    (rgba === undefined || rgba.every(near)) &&
    (alpha === undefined || near(alpha, 3)) &&
    (brighter === undefined || (isVisible(pixel) && Math.max(...pixel.rgba.slice(0, 3)) > brighter)) &&
    (hue === undefined || (isVisible(pixel) && hasHue(pixel, hue)))
  );
}

function expectPixels(image, check) {
  const pixels = pixelsIn(image, check.at);
  const label = JSON.stringify(check);
  const firstThat = (matching) => pixels.find((pixel) => matches(pixel, check) === matching);
  if (check.some) expect(firstThat(true), label).toBeDefined();
  else expect(firstThat(Boolean(check.none)), label).toBeUndefined();
}

function expectMentions(text, patterns) {
  const plain = text.replace(/(?<=\d)[,_](?=\d{3})/g, '');
  for (const pattern of patterns) expect(plain).toMatch(new RegExp(pattern, 'i'));
}

function expectRefused({ status, image, stderr }, model, patterns) {
  expect({ status, image }).toEqual({ status: 1, image: undefined });
  expect(stderr).toContain(basename(model));
  expect(stderr).not.toMatch(/^\s+at /m);
  expectMentions(stderr.replaceAll(casePath(model), '').replaceAll(basename(model), ''), patterns);
}

describe.each(['wasm', 'js'])('model cases on %s', (backend) => {
  it.each(cases)('$name', async ({ model, args = [], ...wanted }) => {
    const located = args.map((arg, index) => (args[index - 1] === '--root' ? casePath(arg) : arg));
    const render = (name) => renderOne(casePath(name), ...located, '--backend', backend);
    const result = await render(model);
    if (wanted.refused || (wanted.warnsOrRefuses && result.status !== 0)) {
      return expectRefused(result, model, wanted.refused ?? wanted.warnsOrRefuses);
    }

    const { status, stderr, report, image } = result;
    expect(status, stderr).toBe(0);
    if (wanted.warnsOrRefuses) expectMentions(report.warnings.join('\n'), wanted.warnsOrRefuses);
    if ('triangles' in wanted) expect(report.triangles).toBe(wanted.triangles);
    if ('covers' in wanted) {
      expect(pixelsIn(image).filter(isVisible).length / (image.width * image.height)).toBeGreaterThanOrEqual(
        wanted.covers,
      );
    }
    if (wanted.framed) expectFramed(image);
    if (wanted.like) expectAlike(image, (await render(wanted.like)).image);
    for (const check of wanted.pixels ?? []) expectPixels(image, check);
  });
});
