import type { Image } from '../../core/image.js';
import type { SourcePixels } from '../host.js';

/** Undefined for an image that is empty, or whose buffer was transferred. */
export function straightPixels({ width, height, data }: Image): SourcePixels | undefined {
  return data.length > 0 ? { width, height, data, premultiplied: false, isBitmap: false } : undefined;
}

export function premultiply(rgba: Uint8ClampedArray): void {
  for (let at = 0; at < rgba.length; at += 4) {
    if (rgba[at + 3] === 255) continue;
    const scale = rgba[at + 3] / 255;
    rgba[at] *= scale;
    rgba[at + 1] *= scale;
    rgba[at + 2] *= scale;
  }
}
