// Decodes ETC2 and EAC, whose blocks of 4×4 texels are 64-bit big-endian words that list texels column by column.
// See appendix C.1 of OpenGL ES 3.0.

import type { Codec } from './block-compression.js';

/** The small and the large step from a half block's base colour. */
const STEPS = [2, 8, 5, 17, 9, 29, 13, 42, 18, 60, 24, 80, 33, 106, 47, 183];
/** Between the colours of the T and H modes. */
const DISTANCES = [3, 6, 11, 16, 23, 32, 41, 64];
/** Four to a row: EAC's modifiers for the indices 4 to 7. Those for 0 to 3 are their complements. */
const MODIFIERS = [
  2, 5, 8, 14, 2, 6, 9, 12, 1, 4, 7, 12, 1, 3, 5, 12, 2, 5, 7, 11, 2, 6, 8, 10, 3, 6, 7, 10, 2, 4, 7, 10, 1, 5, 7, 9, 1,
  4, 7, 9, 1, 3, 7, 9, 1, 4, 6, 9, 2, 3, 6, 9, 0, 1, 2, 9, 3, 5, 7, 8, 2, 4, 6, 8,
];

/** Four RGBA colours for each half of a block. */
const palette = new Uint8ClampedArray(32);

const clamp = (value: number, least: number, most: number) => Math.max(least, Math.min(value, most));
/** To eight bits, by repeating the highest. */
const widen = (value: number, bits: number) => (value << (8 - bits)) | (value >> (2 * bits - 8));
/** Where the texel that a block lists in this place starts, among RGBA texels in rows. */
const startOf = (place: number) => 16 * (place & 3) + (place & 12);

/** Gives the bits from `high` down to `low`: eight at most. */
type Field = (high: number, low?: number) => number;

function fieldsOf(bytes: Uint8Array, at: number): Field {
  return (high, low = high) => {
    const pair = (bytes[at + 7 - (high >> 3)] << 8) | bytes[at + 7 - (low >> 3)];
    return (pair >> (low & 7)) & ((2 << (high - low)) - 1);
  };
}

function paint(index: number, color: number[], bits: number, step: number): void {
  for (let channel = 0; channel < 3; channel++) palette[4 * index + channel] = widen(color[channel], bits) + step;
  palette[4 * index + 3] = 255;
}

function paintHalves(field: Field, colors: number[][], bits: number, isOpaque: boolean): void {
  for (const [half, color] of colors.entries()) {
    const row = 2 * field(39 - 3 * half, 37 - 3 * half);
    const [small, large] = [isOpaque ? STEPS[row] : 0, STEPS[row + 1]];
    for (const [index, step] of [small, large, -small, -large].entries()) paint(4 * half + index, color, bits, step);
  }
}

function paintT(field: Field): void {
  const distance = DISTANCES[2 * field(35, 34) + field(32)];
  paint(0, [4 * field(60, 59) + field(57, 56), field(55, 52), field(51, 48)], 4, 0);
  const second = [field(47, 44), field(43, 40), field(39, 36)];
  for (let index = 1; index < 4; index++) paint(index, second, 4, (2 - index) * distance);
  palette.copyWithin(16, 0, 16);
}

function paintH(field: Field): void {
  const colors = [
    [field(62, 59), 2 * field(58, 56) + field(52), 8 * field(51) + field(49, 47)],
    [field(46, 43), field(42, 39), field(38, 35)],
  ];
  const [first, second] = colors.map(([red, green, blue]) => (red << 8) | (green << 4) | blue);
  const distance = DISTANCES[4 * field(34) + 2 * field(32) + Number(first >= second)];
  for (let index = 0; index < 4; index++) paint(index, colors[index >> 1], 4, index & 1 ? -distance : distance);
  palette.copyWithin(16, 0, 16);
}

/** A gradient, from the colours at the origin, four texels across and four down. */
function decodePlane(field: Field, texels: Float32Array): void {
  const corners = [
    [field(62, 57), 2 * field(38, 34) + field(32), field(18, 13)],
    [64 * field(56) + field(54, 49), field(31, 25), field(12, 6)],
    [32 * field(48) + 8 * field(44, 43) + field(41, 39), field(24, 19), field(5, 0)],
  ];
  texels.fill(255);
  for (const [channel, values] of corners.entries()) {
    const [origin, across, down] = values.map((value) => widen(value, channel === 1 ? 7 : 6));
    for (let texel = 0; texel < 16; texel++) {
      const rise = (texel & 3) * (across - origin) + (texel >> 2) * (down - origin);
      texels[4 * texel + channel] = clamp(origin + ((rise + 2) >> 2), 0, 255);
    }
  }
}

