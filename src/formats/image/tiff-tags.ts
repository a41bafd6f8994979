// The directory of a TIFF file's first image, in the classic form or as BigTIFF.

import { ModelError } from '../../core/errors.js';
import type { Size } from '../../core/image.js';

// biome-ignore format: a table
const TAGS = {
  width: 256, height: 257, bitsPerSample: 258, compression: 259, photometric: 262, stripOffsets: 273,
  samplesPerPixel: 277, rowsPerStrip: 278, stripByteCounts: 279, planarConfiguration: 284, predictor: 317,
  colorMap: 320, tileWidth: 322, tileLength: 323, tileOffsets: 324, tileByteCounts: 325, extraSamples: 338,
  sampleFormat: 339, jpegTables: 347,
};
type Tag = keyof typeof TAGS;

/** By the number of a type. The tags above hold only unsigned integers. */
const TYPE_BYTES: Record<number, number> = { 1: 1, 3: 2, 4: 4, 7: 1, 16: 8 };
const [CLASSIC, BIG] = [0x49492a00, 0x49492b00];
const SIGNATURES = [CLASSIC, BIG, 0x4d4d002a, 0x4d4d002b];
const MAX_ENTRIES = 65535;

export class TiffTags {
  readonly isLittleEndian: boolean;
  readonly #file: DataView;
  readonly #entries = new Map<number, { start: number; count: number; bytes: number }>();

  constructor(file: DataView) {
    this.#file = file;
    this.isLittleEndian = [CLASSIC, BIG].includes(file.getUint32(0));
    const word = this.#read(2, 2) === 42 ? 4 : 8;
    const directory = this.#read(word, word);
    const countBytes = word === 4 ? 2 : 8;
    const entries = Math.min(this.#read(directory, countBytes), MAX_ENTRIES);
    for (let entry = 0, at = directory + countBytes; entry < entries; entry++, at += 4 + 2 * word) {
      const [bytes, count, place] = [TYPE_BYTES[this.#read(at + 2, 2)], this.#read(at + 4, word), at + 4 + word];
      if (!bytes || count === 0) continue;
      const start = count * bytes > word ? this.#read(place, word) : place;
      this.#entries.set(this.#read(at, 2), { start, count, bytes });
    }
  }

  has(tag: Tag): boolean {
    return this.#entries.has(TAGS[tag]);
  }

  /** Without a fallback, the tag is required. */
  first(tag: Tag, fallback?: number): number {
    return fallback !== undefined && !this.has(tag) ? fallback : this.at(tag, 0);
  }

  at(tag: Tag, index: number): number {
    const entry = this.#entries.get(TAGS[tag]);
    if (!entry || index >= entry.count) throw new ModelError(`the TIFF image is damaged: it lacks its ${tag}`);
    return this.#read(entry.start + index * entry.bytes, entry.bytes);
  }

  bytes(tag: Tag): Uint8Array {
    const { start = 0, count = 0 } = this.#entries.get(TAGS[tag]) ?? {};
    const { buffer, byteOffset, byteLength } = this.#file;
    return new Uint8Array(buffer, byteOffset, byteLength).subarray(start, start + count);
  }

  #read(start: number, bytes: number): number {
    if (start + bytes > this.#file.byteLength) throw new ModelError('the TIFF image is damaged or truncated');
    let value = 0;
    for (let i = 0; i < bytes; i++) {
      value = 256 * value + this.#file.getUint8(start + (this.isLittleEndian ? bytes - 1 - i : i));
    }
    return value;
  }
}

export function tiffSize(file: DataView): Size | undefined {
  if (file.byteLength < 4 || !SIGNATURES.includes(file.getUint32(0))) return undefined;
  const tags = new TiffTags(file);
  return { width: tags.first('width'), height: tags.first('height') };
}
