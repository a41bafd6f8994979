const { floor } = Math;

/** Returns random(low = 0, high = 1): a counter passed through an integer hash. */
export function generator(seed) {
  const mix = (x) => {
    x = Math.imul(x ^ (x >>> 16), 0x85ebca6b);
    x = Math.imul(x ^ (x >>> 13), 0xc2b2ae35);
    return (x ^ (x >>> 16)) >>> 0;
  };
  let counter = mix(seed);
  return (low = 0, high = 1) => {
    counter = (counter + 0x9e3779b9) | 0;
    return low + ((high - low) * mix(counter)) / 2 ** 32;
  };
}

/** Returns noise(u, v) in 0..1: smooth, `cells` features across, period 1. */
export function tilingNoise(random, cells) {
  const lattice = Float32Array.from({ length: cells * cells }, () => random());
  const at = (x, y) => lattice[(y & (cells - 1)) * cells + (x & (cells - 1))];
  const ease = (t) => t * t * (3 - 2 * t);
  return (u, v) => {
    const x = floor(u * cells);
    const y = floor(v * cells);
    const s = ease(u * cells - x);
    const t = ease(v * cells - y);
    return lerp(lerp(at(x, y), at(x + 1, y), s), lerp(at(x, y + 1), at(x + 1, y + 1), s), t);
  };
}

function lerp(a, b, t) {
  return a + (b - a) * t;
}
