import { ArgumentError } from '../../core/errors.js';
import type { Image } from '../../core/image.js';
import { LIMITS } from '../../core/limits.js';

/** Encodes an image as an 8-bit RGBA PNG file, the same on every platform. The pixels are read during the call. */
export async function encodePng(image: Image): Promise<Uint8Array<ArrayBuffer>> {
  checkImage(image);
  const { width, height, data } = image;
  // The caller may draw the next frame into this image while the codec loads.
  const copy = { width, height, data: new Uint8ClampedArray(data) };
  return (await import('./png-writer.js')).writePng(copy);
}

export function checkSides(width: number, height: number): void {
  if (![width, height].every((side) => Number.isInteger(side) && side >= 1 && side <= LIMITS.size)) {
    throw new ArgumentError(`an image's sides must be whole numbers from 1 to ${LIMITS.size}, not ${width}×${height}`);
  }
}

export function checkImage(image: Image): void {
  const { width, height, data } = image ?? {};
  checkSides(width, height);
  if (data?.length !== 4 * width * height) {
    throw new ArgumentError(`a ${width}×${height} image needs ${4 * width * height} bytes, but has ${data?.length}`);
  }
}
