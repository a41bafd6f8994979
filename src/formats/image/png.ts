// Reads a PNG (ISO 15948) a row at a time, so that it needs no memory but the pixels, and inflates little more than they take.

import { buf as crc32 } from 'crc-32';
import { Z_NO_FLUSH, Z_OK, ZStream, zlibInflate, zlibInflateInit2 } from 'pako';
import type { Image } from '../../core/image.js';
import { WINDOW_BITS } from './inflate.js';
import { type Allocate, damaged } from './pixels.js';
import { PixelFormat, unfilter } from './png-rows.js';

const SIGNATURE_BYTES = 8;
/** A chunk's length, type and checksum. */
const CHUNK_FRAME_BYTES = 12;
const HEADER_BYTES = 13;

type Chunks = Record<'IHDR' | 'PLTE' | 'tRNS' | 'IDAT', Uint8Array[]>;
type Pass = [left: number, top: number, stepX: number, stepY: number];

const WHOLE: Pass[] = [[0, 0, 1, 1]];
// biome-ignore format: one line reads best
const ADAM7: Pass[] = [[0, 0, 8, 8], [4, 0, 8, 8], [0, 4, 4, 8], [2, 0, 4, 4], [0, 2, 2, 4], [1, 0, 2, 2], [0, 1, 1, 2]];

export const decode = async (bytes: Uint8Array, allocate: Allocate): Promise<Image> => readPng(bytes, allocate);

export function readPng(bytes: Uint8Array, allocate: Allocate): Image {
  const { IHDR, PLTE, tRNS, IDAT } = pixelChunks(bytes);
  const [header] = IHDR;
  if (header?.length !== HEADER_BYTES) throw damaged();
  const [width, height] = [0, 4].map((offset) => new DataView(header.buffer, header.byteOffset).getUint32(offset));
  const [depth, colorType, compression, filtering, interlacing] = header.subarray(8);
  if (compression !== 0 || filtering !== 0 || interlacing > 1) throw damaged();
  const format = new PixelFormat(colorType, depth, PLTE[0], tRNS[0]);

  const inflateInto = inflater(IDAT);
  const data = new Uint8ClampedArray(allocate(4 * width * height), 0, 4 * width * height);
  const rgba = new Uint8Array(4 * width);
  for (const [left, top, stepX, stepY] of interlacing ? ADAM7 : WHOLE) {
    const count = Math.ceil((width - left) / stepX);
    if (count <= 0) continue;
    // Each starts with its filter's number.
    let [row, above] = [0, 0].map(() => new Uint8Array(1 + Math.ceil((count * format.bits) / 8)));
    for (let y = top; y < height; y += stepY, [row, above] = [above, row]) {
      inflateInto(row);
      unfilter(row, above, Math.ceil(format.bits / 8));
      const pixels = format.toRgba(row.subarray(1), count, rgba);
      if (stepX === 1) data.set(pixels, 4 * y * width);
      else spread(pixels, count, data, y * width + left, stepX);
    }
  }
  return { width, height, data };
}

function spread(pixels: Uint8Array, count: number, image: Uint8ClampedArray, first: number, step: number): void {
  for (let i = 0; i < 4 * count; i++) image[4 * (first + (i >> 2) * step) + (i & 3)] = pixels[i];
}

/** Text, profiles and the like are not even checked: viewers pass over faults in them. */
function pixelChunks(bytes: Uint8Array): Chunks {
  const file = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  const chunks: Chunks = { IHDR: [], PLTE: [], tRNS: [], IDAT: [] };
  for (let start = SIGNATURE_BYTES, end: number; start + CHUNK_FRAME_BYTES <= bytes.length; start = end) {
    end = start + CHUNK_FRAME_BYTES + file.getUint32(start);
    const type = String.fromCharCode(...bytes.subarray(start + 4, start + 8));
    if (type === 'IEND') break;
    if (!Object.hasOwn(chunks, type)) continue;
    if (end > bytes.length || crc32(bytes.subarray(start + 4, end - 4)) !== file.getInt32(end - 4)) throw damaged();
    chunks[type as keyof Chunks].push(bytes.subarray(start + 8, end - 4));
  }
  return chunks;
}

/** zlib is slower near the end of its output, so it is given more than a row. */
const BATCH_BYTES = 2 ** 17;

/** Gives a function that fills its argument with the next bytes of the zlib stream that lies in `parts`. */
function inflater(parts: Uint8Array[]): (target: Uint8Array) => void {
  const stream = new ZStream();
  zlibInflateInit2(stream, WINDOW_BITS);
  const batch = new Uint8Array(BATCH_BYTES);
  let unread = batch.subarray(0, 0);
  let next = 0;
  let hasEnded = false;

  function inflateBatch(): void {
    // A fault counts only if the rows need what comes after it.
    if (hasEnded) throw damaged();
    Object.assign(stream, { output: batch, next_out: 0, avail_out: batch.length });
    while (stream.avail_out > 0 && !hasEnded) {
      while (stream.avail_in === 0 && next < parts.length) {
        Object.assign(stream, { input: parts[next], next_in: 0, avail_in: parts[next++].length });
      }
      hasEnded = zlibInflate(stream, Z_NO_FLUSH) !== Z_OK;
    }
    unread = batch.subarray(0, stream.next_out);
  }

  return (target) => {
    for (let filled = 0; filled < target.length; ) {
      if (unread.length === 0) inflateBatch();
      const part = unread.subarray(0, target.length - filled);
      target.set(part, filled);
      filled += part.length;
      unread = unread.subarray(part.length);
    }
  };
}
