// `ImageData` and `ImageBitmap` where there is no browser, and what counts as an image there.

import type { Image } from '../../../core/image.js';
import type { SourcePixels } from '../../host.js';
import { handleOf, type ImageSources, pictureOf } from '../attach.js';
import { straightPixels } from '../pixels.js';

export class ImageData implements Image {
  readonly width: number;
  readonly height: number;
  readonly data: Uint8ClampedArray<ArrayBuffer>;
  readonly colorSpace = 'srgb';

  constructor(...args: [width: number, height: number] | [data: Image['data'], width: number, height?: number]) {
    const [first, second, third] = args;
    const hasData = typeof first === 'object';
    this.width = hasData ? second : first;
    this.height = hasData ? (third ?? first.length / 4 / second) : second;
    const { width, height } = this;
    const hasSize = [width, height].every((side) => Number.isInteger(side) && side > 0);
    if (!hasSize || (hasData && first.length !== 4 * width * height)) {
      const bytes = hasData ? ` with ${first.length} bytes` : '';
      throw new DOMException(`an ImageData cannot be ${width}×${height}${bytes}`, 'IndexSizeError');
    }
    this.data = hasData ? first : new Uint8ClampedArray(4 * width * height);
  }
}

/** The pixels of bitmaps and image elements. Undefined for one that is closed or not loaded. */
export const decoded = new WeakMap<object, SourcePixels | undefined>();

export class ImageBitmap {
  get width(): number {
    return decoded.get(this)?.width ?? 0;
  }

  get height(): number {
    return decoded.get(this)?.height ?? 0;
  }

  close(): void {
    decoded.set(this, undefined);
  }
}

/** An `ImageData`, a decoded picture, a canvas (of the `canvas` package too), or an image element. */
type Source = Partial<Image> & { getContext?(id: '2d'): CanvasRenderingContext2D | null; naturalWidth?: number };

const holdsPixels = ({ width = 0, height = 0, data }: Source): boolean =>
  ArrayBuffer.isView(data) && data.BYTES_PER_ELEMENT === 1 && data.length === 4 * width * height;

function isImageSource(value: unknown): boolean {
  if (typeof value !== 'object' || value === null) return false;
  const source: Source = value;
  return decoded.has(source) || holdsPixels(source) || 'getContext' in source || 'naturalWidth' in source;
}

function pixelsOf(source: Source): SourcePixels | undefined {
  const { width = 0, height = 0, data } = source;
  if (data && holdsPixels(source)) {
    return straightPixels({ width, height, data: new Uint8ClampedArray(data.buffer, data.byteOffset, data.length) });
  }
  if (!source.getContext) return decoded.get(source);
  if (width === 0 || height === 0) return undefined;
  const drawn = handleOf(source) ? undefined : source.getContext('2d')?.getImageData?.(0, 0, width, height);
  return straightPixels(drawn ?? pictureOf(source as Image));
}

export const headlessSources = { isImageSource, pixelsOf } satisfies ImageSources;
