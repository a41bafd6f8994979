// compressedTexImage and compressedTexSubImage, which decode their blocks at once.

import type { Box } from '../../core/backend/index.js';
import type { PackedArray } from '../../device/packing.js';
import { invalidEnum, invalidOperation, invalidValue, notNegative } from '../errors.js';
import type { Feature } from '../feature.js';
import type { Context } from '../rendering-context.js';
import { BLOCK_SIZE, blocksIn, type Codec, decodeBlockRow } from './block-compression.js';
import { compressedFormats, type InternalFormat } from './formats.js';
import type { Level, LevelShape } from './mip-chain.js';
import { bytesOfBuffer, checkNoBuffer } from './pixel-store.js';
import {
  boxOf,
  checkDefinition,
  checkInside,
  destinationOf,
  type LevelRegion,
  type LevelSize,
  levelToChange,
} from './texture-targets.js';
import { overloads } from './uploads.js';
import { writeLevel } from './write-texels.js';

/** An array with an offset and a length in its elements, or a length and an offset in the pixel buffer. */
type Source = [dataOrImageSize: ArrayBufferView | number, offset?: number, length?: number];
type N = number;

function formatOf(context: Context, name: number): InternalFormat {
  const format = compressedFormats(context).find((format) => format.name === name);
  if (!format) throw invalidEnum('compressed format, or its extension is not enabled', name);
  return format;
}

function bytesOf(context: Context, [data, offset = 0, length = 0]: Source): Uint8Array {
  if (typeof data === 'number') {
    const bytes = bytesOfBuffer(context, context.buffers.pixelUnpack, offset);
    notNegative('imageSize', data);
    if (data > bytes.length) throw invalidOperation('the image reaches past the end of the pixel buffer');
    return bytes.subarray(0, data);
  }
  checkNoBuffer(context.buffers.pixelUnpack);
  const each = (data as PackedArray).BYTES_PER_ELEMENT ?? 1;
  if ((offset + length) * each > data.byteLength) throw invalidValue('the offset and the length reach past the array');
  const count = length * each || data.byteLength - offset * each;
  return count ? new Uint8Array(data.buffer, data.byteOffset + offset * each, count) : new Uint8Array();
}

function checkLength({ codec }: InternalFormat, { width, height, depth }: LevelSize, { length }: Uint8Array): void {
  const needed = blocksIn(width) * blocksIn(height) * depth * (codec as Codec).blockBytes;
  if (length !== needed) throw invalidValue(`the data has ${length} bytes, and this size takes ${needed}`);
}

export function checkWholeBlocks(level: number, { format, width, height }: LevelShape): void {
  if (format.codec?.anySize) return;
  if (((width | height) << level) % BLOCK_SIZE) throw invalidOperation('the sizes at level 0 must be multiples of 4');
}

function decode(level: Level, box: Box, bytes: Uint8Array): void {
  const codec = level.format.codec as Codec;
  const rowPitch = 4 * BLOCK_SIZE * blocksIn(box.width);
  const rows = new (codec.floats ? Float32Array : Uint8ClampedArray)(BLOCK_SIZE * rowPitch);
  const data = rows instanceof Float32Array ? rows : new Uint8Array(rows.buffer);
  const texels = {
    channels: 'rgba',
    type: codec.floats ? 'float32' : 'uint8',
    data,
    start: 0,
    rowPitch,
    layerPitch: 0,
  } as const;
  for (let layer = 0, at = 0; layer < box.layers; layer++) {
    for (let y = 0; y < box.height; y += BLOCK_SIZE, at += blocksIn(box.width) * codec.blockBytes) {
      decodeBlockRow(codec, bytes, at, rows);
      const height = Math.min(BLOCK_SIZE, box.height - y);
      writeLevel(level, { ...box, y: box.y + y, height, layer: box.layer + layer, layers: 1 }, texels, 'none');
    }
  }
}

