import { expect, test } from 'vitest';
import { Resolution } from '../../demo/shared/resolution.js';

const RANGE = { least: 2, first: 24, most: 60, movingMs: 24 };

/** The sizes that a shader of this cost is drawn at, frame by frame. */
function play(resolution, msPerPixel) {
  return Array.from({ length: 60 }, () => {
    const [width, height] = [16 * resolution.steps, 9 * resolution.steps];
    resolution.record(width * height * msPerPixel, true);
    return { width, ms: width * height * msPerPixel };
  });
}

test.each([1e-4, 1e-3, 1e-2])('a picture settles at 30 to 70 frames a second, at %d ms a pixel', (cost) => {
  const settled = play(new Resolution(RANGE), cost).slice(30);
  expect(new Set(settled.map(({ width }) => width)).size).toBe(1);
  expect(1000 / settled[0].ms).toBeGreaterThan(30);
  expect(1000 / settled[0].ms).toBeLessThan(70);
});

test('its size stays within bounds, and recovers from a slow shader', () => {
  const resolution = new Resolution(RANGE);
  expect(play(resolution, 10).at(-1).width).toBe(32);
  expect(play(resolution, 0).at(-1).width).toBe(960);
});

test('a still picture is sharper than a moving one', () => {
  const resolution = new Resolution(RANGE);
  const moving = play(resolution, 1e-3).at(-1).width;
  resolution.sharpen();
  expect(16 * resolution.steps).toBeGreaterThan(2 * moving);
});
