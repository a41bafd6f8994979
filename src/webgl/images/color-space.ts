import { linearToSrgb, srgbToLinear } from '../../core/srgb.js';

export type ColorSpace = 'srgb' | 'display-p3';

export const isColorSpace = (name: string): name is ColorSpace => name === 'srgb' || name === 'display-p3';

/** Changes RGBA in place, clipping what sRGB cannot show. The two share their white and their transfer function. */
export function displayP3ToSrgb(bytes: Uint8ClampedArray): void {
  const linear = Float64Array.from({ length: 256 }, (_, byte) => srgbToLinear(byte / 255));
  for (let at = 0; at < bytes.length; at += 4) {
    const red = linear[bytes[at]];
    const green = linear[bytes[at + 1]];
    const blue = linear[bytes[at + 2]];
    bytes[at] = 255 * linearToSrgb(1.22494 * red - 0.22494 * green);
    bytes[at + 1] = 255 * linearToSrgb(1.04206 * green - 0.04206 * red);
    bytes[at + 2] = 255 * linearToSrgb(1.09828 * blue - 0.01964 * red - 0.07864 * green);
  }
}
