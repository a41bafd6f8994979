import { existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { expect, onTestFinished } from 'vitest';
import { run } from '../../src/cli/run.js';
import { decodeImage } from '../../src/scene/index.js';

/** A folder with these files, for the length of a test. Returns a function that gives paths in it. */
export function scratchFolder(files = {}) {
  const folder = mkdtempSync(join(tmpdir(), 'rastra-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), content);
  }
  return (name = '') => join(folder, name);
}

/** Runs the command in this process. */
export async function rastra(...args) {
  const text = { stdout: '', stderr: '' };
  const stream = (name) => ({ write: (chunk) => Object.assign(text, { [name]: text[name] + chunk }) });
  const status = await run(args, { stdout: stream('stdout'), stderr: stream('stderr') });
  return { status, ...text };
}

/** Renders one model, and gives its line of JSON and its picture too. */
export async function renderOne(model, ...args) {
  const output = scratchFolder()('out.png');
  const result = await rastra('render', model, ...args, '--json', '-o', output);
  const image = existsSync(output) ? await decodeImage(readFileSync(output)) : undefined;
  return { ...result, report: result.stdout && JSON.parse(result.stdout), image };
}

export function pixelsIn({ width, height, data }, [left, top, across, down] = [0, 0, width, height]) {
  return Array.from({ length: across * down }, (_, index) => {
    const [x, y] = [left + (index % across), top + Math.floor(index / across)];
    return { x, y, rgba: [...data.subarray((y * width + x) * 4, (y * width + x + 1) * 4)] };
  });
}

export const isVisible = ({ rgba }) => rgba[3] >= 32;

/** The visible pixels touch no edge, and span at least 60% of the width or of the height. */
export function expectFramed(image) {
  const visible = pixelsIn(image).filter(isVisible);
  const spans = Object.entries({ x: image.width, y: image.height }).map(([axis, size]) => {
    const sorted = Int32Array.from(visible, (pixel) => pixel[axis]).sort();
    expect(sorted[0], `least ${axis}`).toBeGreaterThan(0);
    expect(sorted.at(-1), `greatest ${axis}`).toBeLessThan(size - 1);
    return (sorted.at(-1) - sorted[0] + 1) / size;
  });
  expect(Math.max(...spans)).toBeGreaterThanOrEqual(0.6);
}

/** At most 1% of pixels differ by more than 12, colour weighted by alpha. */
export function expectAlike(image, other) {
  const weighted = ({ rgba }) => rgba.map((value, channel) => (channel < 3 ? (value * rgba[3]) / 255 : value));
  const theirs = pixelsIn(other).map(weighted);
  const different = pixelsIn(image)
    .map(weighted)
    .filter((pixel, index) => pixel.some((value, channel) => Math.abs(value - theirs[index][channel]) > 12));
  expect(different.length / theirs.length).toBeLessThanOrEqual(0.01);
}
