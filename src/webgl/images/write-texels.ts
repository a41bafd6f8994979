// Puts texels into a texture's level. Bytes, which nearly all uploads are, have a quick path of their own.

import type { Box } from '../../core/backend/index.js';
import { type Channels, texelLength } from '../../device/packing.js';
import { type PackedTexels, writeTexels } from '../../device/texels.js';
import type { Level } from './mip-chain.js';
import type { Store } from './store.js';

export type AlphaChange = 'none' | 'multiply' | 'divide';

/** Where red, green, blue and alpha come from in an RGBA texel; -1 for those that a format lacks. */
export const PICKS: Partial<Record<Channels, readonly number[]>> = {
  red: [0, -1, -1, -1],
  rg: [0, 1, -1, -1],
  rgb: [0, 1, 2, -1],
  rgba: [0, 1, 2, 3],
  alpha: [-1, -1, -1, 3],
  luminance: [0, 0, 0, -1],
  'luminance-alpha': [0, 0, 0, 3],
};

/** So that a strip stays in the cache. */
const STRIP_TEXELS = 2 ** 14;

/** Changes RGBA bytes in place, between straight and premultiplied alpha. */
export function changeAlpha(bytes: Uint8Array | Uint8ClampedArray, change: AlphaChange): void {
  if (change === 'none') return;
  const multiplies = change === 'multiply';
  for (let at = 0; at < bytes.length; at += 4) {
    const alpha = bytes[at + 3];
    if (alpha === 255 || (alpha === 0 && !multiplies)) continue;
    const scale = multiplies ? alpha / 255 : 255 / alpha;
    bytes[at] = Math.min(bytes[at] * scale + 0.5, 255) | 0;
    bytes[at + 1] = Math.min(bytes[at + 1] * scale + 0.5, 255) | 0;
    bytes[at + 2] = Math.min(bytes[at + 2] * scale + 0.5, 255) | 0;
  }
}

/** Rounds RGBA bytes in place, to so many bits for each channel. */
function quantize(bytes: Uint8Array, bits: readonly number[]): void {
  for (const [channel, count] of bits.entries()) {
    if (count >= 8) continue;
    const step = 255 / (2 ** count - 1);
    for (let at = channel; at < bytes.length; at += 4) bytes[at] = Math.round(Math.round(bytes[at] / step) * step);
  }
}

/** Fills `to` with RGBA, from texels of `step` bytes whose last is any alpha. The two may be the same array. */
function pick(from: Uint8Array, start: number, step: number, picks: readonly number[], to: Uint8Array): void {
  const [red, green, blue] = picks;
  const alpha = picks[3] < 0 ? -1 : step - 1;
  for (let at = 0, texel = start; at < to.length; at += 4, texel += step) {
    to[at] = red < 0 ? 0 : from[texel + red];
    to[at + 1] = green < 0 ? 0 : from[texel + green];
    to[at + 2] = blue < 0 ? 0 : from[texel + blue];
    to[at + 3] = alpha < 0 ? 255 : from[texel + alpha];
  }
}

/** The bytes have either the level's channels or all four. */
function writeBytes(
  { format, store, storeLevel }: Level,
  box: Box,
  texels: PackedTexels,
  change: AlphaChange,
  bits?: readonly number[],
): void {
  const [image] = (store as Store).images;
  const takesBytes = image.shape.format.layout === 'byte4' || format.info.kind === 'srgb';
  const write = (box: Box, rgba: PackedTexels & { data: Uint8Array }) =>
    takesBytes ? image.write(storeLevel, box, rgba) : writeTexels(image, format.info, storeLevel, box, rgba);
  const data = texels.data as Uint8Array;
  if (format.channels === 'rgba' && change === 'none' && !bits) {
    write(box, { ...texels, data });
    return;
  }

  const step = texelLength(texels);
  const picks = PICKS[format.channels] as number[];
  const rowPitch = 4 * box.width;
  const rows = Math.min(box.height, Math.ceil(STRIP_TEXELS / box.width));
  const strip = new Uint8Array(rows * rowPitch);
  for (let layer = 0; layer < box.layers; layer++) {
    for (let y = 0; y < box.height; y += rows) {
      const height = Math.min(rows, box.height - y);
      for (let row = 0; row < height; row++) {
        const start = texels.start + layer * texels.layerPitch + (y + row) * texels.rowPitch;
        if (step === 4) strip.set(data.subarray(start, start + rowPitch), row * rowPitch);
        else pick(data, start, step, picks, strip.subarray(row * rowPitch, (row + 1) * rowPitch));
      }
      changeAlpha(strip, change);
      if (bits) quantize(strip, bits);
      if (step === 4 && format.channels !== 'rgba') pick(strip, 0, 4, picks, strip);
      const part = { ...box, y: box.y + y, height, layer: box.layer + layer, layers: 1 };
      write(part, { channels: 'rgba', type: 'uint8', data: strip, start: 0, rowPitch, layerPitch: 0 });
    }
  }
}

/** Only bytes are ever divided by their alpha, or then rounded to `bits`. */
export function writeLevel(
  level: Level,
  box: Box,
  texels: PackedTexels,
  change: AlphaChange,
  bits?: readonly number[],
): void {
  const { format, store, storeLevel } = level;
  const isInteger = format.info.kind === 'uint' || format.info.kind === 'int';
  if (texels.type === 'uint8' && (!isInteger || texels.channels === 'rgba'))
    writeBytes(level, box, texels, change, bits);
  else {
    const premultiplies = change === 'multiply' && !isInteger;
    for (const image of store?.images ?? []) writeTexels(image, format.info, storeLevel, box, texels, premultiplies);
  }
}
