import { ArgumentError, LimitError, RastraError } from '../../core/errors.js';
import type { Image } from '../../core/image.js';
import { LIMITS } from '../../core/limits.js';
import { checkOptions, integer, invalid, isFraction, isList } from '../../core/validate.js';
import type { Image16 } from './png-writer.js';

export interface WebpOptions {
  /** From 1 to 100, which is lossless. The default is 90. */
  quality?: number;
}

export interface JpegOptions {
  /** From 1 to 100. The default is 90. */
  quality?: number;
  /** What shows through, as JPEG has no alpha: `#rrggbb`, or sRGB values from 0 to 1. The default is white. */
  background?: `#${string}` | ArrayLike<number>;
}

const DEFAULT_QUALITY = 90;
const MAX_WEBP_SIDE = 16383;

/** Encodes an image as an 8-bit RGBA PNG file, the same on every platform. The pixels are read during the call. */
export async function encodePng(image: Image): Promise<Uint8Array<ArrayBuffer>> {
  const copy = copyOf(image);
  return (await import('./png-writer.js')).writePng(copy);
}

/** The same at 16 bits, for data such as depths. */
export async function encodePng16({ width, height, channels, data }: Image16): Promise<Uint8Array<ArrayBuffer>> {
  const copy = { width, height, channels, data: data.slice() };
  return (await import('./png-writer.js')).writePng16(copy);
}

/** Encodes an image as a baseline JPEG file, which starts with a JFIF header of 20 bytes. */
export async function encodeJpeg(image: Image, options: JpegOptions = {}): Promise<Uint8Array<ArrayBuffer>> {
  checkOptions('encodeJpeg', options, new Set(['quality', 'background']));
  const quality = qualityOf(options);
  const copy = copyOf(image);
  flatten(copy, backgroundOf(options));
  return explained('JPEG', copy, (await import('./jpeg-writer.js')).writeJpeg(copy, quality));
}

/** Encodes an image as a WebP file. Alpha is kept exactly at any quality. */
export async function encodeWebp(image: Image, options: WebpOptions = {}): Promise<Uint8Array<ArrayBuffer>> {
  checkOptions('encodeWebp', options, new Set(['quality']));
  const quality = qualityOf(options);
  const copy = copyOf(image);
  if (Math.max(copy.width, copy.height) > MAX_WEBP_SIDE) {
    throw new LimitError(`a WebP image cannot be ${copy.width}×${copy.height}; the limit is ${MAX_WEBP_SIDE} a side`);
  }
  return explained('WebP', copy, (await import('./webp-writer.js')).writeWebp(copy, quality));
}

/** The caller may draw the next frame into its image while the codec loads. */
function copyOf(image: Image): Image {
  checkImage(image);
  return { width: image.width, height: image.height, data: new Uint8ClampedArray(image.data) };
}

function qualityOf({ quality = DEFAULT_QUALITY }: WebpOptions): number {
  return integer('quality', quality, 1, 100);
}

/** As three bytes. */
function backgroundOf({ background = '#ffffff' }: JpegOptions): number[] {
  if (typeof background === 'string' && /^#([\da-f]{3}){1,2}$/i.test(background)) {
    const digits = background.length === 4 ? background.replace(/\w/g, '$&$&') : background;
    return [1, 3, 5].map((at) => Number.parseInt(digits.slice(at, at + 2), 16));
  }
  const values = isList(background) ? Array.from(background as ArrayLike<unknown>) : [];
  if ([3, 4].includes(values.length) && values.every(isFraction)) return values.map((value) => 255 * value);
  throw invalid('background', 'a colour such as "#ffffff" or [1, 1, 1]', background);
}

/** Blends the encoded values, as a page shows a PNG over its background. */
function flatten({ data }: Image, background: number[]): void {
  for (let at = 0; at < data.length; at += 4) {
    const showing = 1 - data[at + 3] / 255;
    if (showing === 0) continue;
    for (let channel = 0; channel < 3; channel++) {
      data[at + channel] += showing * (background[channel] - data[at + channel]);
    }
  }
}

/** An encoder that is given a valid image can only run out of memory. */
async function explained(format: string, image: Image, file: Promise<Uint8Array>): Promise<Uint8Array<ArrayBuffer>> {
  try {
    return (await file) as Uint8Array<ArrayBuffer>;
  } catch (cause) {
    if (cause instanceof RastraError) throw cause;
    const subject = `a ${image.width}×${image.height} ${format} image`;
    throw new LimitError(`there is not enough memory to encode ${subject}; use PNG`, 'OUT_OF_MEMORY');
  }
}

export function checkSides(width: number, height: number): void {
  if (![width, height].every((side) => Number.isInteger(side) && side >= 1 && side <= LIMITS.size)) {
    throw new ArgumentError(`an image's sides must be whole numbers from 1 to ${LIMITS.size}, not ${width}×${height}`);
  }
}

export function checkImage(image: Image): void {
  const { width, height, data } = image ?? {};
  checkSides(width, height);
  if (data?.length !== 4 * width * height) {
    throw new ArgumentError(`a ${width}×${height} image needs ${4 * width * height} bytes, but has ${data?.length}`);
  }
}
