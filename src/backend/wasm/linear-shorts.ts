// sRGB textures are kept as linear light in 16 bits, so that filtering needs no decoding.

import { linearToSrgb, srgbToLinear } from '../../core/srgb.js';
import { SHORT_ONE } from './layout.generated.js';

const LINEAR_SHORTS = Int32Array.from({ length: 256 }, (_, byte) => Math.round(srgbToLinear(byte / 255) * SHORT_ONE));
let srgbOfShort: Uint8Array | undefined;

/** Writes two words for each texel, from `first` on. */
export function decodeToShorts(bytes: Uint8Array, words: Int32Array, first: number): void {
  const linear = LINEAR_SHORTS;
  for (let i = 0, word = first; i < bytes.length; i += 4) {
    words[word++] = linear[bytes[i]] | (linear[bytes[i + 1]] << 16);
    words[word++] = linear[bytes[i + 2]] | ((bytes[i + 3] * (SHORT_ONE / 255)) << 16);
  }
}

export function encodeShorts(shorts: Uint16Array): Uint8Array {
  srgbOfShort ??= Uint8Array.from({ length: SHORT_ONE + 1 }, (_, short) => 255 * linearToSrgb(short / SHORT_ONE) + 0.5);
  const srgb = srgbOfShort;
  return Uint8Array.from(shorts, (short, i) => (i % 4 === 3 ? (255 * short) / SHORT_ONE + 0.5 : srgb[short]));
}
