// Moves texels between users' arrays and images, converting where the two differ.

import { type BackendImage, type Box, LAYOUTS, SHORT_ONE, type TexelArray } from '../core/backend/index.js';
import { halfTable, roundToHalf } from '../core/half.js';
import { linearToSrgb } from '../core/srgb.js';
import { type FormatInfo, isInteger } from './formats.js';
import { type PackedArray, type Packing, packRow, texelLength, unpackRow } from './packing.js';

/** Where a box's texels lie in a user's array, which is of their type's kind. All are counted in its elements. */
export interface PackedTexels extends Packing {
  data: PackedArray;
  start: number;
  /** Negative to turn the box over. */
  rowPitch: number;
  layerPitch: number;
}

/** Conversion goes a strip of rows at a time, so that no image is held twice. */
const STRIP_TEXELS = 2 ** 16;
const ONE = { byte4: 255, short4: SHORT_ONE, float4: 1, word4: 1, float1: 1, word1: 1 };

/** The array as the image takes it, if its texels need no conversion. */
function unconverted(image: BackendImage, format: FormatInfo, texels: PackedTexels): TexelArray | undefined {
  const { layout, channels, half } = image.shape.format;
  const { type, data } = texels;
  if (texels.channels !== 'rgba' || channels !== 4) return undefined;
  if (type === 'uint8' && layout === 'byte4') return data as Uint8Array;
  if (type === 'float32' && layout === 'float4' && !half) return data as Float32Array;
  const isWord = isInteger(format) && (type === 'int32' || type === 'uint32') && format.bits[0] === 32;
  return isWord ? new Int32Array(data.buffer, data.byteOffset, data.length) : undefined;
}

/** Calls `visit` with strips of a box, each with its rows' starts in the user's array, and an array for its texels. */
function forEachStrip(
  box: Box,
  texels: PackedTexels,
  createStrip: (texels: number) => TexelArray,
  visit: (strip: Box, starts: number[], words: TexelArray) => void,
): void {
  const rows = Math.min(box.height, Math.ceil(STRIP_TEXELS / box.width));
  const words = createStrip(rows * box.width);
  for (let layer = 0; layer < box.layers; layer++) {
    for (let y = 0; y < box.height; y += rows) {
      const height = Math.min(rows, box.height - y);
      const first = texels.start + layer * texels.layerPitch + y * texels.rowPitch;
      const starts = Array.from({ length: height }, (_, row) => first + row * texels.rowPitch);
      visit({ ...box, y: box.y + y, height, layer: box.layer + layer, layers: 1 }, starts, words);
    }
  }
}

/** Floats that go to a float image with the same channels need no scaling, and come in bulk: environment maps and data. */
function writeFloats(image: BackendImage, level: number, box: Box, texels: PackedTexels): void {
  const { data } = texels;
  const step = texelLength(texels);
  const halves = texels.type === 'float16' ? halfTable() : undefined;
  const rounds = image.shape.format.half;
  const rowPitch = 4 * box.width;
  const createStrip = (count: number) => new Float32Array(4 * count);
  forEachStrip(box, texels, createStrip, (strip, starts, words) => {
    for (const [row, start] of starts.entries()) {
      for (let to = row * rowPitch, end = to + rowPitch, from = start; to < end; to += 4) {
        words[to + 3] = 1;
        for (let channel = 0; channel < step; channel++) {
          const word = data[from++];
          words[to + channel] = halves ? halves[word] : rounds ? roundToHalf(word) : word;
        }
      }
    }
    image.write(level, strip, { data: words, start: 0, rowPitch, layerPitch: 0 });
  });
}

/**
 * `image` holds `format`; for depth with stencil, call it for each of the two images. With `premultiply`, colours are
 * multiplied by their alpha first.
 */