function image(context: Context, dimensions: 2 | 3, ...values: [N, N, N, N, N, N, N, ...Source]): void {
  const [target, level, name, width, height, depth, border, ...source] = values;
  const to = destinationOf(context, dimensions, target, level);
  const bytes = bytesOf(context, source);
  const shape = { format: formatOf(context, name), width, height, depth };
  checkDefinition(context, to, shape, border);
  checkLength(shape.format, shape, bytes);
  checkWholeBlocks(level, shape);
  const defined = to.texture.define(to.face, level, shape, true);
  const box = boxOf(to, { ...shape, x: 0, y: 0, z: 0 });
  if (box) decode(defined, box, bytes);
}

function subImage(context: Context, dimensions: 2 | 3, ...values: [N, N, N, N, N, N, N, N, N, ...Source]): void {
  const [target, level, x, y, z, width, height, depth, name, ...source] = values;
  const to = destinationOf(context, dimensions, target, level);
  const bytes = bytesOf(context, source);
  const format = formatOf(context, name);
  const region: LevelRegion = { x, y, z, width, height, depth };
  const changed = levelToChange(to, region);
  if (changed.format !== format) throw invalidOperation("the format is not the image's");
  if (format.codec?.wholeOnly) throw invalidOperation('an image of this format can only be replaced whole');
  checkLength(format, region, bytes);
  checkInside(changed, region);
  const endsInBlock = (start: N, size: N, whole: N) => size % BLOCK_SIZE !== 0 && start + size !== whole;
  if ((x | y) % BLOCK_SIZE || endsInBlock(x, width, changed.width) || endsInBlock(y, height, changed.height)) {
    throw invalidOperation('the region must be made of whole 4×4 blocks');
  }
  const box = boxOf(to, region);
  if (box) decode(changed, box, bytes);
}

function image2D(
  context: Context,
  target: N,
  level: N,
  name: N,
  width: N,
  height: N,
  border: N,
  ...source: Source
): void {
  image(context, 2, target, level, name, width, height, 1, border, ...source);
}

function subImage2D(
  context: Context,
  target: N,
  level: N,
  x: N,
  y: N,
  width: N,
  height: N,
  name: N,
  ...source: Source
): void {
  subImage(context, 2, target, level, x, y, 0, width, height, 1, name, ...source);
}

const IMAGE = 'GLenum target, GLint level, GLenum internalformat, GLsizei width, GLsizei height';
const PART = 'GLenum target, GLint level, GLint xoffset, GLint yoffset';
const IMAGE_2D = `compressedTexImage2D(${IMAGE}, GLint border`;
const SUB_IMAGE_2D = `compressedTexSubImage2D(${PART}, GLsizei width, GLsizei height, GLenum format`;
const WEBGL2_SOURCES = [
  'GLsizei imageSize, GLintptr offset',
  'ArrayBufferView srcData, GLuint64 srcOffset = 0, GLuint srcLengthOverride = 0',
];

export const compressedUploads: Feature[] = [
  {
    version: 1,
    calls: {
      ...overloads(IMAGE_2D, ['ArrayBufferView data'], image2D),
      ...overloads(SUB_IMAGE_2D, ['ArrayBufferView data'], subImage2D),
    },
  },
  {
    version: 2,
    calls: {
      ...overloads(IMAGE_2D, WEBGL2_SOURCES, image2D),
      ...overloads(SUB_IMAGE_2D, WEBGL2_SOURCES, subImage2D),
      ...overloads(
        `compressedTexImage3D(${IMAGE}, GLsizei depth, GLint border`,
        WEBGL2_SOURCES,
        (context, ...values: [N, N, N, N, N, N, N, ...Source]) => image(context, 3, ...values),
      ),
      ...overloads(
        `compressedTexSubImage3D(${PART}, GLint zoffset, GLsizei width, GLsizei height, GLsizei depth, GLenum format`,
        WEBGL2_SOURCES,
        (context, ...values: [N, N, N, N, N, N, N, N, N, ...Source]) => subImage(context, 3, ...values),
      ),
    },
  },
];
