import type { Rect } from '../../core/backend/index.js';
import type { NumberKind } from '../../device/formats.js';
import { type PackedArray, type Packing, texelLength } from '../../device/packing.js';
import { readTexels } from '../../device/texels.js';
import { GL } from '../constants.js';
import { hex, invalidEnum, invalidOperation, invalidValue, notNegative } from '../errors.js';
import type { Feature } from '../feature.js';
import type { Context } from '../rendering-context.js';
import { CHANNELS, findTextureFormat, HALF_FLOAT_OES, type InternalFormat, TYPES } from './formats.js';
import { Incomplete } from './framebuffer.js';
import {
  bytesOfBuffer,
  checkNoBuffer,
  checkRoom,
  type PixelLayout,
  spanOf,
  wordsOfBytes,
  wordsOfView,
} from './pixel-store.js';
import { boundsOf, intersect } from './store.js';
import type { AttachedImage } from './target.js';
import { overloads } from './uploads.js';

type Pair = readonly [format: number, type: number];
type N = number;

/** What can always be read from each kind of colour. */
const STANDARD_PAIRS: Partial<Record<NumberKind, Pair>> = {
  unorm: [GL.RGBA, GL.UNSIGNED_BYTE],
  srgb: [GL.RGBA, GL.UNSIGNED_BYTE],
  float: [GL.RGBA, GL.FLOAT],
  int: [GL.RGBA_INTEGER, GL.INT],
  uint: [GL.RGBA_INTEGER, GL.UNSIGNED_INT],
};

/** The second pair, which an implementation chooses: the format's own, where that tells more or takes less room. */
function ownPair({ version }: Context, { info, format, types: [type] }: InternalFormat): Pair {
  const standard = STANDARD_PAIRS[info.kind] as Pair;
  if (version === 1) return info.storage.half ? [GL.RGBA, HALF_FLOAT_OES] : standard;
  return info.bits.length === 3 ? standard : [format, type];
}

function packingOf(context: Context, format: number, type: number): Packing {
  const channels = CHANNELS.get(format);
  const isColorFormat = findTextureFormat(context, (known) => known.format === format && known.info.kind !== 'depth');
  if (!channels || !isColorFormat || channels.startsWith('luminance')) {
    throw invalidEnum('format', format);
  }
  const isFloat = type === GL.FLOAT && context.has('EXT_color_buffer_half_float');
  if (!isFloat && !findTextureFormat(context, ({ types, info }) => types.includes(type) && info.kind !== 'depth')) {
    throw invalidEnum('type', type);
  }
  return { channels, type: TYPES.get(type) } as Packing;
}

/** Pixels outside the image are left as they are. */
export function readRect(
  { format, surface }: AttachedImage,
  rect: Rect,
  packing: Packing,
  span: PixelLayout,
  data: PackedArray,
): void {
  const inside = intersect(rect, boundsOf(surface));
  if (!inside) return;
  const start = span.start + (inside.y - rect.y) * span.rowPitch + (inside.x - rect.x) * texelLength(packing);
  const box = { ...inside, layer: surface.layer, layers: 1 };
  readTexels(surface.image, format.info, surface.level, box, { ...packing, ...span, start, data });
}

function readPixels(context: Context, ...values: [N, N, N, N, N, N, ArrayBufferView | number | null, N?]): void {
  const [x, y, width, height, format, type, to, offset = 0] = values;
  const buffer = context.buffers.pixelPack;
  if (typeof to !== 'number') checkNoBuffer(buffer);
  if (to === null) throw invalidValue('there is no array to read into');
  notNegative('a size', Math.min(width, height));
  if (offset && offset > (to as PackedArray).length) throw invalidValue('the offset is past the end of the array');
  const packing = packingOf(context, format, type);
  const image = context.images.readImage();
  const pairs = [STANDARD_PAIRS[image.format.info.kind] as Pair, ownPair(context, image.format)];
  if (!pairs.some((pair) => pair[0] === format && pair[1] === type)) {
    throw invalidOperation(
      `this buffer can be read with format and type ${pairs.map((pair) => pair.map(hex).join(' and ')).join(', or ')}`,
    );
  }
  const words =
    typeof to === 'number'
      ? wordsOfBytes(bytesOfBuffer(context, buffer, to), packing.type)
      : wordsOfView(to, offset, packing.type);
  const span = spanOf(context.images.pack, packing, { width, height, depth: 1 }, 2);
  checkRoom(span, words);
  if (typeof to === 'number') {
    // Draws that are put off may still write to the buffer or read it, so it changes only through `write`.
    const copy = words.slice(0, span.end);
    readRect(image, { x, y, width, height }, packing, span, copy);
    if (span.end > 0) buffer?.storage?.write(to, new Uint8Array(copy.buffer));
  } else readRect(image, { x, y, width, height }, packing, span, words);
  context.device.backend.endFrame();
}

function implementationPair(context: Context): Pair {
  const { readFramebuffer, drawingBuffer } = context.images;
  const target = (readFramebuffer ?? drawingBuffer).target();
  if (target instanceof Incomplete || !target.read) throw invalidOperation('there is no colour buffer to read');
  return ownPair(context, target.read.format);
}

const READ_PIXELS = 'readPixels(GLint x, GLint y, GLsizei width, GLsizei height, GLenum format, GLenum type';

export const reading: Feature[] = [
  {
    calls: overloads(READ_PIXELS, ['ArrayBufferView? pixels'], readPixels),
    parameters: {
      [GL.IMPLEMENTATION_COLOR_READ_FORMAT]: (context) => implementationPair(context)[0],
      [GL.IMPLEMENTATION_COLOR_READ_TYPE]: (context) => implementationPair(context)[1],
    },
  },
  {
    version: 2,
    calls: overloads(READ_PIXELS, ['GLintptr offset', 'ArrayBufferView dstData, GLuint64 dstOffset'], readPixels),
  },
];
