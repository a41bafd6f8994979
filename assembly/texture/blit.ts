// Fills a rectangle of one surface from another. Its rows count from the top, and the host has worked out a BlitSource for
// each of them and for each column, all inside the source.

import { floats, ints } from '../simd/lanes';
import { structAt } from '../simd/slice';
import { Layout, Surface, TILE_SIZE } from '../surface';
import { blankPixel, convertPixel, readPixel, resolvePixel, unitOf, writePixel } from './pixels';
import { BlitSource } from './texture';
import { mixWeighted } from './weights';

/** `memory.copy` is a call out of the kernel, and slow on shared memory. */
function copyWords(to: usize, from: usize, bytes: i32): void {
  let at = 0;
  for (; at + 16 <= bytes; at += 16) v128.store(to + at, v128.load(from + at));
  for (; at < bytes; at += 4) store<i32>(to + at, load<i32>(from + at));
}

/** How many pixels follow each other in memory from a column on, if the row is long enough. */
function runFrom(surface: Surface, x: i32): i32 {
  return surface.isTiled ? TILE_SIZE - (x & (TILE_SIZE - 1)) : surface.width;
}

/** For pixels that keep their bits, and their order in a row. */
export function copyPixels(
  from: Surface,
  to: Surface,
  left: i32,
  top: i32,
  width: i32,
  height: i32,
  columns: usize,
  rows: usize,
): void {
  const sourceLeft = structAt<BlitSource>(columns, 0).first;
  for (let y = 0; y < height; y++) {
    const sourceY = structAt<BlitSource>(rows, y).first;
    for (let x = 0; x < width; ) {
      const run = min(width - x, min(runFrom(from, sourceLeft + x), runFrom(to, left + x)));
      copyWords(to.pixelAt(left + x, top + y), from.pixelAt(sourceLeft + x, sourceY), run * to.pixelBytes);
      x += run;
    }
  }
}

/** `first` and `second` are the starts of two rows. */
function bilinear(
  layout: Layout,
  pixelBytes: i32,
  column: BlitSource,
  first: usize,
  second: usize,
  weight: v128,
): v128 {
  const left = column.first * pixelBytes;
  const right = column.second * pixelBytes;
  const weightX = floats(column.weight);
  return mixWeighted(
    mixWeighted(readPixel(layout, first + left), readPixel(layout, first + right), weightX),
    mixWeighted(readPixel(layout, second + left), readPixel(layout, second + right), weightX),
    weight,
  );
}

/**
 * For any blit. One that `filters` is from colours with one sample, which lie in rows. For a volume's mipmaps it also mixes
 * in the slice that lies `nextSlice` bytes on, by `sliceWeight`.
 */
export function resamplePixels(
  from: Surface,
  to: Surface,
  left: i32,
  top: i32,
  width: i32,
  height: i32,
  columns: usize,
  rows: usize,
  filters: bool,
  nextSlice: i32,
  sliceWeight: f32,
): void {
  const layout = from.layout;
  const pixelBytes = from.pixelBytes;
  const resolves = from.samples > 1;
  const toLayout = to.layout;
  const half = to.half !== 0;
  const fromUnit = unitOf(layout);
  const toUnit = unitOf(toLayout);
  const blank = blankPixel(toLayout);
  const hasChannel = i32x4.lt_s(i32x4(0, 1, 2, 3), ints(to.channels));

  for (let y = 0; y < height; y++) {
    const row = structAt<BlitSource>(rows, y);
    const first = from.pixelAt(0, row.first);
    const second = from.pixelAt(0, row.second);
    const weightY = floats(row.weight);
    for (let x = 0; x < width; x++) {
      const column = structAt<BlitSource>(columns, x);
      let pixel: v128;
      if (filters) {
        pixel = bilinear(layout, pixelBytes, column, first, second, weightY);
        if (sliceWeight > 0) {
          const behind = bilinear(layout, pixelBytes, column, first + nextSlice, second + nextSlice, weightY);
          pixel = mixWeighted(pixel, behind, floats(sliceWeight));
        }
      } else {
        const address = from.pixelAt(column.first, row.first);
        pixel = resolves ? resolvePixel(layout, address, pixelBytes >> 2) : readPixel(layout, address);
      }
      if (layout !== toLayout) pixel = convertPixel(pixel, fromUnit, toLayout, toUnit);
      writePixel(toLayout, half, to.pixelAt(left + x, top + y), v128.bitselect(pixel, blank, hasChannel));
    }
  }
}
