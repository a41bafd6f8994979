// Scans come with dozens of huge maps: more than a rasterizer holds, and more than a picture of the whole can show.

import type { Image } from '../../core/image.js';
import { LIMITS } from '../../core/limits.js';
import { linearToSrgb, srgbToLinear } from '../../core/srgb.js';
import { freeNow } from '../../platform/free.js';

const LINEAR_STEPS = 4096;

/** How often each texture must be halved for all to fit. The largest are halved first. */
export function halvingsToFit(bytes: readonly number[]): number[] {
  const halvingsUnder = (cap: number) => bytes.map((size) => Math.max(0, Math.ceil(Math.log2(size / cap) / 2)));
  for (let cap: number = LIMITS.textureBytes; ; cap /= 2) {
    const halvings = halvingsUnder(cap);
    if (bytes.reduce((sum, size, at) => sum + size / 4 ** halvings[at], 0) <= LIMITS.textureBytes) return halvings;
  }
}

/** Exporters bake plain factors into large maps. An image of one colour gives up its pixels for a single texel. */
export function shrinkIfFlat(image: Image): Image {
  const { data } = image;
  const texels = new Int32Array(data.buffer, data.byteOffset, data.length / 4);
  for (let at = 1, first = texels[0], end = texels.length; at < end; at++) if (texels[at] !== first) return image;
  const texel = data.slice(0, 4);
  freeNow(data.buffer);
  return { width: 1, height: 1, data: texel };
}

/** Half as wide and high. The colours of an sRGB image are averaged as light. */
export function halve({ width, height, data }: Image, srgb: boolean): Image {
  const half = { width: Math.ceil(width / 2), height: Math.ceil(height / 2) };
  const pixels = new Uint8ClampedArray(4 * half.width * half.height);
  for (let channel = 0; channel < 4; channel++) {
    const { toLinear, fromLinear } = tablesFor(srgb && channel < 3);
    for (let y = 0, to = channel; y < height; y += 2) {
      const down = y + 1 < height ? 4 * width : 0;
      for (let x = 0, from = 4 * width * y + channel; x < width; x += 2, from += 8, to += 4) {
        const right = x + 1 < width ? 4 : 0;
        const sum =
          toLinear[data[from]] +
          toLinear[data[from + right]] +
          toLinear[data[from + down]] +
          toLinear[data[from + down + right]];
        pixels[to] = fromLinear[(sum + 2) >> 2];
      }
    }
  }
  return { ...half, data: pixels };
}

function tablesFor(srgb: boolean): { toLinear: Uint16Array; fromLinear: Uint8ClampedArray } {
  const [decode, encode] = srgb ? [srgbToLinear, linearToSrgb] : [Number, Number];
  return {
    toLinear: new Uint16Array(256).map((_, byte) => Math.round(LINEAR_STEPS * decode(byte / 255))),
    fromLinear: new Uint8ClampedArray(LINEAR_STEPS + 1).map((_, step) => 255 * encode(step / LINEAR_STEPS)),
  };
}
