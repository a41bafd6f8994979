// Lays textures out as assembly/texture/texture.ts describes.

import type { BackendTexture, Rect, Target, TextureDescriptor } from '../../core/backend.js';
import { type CubeTexel, isOffCorner, texelAcrossSeam, texelsAtCorner } from '../../core/cube.js';
import { linearToSrgb, srgbToLinear } from '../../core/srgb.js';
import { roundUp } from './heap.js';
import { Format, Level, SHORT_ONE, Texture, Wrap } from './layout.generated.js';
import { ORDERINGS } from './orderings.js';
import { type Context, Stored } from './stored.js';
import type { WasmTarget } from './target.js';

const FORMATS = {
  rgba8: { format: Format.Rgba8, words: 1 },
  srgba8: { format: Format.Rgba16, words: 2 },
  rgba32f: { format: Format.RgbaFloat, words: 4 },
  depth: { format: Format.Depth, words: 1 },
} as const;
/** For the four channels of a colour texel, by its size in words. */
const CHANNEL_ARRAYS = { 1: Uint8Array, 2: Uint16Array, 4: Float32Array } as const;
const WRAPS = { repeat: Wrap.Repeat, clamp: Wrap.Clamp, mirror: Wrap.Mirror } as const;
const LINEAR_SHORTS = Uint16Array.from({ length: 256 }, (_, byte) => Math.round(srgbToLinear(byte / 255) * SHORT_ONE));

/** In texels. */
interface LevelLayout {
  width: number;
  height: number;
  pitch: number;
  start: number;
}

function layOutLevels({ width, height, faces, levels }: TextureDescriptor): { layouts: LevelLayout[]; texels: number } {
  let texels = 0;
  const layouts = Array.from({ length: levels }, (_, level) => {
    const size = { width: Math.max(1, width >> level), height: Math.max(1, height >> level) };
    const layout = { ...size, pitch: size.width + 2, start: texels };
    texels += layout.pitch * (size.height + 2) * faces;
    return layout;
  });
  // A nearest sample on the last border still reads its neighbours, with no weight.
  return { layouts, texels: texels + layouts[levels - 1].pitch + 2 };
}

export class WasmTexture extends Stored implements BackendTexture {
  readonly needsLevel: boolean;
  /** Grows with every change of texels. */
  revision = 0;
  readonly #descriptor: TextureDescriptor;
  readonly #levels: LevelLayout[];
  readonly #texelWords: number;
  readonly #firstWord: number;

