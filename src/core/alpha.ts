/**
 * Blending, and the mean of a pixel's samples, leave colours multiplied by alpha. PNG and `putImageData` take them
 * straight.
 */
export function unpremultiply(rgba: Uint8ClampedArray): void {
  for (let at = 0; at < rgba.length; at += 4) {
    const alpha = rgba[at + 3];
    if (alpha === 255 || alpha === 0) continue;
    const scale = 255 / alpha;
    rgba[at] *= scale;
    rgba[at + 1] *= scale;
    rgba[at + 2] *= scale;
  }
}
