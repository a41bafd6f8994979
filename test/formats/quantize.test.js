import { expect, it } from 'vitest';
import { quantize } from '../../src/formats/image/quantize.js';
import { makeImage } from './helpers.js';

const samplesOf = (colors) => Uint8Array.from(colors.flatMap((color) => [...color, 255]));

it('keeps every colour when there are few enough, however rare or close', () => {
  const colors = Array.from({ length: 255 }, (_, i) => [100 + (i % 5), 100 + (i % 3), 100 + (i % 17)]);
  expect(quantize(samplesOf([...colors, ...Array(5000).fill(colors[0])]), 255).sort()).toEqual(colors.sort());
});

it('gives each cluster its mean', () => {
  const centres = [10, 90, 240].map((level) => [level, 250 - level, 7]);
  const colors = centres.flatMap((centre) => [-3, 1, 2].map((offset) => centre.map((level) => level + offset)));
  expect(quantize(samplesOf(colors), 3).sort()).toEqual(centres.sort());
});

it('covers a square of colours as well as an even grid does', () => {
  const { data } = makeImage(128, 128, (x, y) => [x, 9, y, 255]);
  const palette = quantize(data, 64);
  let error = 0;
  for (let at = 0; at < data.length; at += 4) {
    error += Math.min(...palette.map(([red, , blue]) => (red - data[at]) ** 2 + (blue - data[at + 2]) ** 2));
  }
  // Cells of 16×16: the mean square of -8 to 7, on two axes.
  expect(error / 128 ** 2).toBeLessThanOrEqual(2 * 21.5);
});
