// Shades what the visibility buffer holds: each visible pixel once for each triangle that shows in it.

import { BATCH_VECTORS, ROW_COLOR } from '../../src/core/shader-abi';
import { DRAW_CURSORS, PENDING_DRAWS, PIXEL_LIST, QUAD_LIST, row, SORTED_LIST, scratch } from '../scratch';
import { ints, sumOfLanes } from '../simd/lanes';
import { addressOf, fillVectors, slice } from '../simd/slice';
import { Draw, TILE_SIZE } from '../state';
import { FragmentList, fragmentList } from './fragments';
import { shadePixels, shadeQuads } from './shade';
import { sweep } from './sweep';
import { byteOffset, loadQuad, pixelAt, quadPixel, storeQuad, Tile } from './tile';
import { FourSamples, isMultisampled, samples } from './variants';

/** Notes that a draw is about to write ids. */
export function addPendingDraw(tile: Tile, draw: Draw): void {
  const draws = slice<Draw>(scratch(PENDING_DRAWS));
  if (tile.pendingDraws > 0 && draws[tile.pendingDraws - 1] === draw) return;
  draws[tile.pendingDraws++] = draw;
  tile.pendingNeedsQuads |= draw.program.needsQuads;
}

export function resetPending(tile: Tile): void {
  tile.pendingDraws = 0;
  tile.pendingNeedsQuads = 0;
  tile.firstPendingRow = TILE_SIZE;
  tile.lastPendingRow = -1;
}

export function shadePending<Samples>(tile: Tile): void {
  if (tile.pendingDraws > 0) {
    sweep<Samples>(tile);
    shadeByDraw<Samples>(tile, fragmentList(scratch(QUAD_LIST)), tile.visibleQuads, true);
    shadeByDraw<Samples>(tile, fragmentList(scratch(PIXEL_LIST)), tile.visiblePixels, false);
    const rows = tile.lastPendingRow + 1 - tile.firstPendingRow;
    const firstId = tile.ids + byteOffset<Samples>(pixelAt(0, tile.firstPendingRow));
    fillVectors(firstId, (rows * TILE_SIZE * samples<Samples>()) / 4, ints(0));
  }
  resetPending(tile);
}

function shadeByDraw<Samples>(tile: Tile, list: FragmentList, count: i32, areQuads: bool): void {
  const draws = slice<Draw>(scratch(PENDING_DRAWS));
  if (tile.pendingDraws === 1) {
    shadeList<Samples>(tile, draws[0], list, count, areQuads);
    return;
  }
  const sorted = sortByDraw(tile, list, count);
  const ends = slice<i32>(scratch(DRAW_CURSORS));
  for (let i = 0, start = 0; i < tile.pendingDraws; i++) {
    const end = ends[draws[i].index];
    shadeList<Samples>(tile, draws[i], sorted.from(start), end - start, areQuads);
    start = (end + 3) & ~3;
  }
}

/** A counting sort. Each draw's entries start a new vector, and its cursor is left at their end. */
function sortByDraw(tile: Tile, list: FragmentList, count: i32): FragmentList {
  const draws = slice<Draw>(scratch(PENDING_DRAWS));
  const cursors = slice<i32>(scratch(DRAW_CURSORS));
  const sorted = fragmentList(scratch(SORTED_LIST));
  for (let i = 0; i < tile.pendingDraws; i++) cursors[draws[i].index] = 0;
  for (let i = 0; i < count; i++) cursors[list.triangle(i).draw.index]++;
  for (let i = 0, start = 0; i < tile.pendingDraws; i++) {
    const entries = cursors[draws[i].index];
    cursors[draws[i].index] = start;
    start += (entries + 3) & ~3;
  }
  for (let i = 0; i < count; i++) {
    const draw = list.triangle(i).draw.index;
    const place = cursors[draw];
    cursors[draw] = place + 1;
    sorted.set(place, list.ids[i], list.pixels[i]);
  }
  return sorted;
}

function shadeList<Samples>(tile: Tile, draw: Draw, list: FragmentList, count: i32, areQuads: bool): void {
  if (areQuads) {
    for (let first = 0; first < count; first += BATCH_VECTORS) {
      const quads = min(BATCH_VECTORS, count - first);
      shadeQuads(tile, draw, list.from(first), quads);
      if (isMultisampled<Samples>()) writeMultisampledQuads(tile, list.from(first), quads);
      else if (draw.program.needsQuads) writePartialQuads(tile, list.from(first), quads);
      else writeWholeQuads(tile, list.from(first), quads);
    }
    return;
  }
  for (let spare = count; spare & 3; spare++) list.set(spare, list.ids[count - 1], list.pixels[count - 1]);
  for (let first = 0; first < count; first += 4 * BATCH_VECTORS) {
    const pixels = min(4 * BATCH_VECTORS, count - first);
    shadePixels(tile, draw, list.from(first), (pixels + 3) >> 2);
    writePixels<Samples>(tile, list.from(first), pixels);
  }
  tile.fragments += count;
}

function writeWholeQuads(tile: Tile, quads: FragmentList, count: i32): void {
  const colors = row(ROW_COLOR);
  const buffer = tile.color;
  for (let i = 0; i < count; i++) storeQuad(buffer + 4 * quads.pixels[i], colors[i]);
  tile.fragments += 4 * count;
}

function writePartialQuads(tile: Tile, quads: FragmentList, count: i32): void {
  const colors = row(ROW_COLOR);
  let written = ints(0);
  for (let i = 0; i < count; i++) {
    const offset = 4 * quads.pixels[i];
    const isOwn = i32x4.eq(loadQuad(tile.ids + offset), quads.ids.splat(i));
    storeQuad(tile.color + offset, v128.bitselect(colors[i], loadQuad(tile.color + offset), isOwn));
    written = i32x4.sub(written, isOwn);
  }
  tile.fragments += sumOfLanes(written);
}

/** Colours the samples of a pixel that have this id, and tells whether any has. */
function writeSamples(tile: Tile, pixel: i32, id: v128, color: v128): bool {
  const offset = byteOffset<FourSamples>(pixel);
  const isOwn = i32x4.eq(v128.load(tile.ids + offset), id);
  v128.store(tile.color + offset, v128.bitselect(color, v128.load(tile.color + offset), isOwn));
  return v128.any_true(isOwn);
}

function writeMultisampledQuads(tile: Tile, quads: FragmentList, count: i32): void {
  const colors = slice<i32>(addressOf(row(ROW_COLOR)));
  let written = 0;
  for (let i = 0; i < 4 * count; i++) {
    written += i32(
      writeSamples(tile, quadPixel(quads.pixels[i >> 2], i & 3), quads.ids.splat(i >> 2), colors.splat(i)),
    );
  }
  tile.fragments += written;
}

function writePixels<Samples>(tile: Tile, list: FragmentList, count: i32): void {
  const colors = slice<i32>(addressOf(row(ROW_COLOR)));
  const buffer = slice<i32>(tile.color);
  for (let i = 0; i < count; i++) {
    if (isMultisampled<Samples>()) writeSamples(tile, list.pixels[i], list.ids.splat(i), colors.splat(i));
    else buffer[list.pixels[i]] = colors[i];
  }
}
