import { ArgumentError, LimitError, ModelError } from '../../core/errors.js';
import type { Image } from '../../core/image.js';
import { LIMITS } from '../../core/limits.js';
import { quote } from '../../core/quote.js';
import { jpegSize, pngSize, type Size, tgaSize } from './headers.js';

interface ImageFormat {
  name: string;
  /** Nothing if the file is not of this format. */
  size(file: DataView): Size | undefined;
  load(): Promise<{ decode(bytes: Uint8Array): Promise<Image> }>;
}

// TGA has no signature, so it comes last.
const FORMATS: readonly ImageFormat[] = [
  { name: 'PNG', size: pngSize, load: () => import('./png.js') },
  { name: 'JPEG', size: jpegSize, load: () => import('./jpeg.js') },
  { name: 'TGA', size: tgaSize, load: () => import('./tga.js') },
];

/** Tells an image's format and size without decoding it, and checks them against the limits. */
export function inspectImage(bytes: Uint8Array): Size & { format: ImageFormat } {
  if (!(bytes instanceof Uint8Array))
    throw new ArgumentError(`an image file must be a Uint8Array, not ${typeof bytes}`);
  const file = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  for (const format of FORMATS) {
    const size = format.size(file);
    if (!size) continue;
    const { width, height } = size;
    const subject = `the ${format.name} image is ${width}×${height}`;
    if (width === 0 || height === 0) throw new ModelError(`${subject}, which is empty`);
    if (Math.max(width, height) > LIMITS.size || width * height > LIMITS.imagePixels) {
      throw new LimitError(`${subject}; the limit is ${LIMITS.size} a side and ${LIMITS.imagePixels} pixels`);
    }
    return { width, height, format };
  }
  const start = quote(String.fromCharCode(...bytes.subarray(0, 12)));
  const supported = FORMATS.map(({ name }) => name).join(', ');
  throw new ModelError(`unknown image format: it starts with ${start} (supported: ${supported})`);
}

/** Decodes a PNG, JPEG or TGA file, told apart by content. Gamma, colour profiles and EXIF orientation are ignored. */
export async function decodeImage(bytes: Uint8Array): Promise<Image> {
  const { format } = inspectImage(bytes);
  const { decode } = await format.load();
  try {
    return await decode(bytes);
  } catch (cause) {
    const reason = cause instanceof Error ? cause.message : String(cause);
    throw new ModelError(`the ${format.name} image cannot be decoded: ${reason}`, 'MODEL_INVALID', { cause });
  }
}
