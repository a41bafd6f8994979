// Overlapping scales of blue-green enamel with gold rims, as two maps that tile.
import { vec3 } from 'gl-matrix';
import type { Image } from 'rastra';

const SIZE = 512;
/** Scales side by side in a map. Rows of them are half a scale apart, and staggered. */
const SCALES = 8;
const ROWS = 2 * SCALES;
/** In scale widths, as heights are. */
const RADIUS = 0.58;

const DEEP: vec3 = [0.1, 0.16, 0.55];
const BLUE: vec3 = [0.12, 0.6, 0.98];
const GREEN: vec3 = [0.15, 0.92, 0.78];
const GOLD: vec3 = [1, 0.82, 0.46];

/** What lies at a texel: `rim` is 1 on gold and 0 on enamel, `tip` runs from a scale's root to its tip, `tint` tells scales apart. */
interface Spot {
  height: number;
  rim: number;
  tip: number;
  tint: number;
}

function smoothstep(from: number, to: number, x: number): number {
  const t = Math.min(1, Math.max(0, (x - from) / (to - from)));
  return t * t * (3 - 2 * t);
}

/** `x` runs from roots to tips and `y` across the scales, both in scale widths. */
function spotAt(x: number, y: number): Spot {
  // Each row lies on top of the next, so the first scale that holds the point is the one seen.
  for (let row = Math.ceil(2 * (x - RADIUS)); ; row++) {
    const stagger = (row & 1) / 2;
    const column = Math.round(y - stagger);
    const along = (x - row / 2) / RADIUS;
    const across = (y - column - stagger) / RADIUS;
    const distance = Math.hypot(along, across);
    if (distance >= 1) continue;

    const rim = smoothstep(0.85, 0.89, distance);
    const bead = 0.022 * rim * Math.sin((Math.PI * (1 - distance)) / 0.15);
    const ribs = 0.0012 * (1 - rim) * Math.cos(22 * Math.atan2(across, along + 0.6));
    return {
      height: 0.09 * (1 - distance ** 2) + 0.09 * along + bead + ribs,
      rim,
      tip: smoothstep(-0.1, 0.85, along),
      tint: 0.5 + 0.5 * Math.sin(12.9 * (row & (ROWS - 1)) ** 2 + 7.3 * (column & (SCALES - 1))),
    };
  }
}

function paint(colorAt: (x: number, y: number) => vec3): Image {
  const data = new Uint8ClampedArray(SIZE * SIZE * 4).fill(255);
  for (let texel = 0; texel < SIZE * SIZE; texel++) {
    const color = colorAt(texel % SIZE, Math.floor(texel / SIZE));
    for (let channel = 0; channel < 3; channel++) data[texel * 4 + channel] = 255 * color[channel];
  }
  return { width: SIZE, height: SIZE, data };
}

export function createScaleMaps(): Record<'color' | 'normal', Image> {
  const texelWidth = SCALES / SIZE;
  const spots = Array.from({ length: SIZE * SIZE }, (_, texel) =>
    spotAt((texel % SIZE) * texelWidth, Math.floor(texel / SIZE) * texelWidth),
  );
  const at = (x: number, y: number) => spots[(y & (SIZE - 1)) * SIZE + (x & (SIZE - 1))];

  return {
    color: paint((x, y) => {
      const { rim, tip, tint } = at(x, y);
      const enamel = vec3.lerp([], DEEP, vec3.lerp([], BLUE, GREEN, tint), tip);
      return vec3.lerp([], enamel, GOLD, rim);
    }),
    // Red points right and green up the image.
    normal: paint((x, y) => {
      const right = at(x - 1, y).height - at(x + 1, y).height;
      const up = at(x, y + 1).height - at(x, y - 1).height;
      return vec3.scaleAndAdd([], [0.5, 0.5, 0.5], vec3.normalize([], [right, up, 2 * texelWidth]), 0.5);
    }),
  };
}
