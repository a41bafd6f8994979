// How texels lie in a user's array, and the way between that and plain numbers.

import { fromHalf, fromSmallFloat, toHalf } from '../core/half.js';

/** For each channel in the array, where it goes among red, green, blue and alpha. Stencil goes second, after depth. */
const CHANNELS = {
  red: [0],
  rg: [0, 1],
  rgb: [0, 1, 2],
  rgba: [0, 1, 2, 3],
  alpha: [3],
  luminance: [0],
  'luminance-alpha': [0, 3],
  depth: [0],
  stencil: [1],
  'depth-stencil': [0, 1],
} as const;

export type Channels = keyof typeof CHANNELS;

export type PackedArray = Int8Array | Uint8Array | Int16Array | Uint16Array | Int32Array | Uint32Array | Float32Array;

interface TypeInfo {
  Words: { new (length: number): PackedArray; readonly BYTES_PER_ELEMENT: number; readonly name: string };
  /** What stands for 1, in a format that is not of integers. */
  one?: number;
  /** For a type that holds a whole texel in one word: each channel's lowest bit and its number of bits. */
  fields?: readonly (readonly [number, number])[];
}

const fields = (...numbers: number[]) =>
  numbers.flatMap((shift, at) => (at % 2 ? [] : [[shift, numbers[at + 1]] as const]));

const TYPES = {
  int8: { Words: Int8Array, one: 0x7f },
  uint8: { Words: Uint8Array, one: 0xff },
  int16: { Words: Int16Array, one: 0x7fff },
  uint16: { Words: Uint16Array, one: 0xffff },
  int32: { Words: Int32Array, one: 0x7fffffff },
  uint32: { Words: Uint32Array, one: 0xffffffff },
  float16: { Words: Uint16Array },
  float32: { Words: Float32Array },
  'uint-5-6-5': { Words: Uint16Array, fields: fields(11, 5, 5, 6, 0, 5) },
  'uint-4-4-4-4': { Words: Uint16Array, fields: fields(12, 4, 8, 4, 4, 4, 0, 4) },
  'uint-5-5-5-1': { Words: Uint16Array, fields: fields(11, 5, 6, 5, 1, 5, 0, 1) },
  'uint-2-10-10-10': { Words: Uint32Array, fields: fields(0, 10, 10, 10, 20, 10, 30, 2) },
  'float-10-11-11': { Words: Uint32Array, fields: fields(0, 11, 11, 11, 22, 10) },
  'float-5-9-9-9': { Words: Uint32Array, fields: fields(0, 9, 9, 9, 18, 9) },
  'uint-24-8': { Words: Uint32Array, fields: fields(8, 24, 0, 8) },
  /** Two words: a float's bits, and then one whose low byte is the stencil. */
  'float32-uint-24-8': { Words: Uint32Array },
} satisfies Record<string, TypeInfo>;

export type TexelType = keyof typeof TYPES;
export const TEXEL_TYPES: Record<TexelType, TypeInfo> = TYPES;

export interface Packing {
  channels: Channels;
  type: TexelType;
}

/** Elements of the array that one texel takes. */
export function texelLength({ channels, type }: Packing): number {
  return TEXEL_TYPES[type].fields ? 1 : CHANNELS[channels].length;
}

/**
 * Fills `rgba` with four numbers for each texel from `start` on. Channels that the array lacks are (0, 0, 0, 1). Unless
 * they are `integers`, whole numbers are scaled to 0..1 or -1..1; stencil never is.
 */
export function unpackRow(
  data: PackedArray,
  start: number,
  packing: Packing,
  integers: boolean,
  rgba: Float64Array,
): void {
  const { channels, type } = packing;
  const step = texelLength(packing);
  const places: readonly number[] = CHANNELS[channels];
  for (let place = 0; place < 4; place++) {
    const index = place < 3 && channels.startsWith('luminance') ? 0 : places.indexOf(place);
    const isStencil = place === 1 && channels.endsWith('stencil');
    const decode = index < 0 ? () => Number(place === 3) : decoderOf(type, index, integers || isStencil);
    const first = start + (step > 1 ? Math.max(index, 0) : 0);
    for (let to = place, from = first; to < rgba.length; to += 4, from += step) rgba[to] = decode(data[from]);
  }
}

const float = new Float32Array(1);
const floatBits = new Uint32Array(float.buffer);

/** From the word that holds channel `index` to its value. */
function decoderOf(type: TexelType, index: number, isInteger: boolean): (word: number) => number {
  const { one, fields } = TEXEL_TYPES[type];
  if (type === 'float16') return fromHalf;
  if (type === 'float32-uint-24-8') {
    return (word) => {
      floatBits[0] = word;
      return index ? word & 255 : float[0];
    };
  }
  // A signed type's lowest value is one further from zero than its highest.
  if (!fields) return one && !isInteger ? (word) => Math.max(word / one, -1) : (word) => word;
  const [shift, bits] = fields[index];
  const most = 2 ** bits - 1;
  if (type === 'float-10-11-11') return (word) => fromSmallFloat((word >>> shift) & most, bits - 5);
  if (type === 'float-5-9-9-9') return (word) => ((word >>> shift) & most) * 2 ** ((word >>> 27) - 24);
  return (word) => ((word >>> shift) & most) / (isInteger ? 1 : most);
}

/** The other way, for all but the packed floats and depth with stencil. Values are clamped to what the type holds. */
export function packRow(
  rgba: Float64Array,
  packing: Packing,
  integers: boolean,
  data: PackedArray,
  start: number,
): void {
  const { one, fields } = TEXEL_TYPES[packing.type];
  const step = texelLength(packing);
  const isInteger = integers || packing.channels === 'stencil';
  for (const [index, place] of CHANNELS[packing.channels].entries()) {
    const [shift, bits] = fields?.[index] ?? [0, 0];
    const most = fields ? 2 ** bits - 1 : one;
    const least = most && packing.type.startsWith('int') ? -most - 1 : 0;
    for (let from = place, to = start + (fields ? 0 : index); from < rgba.length; from += 4, to += step) {
      const value = rgba[from];
      if (most === undefined) {
        data[to] = packing.type === 'float16' ? toHalf(value) : value;
        continue;
      }
      const whole = Math.max(least, Math.min(Math.round(isInteger ? value : value * most), most)) || 0;
      data[to] = fields && index > 0 ? data[to] | (whole << shift) : whole * 2 ** shift;
    }
  }
}
