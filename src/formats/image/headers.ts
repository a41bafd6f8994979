// Sizes are read here, so that no decoder is loaded or allocates for a file that will be refused.

import { LimitError, ModelError } from '../../core/errors.js';
import type { Size } from '../../core/image.js';
import { LIMITS } from '../../core/limits.js';

export const viewOf = (bytes: Uint8Array): DataView => new DataView(bytes.buffer, bytes.byteOffset, bytes.length);

export function checkImageSize(format: string, { width, height }: Size): void {
  const subject = `the ${format} image is ${width}×${height}`;
  if (width === 0 || height === 0) throw new ModelError(`${subject}, which is empty`);
  if (Math.max(width, height) > LIMITS.size || width * height > LIMITS.imagePixels) {
    throw new LimitError(`${subject}; the limit is ${LIMITS.size} a side and ${LIMITS.imagePixels} pixels`);
  }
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

const tagAt = (file: DataView, offset: number) =>
  offset + 4 > file.byteLength ? '' : String.fromCharCode(...[0, 1, 2, 3].map((i) => file.getUint8(offset + i)));

const WEBP_HEADER_BYTES = 30;
const WEBP_ANIMATION_BIT = 2;
const FOURTEEN_BITS = 0x3fff;

export function webpSize(file: DataView): Size | undefined {
  if (tagAt(file, 0) !== 'RIFF' || tagAt(file, 8) !== 'WEBP') return undefined;
  const kind = file.byteLength < WEBP_HEADER_BYTES ? '' : tagAt(file, 12);
  if (kind === 'VP8 ') {
    return { width: file.getUint16(26, true) & FOURTEEN_BITS, height: file.getUint16(28, true) & FOURTEEN_BITS };
  }
  if (kind === 'VP8L') {
    const sides = file.getUint32(21, true);
    return { width: (sides & FOURTEEN_BITS) + 1, height: ((sides >> 14) & FOURTEEN_BITS) + 1 };
  }
  if (kind !== 'VP8X') throw new ModelError('the WebP image has no header');
  if (file.getUint8(20) & WEBP_ANIMATION_BIT) throw new ModelError('the WebP image is animated, and must be still');
  // Each side has 24 bits. The decoder refuses a picture that differs from them.
  return { width: (file.getUint32(23, true) >>> 8) + 1, height: (file.getUint32(26, true) >>> 8) + 1 };
}

/** Up to the end of the first level's entry in the index. */
const KTX2_HEADER_BYTES = 104;
const UASTC_BLOCK_BYTES = 16;

export function ktx2Size(file: DataView): Size | undefined {
  if (tagAt(file, 0) !== '\xabKTX' || tagAt(file, 4) !== ' 20\xbb') return undefined;
  if (file.byteLength < KTX2_HEADER_BYTES) throw new ModelError('the KTX2 image has no header');
  const [vkFormat, width, height, layers, faces] = [12, 20, 24, 32, 36].map((offset) => file.getUint32(offset, true));
  if (vkFormat !== 0) throw new ModelError(`the KTX2 image has Vulkan format ${vkFormat} (supported: ETC1S, UASTC)`);
  if (layers > 1 || faces > 1) throw new ModelError('the KTX2 image is an array or a cube map, and must be 2D');
  // The transcoder allocates what the file says that the level inflates to.
  const inflated = file.getBigUint64(96, true);
  if (inflated > UASTC_BLOCK_BYTES * Math.ceil(width / 4) * Math.ceil(height / 4)) {
    throw new ModelError(`the KTX2 image is damaged: ${width}×${height} pixels cannot take ${inflated} bytes`);
  }
  return { width, height };
}

export const BMP_FILE_HEADER_BYTES = 14;
export const BMP_CORE_HEADER_BYTES = 12;
const BMP_HEADER_BYTES = [BMP_CORE_HEADER_BYTES, 40, 52, 56, 64, 108, 124];

export function bmpSize(file: DataView): Size | undefined {
  if (!tagAt(file, 0).startsWith('BM') || file.byteLength < BMP_FILE_HEADER_BYTES + 4) return undefined;
  const headerBytes = file.getUint32(BMP_FILE_HEADER_BYTES, true);
  if (!BMP_HEADER_BYTES.includes(headerBytes)) return undefined;
  if (file.byteLength < BMP_FILE_HEADER_BYTES + headerBytes) throw new ModelError('the BMP image has no header');
  if (headerBytes === BMP_CORE_HEADER_BYTES)
    return { width: file.getUint16(18, true), height: file.getUint16(20, true) };
  // The sign of the height gives the order of the rows.
  return { width: file.getUint32(18, true), height: Math.abs(file.getInt32(22, true)) };
}

const BOX_HEADER_BYTES = 8;
/** The boxes that lead to an image's size, each with the bytes that come before its children. */
const AVIF_PATH = [
  ['meta', 4],
  ['iprp', 0],
  ['ipco', 0],
] as const;

/** Where the content of each box of one type starts and ends. */
function* boxes(file: DataView, type: string, [start, end]: number[]): Generator<number[]> {
  for (let at = start, length = 0; at + BOX_HEADER_BYTES <= end; at += length) {
    length = file.getUint32(at) || end - at;
    if (length < BOX_HEADER_BYTES) return;
    if (tagAt(file, at + 4) === type) yield [at + BOX_HEADER_BYTES, Math.min(at + length, end)];
  }
}

/** The largest of the file's images, among which are the tiles and thumbnails of the one that is shown. */
export function avifSize(file: DataView): Size | undefined {
  if (tagAt(file, 4) !== 'ftyp') return undefined;
  const brands = Array.from({ length: Math.min(file.getUint32(0) / 4, 64) }, (_, at) => tagAt(file, 4 * at));
  if (!brands.includes('avif')) return undefined;
  let range = [0, file.byteLength];
  for (const [type, skip] of AVIF_PATH) {
    const [[start, end] = [0, 0]] = boxes(file, type, range);
    range = [start + skip, end];
  }
  const size = { width: 0, height: 0 };
  for (const [start, end] of boxes(file, 'ispe', range)) {
    if (start + 12 > end) continue;
    size.width = Math.max(size.width, file.getUint32(start + 4));
    size.height = Math.max(size.height, file.getUint32(start + 8));
  }
  if (size.width === 0) throw new ModelError('the AVIF image has no header');
  return size;
}
