import { ArgumentError } from '../core/errors.js';
import type { Color, Image } from '../core/image.js';
import { allocate, checkObject, extent, invalid, rgba, typedArrayName } from '../core/validate.js';

/** The pixels of row `y` from `left` up to, but not including, `right`. */
export interface Span {
  y: number;
  left: number;
  right: number;
}

/** A new image, transparent black. */
export function createImage(width: number, height: number): Image {
  const bytes = 4 * extent('width', width) * extent('height', height);
  return { width, height, data: allocate<Image['data']>('an image', Uint8ClampedArray, bytes) };
}

/** A colour's four bytes as one number, as `Painter.read` gives them. */
export function pack(what: string, color: Color): number {
  return rgba(what, color).reduceRight((packed, channel) => (packed << 8) | Math.round(channel * 255), 0);
}

/** The first pixel whose centre is at or after `coordinate`, kept within 0 to `size`. */
export function firstCentreFrom(coordinate: number, size: number): number {
  return Math.max(0, Math.min(size, Math.ceil(coordinate - 0.5)));
}

/** Replaces pixels of one image with one colour, and ignores those outside it. */
export class Painter {
  readonly width: number;
  readonly height: number;
  readonly color: number;
  /** Not an Int32Array, because an image's bytes may start anywhere in their buffer. */
  readonly #pixels: DataView;

  constructor(image: Image, color: Color) {
    checkObject('image', image);
    const { data } = image;
    this.width = extent('image.width', image.width);
    this.height = extent('image.height', image.height);
    const type = typedArrayName(data);
    if (type !== 'Uint8ClampedArray' && type !== 'Uint8Array') throw invalid('image.data', 'a Uint8ClampedArray', data);
    const bytes = 4 * this.width * this.height;
    if (data.length !== bytes) {
      throw new ArgumentError(
        `image.data has ${data.length} bytes, but ${this.width}×${this.height} RGBA needs ${bytes}`,
      );
    }
    this.color = pack('color', color);
    this.#pixels = new DataView(data.buffer, data.byteOffset, bytes);
  }

  contains(x: number, y: number): boolean {
    return x >= 0 && x < this.width && y >= 0 && y < this.height;
  }

  /** The colour of pixel number `y * width + x`. */
  read(pixel: number): number {
    return this.#pixels.getInt32(4 * pixel, true);
  }

  plot(x: number, y: number): void {
    if (this.contains(x, y)) this.#pixels.setInt32(4 * (y * this.width + x), this.color, true);
  }

  /** Row `y` must be in the image. */
  span(y: number, left: number, right: number): void {
    const { width, color } = this;
    const pixels = this.#pixels;
    const end = 4 * (y * width + Math.min(right, width));
    for (let at = 4 * (y * width + Math.max(left, 0)); at < end; at += 4) pixels.setInt32(at, color, true);
  }
}
