// Windows bitmaps: a palette, plain or run-length encoded, or pixels of 16, 24 or 32 bits whose channels lie in masks.

import type { Image, Size } from '../../core/image.js';
import { BMP_CORE_HEADER_BYTES, BMP_FILE_HEADER_BYTES, bmpSize, viewOf } from './headers.js';
import { type Allocate, blankImage, damaged, fillUnusedAlpha } from './pixels.js';

const [PLAIN, RLE8, RLE4, BIT_FIELDS, ALPHA_BIT_FIELDS] = [0, 1, 2, 3, 6];
const DEPTHS: Record<number, number[]> = {
  [PLAIN]: [1, 2, 4, 8, 16, 24, 32],
  [RLE8]: [8],
  [RLE4]: [4],
  [BIT_FIELDS]: [16, 24, 32],
  [ALPHA_BIT_FIELDS]: [16, 32],
};
const MASKS_OFFSET = 54;
/** The shortest header with a mask for alpha. */
const ALPHA_HEADER_BYTES = 56;
const [END_OF_ROW, END_OF_IMAGE, SKIP] = [0, 1, 2];

/** Sets a pixel from its bits in the file. Rows are counted in the file's order. */
type Put = (x: number, row: number, value: number) => void;

export async function decode(bytes: Uint8Array, allocate: Allocate): Promise<Image> {
  const file = viewOf(bytes);
  const size = bmpSize(file) as Size;
  const headerBytes = file.getUint32(BMP_FILE_HEADER_BYTES, true);
  const isCore = headerBytes === BMP_CORE_HEADER_BYTES;
  const bits = file.getUint16(isCore ? 24 : 28, true);
  const compression = isCore ? PLAIN : file.getUint32(30, true);
  if (!DEPTHS[compression]?.includes(bits))
    throw new Error(`compression ${compression} at ${bits} bits is not supported`);
  const hasRuns = compression === RLE8 || compression === RLE4;
  const pixels = bytes.subarray(file.getUint32(10, true));
  const stride = 4 * Math.ceil((size.width * bits) / 32);
  if (!hasRuns && pixels.length < stride * (size.height - 1) + (size.width * bits) / 8) throw damaged();

  const image = blankImage(size, allocate);
  const { width, height, data } = image;
  const isTopDown = !isCore && file.getInt32(22, true) < 0;
  const colorOf =
    bits <= 8
      ? paletteColors(bytes.subarray(BMP_FILE_HEADER_BYTES + headerBytes), isCore ? 3 : 4)
      : maskedColors(masksOf(file, headerBytes, compression, bits));
  const colors = new Int32Array(data.buffer, 0, width * height);
  const put: Put = (x, row, value) => {
    if (x < width) colors[(isTopDown ? row : height - 1 - row) * width + x] = colorOf(value);
  };
  if (hasRuns) {
    colors.fill(colorOf(0));
    readRuns(pixels, bits, size, put);
  } else {
    for (let row = 0; row < height; row++) {
      for (let x = 0; x < width; x++) put(x, row, valueAt(pixels, row * stride, x, bits));
    }
  }
  fillUnusedAlpha(data);
  return image;
}

function valueAt(pixels: Uint8Array, start: number, x: number, bits: number): number {
  const at = start + ((x * bits) >> 3);
  if (bits <= 8) return (pixels[at] >> (8 - bits - ((x * bits) & 7))) & ((1 << bits) - 1);
  // The masks leave off the bytes that are not this pixel's.
  return pixels[at] | (pixels[at + 1] << 8) | (pixels[at + 2] << 16) | (pixels[at + 3] << 24);
}

function paletteColors(palette: Uint8Array, entryBytes: number): (index: number) => number {
  return (index) => {
    const at = index * entryBytes;
    return palette[at + 2] | (palette[at + 1] << 8) | (palette[at] << 16) | (255 << 24);
  };
}

/** Red, green, blue and alpha. As in browsers, the spare byte of a plain pixel is alpha. */
function masksOf(file: DataView, headerBytes: number, compression: number, bits: number): number[] {
  if (compression === PLAIN) {
    return bits === 16 ? [0x7c00, 0x3e0, 0x1f, 0] : [0xff0000, 0xff00, 0xff, bits === 32 ? 0xff000000 : 0];
  }
  const count = compression === ALPHA_BIT_FIELDS || headerBytes >= ALPHA_HEADER_BYTES ? 4 : 3;
  const pixelMask = -1 >>> (32 - bits);
  return [0, 1, 2, 3].map((at) => (at < count ? (file.getUint32(MASKS_OFFSET + 4 * at, true) & pixelMask) >>> 0 : 0));
}

function maskedColors(masks: number[]): (value: number) => number {
  const scales = masks.map((mask) => mask && 255 / mask);
  return (value) => {
    let color = 0;
    for (let at = 0; at < 4; at++) color |= (((value & masks[at]) >>> 0) * scales[at] + 0.5) << (8 * at);
    return color;
  };
}

/** Each pair of bytes is a count and what to repeat; or zero and a command, or the count of the pixels that follow. */
function readRuns(pixels: Uint8Array, bits: number, { width, height }: Size, put: Put): void {
  for (let at = 0, x = 0, row = 0; row < height; at += 2) {
    if (at + 2 > pixels.length) {
      if (row < height - 1 || x < width) throw damaged();
      return;
    }
    const [count, code] = [pixels[at], pixels[at + 1]];
    if (count > 0) {
      for (let i = 0; i < count && x < width; i++) put(x++, row, valueAt(pixels, at + 1, i % (8 / bits), bits));
    } else if (code === END_OF_IMAGE) {
      return;
    } else if (code === END_OF_ROW) {
      [x, row] = [0, row + 1];
    } else if (code === SKIP) {
      at += 2;
      [x, row] = [x + pixels[at], row + pixels[at + 1]];
    } else {
      for (let i = 0; i < code; i++) put(x++, row, valueAt(pixels, at + 2, i, bits));
      at += 2 * Math.ceil((code * bits) / 16);
    }
  }
}
