// Radiance pictures. A pixel is RGBE: three 8-bit mantissas that share an exponent.

import { ArgumentError, ModelError } from '../../core/errors.js';
import type { HdrImage } from '../../core/image.js';
import { quote } from '../../core/quote.js';
import { allocate, typedArrayName } from '../../core/validate.js';
import { checkImageSize } from './headers.js';

const MAX_HEADER_BYTES = 65536;
/** The axis across the scanlines, then the one along them. `-Y 512 +X 1024` is the usual order: rows, from the top. */
const RESOLUTION = /\n([-+])([XY]) +(\d+) +([-+])(?!\2)[XY] +(\d+) *\r?\n/;
const EXPONENT_BIAS = 128;
const MANTISSA_BITS = 8;
const RUN_FLAG = 128;

export const isHdr = (bytes: Uint8Array): boolean => String.fromCharCode(bytes[0], bytes[1]) === '#?';

/** Decodes a Radiance `.hdr` file, undoing the `EXPOSURE` that its header records. */
export function decodeHdr(bytes: Uint8Array): HdrImage {
  if (typedArrayName(bytes) !== 'Uint8Array')
    throw new ArgumentError(`an HDR file must be a Uint8Array, not ${typeof bytes}`);
  // One character a byte, so that offsets carry over.
  const start = new TextDecoder('latin1').decode(bytes.slice(0, MAX_HEADER_BYTES));
  if (!isHdr(bytes)) {
    throw new ModelError(`this is not a Radiance HDR image: it starts with ${quote(start.slice(0, 12))}`);
  }
  const resolution = RESOLUTION.exec(start);
  if (!resolution) throw new ModelError('the HDR image has no line that gives its size, such as "-Y 512 +X 1024"');
  const exposure = exposureOf(start.slice(0, resolution.index));

  const [line, acrossSign, acrossAxis, , alongSign] = resolution;
  const [scanlines, length] = [Number(resolution[3]), Number(resolution[5])];
  const inRows = acrossAxis === 'Y';
  const [width, height] = inRows ? [length, scanlines] : [scanlines, length];
  checkImageSize('HDR', { width, height });
  const [xSign, ySign] = inRows ? [alongSign, acrossSign] : [acrossSign, alongSign];
  const [xStep, yStep] = [xSign === '+' ? 1 : -1, ySign === '-' ? width : -width];
  const corner = (xStep < 0 ? width - 1 : 0) + (yStep < 0 ? (height - 1) * width : 0);
  const [acrossStep, alongStep] = inRows ? [yStep, xStep] : [xStep, yStep];

  const scales = Float64Array.from({ length: 256 }, (_, exponent) =>
    exponent === 0 ? 0 : Math.min(2 ** (exponent - EXPONENT_BIAS - MANTISSA_BITS) / exposure, 1e36),
  );
  const reader = new ScanlineReader(bytes, resolution.index + line.length, length);
  const data = allocate(`a ${width}×${height} HDR image`, Float32Array, 4 * width * height);
  for (let scanline = 0; scanline < scanlines; scanline++) {
    const rgbe = reader.next();
    for (let i = 0, at = 4 * (corner + scanline * acrossStep); i < rgbe.length; i += 4, at += 4 * alongStep) {
      const scale = scales[rgbe[i + 3]];
      data[at] = rgbe[i] * scale;
      data[at + 1] = rgbe[i + 1] * scale;
      data[at + 2] = rgbe[i + 2] * scale;
      data[at + 3] = 1;
    }
  }
  return { width, height, data };
}

/** Each program that scaled the pixels has added a line. */
function exposureOf(header: string): number {
  const format = /^FORMAT=(.*)/m.exec(header)?.[1].trim();
  if (format && format !== '32-bit_rle_rgbe') {
    throw new ModelError(`the HDR image's format is ${quote(format)} (supported: 32-bit_rle_rgbe)`);
  }
  const factors = [...header.matchAll(/^EXPOSURE=(.*)/gm)].map(([, value]) => Number.parseFloat(value));
  const exposure = factors.reduce((product, factor) => product * factor, 1);
  return exposure > 0 && Number.isFinite(exposure) ? exposure : 1;
}

class ScanlineReader {
  readonly #bytes: Uint8Array;
  readonly #rgbe: Uint8Array;
  #offset: number;
  #count = 0;

  constructor(bytes: Uint8Array, offset: number, length: number) {
    this.#bytes = bytes;
    this.#offset = offset;
    this.#rgbe = new Uint8Array(4 * length);
  }

  next(): Uint8Array {
    const bytes = this.#bytes;
    const offset = this.#offset;
    const rgbe = this.#rgbe;
    this.#count++;
    // No pixel looks like this mark, as a pixel's largest mantissa is at least 128.
    if (bytes[offset] === 2 && bytes[offset + 1] === 2 && bytes[offset + 2] < 128 && rgbe.length >= 4 * 8) {
      this.#offset += 2;
      if (256 * this.#byte() + this.#byte() !== rgbe.length / 4) throw this.#damaged();
      for (let channel = 0; channel < 4; channel++) this.#readChannelRuns(channel);
    } else {
      this.#readPixels();
    }
    return rgbe;
  }

  #readChannelRuns(channel: number): void {
    const rgbe = this.#rgbe;
    for (let at = channel; at < rgbe.length; ) {
      const code = this.#byte();
      const end = at + 4 * (code > RUN_FLAG ? code - RUN_FLAG : code);
      if (code === 0 || end > rgbe.length + channel) throw this.#damaged();
      if (code > RUN_FLAG) for (const value = this.#byte(); at < end; at += 4) rgbe[at] = value;
      else for (; at < end; at += 4) rgbe[at] = this.#byte();
    }
  }

  /** Whole pixels. (1, 1, 1, n) repeats the last one n times, and 256 times more for each such mark just before it. */
  #readPixels(): void {
    const rgbe = this.#rgbe;
    for (let at = 0, weight = 1; at < rgbe.length; ) {
      for (let channel = 0; channel < 4; channel++) rgbe[at + channel] = this.#byte();
      if (rgbe[at] === 1 && rgbe[at + 1] === 1 && rgbe[at + 2] === 1) {
        const end = at + 4 * weight * rgbe[at + 3];
        if (at === 0 || !(end <= rgbe.length)) throw this.#damaged();
        for (; at < end; at++) rgbe[at] = rgbe[at - 4];
        weight *= 256;
      } else {
        at += 4;
        weight = 1;
      }
    }
  }

  #byte(): number {
    if (this.#offset < this.#bytes.length) return this.#bytes[this.#offset++];
    throw new ModelError(`the HDR image is truncated: it ends in scanline ${this.#count}`);
  }

  #damaged(): ModelError {
    return new ModelError(`the HDR image is damaged: the runs of scanline ${this.#count} do not add up to its length`);
  }
}
