import { describe, expect, it } from 'vitest';
import { drawLine } from '../../src/2d/index.js';
import { drawn, forAll, INK, int, picture, several, stepsOf } from './support.js';

/** Whether (x, y) is the line's nearest pixel across its major axis. A tie goes to the side of the lower major end. */
function isNearest([x0, y0, x1, y1], x, y) {
  if (Math.abs(y1 - y0) > Math.abs(x1 - x0)) return isNearest([y0, x0, y1, x1], y, x);
  if (x1 < x0) return isNearest([x1, y1, x0, y0], x, y);
  if (x < x0 || x > x1) return false;
  if (x0 === x1) return y === y0;
  const run = BigInt(x1 - x0);
  const beyond = 2n * (BigInt(y - y0) * run - BigInt(x - x0) * BigInt(y1 - y0)) * (y1 < y0 ? -1n : 1n);
  return -run <= beyond && beyond < run;
}

const line = (ends, algorithm) => drawn((image) => drawLine(image, ...ends, INK, { algorithm }));

describe('drawLine', () => {
  it('gives the nearest pixels in every octant', () => {
    forAll(1500, several(4, int(-12, 30)), (ends) => {
      expect(line(ends)).toBe(picture((x, y) => isNearest(ends, x, y)));
    });
  });

  it.each([1e3, 1e9, 1e15])('gives the nearest pixels with ends %d away', (far) => {
    forAll(200, several(4, int(-1000, 1000)), ([a, b, c, d]) => {
      const [dx, dy] = [a, b].map((n) => (n * far) / 1000);
      const ends = [9 - dx, 7 - dy, dx + (c % 20), dy + (d % 20)];
      expect(line(ends)).toBe(picture((x, y) => isNearest(ends, x, y)));
    });
  });

  it.each([1, 1e6, 1e12])('agrees by DDA wherever there is no tie, at scale %d', (scale) => {
    forAll(300, several(2, int(-300, 300)), ([a, b]) => {
      // Odd lengths put no midpoint on the line; small whole slopes keep them well off it.
      const [dx, dy] = [2 * a + 1, 2 * b + 1].map((n) => n * scale);
      const ends = [9 - dx, 7 - dy, 9 + dx, 7 + dy];
      expect(line(ends, 'dda')).toBe(picture((x, y) => isNearest(ends, x, y)));
    });
  });

  it.each(['bresenham', 'dda'])('gives the same pixels by %s reversed or unclipped', (algorithm) => {
    forAll(300, several(4, int(-20, 39)), (ends) => {
      expect(line([ends[2], ends[3], ends[0], ends[1]], algorithm)).toBe(line(ends, algorithm));
      const whole = drawn((image) => drawLine(image, ...ends.map((n) => n + 20), INK, { algorithm }), 60, 60);
      expect(line(ends, algorithm)).toBe(picture((x, y) => whole[(y + 20) * 61 + x + 20] === '#'));
    });
  });

  it('reports its decisions, and takes no step for a line that misses', () => {
    const steps = stepsOf((image, onStep) => drawLine(image, 0, 0, 5, 2, INK, { onStep }));
    expect(steps.map(({ decision }) => decision)).toEqual([-1, 3, -3, 1, -5, -1]);
    expect(stepsOf((image, onStep) => drawLine(image, -1e9, -1e9 + 99, 1e9, 1e9 + 99, INK, { onStep }))).toEqual([]);
  });
});
