// sRGB textures are kept as linear light in 16 bits, so that filtering needs no decoding.

import { linearToSrgb, srgbToLinear } from '../../core/srgb.js';
import { SHORT_ONE } from './layout.generated.js';

const LINEAR_SHORTS = Int32Array.from({ length: 256 }, (_, byte) => Math.round(srgbToLinear(byte / 255) * SHORT_ONE));
const ALPHA_SCALE = SHORT_ONE / 255;
let srgbOfShort: Uint8Array | undefined;

/** Writes two words for each texel, from `first` on. */
export function decodeToShorts(bytes: Uint8Array, words: Int32Array, first: number): void {
  const linear = LINEAR_SHORTS;
  const texels = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  for (let i = 0, word = first, end = bytes.length; i < end; i += 4, word += 2) {
    const texel = texels.getInt32(i, true);
    words[word] = linear[texel & 255] | (linear[(texel >> 8) & 255] << 16);
    words[word + 1] = linear[(texel >> 16) & 255] | (((texel >>> 24) * ALPHA_SCALE) << 16);
  }
}

export function encodeShorts(shorts: Uint16Array): Uint8Array {
  srgbOfShort ??= Uint8Array.from({ length: SHORT_ONE + 1 }, (_, short) => 255 * linearToSrgb(short / SHORT_ONE) + 0.5);
  const srgb = srgbOfShort;
  return Uint8Array.from(shorts, (short, i) => (i % 4 === 3 ? (255 * short) / SHORT_ONE + 0.5 : srgb[short]));
}