/** The first channel whose base and difference add up to more than five bits hold chooses the T, H or planar mode. */
function decodeColors(field: Field, texels: Float32Array, punchesThrough: boolean): void {
  const isOpaque = !punchesThrough || field(33) === 1;
  const channels = (high: number, low: number) => [0, 8, 16].map((down) => field(high - down, low - down));
  if (!punchesThrough && field(33) === 0) paintHalves(field, [channels(63, 60), channels(59, 56)], 4, true);
  else {
    const first = channels(63, 59);
    const second = channels(58, 56).map((difference, channel) => first[channel] + ((difference << 29) >> 29));
    const overflow = second.findIndex((value) => value < 0 || value > 31);
    if (overflow === 2) {
      decodePlane(field, texels);
      return;
    }
    if (overflow === 0) paintT(field);
    else if (overflow === 1) paintH(field);
    else paintHalves(field, [first, second], 5, isOpaque);
  }
  if (!isOpaque) palette.fill(0, 8, 12).fill(0, 24, 28);
  const halfBit = field(32) ? 2 : 8;
  for (let place = 0; place < 16; place++) {
    const from = 4 * ((place & halfBit ? 4 : 0) + 2 * field(16 + place) + field(place));
    for (let channel = 0; channel < 4; channel++) texels[startOf(place) + channel] = palette[from + channel];
  }
}

/** From an EAC block's first byte, its multiplier and a texel's modifier, to that texel's value. */
type EacValue = (base: number, multiplier: number, modifier: number) => number;

const alphaValue: EacValue = (base, multiplier, modifier) => clamp(base + multiplier * modifier, 0, 255);
const unsignedValue: EacValue = (base, multiplier, modifier) =>
  clamp(8 * base + 4 + (8 * multiplier || 1) * modifier, 0, 2047) / 2047;
const signedValue: EacValue = (base, multiplier, modifier) =>
  clamp(8 * Math.max((base << 24) >> 24, -127) + (8 * multiplier || 1) * modifier, -1023, 1023) / 1023;

function decodeChannel(field: Field, texels: Float32Array, channel: number, value: EacValue): void {
  const [base, multiplier, row] = [field(63, 56), field(55, 52), field(51, 48)];
  for (let place = 0; place < 16; place++) {
    const index = field(47 - 3 * place, 45 - 3 * place);
    const modifier = MODIFIERS[4 * row + (index & 3)];
    texels[startOf(place) + channel] = value(base, multiplier, index < 4 ? ~modifier : modifier);
  }
}

const etc2 = (punchesThrough: boolean): Codec => ({
  blockBytes: 8,
  floats: false,
  anySize: true,
  opaqueZeros: true,
  decode: (bytes, at, texels) => decodeColors(fieldsOf(bytes, at), texels, punchesThrough),
});

export const ETC2 = etc2(false);
/** ETC2 gives a meaning to the blocks that ETC1 forbids, and reads all others alike. */
export const ETC1: Codec = { ...ETC2, wholeOnly: true };
export const ETC2_PUNCHTHROUGH = etc2(true);

export const ETC2_EAC: Codec = {
  blockBytes: 16,
  floats: false,
  anySize: true,
  decode(bytes, at, texels) {
    decodeColors(fieldsOf(bytes, at + 8), texels, false);
    decodeChannel(fieldsOf(bytes, at), texels, 3, alphaValue);
  },
};

export function eac(channels: 1 | 2, signed: boolean): Codec {
  return {
    blockBytes: channels === 1 ? 8 : 16,
    floats: true,
    anySize: true,
    decode(bytes, at, texels) {
      for (let channel = 0; channel < channels; channel++) {
        decodeChannel(fieldsOf(bytes, at + 8 * channel), texels, channel, signed ? signedValue : unsignedValue);
      }
    },
  };
}
