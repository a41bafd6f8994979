import { buf as crc32 } from 'crc-32';
import { Deflate, Z_FINISH, Z_FULL_FLUSH, Z_RLE } from 'pako';
import type { Image } from '../../core/image.js';
import { concatenate } from './concatenate.js';

const SIGNATURE = Uint8Array.of(0x89, 0x50, 0x4e, 0x47, 0x0d, 0x0a, 0x1a, 0x0a);
/** By the number of channels. */
const COLOR_TYPES = { 1: 0, 3: 2, 4: 6 };
/** The end of the header: the only compression, the only set of filters, and no interlacing. */
const METHODS = [0, 0, 0];
const SUB_FILTER = 1;
/**
 * Rows are compressed in bands, so that a picture of any size needs little more than its file. A band that fits zlib's
 * window and ends in a full flush spares it from sliding tables that runs have no use for.
 */
const BAND_BYTES = 64_000;
const CHUNK_BYTES = 2 ** 16;

/** Grey, RGB or RGBA, top row first. */
export interface Image16 {
  width: number;
  height: number;
  channels: 1 | 3 | 4;
  data: Uint16Array;
}

type Layout = Omit<Image16, 'data'> & { depth: 8 | 16 };

export function writePng({ width, height, data }: Image): Uint8Array<ArrayBuffer> {
  return writeSamples({ width, height, channels: 4, depth: 8 }, data);
}

export function writePng16({ data, ...layout }: Image16): Uint8Array<ArrayBuffer> {
  const highFirst = data.map((sample) => (sample << 8) | (sample >> 8));
  return writeSamples({ ...layout, depth: 16 }, new Uint8ClampedArray(highFirst.buffer));
}

function writeSamples({ width, height, channels, depth }: Layout, data: Uint8ClampedArray): Uint8Array<ArrayBuffer> {
  const header = [...bigEndian(width), ...bigEndian(height), depth, COLOR_TYPES[channels], ...METHODS];
  const parts = [SIGNATURE, chunk('IHDR', header)];
  const pixelBytes = (channels * depth) / 8;
  const rowBytes = 1 + pixelBytes * width;
  const bandRows = Math.min(height, Math.floor(BAND_BYTES / rowBytes) || 1);
  const band = new Uint8Array(bandRows * rowBytes);
  // The platform's own compressor would give other bytes on other platforms. Runs are most of what filtered rows offer.
  const deflate = new Deflate({ strategy: Z_RLE, chunkSize: CHUNK_BYTES });
  deflate.onData = (bytes) => parts.push(chunk('IDAT', bytes));
  for (let top = 0; top < height; top += bandRows) {
    const rows = Math.min(bandRows, height - top);
    for (let y = 0; y < rows; y++) {
      filterRow(data, pixelBytes * width * (top + y), pixelBytes, band.subarray(y * rowBytes, (y + 1) * rowBytes));
    }
    deflate.push(band.subarray(0, rows * rowBytes), top + rows === height ? Z_FINISH : Z_FULL_FLUSH);
  }
  parts.push(chunk('IEND', []));
  return concatenate(parts);
}

/** Each byte becomes its difference from the pixel on its left. */
function filterRow(data: Uint8ClampedArray, start: number, pixelBytes: number, row: Uint8Array): void {
  row[0] = SUB_FILTER;
  row.set(data.subarray(start, start + pixelBytes), 1);
  for (let to = 1 + pixelBytes, from = start; to < row.length; to++, from++)
    row[to] = data[from + pixelBytes] - data[from];
}

function chunk(type: string, content: ArrayLike<number>): Uint8Array<ArrayBuffer> {
  const bytes = new Uint8Array(content.length + 12);
  bytes.set([...bigEndian(content.length), ...Array.from(type, (letter) => letter.charCodeAt(0))]);
  bytes.set(content, 8);
  bytes.set(bigEndian(crc32(bytes.subarray(4, -4))), content.length + 8);
  return bytes;
}

function bigEndian(value: number): number[] {
  return [24, 16, 8, 0].map((shift) => (value >>> shift) & 255);
}
