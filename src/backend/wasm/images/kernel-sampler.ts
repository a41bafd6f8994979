// The kernel's sampler, one sample at a time, for shaders that run as JavaScript. Pixel history reads textures through
// it, so it needs no copy of them and sees the very values that the frame did.

import type { JsSampler } from '../../../core/js-shader.js';
import { FORM_RGBA, ROW_BYTES } from '../../../core/shader-abi.js';
import { Layout, Texture } from '../layout.generated.js';
import type { Engine } from '../stored.js';
import type { WasmView } from './view.js';

const VECTOR_BYTES = 16;
/** Four rows for the result, and then one with a vector for each operand. */
export const SAMPLE_BYTES = 5 * ROW_BYTES;

export class KernelSampler implements JsSampler {
  readonly width: number;
  readonly height: number;
  readonly layers: number;
  readonly levels: number;
  readonly mipmapNearest: boolean;
  readonly needsLevel: boolean;
  readonly minLod: number;
  readonly maxLod: number;

  u = 0;
  v = 0;
  layer = 0;
  reference = 0;
  level = 0;
  dudx = 0;
  dvdx = 0;
  dudy = 0;
  dvdy = 0;
  bias = 0;

  red = 0;
  green = 0;
  blue = 0;
  alpha = 0;

  readonly #engine: Engine;
  readonly #rows: number;
  readonly #texture: number;
  readonly #isVolume: boolean;
  readonly #hasIntegers: boolean;
  #operandCount = 0;

  constructor(engine: Engine, rows: number, { address, needsLevel }: WasmView) {
    const { ints, floats } = engine.heap;
    const at = address / 4;
    this.#engine = engine;
    this.#rows = rows;
    this.#texture = address;
    this.#isVolume = ints[at + Texture.isVolume] !== 0;
    this.#hasIntegers = ints[at + Texture.layout] === Layout.Word4;
    this.width = ints[at + Texture.width];
    this.height = ints[at + Texture.height];
    this.layers = ints[at + Texture.layers];
    this.levels = ints[at + Texture.levels];
    this.mipmapNearest = ints[at + Texture.mipmapNearest] !== 0;
    this.needsLevel = needsLevel;
    this.minLod = floats[at + Texture.minLod];
    this.maxLod = floats[at + Texture.maxLod];
  }

  sampleLevel(compares: boolean): void {
    this.#engine.kernel.sampleLevel(
      this.#texture,
      ...this.#place(compares),
      this.#float(this.level),
      this.#rows,
      1,
      FORM_RGBA,
    );
    this.#takeResult();
  }

  sampleGradients(compares: boolean): void {
    const [dudx, dvdx, dudy, dvdy, bias] = [this.dudx, this.dvdx, this.dudy, this.dvdy, this.bias].map(
      this.#float,
      this,
    );
    const place = this.#place(compares);
    this.#engine.kernel.sampleGradients(
      this.#texture,
      ...place,
      dudx,
      dvdx,
      dudy,
      dvdy,
      bias,
      this.#rows,
      1,
      FORM_RGBA,
    );
    this.#takeResult();
  }

  fetchTexel(x: number, y: number, layer: number, level: number): void {
    const [xs, ys, layers, levels] = [x, y, layer, level].map(this.#integer, this);
    this.#engine.kernel.fetchTexel(this.#texture, xs, ys, layers, levels, this.#rows, 1);
    this.#takeResult();
  }

  #place(compares: boolean): [u: number, v: number, layer: number, reference: number] {
    const layer = this.#isVolume ? this.#float(this.layer) : this.#integer(this.layer);
    return [this.#float(this.u), this.#float(this.v), layer, compares ? this.#float(this.reference) : 0];
  }

  #float(value: number): number {
    return this.#operand(this.#engine.heap.floats, value);
  }

  #integer(value: number): number {
    return this.#operand(this.#engine.heap.ints, value);
  }

  /** Fills the next vector, and gives its address. */
  #operand(words: Int32Array | Float32Array, value: number): number {
    const address = this.#rows + 4 * ROW_BYTES + this.#operandCount++ * VECTOR_BYTES;
    words.fill(value, address / 4, (address + VECTOR_BYTES) / 4);
    return address;
  }

  #takeResult(): void {
    const { ints, floats } = this.#engine.heap;
    const words = this.#hasIntegers ? ints : floats;
    [this.red, this.green, this.blue, this.alpha] = [0, 1, 2, 3].map(
      (row) => words[(this.#rows + row * ROW_BYTES) / 4],
    );
    this.#operandCount = 0;
  }
}
