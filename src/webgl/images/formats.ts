// GL's names for formats and types, and what each version and extension allows of them.

import { FORMATS, type FormatInfo, type FormatName, isColor, isInteger } from '../../device/formats.js';
import type { Channels, TexelType } from '../../device/packing.js';
import { GL } from '../constants.js';
import { type Codec, DXT1, DXT3, DXT5, rgtc } from './block-compression.js';
import { ETC1, ETC2, ETC2_EAC, ETC2_PUNCHTHROUGH, eac } from './etc.js';

/** What decides which formats there are. */
export interface Features {
  readonly version: 1 | 2;
  has(extension: string): boolean;
}

export interface InternalFormat {
  /** As the user gave it. */
  readonly name: number;
  readonly isSized: boolean;
  /** How it is stored: luminance as three equal channels, and compressed texels decoded. */
  readonly info: FormatInfo;
  readonly channels: Channels;
  /** The `format` and the `type`s that its texels may be given in. */
  readonly format: number;
  readonly types: readonly number[];
  readonly codec?: Codec;
}

export const HALF_FLOAT_OES = 0x8d61;
export const SRGB_EXT = 0x8c40;
export const SRGB_ALPHA_EXT = 0x8c42;

export const TYPES = new Map<number, TexelType>([
  [GL.BYTE, 'int8'],
  [GL.UNSIGNED_BYTE, 'uint8'],
  [GL.SHORT, 'int16'],
  [GL.UNSIGNED_SHORT, 'uint16'],
  [GL.INT, 'int32'],
  [GL.UNSIGNED_INT, 'uint32'],
  [GL.HALF_FLOAT, 'float16'],
  [HALF_FLOAT_OES, 'float16'],
  [GL.FLOAT, 'float32'],
  [GL.UNSIGNED_SHORT_5_6_5, 'uint-5-6-5'],
  [GL.UNSIGNED_SHORT_4_4_4_4, 'uint-4-4-4-4'],
  [GL.UNSIGNED_SHORT_5_5_5_1, 'uint-5-5-5-1'],
  [GL.UNSIGNED_INT_2_10_10_10_REV, 'uint-2-10-10-10'],
  [GL.UNSIGNED_INT_10F_11F_11F_REV, 'float-10-11-11'],
  [GL.UNSIGNED_INT_5_9_9_9_REV, 'float-5-9-9-9'],
  [GL.UNSIGNED_INT_24_8, 'uint-24-8'],
  [GL.FLOAT_32_UNSIGNED_INT_24_8_REV, 'float32-uint-24-8'],
]);

/** By `format`. */
export const CHANNELS = new Map<number, Channels>([
  [GL.RED, 'red'],
  [GL.RG, 'rg'],
  [GL.RGB, 'rgb'],
  [GL.RGBA, 'rgba'],
  [GL.ALPHA, 'alpha'],
  [GL.LUMINANCE, 'luminance'],
  [GL.LUMINANCE_ALPHA, 'luminance-alpha'],
  [GL.DEPTH_COMPONENT, 'depth'],
  [GL.DEPTH_STENCIL, 'depth-stencil'],
  [SRGB_EXT, 'rgb'],
  [SRGB_ALPHA_EXT, 'rgba'],
  [GL.RED_INTEGER, 'red'],
  [GL.RG_INTEGER, 'rg'],
  [GL.RGB_INTEGER, 'rgb'],
  [GL.RGBA_INTEGER, 'rgba'],
]);

const keysOf = <T>(map: Map<number, T>, value: T) => [...map.keys()].filter((key) => map.get(key) === value);

function sized(name: number, stored: FormatName): [number, InternalFormat] {
  const info = FORMATS[stored];
  const { channels } = info;
  const format = keysOf(CHANNELS, channels).at(isInteger(info) ? -1 : 0) ?? GL.NONE;
  return [
    name,
    { name, isSized: true, info, channels, format, types: info.types.map((type) => keysOf(TYPES, type)[0]) },
  ];
}

/** GL and the device spell these alike: RG16UI is `rg16ui`. */
const REGULAR = ['R', 'RG', 'RGB', 'RGBA'].flatMap((channels) =>
  ['8', '8_SNORM', '16F', '32F', '8I', '8UI', '16I', '16UI', '32I', '32UI'].map((suffix) => channels + suffix),
);

/** Table 3.2 of OpenGL ES 3.0, and the stencil format of renderbuffers. */
export const SIZED_FORMATS = new Map([
  ...[...REGULAR, 'SRGB8', 'RGB565', 'RGBA4', 'RGB5_A1', 'RGB10_A2', 'RGB10_A2UI', 'RGB9_E5'].map((name) =>
    sized(GL[name as keyof typeof GL], name.replace('_', '').toLowerCase() as FormatName),
  ),
  sized(GL.SRGB8_ALPHA8, 'srgba8'),
  sized(GL.R11F_G11F_B10F, 'rg11b10f'),
  sized(GL.DEPTH_COMPONENT16, 'depth16'),
  sized(GL.DEPTH_COMPONENT24, 'depth24'),
  sized(GL.DEPTH_COMPONENT32F, 'depth'),
  sized(GL.DEPTH24_STENCIL8, 'depth24stencil8'),
  sized(GL.DEPTH32F_STENCIL8, 'depth32fstencil8'),
  sized(GL.STENCIL_INDEX8, 'stencil8'),
]);

