import type { BackendTexture, Rect, Target, TextureDescriptor } from '../../core/backend/index.js';
import type { JsSampler } from '../../core/js-shader.js';
import { fillBorders } from './borders.js';
import { roundUp } from './heap.js';
import { Format, Level, Texture, Wrap } from './layout.generated.js';
import { ORDERINGS } from './orderings.js';
import { KernelSampler } from './sampler.js';
import { type Context, Stored } from './stored.js';
import type { WasmTarget } from './target.js';
import { TexelLayout } from './texel-layout.js';

const FORMATS = { rgba8: Format.Rgba8, srgba8: Format.Rgba16, rgba32f: Format.RgbaFloat, depth: Format.Depth } as const;
const WRAPS = { repeat: Wrap.Repeat, clamp: Wrap.Clamp, mirror: Wrap.Mirror } as const;

export class WasmTexture extends Stored implements BackendTexture {
  readonly descriptor: TextureDescriptor;
  readonly needsLevel: boolean;
  readonly #layout: TexelLayout;
  /** The address of the texels. */
  readonly #texels: number;

  constructor(context: Context, descriptor: TextureDescriptor) {
    const { width, height, levels, faces, magnify, minify } = descriptor;
    const layout = new TexelLayout(descriptor);
    // V8 copies into shared memory byte by byte unless both sides are aligned to 8. Rows start one texel in.
    const headerBytes = roundUp(Texture.BYTES + (levels + 1) * Level.BYTES, 64) + 4 * (layout.texelWords % 2);
    super(context, headerBytes + 4 * layout.words, `a ${width}×${height} texture`);
    this.descriptor = faces === 6 ? { ...descriptor, wrapS: 'clamp', wrapT: 'clamp' } : descriptor;
    this.needsLevel = levels > 1 || magnify !== minify;
    this.#layout = layout;
    this.#texels = this.address + headerBytes;

    this.setFields(Texture, {
      width,
      height,
      levels,
      faces,
      format: FORMATS[descriptor.format],
      texels: this.#texels,
      wrapS: WRAPS[this.descriptor.wrapS],
      wrapT: WRAPS[this.descriptor.wrapT],
      magnifyNearest: magnify === 'nearest',
      minifyNearest: minify === 'nearest',
      mipmapNearest: descriptor.mipmap === 'nearest',
      needsLevel: this.needsLevel,
      compare: ORDERINGS[descriptor.compare],
    });
    const { ints, floats } = context.heap;
    [...layout.levels, layout.levels[levels - 1]].forEach((level, index) => {
      const at = (this.address + Texture.BYTES + index * Level.BYTES) / 4;
      floats[at + Level.width] = level.width * 256;
      floats[at + Level.height] = level.height * 256;
      ints[at + Level.pitch] = level.pitch;
      ints[at + Level.start] = level.start;
    });
  }

  get sampler(): JsSampler {
    return new KernelSampler(this.context, this);
  }

  write(face: number, level: number, region: Rect, texels: Uint8Array | Float32Array): void {
    this.settle();
    const rowLength = texels.length / region.height;
    for (let y = 0; y < region.height; y++) {
      const row = texels.subarray(y * rowLength, (y + 1) * rowLength);
      this.#writeRow(this.#wordAt(level, face, region.x, region.y + y), row);
    }
    this.#finishLevel(level);
  }

  copy(face: number, source: Target): void {
    const target = source as WasmTarget;
    target.finish();
    this.settle();
    const { width, height, pitch } = this.#layout.levels[0];
    if (this.descriptor.format === 'depth') {
      this.context.kernel.copyDepth(target.address, 4 * this.#wordAt(0, face, 0, height - 1), -pitch);
    } else {
      for (let y = 0; y < height; y++) {
        const start = target.image + 4 * width * (height - 1 - y);
        this.#writeRow(this.#wordAt(0, face, 0, y), this.context.heap.bytes.subarray(start, start + 4 * width));
      }
    }
    this.#finishLevel(0);
  }

  generateMipmaps(): void {
    this.settle();
    const { kernel } = this.context;
    for (let level = 1; level < this.descriptor.levels; level++) {
      for (let face = 0; face < this.descriptor.faces; face++) {
        for (let y = 0; y < this.#layout.levels[level].height; y++) kernel.downsampleRow(this.address, level, face, y);
      }
      this.#finishLevel(level);
    }
  }

  #wordAt(level: number, face: number, x: number, y: number): number {
    return this.#texels / 4 + this.#layout.wordAt(level, face, x, y);
  }

  #writeRow(firstWord: number, row: Uint8Array | Float32Array): void {
    const { heap, kernel, linearTable } = this.context;
    if (row instanceof Float32Array) heap.floats.set(row, firstWord);
    else if (this.descriptor.format === 'srgba8') {
      heap.bytes.set(row, 4 * firstWord + row.length);
      kernel.expandSrgbRow(4 * firstWord, row.length / 4, linearTable);
    } else heap.bytes.set(row, 4 * firstWord);
  }

  #finishLevel(level: number): void {
    fillBorders(this.context.heap.ints.subarray(this.#texels / 4), this.#layout, this.descriptor, level);
  }
}
