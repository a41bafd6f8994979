import { ArgumentError, ModelError } from '../../core/errors.js';
import type { Image, Size } from '../../core/image.js';
import { quote } from '../../core/quote.js';
import { typedArrayName } from '../../core/validate.js';
import { exrHeader } from './exr-header.js';
import {
  avifSize,
  bmpSize,
  checkImageSize,
  jpegSize,
  ktx2Size,
  pngSize,
  tgaSize,
  viewOf,
  webpSize,
} from './headers.js';
import { type Allocate, allocateBrief, allocateLasting, type DecodeOptions, damaged } from './pixels.js';
import { tiffSize } from './tiff-tags.js';

export type Decoder = (bytes: Uint8Array, options?: DecodeOptions) => Promise<Image>;

interface ImageFormat {
  name: string;
  /** Nothing if the file is not of this format. */
  size(file: DataView): Size | undefined;
  load(): Promise<{ decode(bytes: Uint8Array, allocate: Allocate, options: DecodeOptions): Promise<Image> }>;
  /** Whether its decoder makes use of `halvings`. */
  scales?: boolean;
}

// TGA has no signature, so it comes last.
const FORMATS: readonly ImageFormat[] = [
  { name: 'PNG', size: pngSize, load: () => import('./png.js') },
  { name: 'JPEG', size: jpegSize, load: () => import('./jpeg.js'), scales: true },
  { name: 'WebP', size: webpSize, load: () => import('./webp.js') },
  { name: 'KTX2', size: ktx2Size, load: () => import('./ktx2.js') },
  { name: 'AVIF', size: avifSize, load: () => import('./avif.js') },
  { name: 'BMP', size: bmpSize, load: () => import('./bmp.js') },
  { name: 'TIFF', size: tiffSize, load: () => import('./tiff.js') },
  { name: 'EXR', size: exrHeader, load: () => import('./exr.js') },
  { name: 'TGA', size: tgaSize, load: () => import('./tga.js') },
];

/** Tells an image's format and size without decoding it, and checks them against the limits. */
export function inspectImage(bytes: Uint8Array): Size & { format: ImageFormat } {
  if (typedArrayName(bytes) !== 'Uint8Array')
    throw new ArgumentError(`an image file must be a Uint8Array, not ${typeof bytes}`);
  const file = viewOf(bytes);
  for (const format of FORMATS) {
    const size = format.size(file);
    if (!size) continue;
    checkImageSize(format.name, size);
    return { width: size.width, height: size.height, format };
  }
  const start = quote(String.fromCharCode(...bytes.subarray(0, 12)));
  const supported = FORMATS.map(({ name }) => name).join(', ');
  throw new ModelError(`unknown image format: it starts with ${start} (supported: ${supported})`);
}

/** Decodes an image file, whose format is told by its content. Gamma, profiles and EXIF orientation are ignored. */
export function decodeImage(bytes: Uint8Array): Promise<Image> {
  return decodeToKeep(bytes);
}

/** The same, for an image whose use is known. */
export const decodeToKeep: Decoder = (bytes, options) => decodeWith(allocateLasting, bytes, options);

/** The same, for a caller who uploads the pixels and frees them. */
export const decodeForUpload: Decoder = (bytes, options) => decodeWith(allocateBrief, bytes, options);

async function decodeWith(allocate: Allocate, bytes: Uint8Array, options: DecodeOptions = {}): Promise<Image> {
  const { format } = inspectImage(bytes);
  return explainFailure(format.name, async () => (await format.load()).decode(bytes, allocate, options));
}

/** Loading can fail too: a page's security policy may forbid a codec, or its chunk may not arrive. */
export async function explainFailure<Result>(format: string, loadAndDecode: () => Promise<Result>): Promise<Result> {
  try {
    return await loadAndDecode();
  } catch (cause) {
    const message = cause instanceof Error ? cause.message : String(cause);
    // This is how a DataView refuses to read past the end of the file.
    const reason = cause instanceof RangeError && /bounds|offset/i.test(message) ? damaged().message : message;
    throw new ModelError(`the ${format} image cannot be decoded: ${reason}`, 'MODEL_INVALID', { cause });
  }
}
