// The three maps of a made-up planet, all from one field of heights.
import { createImage, type Image } from 'rastra/2d';

const WIDTH = 512;
const HEIGHT = 256;
/** How much steeper the normal map makes the land than its heights are. */
const RELIEF = 0.5;

export function createPlanetMaps(): Record<'diffuse' | 'normal' | 'specular', Image> {
  const heights = Float32Array.from({ length: WIDTH * HEIGHT }, (_, i) => terrain(i % WIDTH, Math.floor(i / WIDTH)));
  const heightAt = (x: number, y: number) =>
    heights[Math.min(Math.max(y, 0), HEIGHT - 1) * WIDTH + ((x + WIDTH) % WIDTH)];
  const landAt = (x: number, y: number) => Math.max(heightAt(x, y), 0);

  return {
    diffuse: paint((x, y) => colorOf(heightAt(x, y))),
    normal: paint((x, y) => {
      const scale = (RELIEF * WIDTH) / (4 * Math.PI);
      const east = (landAt(x - 1, y) - landAt(x + 1, y)) * scale;
      const north = (landAt(x, y + 1) - landAt(x, y - 1)) * scale;
      const length = Math.hypot(east, north, 1);
      return [east, north, 1].map((component) => 127.5 + (127.5 * component) / length);
    }),
    specular: paint((x, y) => (heightAt(x, y) < 0 ? [255, 255, 255] : [0, 0, 0])),
  };
}

function paint(colorAt: (x: number, y: number) => number[]): Image {
  const image = createImage(WIDTH, HEIGHT);
  image.data.fill(255);
  for (let i = 0; i < WIDTH * HEIGHT; i++) image.data.set(colorAt(i % WIDTH, Math.floor(i / WIDTH)), 4 * i);
  return image;
}

/** From deep sea to snow. */
const COLORS_BY_HEIGHT: [height: number, color: number[]][] = [
  [-1, [10, 30, 90]],
  [-0.12, [18, 66, 140]],
  [0, [44, 150, 180]],
  [0.005, [222, 204, 146]],
  [0.04, [96, 158, 74]],
  [0.16, [52, 112, 60]],
  [0.28, [150, 122, 88]],
  [0.38, [240, 240, 245]],
  [1, [255, 255, 255]],
];

function colorOf(height: number): number[] {
  const above = COLORS_BY_HEIGHT.findIndex(([limit]) => limit > height);
  const [low, from] = COLORS_BY_HEIGHT[above - 1];
  const [high, to] = COLORS_BY_HEIGHT[above];
  return from.map((channel, i) => lerp(channel, to[i], (height - low) / (high - low)));
}

/** Between -1 and 1, with sea level at 0. Noise is taken on the sphere itself, so that the map has no seam. */
function terrain(column: number, row: number): number {
  const longitude = (2 * Math.PI * (column + 0.5)) / WIDTH;
  const fromPole = (Math.PI * (row + 0.5)) / HEIGHT;
  const x = Math.sin(fromPole) * Math.cos(longitude);
  const y = Math.cos(fromPole);
  const z = Math.sin(fromPole) * Math.sin(longitude);
  let height = 0;
  for (let scale = 2; scale <= 32; scale *= 2) height += noise(x * scale + 7.3, y * scale + 1.7, z * scale) / scale;
  return height;
}

/** Value noise: a smooth blend of random numbers at whole coordinates. */
function noise(x: number, y: number, z: number): number {
  const [i, j, k] = [Math.floor(x), Math.floor(y), Math.floor(z)];
  const alongX = (atJ: number, atK: number) => lerp(random(i, atJ, atK), random(i + 1, atJ, atK), ease(x - i));
  const alongY = (atK: number) => lerp(alongX(j, atK), alongX(j + 1, atK), ease(y - j));
  return lerp(alongY(k), alongY(k + 1), ease(z - k));
}

/** From -1 to 1. */
function random(i: number, j: number, k: number): number {
  const seed = Math.imul(i, 374761393) + Math.imul(j, 668265263) + Math.imul(k, 1440662683);
  return Math.imul(seed ^ (seed >>> 13), 1274126177) / 2 ** 31;
}

const lerp = (from: number, to: number, share: number): number => from + (to - from) * share;
const ease = (share: number): number => share * share * (3 - 2 * share);
