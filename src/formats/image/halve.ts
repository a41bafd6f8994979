import type { Image } from '../../core/image.js';
import { linearToSrgb, srgbToLinear } from '../../core/srgb.js';
import { allocateLasting, blankImage } from './pixels.js';

const LINEAR_STEPS = 4096;

/** Half as wide and high. The colours of an sRGB image are averaged as light. */
export function halve(image: Image, srgb: boolean, allocate = allocateLasting): Image {
  const { width, height } = image;
  const half = blankImage({ width: Math.ceil(width / 2), height: Math.ceil(height / 2) }, allocate);
  const tables = tablesFor(srgb);
  for (let y = 0; y < half.height; y++) {
    halveRows(rowOf(image, 2 * y), rowOf(image, Math.min(2 * y + 1, height - 1)), rowOf(half, y), tables);
  }
  return half;
}

function rowOf({ width, data }: Image, y: number): Int32Array {
  return new Int32Array(data.buffer, data.byteOffset + 4 * width * y, width);
}

type Tables = { toLinear: Uint16Array; fromLinear: Uint8ClampedArray };

function halveRows(upper: Int32Array, lower: Int32Array, target: Int32Array, { toLinear, fromLinear }: Tables): void {
  const light = (texel: number, shift: number) => toLinear[(texel >> shift) & 255];
  for (let x = 0, last = upper.length - 1; x < target.length; x++) {
    const right = Math.min(2 * x + 1, last);
    const a = upper[2 * x];
    const b = upper[right];
    const c = lower[2 * x];
    const d = lower[right];
    if (a === b && a === c && a === d) {
      target[x] = a;
      continue;
    }
    const red = fromLinear[(light(a, 0) + light(b, 0) + light(c, 0) + light(d, 0) + 2) >> 2];
    const green = fromLinear[(light(a, 8) + light(b, 8) + light(c, 8) + light(d, 8) + 2) >> 2];
    const blue = fromLinear[(light(a, 16) + light(b, 16) + light(c, 16) + light(d, 16) + 2) >> 2];
    const alpha = ((a >>> 24) + (b >>> 24) + (c >>> 24) + (d >>> 24) + 2) >> 2;
    target[x] = red | (green << 8) | (blue << 16) | (alpha << 24);
  }
}

function tablesFor(srgb: boolean): Tables {
  const [decode, encode] = srgb ? [srgbToLinear, linearToSrgb] : [Number, Number];
  return {
    toLinear: new Uint16Array(256).map((_, byte) => Math.round(LINEAR_STEPS * decode(byte / 255))),
    fromLinear: new Uint8ClampedArray(LINEAR_STEPS + 1).map((_, step) => 255 * encode(step / LINEAR_STEPS)),
  };
}
