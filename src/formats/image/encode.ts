import { ArgumentError } from '../../core/errors.js';
import type { Image } from '../../core/image.js';
import { LIMITS } from '../../core/limits.js';

/** Encodes an image as an 8-bit RGBA PNG file. The pixels are read during the call. */
export async function encodePng(image: Image): Promise<Uint8Array<ArrayBuffer>> {
  checkImage(image);
  // The caller may draw the next frame into this image while the codec loads.
  const copy = { width: image.width, height: image.height, data: new Uint8ClampedArray(image.data) };
  return (await import('./png.js')).encode(copy);
}

/** Enough work for the engine to start optimising the encoder. */
const REHEARSAL_SIDE = 192;

/** Has the encoder loaded and optimised in the background. Node cannot exit while that is under way, so it pays to be early. */
export function rehearsePng(): void {
  const data = new Uint8ClampedArray(4 * REHEARSAL_SIDE ** 2);
  // The real picture would fail too, and report it.
  encodePng({ width: REHEARSAL_SIDE, height: REHEARSAL_SIDE, data }).catch(() => {});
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
