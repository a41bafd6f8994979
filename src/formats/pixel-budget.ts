import { LimitError } from '../core/errors.js';
import { LIMITS } from '../core/limits.js';
import { allowance } from './allowance.js';

/**
 * A blank image of any size packs into a few bytes, and takes as long to decode as any other. So the pixels that a model
 * may have decoded grow with the size of its files, and each image is counted before it is decoded.
 */
export class PixelBudget {
  #fileBytes = 0;
  #spent = 0;

  addFile(bytes: number): void {
    this.#fileBytes += bytes;
  }

  spend(pixels: number): void {
    const limit = allowance(LIMITS.decodedPixels, this.#fileBytes);
    const refuse = (need: string, most: number) =>
      new LimitError(`${need}; the limit for files of ${this.#fileBytes} bytes is ${most}`);
    // The total bounds the time, and the largest image bounds the decoder's memory.
    if (pixels > limit / 2) throw refuse(`it has ${pixels} pixels`, Math.floor(limit / 2));
    if (this.#spent + pixels > limit) throw refuse(`it brings the model to ${this.#spent + pixels} pixels`, limit);
    this.#spent += pixels;
  }
}
