// Decodes S3TC and RGTC, which pack each 4×4 texels into 8 or 16 bytes: two end values, and for each texel an index that
// picks one of them or a blend of the two. See the Khronos Data Format Specification, chapters 18 and 19.

/** Fills 16 RGBA texels, row after row, from the block at `at`. */
type BlockDecoder = (bytes: Uint8Array, at: number, texels: Float32Array) => void;

export interface Codec {
  blockBytes: 8 | 16;
  /** Whether it gives values up to 1, and not up to 255. */
  floats: boolean;
  /** Whether level 0 may end within a block. */
  anySize?: boolean;
  /** Whether a part of an image cannot be replaced. */
  wholeOnly?: boolean;
  /** Whether a block of zeros is opaque. */
  opaqueZeros?: boolean;
  decode: BlockDecoder;
}

export const BLOCK_SIZE = 4;
const BLOCK_TEXELS = BLOCK_SIZE ** 2;
const palette = new Float32Array(16);

/** Only in DXT1 does the order of the two colours choose between four colours, and three with transparent black. */
function decodeColors(bytes: Uint8Array, at: number, texels: Float32Array, isDxt1: boolean): void {
  const first = bytes[at] | (bytes[at + 1] << 8);
  const second = bytes[at + 2] | (bytes[at + 3] << 8);
  const hasFour = !isDxt1 || first > second;
  for (let channel = 0; channel < 3; channel++) {
    const shift = channel === 0 ? 11 : channel === 1 ? 5 : 0;
    const most = channel === 1 ? 63 : 31;
    const a = (255 * ((first >> shift) & most)) / most;
    const b = (255 * ((second >> shift) & most)) / most;
    palette[channel] = a;
    palette[4 + channel] = b;
    palette[8 + channel] = hasFour ? (2 * a + b) / 3 : (a + b) / 2;
    palette[12 + channel] = hasFour ? (a + 2 * b) / 3 : 0;
  }
  palette[3] = palette[7] = palette[11] = 255;
  palette[15] = hasFour ? 255 : 0;
  for (let texel = 0; texel < BLOCK_TEXELS; texel++) {
    const index = (bytes[at + 4 + (texel >> 2)] >> (2 * (texel & 3))) & 3;
    for (let channel = 0; channel < 4; channel++) texels[4 * texel + channel] = palette[4 * index + channel];
  }
}

/** One channel with three bits a texel: DXT5's alpha, and each of RGTC's. */
function decodeChannel(bytes: Uint8Array, at: number, texels: Float32Array, channel: number, signed: boolean): void {
  const first = signed ? (bytes[at] << 24) >> 24 : bytes[at];
  const second = signed ? (bytes[at + 1] << 24) >> 24 : bytes[at + 1];
  const a = signed ? Math.max(first / 127, -1) : first;
  const b = signed ? Math.max(second / 127, -1) : second;
  const steps = first > second ? 7 : 5;
  palette[0] = a;
  palette[1] = b;
  palette[6] = signed ? -1 : 0;
  palette[7] = signed ? 1 : 255;
  for (let step = 1; step < steps; step++) palette[1 + step] = a + ((b - a) * step) / steps;
  for (let texel = 0; texel < BLOCK_TEXELS; texel++) {
    const half = at + (texel < 8 ? 2 : 5);
    const indices = bytes[half] | (bytes[half + 1] << 8) | (bytes[half + 2] << 16);
    texels[4 * texel + channel] = palette[(indices >> (3 * (texel & 7))) & 7];
  }
}

export const DXT1: Codec = {
  blockBytes: 8,
  floats: false,
  opaqueZeros: true,
  decode: (bytes, at, texels) => decodeColors(bytes, at, texels, true),
};

export const DXT3: Codec = {
  blockBytes: 16,
  floats: false,
  decode(bytes, at, texels) {
    decodeColors(bytes, at + 8, texels, false);
    for (let texel = 0; texel < BLOCK_TEXELS; texel++) {
      texels[4 * texel + 3] = 17 * ((bytes[at + (texel >> 1)] >> (4 * (texel & 1))) & 15);
    }
  },
};

export const DXT5: Codec = {
  blockBytes: 16,
  floats: false,
  decode(bytes, at, texels) {
    decodeColors(bytes, at + 8, texels, false);
    decodeChannel(bytes, at, texels, 3, false);
  },
};

export function rgtc(channels: 1 | 2, signed: boolean): Codec {
  return {
    blockBytes: channels === 1 ? 8 : 16,
    floats: signed,
    decode(bytes, at, texels) {
      for (let channel = 0; channel < channels; channel++)
        decodeChannel(bytes, at + 8 * channel, texels, channel, signed);
    },
  };
}

export const blocksIn = (size: number): number => Math.ceil(size / BLOCK_SIZE);

/** Decodes a row of blocks into four rows of RGBA texels, each as wide as the blocks. */
export function decodeBlockRow(
  { blockBytes, decode }: Codec,
  bytes: Uint8Array,
  start: number,
  rows: Uint8ClampedArray | Float32Array,
): void {
  const texels = new Float32Array(4 * BLOCK_TEXELS);
  const rowLength = rows.length / BLOCK_SIZE;
  for (let left = 0, at = start; left < rowLength; left += 4 * BLOCK_SIZE, at += blockBytes) {
    decode(bytes, at, texels);
    for (let index = 0; index < texels.length; index++)
      rows[left + (index >> 4) * rowLength + (index & 15)] = texels[index];
  }
}
