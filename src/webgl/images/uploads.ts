// texImage and texSubImage, from arrays, pixel buffers and the DOM's images.

import { type Packing, TEXEL_TYPES, type TexelType } from '../../device/packing.js';
import type { PackedTexels } from '../../device/texels.js';
import { GL } from '../constants.js';
import { hex, invalidEnum, invalidOperation, invalidValue } from '../errors.js';
import type { Calls, Feature } from '../feature.js';
import type { SourcePixels } from '../host.js';
import type { Context } from '../rendering-context.js';
import { CHANNELS, findTextureFormat, type InternalFormat, TYPES } from './formats.js';
import { bytesOfBuffer, checkNoBuffer, checkRoom, spanOf, wordsOfBytes, wordsOfView } from './pixel-store.js';
import {
  boxOf,
  checkDefinition,
  checkInside,
  destinationOf,
  type LevelRegion,
  type LevelSize,
  levelToChange,
} from './texture-targets.js';
import { type AlphaChange, writeLevel } from './write-texels.js';

/** An offset into the pixel buffer, an array, nothing, or an image of the DOM. */
type Source = number | ArrayBufferView | null | object;

interface Upload {
  dimensions: 2 | 3;
  target: number;
  level: number;
  /** Undefined to take that of the DOM's image. */
  size: LevelSize | undefined;
  format: number;
  type: number;
  source: Source;
  /** In the elements of an array. */
  offset: number;
}

interface Given {
  texels: PackedTexels;
  change: AlphaChange;
  /** Of each channel of the packed type that an image of the DOM is converted to. */
  bits?: number[];
}

/** The types that an image of the DOM may be converted to. */
const DOM_TYPES: readonly TexelType[] = [
  'uint8',
  'float16',
  'float32',
  'uint-5-6-5',
  'uint-4-4-4-4',
  'uint-5-5-5-1',
  'uint-2-10-10-10',
  'float-10-11-11',
];

const isDom = (source: Source): source is object =>
  typeof source === 'object' && source !== null && !ArrayBuffer.isView(source);

function packingOf(context: Context, { format, type, source }: Upload): Packing {
  if (!findTextureFormat(context, (known) => known.format === format)) throw invalidEnum('format', format);
  if (!findTextureFormat(context, ({ types }) => types.includes(type))) throw invalidEnum('type', type);
  const packing = { channels: CHANNELS.get(format), type: TYPES.get(type) } as Packing;
  const isWideInteger = format === GL.RGBA_INTEGER && type !== GL.UNSIGNED_BYTE;
  if (isDom(source) && (isWideInteger || !DOM_TYPES.includes(packing.type))) {
    throw invalidEnum('type to convert an image to', type);
  }
  return packing;
}

function formatOf(context: Context, name: number, { format, type }: Upload): InternalFormat {
  const found = findTextureFormat(
    context,
    (known) => known.name === name && known.format === format && known.types.includes(type),
  );
  if (found) return found;
  throw invalidOperation(`format ${hex(format)} and type ${hex(type)} do not go with internal format ${hex(name)}`);
}

/** It comes before a call's other checks, since a tainted source throws whatever else is wrong. */
function pixelsOf(context: Context, { source }: Upload): SourcePixels | undefined {
  if (typeof source !== 'number') checkNoBuffer(context.buffers.pixelUnpack);
  if (!isDom(source)) return undefined;
  const { premultiply, colorConversion, colorSpace } = context.images.unpack;
  const wishes = { premultiplied: premultiply, convertsColors: colorConversion !== GL.NONE, colorSpace };
  const pixels = context.host.pixelsOf(source, wishes);
  if (!pixels) throw invalidValue('the source has no pixels: it has not loaded, or has been closed or transferred');
  return pixels;
}

