/// <reference path="./gifenc.d.ts" />
import type { Image } from '../../core/image.js';
import { quantize } from './quantize.js';

// From its sources, so that the build can leave out its quantizer, whose origin is under the GPL.
export { GIFEncoder } from 'gifenc/src/index.js';

/** The last index. The others are colours. */
export const TRANSPARENT = 255;
const VISIBLE_ALPHA = 128;
const MAX_SAMPLES = 32768;
/** A colour this far from every entry, squared, is plainly wrong. */
const FAR = 24 ** 2;
/** Bayer's 4×4 thresholds. Unlike error diffusion, they stay put from frame to frame. */
const THRESHOLDS = [0, 8, 2, 10, 12, 4, 14, 6, 3, 11, 1, 9, 15, 7, 13, 5].map((rank) => (rank + 0.5) / 16);
const CACHE_BITS = 18;

/** Up to 255 colours chosen for an image. Any other colour is shown as a fine pattern of two of them. */
export class Palette {
  /** All 256 entries, as the file holds them. */
  readonly table: number[][];
  readonly #rgb: Int32Array;
  readonly #firstFit: { error: number; far: number };
  // A cache by hashed colour: its nearest entry, an entry beyond it, and the share of pixels that take the second.
  readonly #colors = new Int32Array(2 ** CACHE_BITS).fill(-1);
  readonly #near = new Uint8Array(2 ** CACHE_BITS);
  readonly #beyond = new Uint8Array(2 ** CACHE_BITS);
  readonly #shares = new Float32Array(2 ** CACHE_BITS);

  constructor(image: Image) {
    const samples = visibleSamples(image);
    const entries = samples.length > 0 ? quantize(samples, TRANSPARENT) : [[0, 0, 0]];
    this.#rgb = Int32Array.from(entries.flat());
    this.table = Array.from({ length: TRANSPARENT + 1 }, (_, index) => entries[index] ?? [0, 0, 0]);
    this.#firstFit = this.#fit(samples);
  }

  /** Whether it fits an image nearly as well as the one that it was chosen for. */
  suits(image: Image): boolean {
    const { error, far } = this.#fit(visibleSamples(image));
    return error <= 2 * this.#firstFit.error + 4 && far <= this.#firstFit.far + 0.001;
  }

  dither({ width, height, data }: Image, indices: Uint8Array): void {
    for (let y = 0, pixel = 0; y < height; y++) {
      for (let x = 0; x < width; x++, pixel++) {
        if (data[4 * pixel + 3] < VISIBLE_ALPHA) {
          indices[pixel] = TRANSPARENT;
          continue;
        }
        const slot = this.#slotOf(data[4 * pixel], data[4 * pixel + 1], data[4 * pixel + 2]);
        indices[pixel] = this.#shares[slot] > THRESHOLDS[4 * (y & 3) + (x & 3)] ? this.#beyond[slot] : this.#near[slot];
      }
    }
  }

  /** The mean squared distance to the nearest entry, and the share of samples that are far from it. */
  #fit(samples: Uint8Array): { error: number; far: number } {
    const weight = 4 / samples.length;
    const fit = { error: 0, far: 0 };
    for (let at = 0; at < samples.length; at += 4) {
      const entry = this.#near[this.#slotOf(samples[at], samples[at + 1], samples[at + 2])];
      const error = this.#squaredDistance(entry, samples[at], samples[at + 1], samples[at + 2]);
      fit.error += weight * error;
      if (error > FAR) fit.far += weight;
    }
    return fit;
  }

  #slotOf(red: number, green: number, blue: number): number {
    const color = (red << 16) | (green << 8) | blue;
    const slot = Math.imul(color, 0x9e3779b1) >>> (32 - CACHE_BITS);
    if (this.#colors[slot] === color) return slot;
    const near = this.#nearest(red, green, blue);
    const [nearRed, nearGreen, nearBlue] = this.table[near];
    const beyond = this.#nearest(3 * red - 2 * nearRed, 3 * green - 2 * nearGreen, 3 * blue - 2 * nearBlue);
    const span = this.#squaredDistance(beyond, nearRed, nearGreen, nearBlue);
    const lean = this.#squaredDistance(near, red, green, blue) - this.#squaredDistance(beyond, red, green, blue);
    this.#colors[slot] = color;
    this.#near[slot] = near;
    this.#beyond[slot] = beyond;
    // Where the colour falls on the line between the two, by the law of cosines.
    this.#shares[slot] = span > 0 ? (span + lean) / (2 * span) : 0;
    return slot;
  }

  #nearest(red: number, green: number, blue: number): number {
    let best = 0;
    for (let entry = 0, least = 2 ** 30; 3 * entry < this.#rgb.length; entry++) {
      const distance = this.#squaredDistance(entry, red, green, blue);
      if (distance >= least) continue;
      least = distance;
      best = entry;
    }
    return best;
  }

  #squaredDistance(entry: number, red: number, green: number, blue: number): number {
    const r = this.#rgb[3 * entry] - red;
    const g = this.#rgb[3 * entry + 1] - green;
    const b = this.#rgb[3 * entry + 2] - blue;
    return r * r + g * g + b * b;
  }
}

/** RGBA, spread evenly over the visible pixels. */
function visibleSamples({ data }: Image): Uint8Array {
  let visible = 0;
  for (let at = 3; at < data.length; at += 4) if (data[at] >= VISIBLE_ALPHA) visible++;
  // Odd, so that the samples do not line up in columns.
  const step = Math.ceil(visible / MAX_SAMPLES) | 1;
  const samples = new Uint8Array(4 * Math.ceil(visible / step));
  for (let at = 0, seen = 0, length = 0; at < data.length; at += 4) {
    if (data[at + 3] < VISIBLE_ALPHA || seen++ % step !== 0) continue;
    for (let channel = 0; channel < 4; channel++) samples[length++] = data[at + channel];
  }
  return samples;
}
