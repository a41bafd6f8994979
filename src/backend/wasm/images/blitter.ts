// Blits and mipmaps. The host works out where each column and each row comes from, and the kernel moves the pixels.

import type { Blit, Format, Rect } from '../../../core/backend/index.js';
import { Region } from '../heap.js';
import { BlitSource, Surface } from '../layout.generated.js';
import type { Engine } from '../stored.js';
import type { WasmImage } from './image.js';
import type { BlitArguments } from './kernel.js';

/** A start and a length, which may be negative. */
type Range = readonly [start: number, length: number];

/** Where the centre of each pixel of one range falls in another. */
function stretch([fromStart, fromLength]: Range, [toStart, toLength]: Range): (index: number) => number {
  return (index) => fromStart + ((index + 0.5 - toStart) * fromLength) / toLength;
}

/** The pixel at a place, or to filter, the two whose centres surround it. */
function sourceAt(place: number, size: number, filters: boolean): { first: number; second: number; weight: number } {
  const position = filters ? Math.min(Math.max(place - 0.5, 0), size - 1) : Math.floor(place);
  const first = Math.floor(position);
  return { first, second: Math.min(first + 1, size - 1), weight: position - first };
}

/** Leaves out the pixels at either end whose places are outside the source. */
function narrow(start: number, length: number, placeOf: (index: number) => number, size: number): Range {
  const isOutside = (index: number): boolean => placeOf(index) < 0 || placeOf(index) >= size;
  let first = start;
  let end = start + length;
  while (first < end && isOutside(first)) first++;
  while (first < end && isOutside(end - 1)) end--;
  return [first, end - first];
}

const keepsBits = (from: Format, to: Format): boolean =>
  from.layout === to.layout &&
  from.channels <= to.channels &&
  (from.half || !to.half) &&
  !(to.unsigned && !from.unsigned);

export class Blitter {
  readonly #engine: Engine;
  /** The addresses of the two `Surface` structs. */
  readonly #from: number;
  readonly #to: number;
  readonly #sources: Region;

  constructor(engine: Engine) {
    this.#engine = engine;
    this.#from = engine.heap.allocate(2 * Surface.BYTES, 'a blit').address;
    this.#to = this.#from + Surface.BYTES;
    this.#sources = new Region(engine.heap, 'a blit');
  }

  blit({ from, to, fromRect, toRect, filter, scissor }: Blit): void {
    const { kernel, pending } = this.#engine;
    const source = from.image as WasmImage;
    const target = to.image as WasmImage;
    if (source.writtenIn === pending.serial) pending.flush();
    target.settle();

    const size = source.layout.levels[from.level];
    const placeX = stretch([fromRect.x, fromRect.width], [toRect.x, toRect.width]);
    const placeY = stretch([fromRect.y, fromRect.height], [toRect.y, toRect.height]);
    const [x, width] = narrow(scissor.x, scissor.width, placeX, size.width);
    const [y, height] = narrow(scissor.y, scissor.height, placeY, size.height);
    if (width === 0 || height === 0) return;

    const scales = [fromRect.width / toRect.width, fromRect.height / toRect.height];
    const filters = filter === 'linear' && scales.some((scale) => Math.abs(scale) !== 1);
    const rect = { x, y, width, height };
    const blit = this.#layOut(size, target.layout.levels[to.level].height, rect, placeX, placeY, filters);
    source.describe(from.level, from.layer, this.#from);
    target.describe(to.level, to.layer, this.#to);
    const { format } = source.shape;
    if (!filters && scales[0] === 1 && keepsBits(format, target.shape.format)) kernel.copyPixels(...blit);
    else kernel.resamplePixels(...blit, filters, 0, 0);
    target.markWritten(to.level, { ...rect, layer: to.layer, layers: 1 });
  }

  /** Makes a level from the one before, as a linear blit of each layer would. */
  reduce(image: WasmImage, level: number): void {
    const { kernel } = this.#engine;
    const above = image.layout.levels[level - 1];
    const { width, height, layers } = image.layout.levels[level];
    const placeX = stretch([0, above.width], [0, width]);
    const placeY = stretch([0, above.height], [0, height]);
    const placeZ = stretch([0, above.layers], [0, layers]);
    const halves = above.width === 2 * width && above.height === 2 * height && above.layers === layers;

    for (let layer = 0; layer < layers; layer++) {
      const slice = sourceAt(placeZ(layer), above.layers, true);
      image.describe(level - 1, slice.first, this.#from);
      image.describe(level, layer, this.#to);
      const x = halves ? kernel.halvePixels(this.#from, this.#to) : 0;
      if (x === width) continue;
      const blit = this.#layOut(above, height, { x, y: 0, width: width - x, height }, placeX, placeY, true);
      kernel.resamplePixels(...blit, true, above.layerStep, slice.weight);
    }
  }

  /** Writes a `BlitSource` for each column and row of a rectangle, and turns the rows over, as the kernel counts them. */
  #layOut(
    source: { width: number; height: number },
    targetHeight: number,
    { x, y, width, height }: Rect,
    placeX: (x: number) => number,
    placeY: (y: number) => number,
    filters: boolean,
  ): BlitArguments {
    const columns = this.#sources.reserve((width + height) * BlitSource.BYTES);
    const { ints, floats } = this.#engine.heap;
    let at = columns / 4;
    const add = (first: number, second: number, weight: number): void => {
      ints[at + BlitSource.first] = first;
      ints[at + BlitSource.second] = second;
      floats[at + BlitSource.weight] = weight;
      at += BlitSource.BYTES / 4;
    };
    for (let column = x; column < x + width; column++) {
      const { first, second, weight } = sourceAt(placeX(column), source.width, filters);
      add(first, second, weight);
    }
    for (let row = y + height - 1; row >= y; row--) {
      const { first, second, weight } = sourceAt(placeY(row), source.height, filters);
      add(source.height - 1 - first, source.height - 1 - second, weight);
    }
    const rows = columns + width * BlitSource.BYTES;
    return [this.#from, this.#to, x, targetHeight - y - height, width, height, columns, rows];
  }
}
