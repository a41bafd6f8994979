import { TAU } from './math.js';

const { cos, floor, max, min } = Math;

/** A bright colour; `h` goes once round the colour wheel from 0 to 1. */
export const hue = (h) => [0, 1, 2].map((i) => 0.55 + 0.45 * cos(TAU * (h - i / 3)));

/** A square texture; texelAt(u, v) returns RGB or RGBA in 0..1. */
export function texture(size, filter, wrap, texelAt) {
  const data = new Uint8Array(size * size * 4);
  for (let i = 0; i < size * size; i++) {
    const texel = texelAt(((i % size) + 0.5) / size, (floor(i / size) + 0.5) / size);
    for (let c = 0; c < 4; c++) data[i * 4 + c] = min(1, max(0, texel[c] ?? 1)) * 255 + 0.5;
  }
  return { width: size, height: size, data, filter, wrap };
}
