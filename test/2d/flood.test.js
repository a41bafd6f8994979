import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { boundaryFill, createImage, fillRect, floodFill } from '../../src/2d/index.js';
import { forAll, INK, int, several, stepsOf } from './support.js';

const SIZE = 9;
const PALETTE = [
  [0, 0, 0, 0],
  [1, 0, 0, 1],
  [1, 0, 0, 0.2],
];
const imageOf = (cells) => ({
  width: SIZE,
  height: SIZE,
  data: Uint8ClampedArray.from(cells.flatMap((cell) => PALETTE[cell].map((n) => n * 255))),
});

/** Breadth-first search, a pixel at a time. */
function search(cells, seed, connectivity, isOpen) {
  const reached = new Set(isOpen(cells[seed]) ? [seed] : []);
  for (const at of reached) {
    cells.forEach((cell, next) => {
      const dx = Math.abs((at % SIZE) - (next % SIZE));
      const dy = Math.abs(Math.floor(at / SIZE) - Math.floor(next / SIZE));
      if ((connectivity === 4 ? dx + dy : Math.max(dx, dy)) === 1 && isOpen(cell)) reached.add(next);
    });
  }
  return reached;
}

describe.each([4, 8])('%d-connected fills', (connectivity) => {
  it('match a search, whichever colours coincide', () => {
    const cases = fc.tuple(several(SIZE * SIZE, int(0, 2)), several(2, int(0, SIZE - 1)), several(2, int(0, 2)));
    forAll(300, cases, ([cells, [x, y], [fill, boundary]]) => {
      const seed = y * SIZE + x;
      const expected = (isOpen) => {
        const reached = search(cells, seed, connectivity, isOpen);
        return imageOf(cells.map((cell, at) => (reached.has(at) ? fill : cell))).data.join();
      };
      const [flooded, bounded] = [imageOf(cells), imageOf(cells)];
      floodFill(flooded, x, y, PALETTE[fill], { connectivity });
      boundaryFill(bounded, x, y, PALETTE[fill], PALETTE[boundary], { connectivity });
      expect(flooded.data.join()).toBe(expected((cell) => cell === cells[seed]));
      expect(bounded.data.join()).toBe(expected((cell) => cell !== boundary));
    });
  });

  it('follow a corridor half a million pixels long', () => {
    const image = createImage(1000, 1000);
    for (let x = 1; x < 999; x += 2) fillRect(image, x, x % 4 === 1 ? 0 : 1, 1, 999, INK);
    floodFill(image, 0, 0, PALETTE[1], { connectivity });
    boundaryFill(image, 0, 0, INK, INK, { connectivity });
    expect(image.data.every((byte) => byte === 255)).toBe(true);
  });
});

it('reports spans in the order painted, and none for a seed off the image', () => {
  const rows = (x) => stepsOf((image, onStep) => floodFill(image, x, 1, INK, { onStep })).map(({ y }) => y);
  expect(rows(3).slice(0, 4)).toEqual([1, 0, 2, 3]);
  expect(rows(-1)).toEqual([]);
});
