// The lessons' colours. Pictures are dark in both colour schemes.
import { type Color, createImage, fillRect, type Image } from 'rastra/2d';
import type { Size } from './grid.js';

export const NIGHT: Color = [0.05, 0.07, 0.11, 1];
export const SHADOW: Color = [0.17, 0.21, 0.29, 1];
export const GOLD: Color = [0.95, 0.7, 0.3, 1];
export const TEAL: Color = [0.16, 0.66, 0.64, 1];
export const ROSE: Color = [0.92, 0.33, 0.45, 1];

export function blankImage({ width, height }: Size): Image {
  const image = createImage(width, height);
  fillRect(image, 0, 0, width, height, NIGHT);
  return image;
}

export function mix(from: Color, to: Color, share: number): Color {
  const channel = (i: number) => from[i] + (to[i] - from[i]) * share;
  return [channel(0), channel(1), channel(2), 1];
}
