// TIFF 6.0, sections 9, 13 and 14, and Adobe's technical notes on Deflate and on floats.

import { inflateInto } from './inflate.js';

/** Writes no more than `target` holds, and gives the number of bytes written. */
type Expand = (source: Uint8Array, target: Uint8Array) => number;

export const EXPANDERS: Record<number, Expand> = {
  1: copy,
  5: expandLzw,
  8: inflateInto,
  32773: unpackBits,
  32946: inflateInto,
};

function copy(source: Uint8Array, target: Uint8Array): number {
  target.set(source.subarray(0, target.length));
  return Math.min(source.length, target.length);
}

function unpackBits(source: Uint8Array, target: Uint8Array): number {
  let end = 0;
  for (let at = 0; at + 1 < source.length && end < target.length; ) {
    const code = source[at++];
    if (code < 128) {
      end += copy(source.subarray(at, at + code + 1), target.subarray(end));
      at += code + 1;
    } else if (code > 128) {
      target.fill(source[at++], end, end + 257 - code);
      end += 257 - code;
    }
  }
  return Math.min(end, target.length);
}

const [CLEAR, END, FIRST_CODE, CODES] = [256, 257, 258, 4096];

/** A code stands for what one earlier code wrote and the byte after it, so the table holds only places in `target`. */
function expandLzw(source: Uint8Array, target: Uint8Array): number {
  const starts = new Uint32Array(CODES + 1);
  let end = 0;
  for (let at = 0, held = 0, heldBits = 0, next = FIRST_CODE; end < target.length; ) {
    const bits = Math.min(32 - Math.clz32(next), 12);
    for (; heldBits < bits; heldBits += 8) held = (held << 8) | source[at++];
    heldBits -= bits;
    const code = (held >> heldBits) & ((1 << bits) - 1);
    if (at > source.length || code === END || code >= next) break;
    if (code === CLEAR) {
      next = FIRST_CODE;
      continue;
    }
    if (next <= CODES) starts[next++] = end;
    if (code < CLEAR) target[end++] = code;
    else for (let from = starts[code], last = starts[code + 1]; from <= last; ) target[end++] = target[from++];
  }
  return Math.min(end, target.length);
}

export const [DIFFERENCES, FLOAT_DIFFERENCES] = [2, 3];

export interface RowFormat {
  bits: number;
  /** The samples of a pixel that lie side by side. */
  step: number;
  predictor: number;
  isLittleEndian: boolean;
}

/** Gives a row's samples, as unsigned integers, with the predictor undone. It may overwrite `row`. */
export function readSamples(row: Uint8Array, format: RowFormat, samples: Uint32Array): void {
  const { bits, step, predictor, isLittleEndian } = format;
  const [count, bytes, mask] = [samples.length, bits / 8, -1 >>> (32 - bits)];
  if (bits < 8) {
    for (let i = 0; i < count; i++) samples[i] = (row[(i * bits) >> 3] >> (8 - bits - ((i * bits) & 7))) & mask;
    return;
  }
  // This predictor works on bytes, after sorting them: the high bytes of all samples come first.
  const isSorted = predictor === FLOAT_DIFFERENCES;
  if (isSorted) for (let at = step; at < row.length; at++) row[at] += row[at - step];
  samples.fill(0);
  for (let byte = 0; byte < bytes; byte++) {
    const first = isSorted ? byte * count : isLittleEndian ? bytes - 1 - byte : byte;
    for (let i = 0, stride = isSorted ? 1 : bytes; i < count; i++)
      samples[i] = (samples[i] << 8) | row[first + i * stride];
  }
  if (predictor === DIFFERENCES)
    for (let i = step; i < count; i++) samples[i] = (samples[i] + samples[i - step]) & mask;
}
