// The two ways in which a PLY file's values are stored.

import { ModelError } from '../../core/errors.js';
import { TextScanner } from '../text-scanner.js';
import type { Warnings } from '../warnings.js';
import { type PlyHeader, type PlyType, TYPE_BYTES } from './header.js';

const SPACE = 32;

export interface ValueReader {
  /** Whether a value was asked for past the end of the file. It read as zero. */
  readonly overrun: boolean;
  readonly bytesLeft: number;
  /** The least that a value can take. */
  bytesOf(type: PlyType): number;
  read(type: PlyType): number;
  /** A packed colour. In a float, it is the bits that count, and they may be those of a NaN. */
  readBits(type: PlyType): number;
  endRow(): void;
  /** Whether more than padding is left. */
  hasMore(): boolean;
}

export function valueReader(bytes: Uint8Array, header: PlyHeader, warnings: Warnings): ValueReader {
  const data = bytes.subarray(header.offset);
  if (header.format === 'ascii') return new AsciiReader(data, header.line, warnings);
  return new BinaryReader(data, header.format === 'binary_little_endian');
}

class BinaryReader implements ValueReader {
  overrun = false;
  #offset = 0;
  readonly #length: number;
  readonly #data: DataView;
  readonly #littleEndian: boolean;

  constructor(bytes: Uint8Array, littleEndian: boolean) {
    this.#data = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
    this.#length = bytes.length;
    this.#littleEndian = littleEndian;
  }

  get bytesLeft(): number {
    return this.#length - this.#offset;
  }

  bytesOf(type: PlyType): number {
    return TYPE_BYTES[type];
  }

  read(type: PlyType): number {
    const data = this.#data;
    const offset = this.#offset;
    const littleEndian = this.#littleEndian;
    // The commonest types come first.
    if (type === 'float32') return this.#take(4) ? data.getFloat32(offset, littleEndian) : 0;
    if (type === 'int32') return this.#take(4) ? data.getInt32(offset, littleEndian) : 0;
    if (type === 'uint8') return this.#take(1) ? data.getUint8(offset) : 0;
    if (type === 'uint32') return this.#take(4) ? data.getUint32(offset, littleEndian) : 0;
    if (type === 'float64') return this.#take(8) ? data.getFloat64(offset, littleEndian) : 0;
    if (type === 'uint16') return this.#take(2) ? data.getUint16(offset, littleEndian) : 0;
    if (type === 'int16') return this.#take(2) ? data.getInt16(offset, littleEndian) : 0;
    if (type === 'int8') return this.#take(1) ? data.getInt8(offset) : 0;
    return this.#take(8) ? Number(data.getBigInt64(offset, littleEndian)) : 0;
  }

  readBits(type: PlyType): number {
    return this.read(type === 'float32' ? 'uint32' : type);
  }

  endRow(): void {}

  hasMore(): boolean {
    const { buffer, byteOffset } = this.#data;
    return new Uint8Array(buffer, byteOffset + this.#offset, this.bytesLeft).some((byte) => byte > SPACE);
  }

  #take(bytes: number): boolean {
    this.#offset += bytes;
    this.overrun = this.#offset > this.#length;
    return !this.overrun;
  }
}

/** A row starts on a line of its own, and may go on over further lines. */
class AsciiReader implements ValueReader {
  overrun = false;
  readonly #text: TextScanner;
  readonly #length: number;
  readonly #warnings: Warnings;
  #rowLine = 0;
  #warned = false;

  constructor(bytes: Uint8Array, line: number, warnings: Warnings) {
    this.#text = new TextScanner(bytes);
    this.#text.line = line;
    this.#length = bytes.length;
    this.#warnings = warnings;
  }

  /** The last value needs no blank after it. */
  get bytesLeft(): number {
    return this.#length - this.#text.offset + 1;
  }

  bytesOf(): number {
    return 2;
  }

  read(): number {
    const text = this.#text;
    this.overrun = !text.seekField();
    this.#rowLine ||= text.line;
    return this.overrun ? 0 : text.number();
  }

  /** Some programs print the float, and others the integer. A float with alpha 0 is tiny, and one with 255 is huge. */
  readBits(): number {
    const value = this.read();
    if (Number.isInteger(value) && Math.abs(value) < 2 ** 32) return value;
    return new Uint32Array(Float32Array.of(value).buffer)[0];
  }

  endRow(): void {
    const text = this.#text;
    const rowLine = this.#rowLine;
    this.#rowLine = 0;
    if (!text.hasField()) return;
    if (text.line !== rowLine) throw new ModelError(`line ${rowLine}: it has fewer values than the header declares`);
    if (!this.#warned) this.#warnings.add(`line ${rowLine}: values that the header does not declare are skipped`);
    this.#warned = true;
    text.nextLine();
  }

  hasMore(): boolean {
    return this.#text.seekField();
  }
}
