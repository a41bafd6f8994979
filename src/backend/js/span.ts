import { LIMITS } from '../../core/limits.js';

/** The pixels of a triangle in one row. They go through each stage together, so that every stage is one tight loop. */
export class Span {
  y = 0;
  start = 0;
  /** Just outside the span. */
  end = 0;

  // The rest is indexed by x.

  /** A bit for each sample that is still to be written, and for each that passed the stencil test. */
  readonly masks = new Uint8Array(LIMITS.size);
  readonly passedStencil = new Uint8Array(LIMITS.size);
  /** At the pixel's centre: w, and the perspective-correct barycentric weights of the second and third vertex. */
  readonly w = new Float64Array(LIMITS.size);
  readonly b = new Float64Array(LIMITS.size);
  readonly c = new Float64Array(LIMITS.size);
  /** What the shader gave: gl_FragDepth, and `colorsPerPixel` numbers, four for each output. */
  readonly depths = new Float32Array(LIMITS.size);
  colors = new Float64Array(0);
  colorsPerPixel = 0;
  /** Or its only colour, as RGBA8. */
  readonly packedColors = new Int32Array(LIMITS.size);

  /** Makes room for a shader's outputs, in the pixels left of `right`. */
  fit(outputs: number, right: number): void {
    this.colorsPerPixel = 4 * outputs;
    if (this.colors.length < this.colorsPerPixel * right) this.colors = new Float64Array(this.colorsPerPixel * right);
  }

  /** Drops the pixels at either end that have no sample left. Returns whether any pixel remains. */
  trim(): boolean {
    const { masks } = this;
    let { start, end } = this;
    while (start < end && masks[start] === 0) start++;
    while (start < end && masks[end - 1] === 0) end--;
    this.start = start;
    this.end = end;
    return start < end;
  }

  /** Grows to `start`..`end`, by pixels that have no sample to write. */
  pad(start: number, end: number): void {
    for (let x = start; x < end; x++) if (x < this.start || x >= this.end) this.masks[x] = 0;
    this.start = start;
    this.end = end;
  }

  countSamples(): number {
    let count = 0;
    for (let x = this.start; x < this.end; x++) for (let mask = this.masks[x]; mask > 0; mask >>= 1) count += mask & 1;
    return count;
  }
}