export const sizedFormat = (name: number) => SIZED_FORMATS.get(name) as InternalFormat;

/** `extension` is one of WebGL 1. */
type UnsizedFormat = InternalFormat & { extension?: string };

function unsized(format: number, type: number, stored: FormatName, extension?: string): UnsizedFormat {
  const channels = CHANNELS.get(format) as Channels;
  return { name: format, isSized: false, info: FORMATS[stored], channels, format, types: [type], extension };
}

function unsizedFamily(type: number, suffix: '8' | '16f' | '32f', extension?: string): UnsizedFormat[] {
  return [
    ...[GL.RGBA, GL.LUMINANCE_ALPHA, GL.ALPHA].map((format) => unsized(format, type, `rgba${suffix}`, extension)),
    ...[GL.RGB, GL.LUMINANCE].map((format) => unsized(format, type, `rgb${suffix}`, extension)),
  ];
}

const UNSIZED_FORMATS = [
  ...unsizedFamily(GL.UNSIGNED_BYTE, '8'),
  unsized(GL.RGB, GL.UNSIGNED_SHORT_5_6_5, 'rgb565'),
  unsized(GL.RGBA, GL.UNSIGNED_SHORT_4_4_4_4, 'rgba4'),
  unsized(GL.RGBA, GL.UNSIGNED_SHORT_5_5_5_1, 'rgb5a1'),
  ...unsizedFamily(GL.FLOAT, '32f', 'OES_texture_float'),
  ...unsizedFamily(HALF_FLOAT_OES, '16f', 'OES_texture_half_float'),
  unsized(SRGB_EXT, GL.UNSIGNED_BYTE, 'srgb8', 'EXT_sRGB'),
  unsized(SRGB_ALPHA_EXT, GL.UNSIGNED_BYTE, 'srgba8', 'EXT_sRGB'),
  unsized(GL.DEPTH_COMPONENT, GL.UNSIGNED_SHORT, 'depth16', 'WEBGL_depth_texture'),
  unsized(GL.DEPTH_COMPONENT, GL.UNSIGNED_INT, 'depth24', 'WEBGL_depth_texture'),
  unsized(GL.DEPTH_STENCIL, GL.UNSIGNED_INT_24_8, 'depth24stencil8', 'WEBGL_depth_texture'),
];

const SIZED_TEXTURE_FORMATS = [...SIZED_FORMATS.values()].filter(({ info }) => info.kind !== 'stencil');

/** The first of the formats that `texImage` takes to pass a test. An unsized one is listed once for each type. */
export function findTextureFormat(
  features: Features,
  test: (format: InternalFormat) => boolean,
): InternalFormat | undefined {
  return (
    UNSIZED_FORMATS.find((format) => test(format) && (!format.extension || features.has(format.extension))) ??
    (features.version === 2 ? SIZED_TEXTURE_FORMATS.find(test) : undefined)
  );
}

function compressed(name: number, stored: FormatName, codec: Codec): InternalFormat {
  const info = FORMATS[stored];
  return { name, isSized: true, info, channels: info.channels, format: GL.NONE, types: [], codec };
}

