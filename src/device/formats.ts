// Every format of OpenGL ES 3.0, and which of the back ends' six layouts holds it.

import type { Format, Layout } from '../core/backend/index.js';
import type { Channels, TexelType } from './packing.js';

/** What a format's channels stand for. `unorm` is 0..1, `snorm` -1..1, and `srgb` is 0..1 with encoded colours. */
export type NumberKind = 'unorm' | 'snorm' | 'srgb' | 'float' | 'int' | 'uint' | 'depth' | 'stencil';

export interface FormatInfo {
  kind: NumberKind;
  /** Of red, green, blue and alpha as far as it has them; or of depth and stencil. A layout may keep more. */
  bits: readonly number[];
  /** How its texels may be given: table 3.2 of the specification. The first type holds them as they are. */
  channels: Channels;
  types: readonly TexelType[];
  /** For depth with stencil, that of the depth; the stencil is a second image, of format `stencil8`. */
  storage: Format;
  renderable: boolean;
}

const COLOR_CHANNELS = ['red', 'rg', 'rgb', 'rgba'] as const;

function layoutOf(kind: NumberKind, bits: number): Layout {
  if (kind === 'int' || kind === 'uint') return 'word4';
  if (kind === 'float' || kind === 'snorm') return 'float4';
  return kind === 'srgb' || bits > 8 ? 'short4' : 'byte4';
}

function color(kind: NumberKind, bits: number[], ...types: TexelType[]): FormatInfo {
  const channels = bits.length as Format['channels'];
  const half = kind === 'float' && bits[0] < 32;
  const storage = { layout: layoutOf(kind, bits[0]), channels, half, unsigned: half && bits[0] < 16 };
  // Of the formats with three channels, GL draws only to those with the fewest bits, and to half floats by an extension.
  const drawsThree = kind === 'unorm' || (half && bits[0] > 9);
  const renderable = kind !== 'snorm' && (channels !== 3 || drawsThree);
  return { kind, bits, channels: COLOR_CHANNELS[channels - 1], types, storage, renderable };
}

/** `r8`, `rg8`, `rgb8` and `rgba8`, or the like. */
function family<const Suffix extends string>(suffix: Suffix, kind: NumberKind, bits: number, ...types: TexelType[]) {
  const members = ['r', 'rg', 'rgb', 'rgba'].map((prefix, last) => [
    prefix + suffix,
    color(kind, Array(last + 1).fill(bits), ...types),
  ]);
  return Object.fromEntries(members) as Record<`${'r' | 'rg' | 'rgb' | 'rgba'}${Suffix}`, FormatInfo>;
}

function depth(bits: number[], ...types: TexelType[]): FormatInfo {
  const storage = { layout: 'float1', channels: 1, half: false } as const;
  return {
    kind: 'depth',
    bits,
    channels: bits.length > 1 ? 'depth-stencil' : 'depth',
    types,
    storage,
    renderable: true,
  };
}

export const FORMATS = {
  ...family('8', 'unorm', 8, 'uint8'),
  ...family('8snorm', 'snorm', 8, 'int8'),
  ...family('16f', 'float', 16, 'float16', 'float32'),
  ...family('32f', 'float', 32, 'float32'),
  ...family('8i', 'int', 8, 'int8'),
  ...family('8ui', 'uint', 8, 'uint8'),
  ...family('16i', 'int', 16, 'int16'),
  ...family('16ui', 'uint', 16, 'uint16'),
  ...family('32i', 'int', 32, 'int32'),
  ...family('32ui', 'uint', 32, 'uint32'),
  srgb8: color('srgb', [8, 8, 8], 'uint8'),
  srgba8: color('srgb', [8, 8, 8, 8], 'uint8'),
  rgb565: color('unorm', [5, 6, 5], 'uint-5-6-5', 'uint8'),
  rgba4: color('unorm', [4, 4, 4, 4], 'uint-4-4-4-4', 'uint8'),
  rgb5a1: color('unorm', [5, 5, 5, 1], 'uint-5-5-5-1', 'uint8', 'uint-2-10-10-10'),
  rgb10a2: color('unorm', [10, 10, 10, 2], 'uint-2-10-10-10'),
  rgb10a2ui: color('uint', [10, 10, 10, 2], 'uint-2-10-10-10'),
  rg11b10f: color('float', [11, 11, 10], 'float-10-11-11', 'float16', 'float32'),
  rgb9e5: color('float', [9, 9, 9], 'float-5-9-9-9', 'float16', 'float32'),
  depth: depth([32], 'float32'),
  depth16: depth([16], 'uint16', 'uint32'),
  depth24: depth([24], 'uint32'),
  depth24stencil8: depth([24, 8], 'uint-24-8'),
  depth32fstencil8: depth([32, 8], 'float32-uint-24-8'),
  stencil8: {
    kind: 'stencil',
    bits: [8],
    channels: 'stencil',
    types: ['uint8'],
    storage: { layout: 'word1', channels: 1, half: false },
    renderable: true,
  } as FormatInfo,
};

export type FormatName = keyof typeof FORMATS;

export const isInteger = ({ kind }: FormatInfo): boolean => kind === 'int' || kind === 'uint';
export const isColor = ({ kind }: FormatInfo): boolean => kind !== 'depth' && kind !== 'stencil';
export const hasStencil = ({ channels }: FormatInfo): boolean => channels.endsWith('stencil');

/** The kind of number that a shader reads from it or writes to it. */
export const baseTypeOf = ({ kind }: FormatInfo): 'float' | 'int' | 'uint' =>
  kind === 'int' || kind === 'uint' ? kind : 'float';
