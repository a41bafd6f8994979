// Sizes are read here, so that no decoder is loaded or allocates for a file that will be refused.

import { LimitError, ModelError } from '../../core/errors.js';

export interface Size {
  width: number;
  height: number;
}

const PNG_SIGNATURE = 0x89504e47;
const PNG_IHDR = 0x49484452;

export function pngSize(file: DataView): Size | undefined {
  if (file.byteLength < 4 || file.getUint32(0) !== PNG_SIGNATURE) return undefined;
  if (file.byteLength < 24 || file.getUint32(12) !== PNG_IHDR) throw new ModelError('the PNG image has no header');
  return { width: file.getUint32(16), height: file.getUint32(20) };
}

const JPEG_START = 0xffd8;
const JPEG_END = 0xd9;
const JPEG_SCAN = 0xda;
const JPEG_FRAMES = new Set([0xc0, 0xc1, 0xc2, 0xc3, 0xc5, 0xc6, 0xc7, 0xc9, 0xca, 0xcb, 0xcd, 0xce, 0xcf]);
/** Each scan is a pass over the whole image, however few bytes it has. Encoders write about ten. */
const MAX_JPEG_SCANS = 100;

export function jpegSize(file: DataView): Size | undefined {
  if (file.byteLength < 2 || file.getUint16(0) !== JPEG_START) return undefined;
  const bytes = new Uint8Array(file.buffer, file.byteOffset, file.byteLength);
  let size: Size | undefined;
  let scans = 0;
  for (let at = bytes.indexOf(0xff, 2); at >= 0 && at + 9 <= bytes.length; at = bytes.indexOf(0xff, at + 1)) {
    const marker = bytes[at + 1];
    if (marker === JPEG_END) break;
    // Escaped data, padding and restart markers have no length.
    if (marker <= 1 || marker === 0xff || (marker >= 0xd0 && marker <= 0xd8)) continue;
    if (JPEG_FRAMES.has(marker)) size ??= { height: file.getUint16(at + 5), width: file.getUint16(at + 7) };
    if (marker === JPEG_SCAN && ++scans > MAX_JPEG_SCANS) {
      throw new LimitError(`the JPEG image has more than ${MAX_JPEG_SCANS} scans`);
    }
    at += 1 + file.getUint16(at + 2);
  }
  if (!size) throw new ModelError('the JPEG image has no header');
  return size;
}

const TGA_HEADER_BYTES = 18;
const TGA_RUN_LENGTH_BIT = 8;
const TGA_LONGEST_RUN = 128;

export function tgaSize(file: DataView): Size | undefined {
  if (file.byteLength < TGA_HEADER_BYTES) return undefined;
  const [paletteType, imageType, bits] = [1, 2, 16].map((offset) => file.getUint8(offset));
  const isTga = paletteType <= 1 && [1, 2, 3, 9, 10, 11].includes(imageType) && [8, 15, 16, 24, 32].includes(bits);
  if (!isTga) return undefined;
  const width = file.getUint16(12, true);
  const height = file.getUint16(14, true);
  const fewestBytes = (width * height * Math.ceil(bits / 8)) / (imageType & TGA_RUN_LENGTH_BIT ? TGA_LONGEST_RUN : 1);
  if (TGA_HEADER_BYTES + fewestBytes > file.byteLength) {
    throw new ModelError(`the TGA image is truncated: ${file.byteLength} bytes cannot hold ${width}×${height} pixels`);
  }
  return { width, height };
}