/** The source is turned over first, and the pixel store then selects from it. */
function fromDom(context: Context, upload: Upload, packing: Packing, size: LevelSize, pixels: SourcePixels): Given {
  const { unpack } = context.images;
  const rows = (upload.dimensions === 3 && unpack.imageHeight) || size.height;
  const top = unpack.skipRows + (upload.dimensions === 3 ? unpack.skipImages * rows : 0);
  const bottom = top + (size.depth - 1) * rows + size.height;
  if (unpack.skipPixels + size.width > pixels.width || bottom > pixels.height || rows < size.height) {
    throw invalidOperation(`the selected part reaches outside the source, which is ${pixels.width}×${pixels.height}`);
  }
  const flips = unpack.flipY && !pixels.isBitmap;
  const rowPitch = (flips ? -4 : 4) * pixels.width;
  const start = 4 * ((flips ? pixels.height - 1 - top : top) * pixels.width + unpack.skipPixels);
  const data = new Uint8Array(pixels.data.buffer, pixels.data.byteOffset, pixels.data.length);
  const isAsWanted = pixels.isBitmap || pixels.premultiplied === unpack.premultiply;
  return {
    texels: { channels: 'rgba', type: 'uint8', data, start, rowPitch, layerPitch: rows * rowPitch },
    change: isAsWanted ? 'none' : unpack.premultiply ? 'multiply' : 'divide',
    bits: TEXEL_TYPES[packing.type].fields?.map(([, count]) => count),
  };
}

function fromMemory(
  context: Context,
  { source, offset, dimensions }: Upload,
  packing: Packing,
  size: LevelSize,
): Given {
  const { unpack } = context.images;
  const isBuffer = typeof source === 'number';
  if (!isBuffer && packing.type === 'float32-uint-24-8') throw invalidOperation('this type cannot come from an array');
  const data = isBuffer
    ? wordsOfBytes(bytesOfBuffer(context, context.buffers.pixelUnpack, source), packing.type)
    : wordsOfView(source as ArrayBufferView, offset, packing.type);
  if ((isBuffer || dimensions === 3) && (unpack.flipY || unpack.premultiply)) {
    throw invalidOperation('UNPACK_FLIP_Y_WEBGL and UNPACK_PREMULTIPLY_ALPHA_WEBGL must be off for this upload');
  }
  const span = spanOf(unpack, packing, size, dimensions);
  checkRoom(span, data);
  const { start, rowPitch, layerPitch } = span;
  const rows = unpack.flipY
    ? { start: start + (size.height - 1) * rowPitch, rowPitch: -rowPitch }
    : { start, rowPitch };
  const hasAlpha = packing.channels === 'rgba' || packing.channels === 'luminance-alpha';
  return {
    texels: { ...packing, data, ...rows, layerPitch },
    change: unpack.premultiply && hasAlpha ? 'multiply' : 'none',
  };
}

const sizeOf = ({ size }: Upload, pixels: SourcePixels | undefined): LevelSize =>
  size ?? { width: pixels?.width ?? 0, height: pixels?.height ?? 0, depth: 1 };

function texImage(context: Context, name: number, border: number, upload: Upload): void {
  const pixels = pixelsOf(context, upload);
  const to = destinationOf(context, upload.dimensions, upload.target, upload.level);
  if (!findTextureFormat(context, (known) => known.name === name)) {
    // With no such format either, the enum is the fault.
    if (name === upload.format) packingOf(context, upload);
    throw invalidValue(`${hex(name)} is not a valid internal format`);
  }
  const packing = packingOf(context, upload);
  const shape = { ...sizeOf(upload, pixels), format: formatOf(context, name, upload) };
  checkDefinition(context, to, shape, border);
  if (context.version === 1 && shape.format.info.kind === 'depth') {
    if (to.kind !== '2d' || to.level > 0 || upload.source !== null) {
      throw invalidOperation('in WebGL 1, a depth texture is 2D, has one level and takes no data');
    }
  }
  let given: Given | undefined;
  if (pixels) given = fromDom(context, upload, packing, shape, pixels);
  else if (upload.source !== null) given = fromMemory(context, upload, packing, shape);
  const level = to.texture.define(to.face, to.level, shape, given !== undefined);
  const box = boxOf(to, { ...shape, x: 0, y: 0, z: 0 });
  if (given && box) writeLevel(level, box, given.texels, given.change, given.bits);
}

function texSubImage(context: Context, x: number, y: number, z: number, upload: Upload): void {
  const pixels = pixelsOf(context, upload);
  const to = destinationOf(context, upload.dimensions, upload.target, upload.level);
  const packing = packingOf(context, upload);
  const region: LevelRegion = { ...sizeOf(upload, pixels), x, y, z };
  if (upload.source === null) throw invalidValue('there are no pixels');
  const level = levelToChange(to, region);
  checkInside(level, region);
  const format = formatOf(context, level.format.name, upload);
  if (context.version === 1 && (format !== level.format || format.info.kind === 'depth')) {
    throw invalidOperation('in WebGL 1, the type must be the one that defined the image, and depth cannot be uploaded');
  }
  const given = pixels
    ? fromDom(context, upload, packing, region, pixels)
    : fromMemory(context, upload, packing, region);
  const box = boxOf(to, region);
  if (box) writeLevel(level, box, given.texels, given.change, given.bits);
}

