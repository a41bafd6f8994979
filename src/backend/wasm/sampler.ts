// The kernel's sampler, one sample at a time, for shaders that run as JavaScript. Pixel history reads textures through
// it, so it needs no copy of them and sees the very values that the frame did.

import type { JsSampler } from '../../core/js-shader.js';
import { ROW_BYTES } from '../../core/shader-abi.js';
import type { Context } from './stored.js';
import type { WasmTexture } from './texture.js';

const VECTOR_BYTES = 16;
/** Four rows for the result, and then a vector for each operand. */
export const SAMPLE_BYTES = 4 * ROW_BYTES + 4 * VECTOR_BYTES;

export class KernelSampler implements JsSampler {
  readonly width: number;
  readonly height: number;
  readonly levels: number;
  readonly mipmapNearest: boolean;
  readonly needsLevel: boolean;

  u = 0;
  v = 0;
  face = 0;
  level = 0;
  reference = 0;

  red = 0;
  green = 0;
  blue = 0;
  alpha = 0;

  readonly #context: Context;
  readonly #texture: number;

  constructor(context: Context, { address, descriptor, needsLevel }: WasmTexture) {
    this.#context = context;
    this.#texture = address;
    this.width = descriptor.width;
    this.height = descriptor.height;
    this.levels = descriptor.levels;
    this.mipmapNearest = descriptor.mipmap === 'nearest';
    this.needsLevel = needsLevel;
  }

  sampleColor(): void {
    this.#sample('sampleColor', this.level);
  }

  sampleShadow(): void {
    this.#sample('sampleShadow', this.reference);
  }

  fetchTexel(x: number, y: number, level: number): void {
    const { heap, kernel, sample } = this.#context;
    const [xs, ys, levels] = [x, y, level].map((value, index) => this.#operand(index, heap.ints, value));
    kernel.fetchTexel(this.#texture, xs, ys, levels, sample, 1);
    this.#takeResult();
  }

  #sample(method: 'sampleColor' | 'sampleShadow', last: number): void {
    const { heap, kernel, sample } = this.#context;
    const [u, v] = [this.#operand(0, heap.floats, this.u), this.#operand(1, heap.floats, this.v)];
    const face = this.#operand(2, heap.ints, this.face);
    kernel[method](this.#texture, u, v, face, this.#operand(3, heap.floats, last), sample, 1);
    this.#takeResult();
  }

  /** Fills a vector, and gives its address. */
  #operand(index: number, words: Int32Array | Float32Array, value: number): number {
    const address = this.#context.sample + 4 * ROW_BYTES + index * VECTOR_BYTES;
    words.fill(value, address / 4, (address + VECTOR_BYTES) / 4);
    return address;
  }

  #takeResult(): void {
    const { heap, sample } = this.#context;
    [this.red, this.green, this.blue, this.alpha] = [0, 1, 2, 3].map(
      (row) => heap.floats[(sample + row * ROW_BYTES) / 4],
    );
  }
}
