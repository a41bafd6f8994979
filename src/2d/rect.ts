import type { Color, Image } from '../core/image.js';
import { finite } from '../core/validate.js';
import { firstCentreFrom, Painter } from './painter.js';

/**
 * Fills the pixels whose centres are in [x, x + width) × [y, y + height). Being half-open, rectangles that touch share
 * no pixel and leave no gap.
 */
export function fillRect(image: Image, x: number, y: number, width: number, height: number, color: Color): void {
  const painter = new Painter(image, color);
  const left = firstCentreFrom(finite('x', x), painter.width);
  const top = firstCentreFrom(finite('y', y), painter.height);
  const right = firstCentreFrom(x + finite('width', width), painter.width);
  const bottom = firstCentreFrom(y + finite('height', height), painter.height);
  if (left >= right) return;
  for (let row = top; row < bottom; row++) painter.span(row, left, right);
}
