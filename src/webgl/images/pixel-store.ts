// Where texels lie in a user's memory: sections 3.7.2 and 4.3.2 of OpenGL ES 3.0.

import { type PackedArray, type Packing, TEXEL_TYPES, type TexelType, texelLength } from '../../device/packing.js';
import { GL } from '../constants.js';
import { invalidEnum, invalidOperation, invalidValue, notNegative } from '../errors.js';
import type { Feature, Parameters } from '../feature.js';
import { typedArrayName } from '../idl/conversions.js';
import type { BufferObject } from '../objects/buffer.js';
import type { Context } from '../rendering-context.js';
import type { ColorSpace } from './color-space.js';
import type { LevelSize } from './texture-targets.js';

export class PixelStore {
  alignment = 4;
  rowLength = 0;
  imageHeight = 0;
  skipPixels = 0;
  skipRows = 0;
  skipImages = 0;
}

export class UnpackStore extends PixelStore {
  flipY = false;
  premultiply = false;
  colorConversion: number = GL.BROWSER_DEFAULT_WEBGL;
  colorSpace: ColorSpace = 'srgb';
}

/** In elements of the type's array. */
export interface PixelLayout {
  start: number;
  rowPitch: number;
  layerPitch: number;
  /** Past the last element that is touched, or 0 if none is. */
  end: number;
}

export function spanOf(
  store: PixelStore,
  packing: Packing,
  { width, height, depth }: LevelSize,
  dimensions: 2 | 3,
): PixelLayout {
  const columns = store.rowLength || width;
  const rows = (dimensions === 3 && store.imageHeight) || height;
  if (store.skipPixels + width > columns)
    throw invalidOperation('the skipped pixels and the width exceed the row length');
  if (dimensions === 3 && store.skipRows + height > rows) {
    throw invalidOperation('the skipped rows and the height exceed the image height');
  }
  const texel = texelLength(packing);
  const alignment = Math.max(1, store.alignment / bytesOf(packing.type));
  const rowPitch = Math.ceil((columns * texel) / alignment) * alignment;
  const layerPitch = rows * rowPitch;
  const start =
    (dimensions === 3 ? store.skipImages * layerPitch : 0) + store.skipRows * rowPitch + store.skipPixels * texel;
  const end = start + (depth - 1) * layerPitch + (height - 1) * rowPitch + width * texel;
  return { start, rowPitch, layerPitch, end: width * height * depth > 0 ? end : 0 };
}

const bytesOf = (type: TexelType) => TEXEL_TYPES[type].Words.BYTES_PER_ELEMENT;

export function checkRoom({ end }: PixelLayout, data: PackedArray): void {
  if (end > data.length) throw invalidOperation(`the data has ${data.length} elements, and the call needs ${end}`);
}

/** A user's array from an offset on. */
export function wordsOfView(view: ArrayBufferView, offset: number, type: TexelType): PackedArray {
  const { name } = TEXEL_TYPES[type].Words;
  if (typedArrayName(view)?.replace('Clamped', '') !== name) throw invalidOperation(`this type needs a ${name}`);
  const array = view as PackedArray;
  if (offset > array.length) throw invalidOperation('the offset is past the end of the array');
  return offset ? array.subarray(offset) : array;
}

/** A pixel buffer's bytes from an offset on, for reading only. */
export function bytesOfBuffer(context: Context, buffer: BufferObject | null, offset: number): Uint8Array {
  if (!buffer) throw invalidOperation('an offset was given, but no pixel buffer is bound');
  notNegative('offset', offset);
  context.buffers.checkAccess(buffer);
  if (offset > buffer.size) throw invalidOperation('the offset is past the end of the pixel buffer');
  return buffer.storage?.read().subarray(offset) ?? new Uint8Array();
}

/** The same bytes as a type's array. */
export function wordsOfBytes({ buffer, byteOffset, length }: Uint8Array, type: TexelType): PackedArray {
  const bytes = bytesOf(type);
  if (byteOffset % bytes) throw invalidOperation(`the offset must be a multiple of ${bytes} for this type`);
  const Words = TEXEL_TYPES[type].Words as unknown as Uint8ArrayConstructor;
  return new Words(buffer, byteOffset, Math.floor(length / bytes));
}

export function checkNoBuffer(buffer: BufferObject | null): void {
  if (buffer) throw invalidOperation('a pixel buffer is bound, so the call must be given an offset');
}

type Setting = ['pack' | 'unpack', keyof UnpackStore];

const WEBGL1_SETTINGS: Record<number, Setting> = {
  [GL.PACK_ALIGNMENT]: ['pack', 'alignment'],
  [GL.UNPACK_ALIGNMENT]: ['unpack', 'alignment'],
  [GL.UNPACK_FLIP_Y_WEBGL]: ['unpack', 'flipY'],
  [GL.UNPACK_PREMULTIPLY_ALPHA_WEBGL]: ['unpack', 'premultiply'],
  [GL.UNPACK_COLORSPACE_CONVERSION_WEBGL]: ['unpack', 'colorConversion'],
};
const WEBGL2_SETTINGS: Record<number, Setting> = {
  ...WEBGL1_SETTINGS,
  [GL.PACK_ROW_LENGTH]: ['pack', 'rowLength'],
  [GL.PACK_SKIP_PIXELS]: ['pack', 'skipPixels'],
  [GL.PACK_SKIP_ROWS]: ['pack', 'skipRows'],
  [GL.UNPACK_ROW_LENGTH]: ['unpack', 'rowLength'],
  [GL.UNPACK_IMAGE_HEIGHT]: ['unpack', 'imageHeight'],
  [GL.UNPACK_SKIP_PIXELS]: ['unpack', 'skipPixels'],
  [GL.UNPACK_SKIP_ROWS]: ['unpack', 'skipRows'],
  [GL.UNPACK_SKIP_IMAGES]: ['unpack', 'skipImages'],
};

function settingOf(field: keyof UnpackStore, value: number): number | boolean {
  if (field === 'flipY' || field === 'premultiply') return value !== 0;
  if (field === 'colorConversion' && value !== GL.NONE && value !== GL.BROWSER_DEFAULT_WEBGL) {
    throw invalidEnum('colour space conversion', value);
  }
  if (field === 'alignment' && ![1, 2, 4, 8].includes(value)) throw invalidValue('the alignment must be 1, 2, 4 or 8');
  notNegative('the value', value);
  return value;
}

function pixelStore(version: 1 | 2, settings: Record<number, Setting>): Feature {
  const parameters: Parameters = {};
  for (const [name, [side, field]] of Object.entries(settings)) {
    parameters[Number(name)] = ({ images }) => (images[side] as UnpackStore)[field];
  }
  function pixelStorei({ images }: Context, name: number, value: number): void {
    if (!settings[name]) throw invalidEnum('parameter name', name);
    const [side, field] = settings[name];
    Object.assign(images[side], { [field]: settingOf(field, value) });
  }
  return { version, parameters, calls: { 'pixelStorei(GLenum pname, GLint param)': pixelStorei } };
}

export const pixelStores = [pixelStore(1, WEBGL1_SETTINGS), pixelStore(2, WEBGL2_SETTINGS)];