/** The arguments from `format` on. */
type Tail = [format: number, type: number, source: Source, offset?: number];

function uploadOf(dimensions: 2 | 3, target: number, level: number, size: LevelSize | undefined, tail: Tail): Upload {
  const [format, type, source, offset = 0] = tail;
  return { dimensions, target, level, size, format, type, source, offset };
}

type N = number;

function texImage2D(
  context: Context,
  target: N,
  level: N,
  name: N,
  width: N,
  height: N,
  border: N,
  ...tail: Tail
): void {
  texImage(context, name, border, uploadOf(2, target, level, { width, height, depth: 1 }, tail));
}

function texImage3D(context: Context, ...values: [N, N, N, N, N, N, N, ...Tail]): void {
  const [target, level, name, width, height, depth, border, ...tail] = values;
  texImage(context, name, border, uploadOf(3, target, level, { width, height, depth }, tail));
}

function texSubImage2D(context: Context, target: N, level: N, x: N, y: N, width: N, height: N, ...tail: Tail): void {
  texSubImage(context, x, y, 0, uploadOf(2, target, level, { width, height, depth: 1 }, tail));
}

function texSubImage3D(context: Context, ...values: [N, N, N, N, N, N, N, N, ...Tail]): void {
  const [target, level, x, y, z, width, height, depth, ...tail] = values;
  texSubImage(context, x, y, z, uploadOf(3, target, level, { width, height, depth }, tail));
}

const IMAGE = 'GLenum target, GLint level, GLint internalformat';
const PART = 'GLenum target, GLint level, GLint xoffset, GLint yoffset';
const SIZE = 'GLsizei width, GLsizei height';
const PACKING = 'GLenum format, GLenum type';

const ARRAY = 'ArrayBufferView? pixels';
const ARRAY_FROM = 'ArrayBufferView srcData, GLuint64 srcOffset';
const WEBGL2_SOURCES = ['GLintptr pboOffset', 'TexImageSource source'];

/** A method's signatures, which differ in what follows `head`. */
export const overloads = (head: string, tails: string[], run: Calls[string]): Calls =>
  Object.fromEntries(tails.map((tail) => [`${head}, ${tail})`, run]));

const TEX_IMAGE_2D = `texImage2D(${IMAGE}, ${SIZE}, GLint border, ${PACKING}`;
const TEX_SUB_IMAGE_2D = `texSubImage2D(${PART}, ${SIZE}, ${PACKING}`;

export const uploads: Feature = {
  calls: {
    ...overloads(TEX_IMAGE_2D, [ARRAY], texImage2D),
    ...overloads(TEX_SUB_IMAGE_2D, [ARRAY], texSubImage2D),
    [`texImage2D(${IMAGE}, ${PACKING}, TexImageSource source)`](context, target: N, level: N, name: N, ...tail: Tail) {
      texImage(context, name, 0, uploadOf(2, target, level, undefined, tail));
    },
    [`texSubImage2D(${PART}, ${PACKING}, TexImageSource source)`](
      context,
      target: N,
      level: N,
      x: N,
      y: N,
      ...tail: Tail
    ) {
      texSubImage(context, x, y, 0, uploadOf(2, target, level, undefined, tail));
    },
  },
};

export const uploads2: Feature = {
  version: 2,
  calls: {
    ...overloads(TEX_IMAGE_2D, [...WEBGL2_SOURCES, ARRAY_FROM], texImage2D),
    ...overloads(TEX_SUB_IMAGE_2D, [...WEBGL2_SOURCES, ARRAY_FROM], texSubImage2D),
    ...overloads(
      `texImage3D(${IMAGE}, ${SIZE}, GLsizei depth, GLint border, ${PACKING}`,
      [...WEBGL2_SOURCES, ARRAY, ARRAY_FROM],
      texImage3D,
    ),
    ...overloads(
      `texSubImage3D(${PART}, GLint zoffset, ${SIZE}, GLsizei depth, ${PACKING}`,
      [...WEBGL2_SOURCES, `${ARRAY}, GLuint64 srcOffset = 0`],
      texSubImage3D,
    ),
  },
};
