import { createImage } from '../../src/2d/index.js';

export { forAll, int, real, several } from '../pipeline/support.js';

export const WIDTH = 19;
export const HEIGHT = 14;
export const INK = [1, 1, 1, 1];

/** A picture as text, with # where `isSet(x, y)`. */
export function picture(isSet, width = WIDTH, height = HEIGHT) {
  const row = (y) => Array.from({ length: width }, (_, x) => (isSet(x, y) ? '#' : '.')).join('');
  return Array.from({ length: height }, (_, y) => row(y)).join('\n');
}

/** The picture that `draw(image)` leaves on a new image. */
export function drawn(draw, width = WIDTH, height = HEIGHT) {
  const image = createImage(width, height);
  draw(image);
  return picture((x, y) => image.data[4 * (y * width + x) + 3], width, height);
}

export function stepsOf(draw) {
  const steps = [];
  draw(createImage(WIDTH, HEIGHT), (step) => steps.push(step));
  return steps;
}
