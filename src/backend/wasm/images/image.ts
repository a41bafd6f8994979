import { type BackendImage, type Box, type ImageShape, LAYOUTS, type Texels } from '../../../core/backend/index.js';
import { Surface, TILE_SIZE } from '../layout.generated.js';
import { type Engine, Stored } from '../stored.js';
import type { Blitter } from './blitter.js';
import { updateBorders } from './borders.js';
import { KERNEL_LAYOUTS, TexelLayout } from './texel-layout.js';

/** What the images of one kernel share. */
export interface ImageTools {
  blitter: Blitter;
  /** The address of the linear short for each sRGB byte. */
  linearTable: number;
}

export class WasmImage extends Stored implements BackendImage {
  readonly shape: Readonly<ImageShape>;
  readonly layout: TexelLayout;
  readonly #tools: ImageTools;
  /** A bit for each level whose borders are out of date. They are filled only for a view that reads them. */
  #staleLevels = -1;

  constructor(engine: Engine, tools: ImageTools, shape: ImageShape) {
    const layout = new TexelLayout(shape);
    super(engine, layout.bytes, `a ${shape.width}×${shape.height} ${shape.sampled ? 'texture' : 'frame'}`);
    this.shape = { ...shape, format: { ...shape.format } };
    this.layout = layout;
    this.#tools = tools;
    const { layout: name, channels } = shape.format;
    if (name === 'float1' || channels < LAYOUTS[name].length) {
      engine.kernel.fillBlank(KERNEL_LAYOUTS[name], this.address, this.block.bytes / 16);
    }
  }

  /** With `y` from t = 0. */
  addressOf(level: number, layer: number, x: number, y: number): number {
    return this.address + this.layout.offsetOf(level, layer, x, y);
  }

  /** Writes the kernel's `Surface` struct at an address. */
  describe(level: number, layer: number, address: number): void {
    const { ints } = this.engine.heap;
    const { samples, format } = this.shape;
    const { width, height, topLeft, layerStep, rowStep, tileStep, tileRowStep } = this.layout.levels[level];
    const at = address / 4;
    ints[at + Surface.width] = width;
    ints[at + Surface.height] = height;
    ints[at + Surface.samples] = samples;
    ints[at + Surface.layout] = KERNEL_LAYOUTS[format.layout];
    ints[at + Surface.channels] = format.channels;
    ints[at + Surface.half] = Number(format.half);
    ints[at + Surface.unsigned] = format.unsigned ? 1 : 0;
    ints[at + Surface.isTiled] = Number(this.layout.isTiled);
    ints[at + Surface.address] = this.address + topLeft + layer * layerStep;
    ints[at + Surface.pixelBytes] = this.layout.pixelBytes;
    ints[at + Surface.rowStep] = rowStep;
    ints[at + Surface.tileStep] = tileStep;
    ints[at + Surface.tileRowStep] = tileRowStep;
  }

  write(level: number, box: Box, texels: Texels): void {
    this.settle();
    const { heap, kernel } = this.engine;
    const { data } = texels;
    const words = this.#words();
    const isSrgb = data.BYTES_PER_ELEMENT < words.BYTES_PER_ELEMENT;
    this.#forEachRun(level, box, texels, (address, index, length) => {
      const run = data.subarray(index, index + length);
      if (isSrgb) {
        heap.bytes.set(run, address + length);
        kernel.expandSrgbRow(address, length / 4, this.#tools.linearTable);
      } else words.set(run, address / words.BYTES_PER_ELEMENT);
    });
    this.markWritten(level, box);
  }

  read(level: number, box: Box, texels: Texels): void {
    // A read ends the frame, so no draw may be left to fail in the next.
    this.engine.pending.flush();
    this.finish();
    const { data } = texels;
    const words = this.#words();
    const isDepth = this.shape.format.layout === 'float1';
    this.#forEachRun(level, box, texels, (address, index, length) => {
      const first = address / words.BYTES_PER_ELEMENT;
      // A drawn depth can lie a rounding error outside 0..1.
      if (isDepth) for (let i = 0; i < length; i++) data[index + i] = Math.min(Math.max(words[first + i], 0), 1);
      else data.set(words.subarray(first, first + length), index);
    });
  }

  generateMipmaps(base: number, last: number): void {
    this.settle();
    for (let level = base + 1; level <= last; level++) {
      this.#tools.blitter.reduce(this, level);
      this.markDrawn(level);
    }
  }

  override finish(): void {
    super.finish();
  }

  /** Says that any of a level's texels may have changed. */
  markDrawn(level: number): void {
    this.#staleLevels |= 1 << level;
  }

  /** Says that those in a box have. */
  markWritten(level: number, box: Box): void {
    if (!(this.#staleLevels & (1 << level))) updateBorders(this.engine.heap.ints, this, level, box);
  }

  /** Brings the borders of some levels up to date, given a bit for each. */
  fillBorders(levels: number): void {
    const stale = levels & this.#staleLevels;
    if (stale === 0) return;
    this.#staleLevels &= ~stale;
    for (const [level, { width, height, layers }] of this.layout.levels.entries()) {
      if (stale & (1 << level)) this.markWritten(level, { x: 0, y: 0, layer: 0, width, height, layers });
    }
  }

  /** All of the memory, as the layout's array. */
  #words(): Texels['data'] {
    return new LAYOUTS[this.shape.format.layout].Words(this.engine.heap.bytes.buffer as ArrayBuffer);
  }

  /** Visits the parts of a box that lie in one piece both here and in `texels`, whose elements `index` and `length` count. */
  #forEachRun(
    level: number,
    box: Box,
    { start, rowPitch, layerPitch }: Texels,
    visit: (address: number, index: number, length: number) => void,
  ): void {
    const { isTiled, levels } = this.layout;
    const pixelLength = LAYOUTS[this.shape.format.layout].length * this.shape.samples;
    const rowLength = box.width * pixelLength;
    if (!isTiled && !this.shape.sampled && box.width === levels[level].width && rowPitch === -rowLength) {
      const top = box.height - 1;
      visit(this.addressOf(level, 0, 0, box.y + top), start + top * rowPitch, box.height * rowLength);
      return;
    }
    const { rowStep } = levels[level];
    for (let layer = 0; layer < box.layers; layer++) {
      const corner = this.addressOf(level, box.layer + layer, box.x, box.y);
      for (let y = 0; y < box.height; y++) {
        const index = start + layer * layerPitch + y * rowPitch;
        if (!isTiled) visit(corner - y * rowStep, index, rowLength);
        else {
          for (let x = 0, run = 0; x < box.width; x += run) {
            run = Math.min(box.width - x, TILE_SIZE - ((box.x + x) % TILE_SIZE));
            visit(this.addressOf(level, 0, box.x + x, box.y + y), index + x * pixelLength, run * pixelLength);
          }
        }
      }
    }
  }
}
