// An equirectangular picture as a source of light.

import { vec3 } from 'gl-matrix';
import type { HdrImage } from '../../core/image.js';
import { remember } from '../../core/remember.js';
import { blurLine } from '../blur.js';
import { normalized, type Vec3 } from '../math.js';
import { FULL_CUBE } from './prefilter.js';
import type { LightSource } from './source.js';

/** The key light is what exceeds this many times the mean, within KEY_COSINE of the brightest pixel. */
const KEY_CONTRAST = 12;
const KEY_COSINE = 0.98;
/** One lamp among others like it is no key: it must be this many times as bright as all outside that cone. */
const KEY_LEAD = 4;
/** In pixels: what a blur by the narrowest running mean comes to, with the resizing before it and the reading after. */
const LEAST_BLUR = 1.5;
/** The most that a half float holds. */
const BRIGHTEST = 65_504;

export function panoramaSource(image: HdrImage): LightSource {
  const picture = resized(image, 4 * FULL_CUBE);
  let brightness = 0;
  forEachPixel(picture, (at, area) => {
    brightness += (greyAt(picture, at) * area) / (4 * Math.PI);
  });
  const key = takeKey(picture, KEY_CONTRAST * brightness);
  const halves = [picture];
  while (halves[0].width > 64) halves.unshift(resized(halves[0], halves[0].width / 2));
  const blurs = new Map<number, HdrImage>();
  const blurredBy = (blur: number) => remember(blurs, blur, () => blurred(halves, blur));
  return {
    size: FULL_CUBE,
    brightness: brightness || 1,
    key,
    lightAlong: (rays, blur) => read(blurredBy(blur), rays),
  };
}

const greyAt = ({ data }: HdrImage, at: number): number => (data[at] + data[at + 1] + data[at + 2]) / 3;

/** Of a picture with three channels. `area` is the pixel's solid angle. */
function forEachPixel({ width, height }: HdrImage, visit: (at: number, area: number) => void): void {
  for (let y = 0; y < height; y++) {
    const area = ((2 * Math.PI * Math.PI) / (width * height)) * Math.sin((Math.PI * (y + 0.5)) / height);
    for (let x = 0; x < width; x++) visit((y * width + x) * 3, area);
  }
}

function directionAt({ width, height }: HdrImage, at: number): Vec3 {
  const longitude = 2 * Math.PI * ((((at / 3) % width) + 0.5) / width - 0.5);
  const fromTop = (Math.PI * (Math.floor(at / 3 / width) + 0.5)) / height;
  return [Math.cos(longitude) * Math.sin(fromTop), Math.cos(fromTop), Math.sin(longitude) * Math.sin(fromTop)];
}

function takeKey(picture: HdrImage, threshold: number): LightSource['key'] {
  let brightest = 0;
  forEachPixel(picture, (at) => {
    if (greyAt(picture, at) > greyAt(picture, brightest)) brightest = at;
  });
  if (greyAt(picture, brightest) <= threshold) return undefined;

  const peak = directionAt(picture, brightest);
  const isNearPeak = (direction: Vec3) => vec3.dot(direction, peak) >= KEY_COSINE;
  const rival = Math.max(threshold, greyAt(picture, brightest) / KEY_LEAD);
  for (let at = 0; at < picture.data.length; at += 3) {
    if (greyAt(picture, at) > rival && !isNearPeak(directionAt(picture, at))) return undefined;
  }

  const toLight: [number, number, number] = [0, 0, 0];
  const color: [number, number, number] = [0, 0, 0];
  forEachPixel(picture, (at, area) => {
    const grey = greyAt(picture, at);
    if (grey <= threshold) return;
    const direction = directionAt(picture, at);
    if (!isNearPeak(direction)) return;
    for (let part = 0; part < 3; part++) {
      const excess = picture.data[at + part] * (1 - threshold / grey);
      picture.data[at + part] -= excess;
      color[part] += (excess * area) / Math.PI;
      toLight[part] += direction[part] * (grey - threshold) * area;
    }
  });
  return { toLight: normalized(toLight), color };
}