  constructor(context: Context, descriptor: TextureDescriptor) {
    const { width, height, levels, faces, magnify, minify } = descriptor;
    const { format, words } = FORMATS[descriptor.format];
    const { layouts, texels } = layOutLevels(descriptor);
    const headerBytes = roundUp(Texture.BYTES + (levels + 1) * Level.BYTES, 64);
    super(context, headerBytes + 4 * words * texels, `a ${width}×${height} texture`);
    this.needsLevel = levels > 1 || magnify !== minify;
    this.#descriptor = faces === 6 ? { ...descriptor, wrapS: 'clamp', wrapT: 'clamp' } : descriptor;
    this.#levels = layouts;
    this.#texelWords = words;
    this.#firstWord = (this.address + headerBytes) / 4;

    this.setFields(Texture, {
      width,
      height,
      levels,
      faces,
      format,
      texels: this.address + headerBytes,
      wrapS: WRAPS[this.#descriptor.wrapS],
      wrapT: WRAPS[this.#descriptor.wrapT],
      magnifyNearest: magnify === 'nearest',
      minifyNearest: minify === 'nearest',
      mipmapNearest: descriptor.mipmap === 'nearest',
      needsLevel: this.needsLevel,
      compare: ORDERINGS[descriptor.compare],
    });
    const { ints, floats } = context.heap;
    [...layouts, layouts[levels - 1]].forEach((layout, level) => {
      const at = (this.address + Texture.BYTES + level * Level.BYTES) / 4;
      floats[at + Level.width] = layout.width * 256;
      floats[at + Level.height] = layout.height * 256;
      ints[at + Level.pitch] = layout.pitch;
      ints[at + Level.start] = layout.start;
    });
  }

  get descriptor(): TextureDescriptor {
    return this.#descriptor;
  }

  /** One face of a level, as `write` takes it. */
  read(face: number, level: number): Uint8Array | Float32Array {
    const { width, height } = this.#levels[level];
    const rowWords = width * this.#texelWords;
    const words = new Int32Array(rowWords * height);
    for (let y = 0; y < height; y++) {
      const start = this.#wordAt(level, face, 0, y);
      words.set(this.context.heap.ints.subarray(start, start + rowWords), y * rowWords);
    }
    const { format } = this.#descriptor;
    if (format === 'srgba8') return encodeShorts(new Uint16Array(words.buffer));
    return format === 'rgba8' ? new Uint8Array(words.buffer) : new Float32Array(words.buffer);
  }

  write(face: number, level: number, region: Rect, texels: Uint8Array | Float32Array): void {
    this.settle();
    const rowLength = texels.length / region.height;
    for (let y = 0; y < region.height; y++) {
      this.#writeRow(
        this.#wordAt(level, face, region.x, region.y + y),
        texels.subarray(y * rowLength, (y + 1) * rowLength),
      );
    }
    this.#fillBorders(level);
  }

  copy(face: number, source: Target): void {
    const target = source as WasmTarget;
    target.finish();
    this.settle();
    const { width, height, pitch } = this.#levels[0];
    if (this.#descriptor.format === 'depth') {
      this.context.kernel.copyDepth(target.address, 4 * this.#wordAt(0, face, 0, height - 1), -pitch);
    } else {
      for (let y = 0; y < height; y++) {
        const start = target.image + 4 * width * (height - 1 - y);
        this.#writeRow(this.#wordAt(0, face, 0, y), this.context.heap.bytes.subarray(start, start + 4 * width));
      }
    }
    this.#fillBorders(0);
  }

  generateMipmaps(): void {
    this.settle();
    for (let level = 1; level < this.#levels.length; level++) {
      for (let face = 0; face < this.#descriptor.faces; face++) {
        for (let y = 0; y < this.#levels[level].height; y++)
          this.context.kernel.downsampleRow(this.address, level, face, y);
      }
      this.#fillBorders(level);
    }
  }

  /** The border lies at -1 and at the level's size. */
  #wordAt(level: number, face: number, x: number, y: number): number {
    const { start, pitch, height } = this.#levels[level];
    return this.#firstWord + this.#texelWords * (start + (face * (height + 2) + y + 1) * pitch + x + 1);
  }

  #writeRow(firstWord: number, row: Uint8Array | Float32Array): void {
    const { bytes, ints, floats } = this.context.heap;
    if (row instanceof Float32Array) floats.set(row, firstWord);
    else if (this.#descriptor.format === 'rgba8') bytes.set(row, 4 * firstWord);
    else {
      for (let i = 0, word = firstWord; i < row.length; i += 4) {
        ints[word++] = LINEAR_SHORTS[row[i]] | (LINEAR_SHORTS[row[i + 1]] << 16);
        ints[word++] = LINEAR_SHORTS[row[i + 2]] | ((row[i + 3] * (SHORT_ONE / 255)) << 16);
      }
    }
  }

  #fillBorders(level: number): void {
    this.revision++;
    const { width, height } = this.#levels[level];
    for (let face = 0; face < this.#descriptor.faces; face++) {
      for (let x = -1; x <= width; x++) {
        this.#fillBorderTexel(level, face, x, -1);
        this.#fillBorderTexel(level, face, x, height);
      }
      for (let y = 0; y < height; y++) {
        this.#fillBorderTexel(level, face, -1, y);
        this.#fillBorderTexel(level, face, width, y);
      }
    }
  }

  #fillBorderTexel(level: number, face: number, x: number, y: number): void {
    const { width, height } = this.#levels[level];
    const { faces, format, wrapS, wrapT } = this.#descriptor;
    if (faces === 6 && format !== 'depth' && isOffCorner(x, y, width)) {
      this.#fillCubeCorner(level, face, x, y);
      return;
    }
    const beyond =
      faces === 6
        ? texelAcrossSeam(face, x, y, width)
        : { face, x: wrapIndex(x, width, wrapS === 'repeat'), y: wrapIndex(y, height, wrapT === 'repeat') };
    const source = this.#wordAt(level, beyond.face, beyond.x, beyond.y);
    const destination = this.#wordAt(level, face, x, y);
    const { ints } = this.context.heap;
    for (let word = 0; word < this.#texelWords; word++) ints[destination + word] = ints[source + word];
  }

  #fillCubeCorner(level: number, face: number, x: number, y: number): void {
    const Channels = CHANNEL_ARRAYS[this.#texelWords as keyof typeof CHANNEL_ARRAYS];
    const channelsAt = (texel: CubeTexel) =>
      new Channels(this.context.heap.memory.buffer, 4 * this.#wordAt(level, texel.face, texel.x, texel.y), 4);
    const [a, b, c] = texelsAtCorner(face, x, y, this.#levels[level].width).map(channelsAt);
    const mean = channelsAt({ face, x, y });
    const rounding = mean instanceof Float32Array ? 0 : 0.5;
    for (let i = 0; i < 4; i++) mean[i] = (a[i] + b[i] + c[i]) / 3 + rounding;
  }
}

let srgbOfShort: Uint8Array | undefined;

/** From 16-bit linear light back to sRGB bytes. */
function encodeShorts(shorts: Uint16Array): Uint8Array {
  srgbOfShort ??= Uint8Array.from({ length: SHORT_ONE + 1 }, (_, short) => 255 * linearToSrgb(short / SHORT_ONE) + 0.5);
  const bytes = new Uint8Array(shorts.length);
  for (let i = 0; i < bytes.length; i++)
    bytes[i] = i % 4 === 3 ? (255 * shorts[i]) / SHORT_ONE + 0.5 : srgbOfShort[shorts[i]];
  return bytes;
}

/** For an index at most one step outside, where mirroring is clamping. */
function wrapIndex(index: number, size: number, repeats: boolean): number {
  return repeats ? (index + size) % size : Math.max(0, Math.min(index, size - 1));
}
