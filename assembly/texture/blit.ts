// Fills a rectangle of one surface from another. Its rows count from the top, and the host has worked out a BlitSource for
// each of them and for each column, all inside the source.

import { ROW_BYTES } from '../../src/core/shader-abi';
import { fitToHalves } from '../simd/half';
import { floats, ints } from '../simd/lanes';
import { addressOf, Slice, structAt } from '../simd/slice';
import { Layout, Surface, TILE_SHIFT, TILE_SIZE } from '../surface';
import { blankPixel, convertPixels, readPixel, writePixel } from './pixels';
import { resolveRun } from './resolve';
import { SamplerRow, samplerRow } from './scratch';
import { BlitSource } from './texture';
import { mixWeighted } from './weights';

/** `memory.copy` is a call out of the kernel, and slow on shared memory. */
function copyRun(to: usize, from: usize, bytes: i32): void {
  let at = 0;
  for (; at + 16 <= bytes; at += 16) v128.store(to + at, v128.load(from + at));
  for (; at < bytes; at += 4) store<i32>(to + at, load<i32>(from + at));
}

/** How many pixels follow each other in memory from a column on, if the row is long enough. */
function runFrom(surface: Surface, x: i32): i32 {
  return surface.isTiled ? TILE_SIZE - (x & (TILE_SIZE - 1)) : surface.width;
}

/** For pixels that keep their format, and their order in a row. */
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
      const source = from.pixelAt(sourceLeft + x, sourceY);
      const target = to.pixelAt(left + x, top + y);
      if (from.samples > 1) resolveRun(to.layout, to.half !== 0, source, target, run);
      else copyRun(target, source, run * to.pixelBytes);
      x += run;
    }
  }
}

// Other blits go in runs of pixels, each within one row of one tile, through a row of vectors. The type parameter `Pixel`
// is as large as one of a colour layout, and gives that layout loops of its own; `AnyPixel` stands for the others.

if (TILE_SIZE * 16 > ROW_BYTES) ERROR('a run does not fit a row');

type AnyPixel = u8;

function layoutOf<Pixel>(surface: Surface): Layout {
  if (sizeof<Pixel>() === sizeof<AnyPixel>()) return surface.layout;
  return sizeof<Pixel>() === 4 ? Layout.Byte4 : sizeof<Pixel>() === 8 ? Layout.Short4 : Layout.Float4;
}

/** From colours with one sample, which lie in rows. `offset` is in bytes from the surface. */
function filterRun<Pixel>(
  from: Surface,
  offset: i32,
  columns: usize,
  row: BlitSource,
  pixels: Slice<v128>,
  count: i32,
): void {
  const layout = layoutOf<Pixel>(from);
  const first = from.pixelAt(0, row.first) + offset;
  const second = from.pixelAt(0, row.second) + offset;
  const weightY = floats(row.weight);
  for (let i = 0; i < count; i++) {
    const column = structAt<BlitSource>(columns, i);
    const left = column.first * sizeof<Pixel>();
    const right = column.second * sizeof<Pixel>();
    const weightX = floats(column.weight);
    pixels[i] = mixWeighted(
      mixWeighted(readPixel(layout, first + left), readPixel(layout, first + right), weightX),
      mixWeighted(readPixel(layout, second + left), readPixel(layout, second + right), weightX),
      weightY,
    );
  }
}

function pickRun<Pixel>(from: Surface, columns: usize, row: BlitSource, pixels: Slice<v128>, count: i32): void {
  const layout = layoutOf<Pixel>(from);
  const start = from.pixelAt(0, row.first);
  const pixelBytes = from.pixelBytes;
  const tileStep = from.tileStep;
  for (let i = 0; i < count; i++) {
    const x = structAt<BlitSource>(columns, i).first;
    pixels[i] = readPixel(layout, start + (x >> TILE_SHIFT) * tileStep + (x & (TILE_SIZE - 1)) * pixelBytes);
  }
}

function pickResolvedRun(from: Surface, columns: usize, row: BlitSource, pixels: Slice<v128>, count: i32): void {
  for (let i = 0; i < count; i++) {
    const samples = from.pixelAt(structAt<BlitSource>(columns, i).first, row.first);
    resolveRun(from.layout, false, samples, pixels.addressOf(i), 1);
    pixels[i] = readPixel(from.layout, pixels.addressOf(i));
  }
}

function readRun(
  from: Surface,
  filters: bool,
  offset: i32,
  columns: usize,
  row: BlitSource,
  pixels: Slice<v128>,
  count: i32,
): void {
  const layout = from.layout;
  if (!filters) {
    if (from.samples > 1) pickResolvedRun(from, columns, row, pixels, count);
    else if (layout === Layout.Byte4) pickRun<u32>(from, columns, row, pixels, count);
    else pickRun<AnyPixel>(from, columns, row, pixels, count);
  } else if (layout === Layout.Byte4) filterRun<u32>(from, offset, columns, row, pixels, count);
  else if (layout === Layout.Short4) filterRun<u64>(from, offset, columns, row, pixels, count);
  else filterRun<v128>(from, offset, columns, row, pixels, count);
}

function writeRun<Pixel>(to: Surface, address: usize, pixels: Slice<v128>, count: i32): void {
  const layout = layoutOf<Pixel>(to);
  const pixelBytes = to.pixelBytes;
  const blank = blankPixel(layout);
  const hasChannel = i32x4.lt_s(i32x4(0, 1, 2, 3), ints(to.channels));
  for (let i = 0; i < count; i++)
    writePixel(layout, address + i * pixelBytes, v128.bitselect(pixels[i], blank, hasChannel));
}

function storeRun(from: Layout, to: Surface, address: usize, pixels: Slice<v128>, count: i32): void {
  const layout = to.layout;
  if (from !== layout) convertPixels(from, layout, pixels, count);
  if (to.half) for (let i = 0; i < count; i++) pixels[i] = fitToHalves(pixels[i], to.unsigned);
  if (layout === Layout.Byte4) writeRun<u32>(to, address, pixels, count);
  else if (layout === Layout.Short4) writeRun<u64>(to, address, pixels, count);
  else writeRun<AnyPixel>(to, address, pixels, count);
}

/** For any blit. For a volume's mipmaps it also mixes in the slice that lies `nextSlice` bytes on, by `sliceWeight`. */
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
  const pixels = samplerRow(SamplerRow.Partial);
  const behind = samplerRow(SamplerRow.Partial + 1);
  for (let y = 0; y < height; y++) {
    const row = structAt<BlitSource>(rows, y);
    for (let x = 0; x < width; ) {
      const count = min(width - x, TILE_SIZE - ((left + x) & (TILE_SIZE - 1)));
      const sources = addressOf(structAt<BlitSource>(columns, x));
      readRun(from, filters, 0, sources, row, pixels, count);
      if (sliceWeight > 0) {
        readRun(from, filters, nextSlice, sources, row, behind, count);
        for (let i = 0; i < count; i++) pixels[i] = mixWeighted(pixels[i], behind[i], floats(sliceWeight));
      }
      storeRun(from.layout, to, to.pixelAt(left + x, top + y), pixels, count);
      x += count;
    }
  }
}
