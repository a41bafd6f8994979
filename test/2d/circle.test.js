import { describe, expect, it } from 'vitest';
import { drawCircle, fillCircle } from '../../src/2d/index.js';
import { drawn, forAll, INK, int, picture, several, stepsOf } from './support.js';

/** Holds both to the definition: the outline has the pixels within half a pixel of the circle along their longer axis. */
function expectCircle(cx, cy, radius) {
  const reaches = (x, y, halves) => {
    const [short, long] = [Math.abs(x - cx), Math.abs(y - cy)].sort((a, b) => a - b).map(BigInt);
    const end = 2n * long + halves;
    return end < 0n || 4n * short ** 2n + end ** 2n < 4n * BigInt(radius) ** 2n;
  };
  const outline = picture((x, y) => reaches(x, y, -1n) && !reaches(x, y, 1n));
  expect(drawn((image) => drawCircle(image, cx, cy, radius, INK))).toBe(outline);
  expect(drawn((image) => fillCircle(image, cx, cy, radius, INK))).toBe(picture((x, y) => reaches(x, y, -1n)));
}

describe('circles', () => {
  it.each([0, 1, 2, 3, 4, 5, 6])('have the nearest pixels at radius %d', (radius) => expectCircle(9, 7, radius));

  it('have them when clipped', () => {
    forAll(800, several(3, int(0, 70)), ([x, y, radius]) => expectCircle(x - 25, y - 25, radius));
  });

  it.each([300, 1e9, 1e15])('have them at radius %d', (radius) => {
    for (let degrees = 0; degrees < 360; degrees += 3) {
      const angle = (degrees * Math.PI) / 180;
      expectCircle(9 + Math.round(radius * Math.cos(angle)), 7 + Math.round(radius * Math.sin(angle)), radius);
    }
    expectCircle(3, Math.round(radius * 0.9), radius);
  });

  it('report their decisions', () => {
    const steps = stepsOf((image, onStep) => drawCircle(image, 9, 7, 10, INK, { onStep }));
    expect(steps.map(({ decision }) => decision)).toEqual([-9, -6, -1, 6, -3, 8, 5, 6]);
  });
});
