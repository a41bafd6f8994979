// Scans come with dozens of huge maps: more than a rasterizer holds, and more than a picture of the whole can show.

import type { Image } from '../../core/image.js';
import { LIMITS } from '../../core/limits.js';
import { freeNow } from '../../platform/free.js';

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
