import { expect, it } from 'vitest';
import * as flat from '../../src/2d/index.js';
import { INK } from './support.js';

const TRIANGLE = [
  [0, 0],
  [4, 0],
  [0, 4],
];

it.each([
  ['width must be a whole number from 1 to 16384, not 0', () => flat.createImage(0, 1)],
  ['image must be an object, not null', () => flat.fillRect(null, 0, 0, 1, 1, INK)],
  ['has 64 bytes, but 5×4 RGBA needs 80', (image) => flat.fillRect({ ...image, width: 5 }, 0, 0, 1, 1, INK)],
  ['image.data must be a Uint8ClampedArray', (image) => flat.fillRect({ ...image, data: [] }, 0, 0, 1, 1, INK)],
  ['not [255, 0, 0, 255]', (image) => flat.fillRect(image, 0, 0, 1, 1, [255, 0, 0, 255])],
  ['height must be a finite number, not Infinity', (image) => flat.fillRect(image, 0, 0, 1, Infinity, INK)],
  ['y1 must be a whole number of pixels, not NaN', (image) => flat.drawLine(image, 0, 0, 1, NaN, INK)],
  ['x1 is 1e+300, past the limit', (image) => flat.drawLine(image, 0, 0, 1e300, 1, INK)],
  ['not "wu"', (image) => flat.drawLine(image, 0, 0, 1, 1, INK, { algorithm: 'wu' })],
  ['radius must be 0 or more, not -1', (image) => flat.fillCircle(image, 0, 0, -1, INK)],
  ['onStep must be a function, not 1', (image) => flat.drawCircle(image, 0, 0, 1, INK, { onStep: 1 })],
  ['must be 3, not 2', (image) => flat.fillTriangle(image, TRIANGLE.slice(1), INK)],
  ['did you mean "edgeRule"', (image) => flat.fillTriangle(image, TRIANGLE, INK, { edgerule: 'top-left' })],
  ['rings[0][0] must be a point', (image) => flat.fillPolygon(image, TRIANGLE, INK)],
  ['rings[1][0][1] must be a finite number', (image) => flat.fillPolygon(image, [TRIANGLE, [[0, NaN]]], INK)],
  ['connectivity must be one of 4, 8, not 6', (image) => flat.floodFill(image, 0, 0, INK, { connectivity: 6 })],
  ['boundaryColor must be', (image) => flat.boundaryFill(image, 0, 0, INK)],
])('refuses, and paints nothing: %s', (message, call) => {
  const image = flat.createImage(4, 4);
  expect(() => call(image)).toThrow(flat.RastraError);
  expect(() => call(image)).toThrow(message);
  expect(image).toEqual(flat.createImage(4, 4));
});

it('replaces pixels with a translucent colour, wherever the bytes start', () => {
  const bytes = new Uint8ClampedArray(6).fill(9);
  flat.fillRect({ width: 1, height: 1, data: bytes.subarray(1, 5) }, -5, -5, 20, 20, [1, 0.2, 0, 0.5]);
  expect([...bytes]).toEqual([9, 255, 51, 0, 128, 9]);
});