export function writeTexels(
  image: BackendImage,
  format: FormatInfo,
  level: number,
  box: Box,
  texels: PackedTexels,
  premultiply = false,
): void {
  const { layout, channels, half, unsigned } = image.shape.format;
  // Back ends decode sRGB bytes themselves.
  const isSrgb = format.kind === 'srgb';
  const isSrgbAsIs = isSrgb && channels === 4 && texels.channels === 'rgba' && texels.type === 'uint8';
  const asIs = isSrgbAsIs ? (texels.data as Uint8Array) : unconverted(image, format, texels);
  if (asIs && !premultiply) {
    image.write(level, box, { ...texels, data: asIs });
    return;
  }
  const isFloat = format.kind === 'float' && (texels.type === 'float16' || texels.type === 'float32');
  if (isFloat && texels.channels === format.channels && !premultiply && !unsigned) {
    writeFloats(image, level, box, texels);
    return;
  }

  const { Words, length } = LAYOUTS[isSrgb ? 'byte4' : layout];
  const one = ONE[isSrgb ? 'byte4' : layout];
  const clamps = one > 1 || layout === 'float1';
  const rgba = new Float64Array(4 * box.width);
  const rowPitch = length * box.width;
  const firstPlace = layout === 'word1' ? 1 : 0;
  const createStrip = (count: number) => new Words(length * count);
  forEachStrip(box, texels, createStrip, (strip, starts, words) => {
    for (const [row, start] of starts.entries()) {
      unpackRow(texels.data, start, texels, isInteger(format), rgba);
      for (let channel = 0; channel < length; channel++) {
        const absent = channel < channels ? undefined : Number(channel === 3);
        const weighs = premultiply && channel < 3;
        for (let x = 0, to = row * rowPitch + channel; x < rgba.length; x += 4, to += length) {
          let value = absent ?? rgba[x + firstPlace + channel] * (weighs ? rgba[x + 3] : 1);
          if (clamps) value = value > 0 ? Math.min(value, 1) : 0;
          else if (unsigned && value < 0) value = 0;
          words[to] = one > 1 ? value * one + 0.5 : half ? roundToHalf(value) : value;
        }
      }
    }
    image.write(level, strip, { data: words, start: 0, rowPitch, layerPitch: 0 });
  });
}

/** `image` holds `format`, and has one sample. sRGB colours come encoded, as they were given. */
export function readTexels(
  image: BackendImage,
  format: FormatInfo,
  level: number,
  box: Box,
  texels: PackedTexels,
): void {
  const { layout } = image.shape.format;
  const isDepthAsIs = layout === 'float1' && texels.type === 'float32' && texels.channels === 'depth';
  const isByteAsIs = layout === 'byte4' && texels.type === 'uint8' && texels.channels === 'rgba';
  const asIs = isDepthAsIs || isByteAsIs ? (texels.data as TexelArray) : unconverted(image, format, texels);
  if (asIs) {
    image.read(level, box, { ...texels, data: asIs });
    if (isDepthAsIs) clampDepths(asIs as Float32Array);
    return;
  }

  const { Words, length } = LAYOUTS[layout];
  const rgba = new Float64Array(4 * box.width);
  const rowPitch = length * box.width;
  const firstPlace = layout === 'word1' ? 1 : 0;
  const createStrip = (count: number) => new Words(length * count);
  forEachStrip(box, texels, createStrip, (strip, starts, words) => {
    image.read(level, strip, { data: words, start: 0, rowPitch, layerPitch: 0 });
    for (const [row, start] of starts.entries()) {
      for (let channel = 0; channel < length; channel++) {
        const decode = decoderOf(format, channel, ONE[layout]);
        for (let x = firstPlace + channel, from = row * rowPitch + channel; x < rgba.length; x += 4, from += length) {
          rgba[x] = decode(words[from]);
        }
      }
      packRow(rgba, texels, isInteger(format), texels.data, start);
    }
  });
}

/** Rounding can leave a depth at the near plane just below 0. */
function clampDepths(depths: Float32Array): void {
  for (let at = 0; at < depths.length; at++) if (depths[at] < 0) depths[at] = 0;
}

/** From a stored word to its value. An integer is clamped to its format's bits, since a shader may write any. */
function decoderOf({ kind, bits }: FormatInfo, channel: number, one: number): (word: number) => number {
  const range = 2 ** (bits[channel] ?? 32);
  if (kind === 'uint') return (word) => Math.min(word >>> 0, range - 1);
  if (kind === 'int') return (word) => Math.max(-range / 2, Math.min(word, range / 2 - 1));
  return kind === 'srgb' && channel < 3 ? (word) => linearToSrgb(word / one) : (word) => word / one;
}