/** A copy with three channels, twice as wide as high. Each pixel is the mean of those that it covers. */
function resized(image: HdrImage, width: number): HdrImage {
  const height = width / 2;
  const channels = image.data.length / (image.width * image.height);
  const data = new Float32Array(width * height * 3);
  for (let y = 0; y < height; y++) {
    const top = Math.floor((y * image.height) / height);
    const bottom = Math.max(Math.floor(((y + 1) * image.height) / height), top + 1);
    for (let x = 0; x < width; x++) {
      const left = Math.floor((x * image.width) / width);
      const right = Math.max(Math.floor(((x + 1) * image.width) / width), left + 1);
      const weight = 1 / ((bottom - top) * (right - left));
      for (let row = top; row < bottom; row++) {
        for (let at = row * image.width + left; at < row * image.width + right; at++) {
          for (let part = 0; part < 3; part++) {
            const value = image.data[at * channels + part];
            if (value > 0) data[(y * width + x) * 3 + part] += weight * (value < Infinity ? value : BRIGHTEST);
          }
        }
      }
    }
  }
  return { width, height, data };
}

/** `halves` are one picture, from small to large. A blur is made at the size at which it spans few pixels. */
function blurred(halves: HdrImage[], blur: number): HdrImage {
  const largest = halves[halves.length - 1];
  const wanted = 4 * Math.round((Math.PI * LEAST_BLUR) / (2 * blur));
  if (wanted >= largest.width) return largest;
  const small = resized(halves.find(({ width }) => width >= 4 * wanted) ?? largest, wanted);
  const { width, height, data } = small;
  const deviation = (blur * height) / Math.PI;
  // A column goes on over the pole as the one opposite. Rows near the poles are short, and count for as little.
  const circle = new Float32Array(2 * height);
  const weights = circle.map((_, step) => Math.abs(Math.sin((Math.PI * (step + 0.5)) / height)));
  const whole = { first: 0, stride: 1, count: circle.length };
  const totals = weights.slice();
  blurLine(totals, whole, deviation, true);
  for (let column = 0; column < (width / 2) * 3; column++) {
    const at = (step: number) =>
      step < height ? step * width * 3 + column : (2 * height - 1 - step) * width * 3 + column + (width / 2) * 3;
    for (let step = 0; step < circle.length; step++) circle[step] = data[at(step)] * weights[step];
    blurLine(circle, whole, deviation, true);
    for (let step = 0; step < circle.length; step++) data[at(step)] = circle[step] / totals[step];
  }
  for (let y = 0; y < height; y++) {
    for (let part = 0; part < 3; part++) {
      blurLine(data, { first: y * width * 3 + part, stride: 3, count: width }, deviation / weights[y], true);
    }
  }
  return small;
}

function read({ width, height, data }: HdrImage, rays: Float32Array): Float32Array {
  const lights = new Float32Array(rays.length);
  for (let at = 0; at < rays.length; at += 4) {
    const column = (Math.atan2(rays[at + 2], rays[at]) / (2 * Math.PI) + 1.5) * width - 0.5;
    const row = Math.min(Math.max((Math.acos(rays[at + 1]) / Math.PI) * height - 0.5, 0), height - 1.001);
    const [left, top] = [Math.floor(column), Math.floor(row)];
    const first = (top * width + (left % width)) * 3;
    const second = (top * width + ((left + 1) % width)) * 3;
    for (let part = 0; part < 3; part++) {
      const above = mix(data[first + part], data[second + part], column - left);
      const below = mix(data[first + width * 3 + part], data[second + width * 3 + part], column - left);
      lights[at + part] = mix(above, below, row - top);
    }
  }
  return lights;
}

const mix = (from: number, to: number, share: number): number => from + (to - from) * share;
