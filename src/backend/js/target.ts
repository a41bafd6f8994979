import type { Target } from '../../core/backend/index.js';
import type { Color } from '../../core/image.js';
import { allocate } from './memory.js';
import { packColor } from './numbers.js';

/** Rows run from the top, and a pixel's samples lie side by side. Its depths start at 0, so it needs a clear. */
export class JsTarget implements Target {
  readonly width: number;
  readonly height: number;
  readonly samples: 1 | 4;
  /** RGBA8, red in the low byte. */
  colors: Int32Array;
  depths: Float32Array;

  constructor(width: number, height: number, samples: 1 | 4) {
    this.width = width;
    this.height = height;
    this.samples = samples;
    this.colors = allocate(Int32Array, width * height * samples, `a ${width}×${height} colour buffer`);
    this.depths = allocate(Float32Array, width * height * samples, `a ${width}×${height} depth buffer`);
  }

  clear(color: Color | undefined, depth: number | undefined): void {
    if (color) this.colors.fill(packColor(Float64Array.from(color)));
    if (depth !== undefined) this.depths.fill(depth);
  }

  readColor(rgba: Uint8ClampedArray): void {
    const bytes = new Uint8ClampedArray(this.colors.buffer);
    if (this.samples === 1) {
      rgba.set(bytes);
      return;
    }
    for (let pixel = 0; pixel < this.width * this.height; pixel++) {
      for (let channel = 0; channel < 4; channel++) {
        const at = pixel * 16 + channel;
        rgba[pixel * 4 + channel] = (bytes[at] + bytes[at + 4] + bytes[at + 8] + bytes[at + 12] + 2) >> 2;
      }
    }
  }

  readPixel(x: number, y: number): { color: number; depth: number } {
    const { colors, depths, samples } = this;
    const start = (y * this.width + x) * samples;
    const words = colors.subarray(start, start + samples);
    const mean = (shift: number) => Math.round(words.reduce((sum, word) => sum + ((word >> shift) & 255), 0) / samples);
    return { color: mean(0) | (mean(8) << 8) | (mean(16) << 16) | (mean(24) << 24), depth: depths[start] };
  }

  readDepth(depths: Float32Array): void {
    for (let pixel = 0; pixel < this.width * this.height; pixel++) depths[pixel] = this.depths[pixel * this.samples];
  }

  dispose(): void {
    this.colors = new Int32Array(0);
    this.depths = new Float32Array(0);
  }
}
