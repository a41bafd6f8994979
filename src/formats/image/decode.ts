import { ArgumentError, ModelError } from '../../core/errors.js';
import type { Image } from '../../core/image.js';
import { quote } from '../../core/quote.js';
import { typedArrayName } from '../../core/validate.js';
import { checkImageSize, jpegSize, ktx2Size, pngSize, type Size, tgaSize, webpSize } from './headers.js';
import { type Allocate, allocateBrief, allocateLasting } from './pixels.js';

interface ImageFormat {
  name: string;
  /** Nothing if the file is not of this format. */
  size(file: DataView): Size | undefined;
  load(): Promise<{ decode(bytes: Uint8Array, allocate: Allocate): Promise<Image> }>;
}

// TGA has no signature, so it comes last.
const FORMATS: readonly ImageFormat[] = [
  { name: 'PNG', size: pngSize, load: () => import('./png.js') },
  { name: 'JPEG', size: jpegSize, load: () => import('./jpeg.js') },
  { name: 'WebP', size: webpSize, load: () => import('./webp.js') },
  { name: 'KTX2', size: ktx2Size, load: () => import('./ktx2.js') },
  { name: 'TGA', size: tgaSize, load: () => import('./tga.js') },
];

/** Tells an image's format and size without decoding it, and checks them against the limits. */
export function inspectImage(bytes: Uint8Array): Size & { format: ImageFormat } {
  if (typedArrayName(bytes) !== 'Uint8Array')
    throw new ArgumentError(`an image file must be a Uint8Array, not ${typeof bytes}`);
  const file = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  for (const format of FORMATS) {
    const size = format.size(file);
    if (!size) continue;
    checkImageSize(format.name, size);
    return { ...size, format };
  }
  const start = quote(String.fromCharCode(...bytes.subarray(0, 12)));
  const supported = FORMATS.map(({ name }) => name).join(', ');
  throw new ModelError(`unknown image format: it starts with ${start} (supported: ${supported})`);
}

/** Decodes a PNG, JPEG, WebP, KTX2 or TGA file, told by content. Gamma, profiles and EXIF orientation are ignored. */
export function decodeImage(bytes: Uint8Array): Promise<Image> {
  return decodeWith(allocateLasting, bytes);
}

/** The same, for a caller who uploads the pixels and frees them. */
export function decodeForUpload(bytes: Uint8Array): Promise<Image> {
  return decodeWith(allocateBrief, bytes);
}

async function decodeWith(allocate: Allocate, bytes: Uint8Array): Promise<Image> {
  const { format } = inspectImage(bytes);
  try {
    // Loading can fail too: a page's security policy may forbid a codec, or its chunk may not arrive.
    const { decode } = await format.load();
    return await decode(bytes, allocate);
  } catch (cause) {
    const reason = cause instanceof Error ? cause.message : String(cause);
    throw new ModelError(`the ${format.name} image cannot be decoded: ${reason}`, 'MODEL_INVALID', { cause });
  }
}
