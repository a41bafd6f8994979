export const NOISE_SIZE = 256;

/** Cells across the texture, and the weight of each octave. */
const OCTAVES = [
  [8, 0.6],
  [16, 0.28],
  [32, 0.12],
];

/** RGBA bytes of smooth noise that tiles, different in each channel. */
export function noiseTexels(): Uint8Array {
  return Uint8Array.from({ length: 4 * NOISE_SIZE ** 2 }, (_, index) => {
    const u = ((index >> 2) % NOISE_SIZE) / NOISE_SIZE;
    const v = Math.floor((index >> 2) / NOISE_SIZE) / NOISE_SIZE;
    let sum = 0;
    for (const [cells, weight] of OCTAVES) sum += weight * valueNoise(u * cells, v * cells, cells, index % 4);
    return Math.round(255 * sum);
  });
}

function valueNoise(x: number, y: number, cells: number, channel: number): number {
  const corner = (right: number, up: number) =>
    hash(((x + right) % cells) | (((y + up) % cells) << 8) | (cells << 16) | (channel << 24));
  return ease(ease(corner(0, 0), corner(1, 0), x % 1), ease(corner(0, 1), corner(1, 1), x % 1), y % 1);
}

const ease = (from: number, to: number, t: number) => from + (to - from) * t * t * (3 - 2 * t);

function hash(key: number): number {
  let bits = key;
  for (let round = 0; round < 3; round++) bits = Math.imul(bits ^ (bits >>> 15), 2654435761);
  return (bits >>> 0) / 2 ** 32;
}
