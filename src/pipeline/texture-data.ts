// A texture's texels as users give and get them: tightly packed rows, from t = 0, and layer after layer.

import type { Box } from '../core/backend/index.js';
import { ArgumentError } from '../core/errors.js';
import { allocate, invalid, typedArrayName } from '../core/validate.js';
import { type FormatInfo, isColor } from '../device/formats.js';
import { type PackedArray, type Packing, TEXEL_TYPES, texelLength } from '../device/packing.js';
import { type PackedTexels, readTexels, writeTexels } from '../device/texels.js';
import type { Storage } from './storage.js';

export type Texels = PackedArray | Uint8ClampedArray;

function tightly(packing: Packing, data: PackedArray, { width, height }: Box): PackedTexels {
  const rowPitch = width * texelLength(packing);
  return { ...packing, data, start: 0, rowPitch, layerPitch: rowPitch * height };
}

/** The kind of array says which of the format's types it holds. */
export function checkTexels(what: string, data: unknown, { format, formatName }: Storage, box: Box): PackedTexels {
  const given = typedArrayName(data)?.replace('Clamped', '');
  const type = format.types.find((each) => TEXEL_TYPES[each].Words.name === given);
  if (!type) {
    const names = new Set(format.types.map((each) => TEXEL_TYPES[each].Words.name));
    if (names.has('Uint8Array')) names.add('Uint8ClampedArray');
    throw invalid(`${what} of format "${formatName}"`, `a ${[...names].join(' or ')}`, data);
  }
  const { buffer, byteOffset, length } = data as Texels;
  const Words = TEXEL_TYPES[type].Words as unknown as new (...view: [ArrayBufferLike, number, number]) => PackedArray;
  const texels = tightly({ channels: format.channels, type }, new Words(buffer, byteOffset, length), box);
  const expected = texels.layerPitch * box.layers;
  if (length !== expected) {
    const size = [box.width, box.height, ...(box.layers > 1 ? [box.layers] : [])].join('×');
    throw new ArgumentError(`${what} has length ${length}, but ${size} ${formatName} texels need ${expected}`);
  }
  return texels;
}

export function writeBox(storage: Storage, level: number, box: Box, texels: PackedTexels): void {
  for (const part of storage.stencil ? [storage, storage.stencil] : [storage]) {
    writeTexels(part.upToDate(), part.format, level, box, texels);
  }
  storage.markChanged();
}

/** The plainest array that loses nothing of a format. */
function packingToRead(format: FormatInfo): Packing {
  const { kind, bits } = format;
  if (!isColor(format))
    return kind === 'depth' ? { channels: 'depth', type: 'float32' } : { channels: 'stencil', type: 'uint8' };
  if (kind === 'int' || kind === 'uint') return { channels: 'rgba', type: `${kind}32` };
  return { channels: 'rgba', type: kind === 'srgb' || (kind === 'unorm' && bits[0] <= 8) ? 'uint8' : 'float32' };
}

export function readBox(storage: Storage, level: number, box: Box): PackedArray {
  const packing = packingToRead(storage.format);
  const length = box.width * box.height * box.layers * texelLength(packing);
  const data = allocate('texels', TEXEL_TYPES[packing.type].Words, length);
  readTexels(storage.upToDate(level), storage.format, level, box, tightly(packing, data, box));
  return data;
}
