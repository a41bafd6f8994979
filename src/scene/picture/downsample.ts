import type { Image } from '../../core/image.js';

/**
 * Makes each square of `factor` × `factor` premultiplied pixels one with straight alpha. Averaged straight, the
 * transparent pixels beside an edge would darken it.
 */
export function downsample({ width, height, data }: Image, factor: number): Image {
  const small = { width: width / factor, height: height / factor };
  const pixels = new Uint8ClampedArray(small.width * small.height * 4);
  for (let top = 0, to = 0; top < height; top += factor) {
    for (let left = 0; left < width; left += factor, to += 4) {
      let red = 0;
      let green = 0;
      let blue = 0;
      let alpha = 0;
      for (let y = top; y < top + factor; y++) {
        for (let at = (y * width + left) * 4, end = at + factor * 4; at < end; at += 4) {
          red += data[at];
          green += data[at + 1];
          blue += data[at + 2];
          alpha += data[at + 3];
        }
      }
      if (alpha === 0) continue;
      pixels[to] = (255 * red) / alpha;
      pixels[to + 1] = (255 * green) / alpha;
      pixels[to + 2] = (255 * blue) / alpha;
      pixels[to + 3] = alpha / factor ** 2;
    }
  }
  return { ...small, data: pixels };
}
