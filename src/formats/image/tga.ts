import { decodeTga } from '@lunapaint/tga-codec';
import type { Image } from '../../core/image.js';
import { damaged, fillUnusedAlpha } from './pixels.js';

const IMAGE_TYPE = 2;
const BITS_PER_PIXEL = 16;
/** Run-length encoded or not. */
const TRUE_COLOR_TYPES = [2, 10];

export async function decode(bytes: Uint8Array): Promise<Image> {
  const { image } = await decodeTga(bytes).catch((cause) => {
    throw cause instanceof RangeError ? damaged({ cause }) : cause;
  });
  const data = new Uint8ClampedArray(image.data.buffer as ArrayBuffer);
  // Writers disagree on what the spare bit of a 16-bit colour means.
  const hasSpareBit = TRUE_COLOR_TYPES.includes(bytes[IMAGE_TYPE]) && bytes[BITS_PER_PIXEL] === 16;
  if (hasSpareBit) for (let alpha = 3; alpha < data.length; alpha += 4) data[alpha] = 255;
  else fillUnusedAlpha(data);
  return { width: image.width, height: image.height, data };
}
