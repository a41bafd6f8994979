import type { Target as BackendTarget } from '../../core/backend/index.js';
import type { Color } from '../../core/image.js';
import { roundUp } from './heap.js';
import { Target, TILE_SIZE, TILE_WORDS } from './layout.generated.js';
import { type Context, Stored } from './stored.js';

const HEADER_BYTES = roundUp(Target.BYTES, 64);

function packColor(color: Color): number {
  return color.reduce(
    (packed, channel, i) => packed | (Math.round(Math.min(1, Math.max(0, channel)) * 255) << (8 * i)),
    0,
  );
}

export class WasmTarget extends Stored implements BackendTarget {
  readonly width: number;
  readonly height: number;
  readonly tileCount: number;
  /** The address of the resolved picture. */
  readonly image: number;
  /** A clear waits for the next pass, which does it tile by tile, in the cache. */
  clearColor: number | undefined = 0;
  clearDepth: number | undefined = 1;
  readonly #finish: (target: WasmTarget) => void;

  /** `finish` brings a target up to date. */
  constructor(context: Context, width: number, height: number, samples: number, finish: (target: WasmTarget) => void) {
    const tileColumns = Math.ceil(width / TILE_SIZE);
    const tileCount = tileColumns * Math.ceil(height / TILE_SIZE);
    const bufferBytes = 4 * TILE_WORDS * samples * tileCount;
    super(context, HEADER_BYTES + 2 * bufferBytes + 4 * width * height, `a ${width}×${height} frame`);
    this.width = width;
    this.height = height;
    this.tileCount = tileCount;
    this.#finish = finish;
    const color = this.address + HEADER_BYTES;
    const depth = color + bufferBytes;
    this.image = depth + bufferBytes;
    this.setFields(Target, { width, height, samples, tileColumns, tileCount, color, depth, image: this.image });
  }

  clear(color: Color | undefined, depth: number | undefined): void {
    this.settle();
    if (color) this.clearColor = packColor(color);
    this.clearDepth = depth ?? this.clearDepth;
  }

  finish(): void {
    this.#finish(this);
  }

  readColor(rgba: Uint8ClampedArray): void {
    this.finish();
    rgba.set(new Uint8ClampedArray(this.context.heap.memory.buffer, this.image, 4 * this.width * this.height));
  }

  readPixel(x: number, y: number): { color: number; depth: number } {
    this.finish();
    const { ints, floats } = this.context.heap;
    const [depths, samples] = [Target.depth, Target.samples].map((field) => ints[this.address / 4 + field]);
    const tile = Math.floor(y / TILE_SIZE) * Math.ceil(this.width / TILE_SIZE) + Math.floor(x / TILE_SIZE);
    const pixel = tile * TILE_WORDS + (y % TILE_SIZE) * TILE_SIZE + (x % TILE_SIZE);
    const depth = Math.min(Math.max(floats[depths / 4 + pixel * samples], 0), 1);
    return { color: ints[this.image / 4 + y * this.width + x], depth };
  }

  readDepth(depths: Float32Array): void {
    this.finish();
    const { heap, kernel } = this.context;
    const count = this.width * this.height;
    const rows = heap.allocate(4 * count, 'reading depth');
    kernel.copyDepth(this.address, rows.address, this.width);
    depths.set(new Float32Array(heap.memory.buffer, rows.address, count));
    heap.free(rows);
  }
}
