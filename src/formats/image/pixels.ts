import type { Image, Size } from '../../core/image.js';
import { linearToSrgb } from '../../core/srgb.js';

/** Makes room for a decoded image. */
export type Allocate = (bytes: number) => ArrayBuffer;

export const allocateLasting: Allocate = (bytes) => new ArrayBuffer(bytes);

/**
 * For pixels that are freed as soon as they are uploaded. A resizable buffer has pages of its own, which then go back to
 * the system; malloc would keep an image's worth, which adds 7% to the peak of `npm run bench -- thumbnail`. Web APIs
 * refuse such buffers, so users never get one.
 */
export const allocateBrief: Allocate = (bytes) => new ArrayBuffer(bytes, { maxByteLength: bytes });

export function blankImage({ width, height }: Size, allocate: Allocate): Image {
  return { width, height, data: new Uint8ClampedArray(allocate(4 * width * height), 0, 4 * width * height) };
}

/** What a decoder may be told of how its image is used. */
export interface DecodeOptions {
  /** Allows an image that is halved up to this many times, from 0 to `MAX_HALVINGS`. Only JPEG makes use of it. */
  halvings?: number;
  /** The image holds data, such as normals, so a file's floats are not colours to be encoded as sRGB. */
  isData?: boolean;
}

export const MAX_HALVINGS = 2;

const FLOAT_STEPS = 16384;

/** Gives a function from a file's float, which is linear, to a byte. What lies outside 0 to 1 is clipped. */
export function floatEncoder({ isData }: DecodeOptions): (value: number) => number {
  if (isData) return (value) => 255 * value;
  const bytes = new Uint8ClampedArray(FLOAT_STEPS + 1).map((_, step) => 255 * linearToSrgb(step / FLOAT_STEPS));
  return (value) => (value > 0 ? bytes[Math.round(Math.min(value, 1) * FLOAT_STEPS)] : 0);
}

export const damaged = (options?: ErrorOptions): Error => new Error('its data is damaged or truncated', options);

/** Many writers leave an alpha channel that they do not use at zero. */
export function fillUnusedAlpha(data: Uint8ClampedArray): void {
  for (let alpha = 3; alpha < data.length; alpha += 4) if (data[alpha] > 0) return;
  for (let alpha = 3; alpha < data.length; alpha += 4) data[alpha] = 255;
}

/** From CMYK, given as the share of light that each ink lets through. */
export function inksToRgba(data: Uint8ClampedArray): void {
  for (let at = 0; at < data.length; at += 4) {
    for (let channel = 0; channel < 3; channel++) data[at + channel] *= data[at + 3] / 255;
    data[at + 3] = 255;
  }
}
