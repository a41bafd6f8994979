import type { Image } from '../../core/image.js';
import { encodeJpeg, encodePng, encodeWebp } from '../../formats/image/index.js';

const ENCODERS = { png: encodePng, jpeg: encodeJpeg, webp: encodeWebp };

export type PictureFormat = keyof typeof ENCODERS;
export const PICTURE_FORMATS = Object.keys(ENCODERS) as PictureFormat[];

export function encodePicture(image: Image, format: PictureFormat, quality?: number): Promise<Uint8Array<ArrayBuffer>> {
  return ENCODERS[format](image, { quality });
}
