// The cropping and scaling of `createImageBitmap`.

import type { Image } from '../../../core/image.js';
import { LIMITS } from '../../../core/limits.js';

function blankImage(width: number, height: number): Image {
  if (![width, height].every((side) => side >= 1 && side <= LIMITS.size)) {
    throw new RangeError(`a bitmap's sides must be from 1 to ${LIMITS.size}, not ${width}×${height}`);
  }
  return { width, height, data: new Uint8ClampedArray(4 * width * height) };
}

/** A negative size reaches left or up. What lies outside the image is transparent black. */
export function cropImage(image: Image, x: number, y: number, width: number, height: number): Image {
  const part = blankImage(Math.abs(width), Math.abs(height));
  const [left, top] = [Math.min(x, x + width), Math.min(y, y + height)];
  const [from, to] = [Math.max(left, 0), Math.min(left + part.width, image.width)];
  for (let row = Math.max(top, 0); from < to && row < Math.min(top + part.height, image.height); row++) {
    const pixels = image.data.subarray(4 * (row * image.width + from), 4 * (row * image.width + to));
    part.data.set(pixels, 4 * ((row - top) * part.width + from - left));
  }
  return part;
}

/** Each pixel becomes the mean of those that it touches. A side that is not given keeps the proportions. */
export function resizeImage(image: Image, width?: number, height?: number): Image {
  const aspect = image.width / image.height;
  const scaled = blankImage(
    Math.trunc(width ?? Math.ceil(Number(height) * aspect)),
    Math.trunc(height ?? Math.ceil(Number(width) / aspect)),
  );
  const span = (at: number, side: 'width' | 'height') => [
    Math.floor((at * image[side]) / scaled[side]),
    Math.ceil(((at + 1) * image[side]) / scaled[side]),
  ];
  for (let y = 0, to = 0; y < scaled.height; y++) {
    const [top, bottom] = span(y, 'height');
    for (let x = 0; x < scaled.width; x++) {
      const [left, right] = span(x, 'width');
      for (let channel = 0; channel < 4; channel++) {
        let sum = 0;
        for (let row = top; row < bottom; row++) {
          for (let column = left; column < right; column++)
            sum += image.data[4 * (row * image.width + column) + channel];
        }
        scaled.data[to++] = sum / ((bottom - top) * (right - left));
      }
    }
  }
  return scaled;
}
