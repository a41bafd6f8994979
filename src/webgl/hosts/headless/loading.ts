// Image elements and `createImageBitmap`, on rastra's own decoders.

import { unpremultiply } from '../../../core/alpha.js';
import type { Image } from '../../../core/image.js';
import { quote } from '../../../core/quote.js';
import { reasonOf } from '../../../platform/node.js';
import type { SourcePixels } from '../../host.js';
import { premultiply, straightPixels } from '../pixels.js';
import { readAddress } from './addresses.js';
import { HeadlessElement } from './element.js';
import { decoded, headlessSources, ImageBitmap } from './images.js';
import { cropImage, resizeImage } from './reshape.js';

const decode = async (file: Uint8Array) => (await import('../../../formats/image/decode.js')).decodeImage(file);

interface Load {
  complete: boolean;
  done: Promise<void>;
}

const loads = new WeakMap<object, Load>();

/** Ends with a `load` or an `error` event, unless another load replaces it. The `error` event has the reason. */
export function loadImageInto(element: EventTarget, address: string): void {
  const finish = (pixels: SourcePixels | undefined, event: Event) => {
    if (loads.get(element) !== load) return;
    load.complete = true;
    decoded.set(element, pixels);
    element.dispatchEvent(event);
  };
  const done = readAddress(address)
    .then(decode)
    .then(
      (image) => finish(straightPixels(image), new Event('load')),
      (cause) => {
        const message = `cannot load the image ${quote(address)}: ${reasonOf(cause)}`;
        const error = new DOMException(message, 'EncodingError');
        finish(undefined, Object.assign(new Event('error'), { message, error }));
        throw error;
      },
    );
  done.catch(() => {});
  const load: Load = { complete: false, done };
  loads.set(element, load);
  decoded.set(element, undefined);
}

/** The members of an image element that tell of its load. */
export class LoadedImage extends HeadlessElement {
  #size: { width?: number; height?: number } = {};

  get naturalWidth(): number {
    return decoded.get(this)?.width ?? 0;
  }

  get naturalHeight(): number {
    return decoded.get(this)?.height ?? 0;
  }

  get width(): number {
    return this.#size.width ?? this.naturalWidth;
  }

  set width(value: number) {
    this.#size.width = value >>> 0;
  }

  get height(): number {
    return this.#size.height ?? this.naturalHeight;
  }

  set height(value: number) {
    this.#size.height = value >>> 0;
  }

  get complete(): boolean {
    return loads.get(this)?.complete ?? true;
  }

  decode(): Promise<void> {
    return loads.get(this)?.done ?? Promise.reject(new DOMException('the image has no src', 'EncodingError'));
  }
}

export class HTMLImageElement extends LoadedImage {
  crossOrigin: string | null = null;

  constructor(width?: number, height?: number) {
    super('img');
    if (width !== undefined) this.width = width;
    if (height !== undefined) this.height = height;
  }

  get src(): string {
    return this.getAttribute('src') ?? '';
  }

  set src(address: string) {
    this.setAttribute('src', address);
  }

  override setAttribute(name: string, value: unknown): void {
    super.setAttribute(name, value);
    if (name === 'src') loadImageInto(this, String(value));
  }
}

type Crop = [x: number, y: number, width: number, height: number];

export async function createImageBitmap(source: object, ...rest: unknown[]): Promise<ImageBitmap> {
  const crop = rest.length >= 4 ? (rest.splice(0, 4).map((value) => Number(value) | 0) as Crop) : undefined;
  const { imageOrientation, premultiplyAlpha, resizeWidth, resizeHeight } = (rest[0] ?? {}) as ImageBitmapOptions;
  const pixels = await bitmapSource(source);
  let image: Image = crop ? cropImage(pixels, ...crop) : pixels;
  if (resizeWidth !== undefined || resizeHeight !== undefined) image = resizeImage(image, resizeWidth, resizeHeight);
  const { width, height } = image;
  const data = new Uint8ClampedArray(image.data.length);
  for (let y = 0, row = 4 * width; y < height; y++) {
    data.set(image.data.subarray(y * row, (y + 1) * row), (imageOrientation === 'flipY' ? height - 1 - y : y) * row);
  }
  const premultiplied = premultiplyAlpha !== 'none';
  if (premultiplied !== pixels.premultiplied) (premultiplied ? premultiply : unpremultiply)(data);
  const bitmap = new ImageBitmap();
  decoded.set(bitmap, { width, height, data, premultiplied, isBitmap: true });
  return bitmap;
}

async function bitmapSource(source: object): Promise<SourcePixels> {
  let pixels: SourcePixels | undefined;
  if (headlessSources.isImageSource(source)) pixels = headlessSources.pixelsOf(source);
  else if (typeof (source as Blob)?.arrayBuffer === 'function') {
    pixels = straightPixels(await decode(new Uint8Array(await (source as Blob).arrayBuffer())));
  } else throw new TypeError('createImageBitmap takes a Blob, an image, a canvas, an ImageData or an ImageBitmap');
  if (!pixels) throw new DOMException('the source of the bitmap has no pixels', 'InvalidStateError');
  return pixels;
}
