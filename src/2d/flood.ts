// Seed fills, a span at a time: paint the run of pixels around the seed, then look along the rows above and below it
// for more runs. A stack of painted spans stands in for recursion, which a large region would overflow.

import type { Color, Image } from '../core/image.js';
import { allocate, oneOf } from '../core/validate.js';
import { checkObservable, type Observable, pixelIndex } from './arguments.js';
import { Painter, pack, type Span } from './painter.js';

export interface SeedFillOptions extends Observable<Span> {
  /** Default 4. With 8, the fill also passes between pixels that touch at a corner. */
  connectivity?: 4 | 8;
}

const OPTIONS = new Set<keyof SeedFillOptions>(['connectivity', 'onStep']);

/** Repaints the connected pixels that have exactly the colour of pixel (x, y). */
export function floodFill(image: Image, x: number, y: number, color: Color, options: SeedFillOptions = {}): void {
  const painter = new Painter(image, color);
  checkSeed('floodFill', x, y, options);
  if (!painter.contains(x, y)) return;
  const target = painter.read(y * painter.width + x);
  // Otherwise painting a pixel takes it out of the region, so the image itself records where the fill has been.
  if (target === painter.color) return;
  spread(painter, x, y, options, (pixel) => painter.read(pixel) === target);
}

/** Repaints every pixel that can be reached from (x, y) without stepping on `boundaryColor`. */
export function boundaryFill(
  image: Image,
  x: number,
  y: number,
  color: Color,
  boundaryColor: Color,
  options: SeedFillOptions = {},
): void {
  const painter = new Painter(image, color);
  const boundary = pack('boundaryColor', boundaryColor);
  checkSeed('boundaryFill', x, y, options);
  if (!painter.contains(x, y)) return;
  // Taking the fill colour to mean "visited" would stop the fill at pixels that already had it.
  const visited = allocate('a fill mask', Uint8Array, painter.width * painter.height);
  spread(painter, x, y, options, (pixel) => !visited[pixel] && painter.read(pixel) !== boundary, visited);
}

/** `isOpen` tells whether a pixel, by its number, is in the region and not yet painted. */
function spread(
  painter: Painter,
  seedX: number,
  seedY: number,
  { connectivity, onStep }: SeedFillOptions,
  isOpen: (pixel: number) => boolean,
  visited?: Uint8Array,
): void {
  const { width, height } = painter;
  const diagonal = connectivity === 8 ? 1 : 0;
  const pending = new SpanStack();

  /** Paints the runs of row `y` that have a pixel from `start` up to `end`. */
  const paintRuns = (y: number, start: number, end: number) => {
    const row = y * width;
    for (let x = Math.max(start, 0); x < Math.min(end, width); x++) {
      if (!isOpen(row + x)) continue;
      let left = x;
      let right = x + 1;
      while (left > 0 && isOpen(row + left - 1)) left--;
      while (right < width && isOpen(row + right)) right++;
      painter.span(y, left, right);
      visited?.fill(1, row + left, row + right);
      onStep?.({ y, left, right });
      pending.push(y, left, right);
      x = right;
    }
  };

  paintRuns(seedY, seedX, seedX + 1);
  while (!pending.isEmpty) {
    const { y, left, right } = pending.pop();
    if (y > 0) paintRuns(y - 1, left - diagonal, right + diagonal);
    if (y < height - 1) paintRuns(y + 1, left - diagonal, right + diagonal);
  }
}

/** Six bytes a span, because a chequered image can leave millions waiting. */
class SpanStack {
  #values = new Uint16Array(3 * 8);
  #length = 0;

  get isEmpty(): boolean {
    return this.#length === 0;
  }

  push(y: number, left: number, right: number): void {
    if (this.#length === this.#values.length) {
      const larger = allocate<Uint16Array<ArrayBuffer>>('a fill stack', Uint16Array, 2 * this.#length);
      larger.set(this.#values);
      this.#values = larger;
    }
    this.#values[this.#length++] = y;
    this.#values[this.#length++] = left;
    this.#values[this.#length++] = right;
  }

  pop(): Span {
    this.#length -= 3;
    const at = this.#length;
    return { y: this.#values[at], left: this.#values[at + 1], right: this.#values[at + 2] };
  }
}

function checkSeed(owner: string, x: number, y: number, options: SeedFillOptions): void {
  pixelIndex('x', x);
  pixelIndex('y', y);
  checkObservable(owner, options, OPTIONS);
  const { connectivity = 4 } = options;
  oneOf('connectivity', connectivity, [4, 8]);
}