/** By extension, and then by the name of its constant. */
export const COMPRESSED_FORMATS: Record<string, Record<string, InternalFormat>> = {
  WEBGL_compressed_texture_s3tc: {
    COMPRESSED_RGB_S3TC_DXT1_EXT: compressed(0x83f0, 'rgb8', DXT1),
    COMPRESSED_RGBA_S3TC_DXT1_EXT: compressed(0x83f1, 'rgba8', DXT1),
    COMPRESSED_RGBA_S3TC_DXT3_EXT: compressed(0x83f2, 'rgba8', DXT3),
    COMPRESSED_RGBA_S3TC_DXT5_EXT: compressed(0x83f3, 'rgba8', DXT5),
  },
  WEBGL_compressed_texture_s3tc_srgb: {
    COMPRESSED_SRGB_S3TC_DXT1_EXT: compressed(0x8c4c, 'srgb8', DXT1),
    COMPRESSED_SRGB_ALPHA_S3TC_DXT1_EXT: compressed(0x8c4d, 'srgba8', DXT1),
    COMPRESSED_SRGB_ALPHA_S3TC_DXT3_EXT: compressed(0x8c4e, 'srgba8', DXT3),
    COMPRESSED_SRGB_ALPHA_S3TC_DXT5_EXT: compressed(0x8c4f, 'srgba8', DXT5),
  },
  WEBGL_compressed_texture_etc: {
    COMPRESSED_R11_EAC: compressed(0x9270, 'r16f', eac(1, false)),
    COMPRESSED_SIGNED_R11_EAC: compressed(0x9271, 'r16f', eac(1, true)),
    COMPRESSED_RG11_EAC: compressed(0x9272, 'rg16f', eac(2, false)),
    COMPRESSED_SIGNED_RG11_EAC: compressed(0x9273, 'rg16f', eac(2, true)),
    COMPRESSED_RGB8_ETC2: compressed(0x9274, 'rgb8', ETC2),
    COMPRESSED_SRGB8_ETC2: compressed(0x9275, 'srgb8', ETC2),
    COMPRESSED_RGB8_PUNCHTHROUGH_ALPHA1_ETC2: compressed(0x9276, 'rgba8', ETC2_PUNCHTHROUGH),
    COMPRESSED_SRGB8_PUNCHTHROUGH_ALPHA1_ETC2: compressed(0x9277, 'srgba8', ETC2_PUNCHTHROUGH),
    COMPRESSED_RGBA8_ETC2_EAC: compressed(0x9278, 'rgba8', ETC2_EAC),
    COMPRESSED_SRGB8_ALPHA8_ETC2_EAC: compressed(0x9279, 'srgba8', ETC2_EAC),
  },
  WEBGL_compressed_texture_etc1: { COMPRESSED_RGB_ETC1_WEBGL: compressed(0x8d64, 'rgb8', ETC1) },
  EXT_texture_compression_rgtc: {
    COMPRESSED_RED_RGTC1_EXT: compressed(0x8dbb, 'r8', rgtc(1, false)),
    COMPRESSED_SIGNED_RED_RGTC1_EXT: compressed(0x8dbc, 'r8snorm', rgtc(1, true)),
    COMPRESSED_RED_GREEN_RGTC2_EXT: compressed(0x8dbd, 'rg8', rgtc(2, false)),
    COMPRESSED_SIGNED_RED_GREEN_RGTC2_EXT: compressed(0x8dbe, 'rg8snorm', rgtc(2, true)),
  },
};

export function compressedFormats(features: Features): InternalFormat[] {
  return Object.entries(COMPRESSED_FORMATS).flatMap(([extension, formats]) =>
    features.has(extension) ? Object.values(formats) : [],
  );
}

export function isRenderable(features: Features, { info, channels, codec }: InternalFormat): boolean {
  if (!info.renderable && !(features.version === 1 && info === FORMATS.rgb32f)) return false;
  if (codec || channels !== info.channels) return false;
  if (info.kind !== 'float') return true;
  const isHalf = info.bits[0] === 16;
  if (features.version === 1) return features.has(isHalf ? 'EXT_color_buffer_half_float' : 'WEBGL_color_buffer_float');
  if (info === FORMATS.rgb16f) return false;
  return features.has('EXT_color_buffer_float') || (isHalf && features.has('EXT_color_buffer_half_float'));
}

/** Depth is left out, as that depends on the sampler. */
export function isFilterable(features: Features, { info, codec }: InternalFormat): boolean {
  if (codec) return true;
  if (info.kind !== 'float') return isColor(info) && !isInteger(info);
  if (!info.storage.half) return features.has('OES_texture_float_linear');
  return features.version === 2 || features.has('OES_texture_half_float_linear');
}

const DEPTH_STENCIL_RENDERBUFFER = { ...sizedFormat(GL.DEPTH24_STENCIL8), name: GL.DEPTH_STENCIL };
const WEBGL1_RENDERBUFFERS: number[] = [GL.RGBA4, GL.RGB565, GL.RGB5_A1, GL.DEPTH_COMPONENT16, GL.STENCIL_INDEX8];
const WEBGL1_FLOAT_RENDERBUFFERS: number[] = [GL.RGBA32F, GL.RGBA16F, GL.RGB16F];

export function renderbufferFormat(features: Features, name: number): InternalFormat | undefined {
  if (name === GL.DEPTH_STENCIL)
    return features.version === 1 ? DEPTH_STENCIL_RENDERBUFFER : sizedFormat(GL.DEPTH24_STENCIL8);
  const format = SIZED_FORMATS.get(name);
  if (!format || !isRenderable(features, format)) return undefined;
  if (features.version === 2 || WEBGL1_RENDERBUFFERS.includes(name)) return format;
  return WEBGL1_FLOAT_RENDERBUFFERS.includes(name) || (name === GL.SRGB8_ALPHA8 && features.has('EXT_sRGB'))
    ? format
    : undefined;
}

/** Bits of red, green, blue, alpha, depth and stencil. */
export function bitsOf(format: InternalFormat | undefined): number[] {
  const all = [0, 0, 0, 0, 0, 0];
  if (!format) return all;
  const { kind, bits } = format.info;
  all.splice(kind === 'depth' ? 4 : kind === 'stencil' ? 5 : 0, bits.length, ...bits);
  return all;
}
