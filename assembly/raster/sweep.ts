// Reads the visibility buffer into two lists: runs of quads that lie in one triangle, and single pixels. Pixels of
// different triangles can share a vector, so small triangles waste no lanes.

import { Scratch } from '../scratch';
import { column0, column1, column2, column3, firstLane, ints, or3, zipHigh, zipLow } from '../simd/lanes';
import { addressOf, slice } from '../simd/slice';
import { TILE_SIZE } from '../surface';
import { Entries, entry, idOf } from './fragments';
import { byteOffset, ID_NEEDS_QUADS, loadQuad, pixelAt, quadPixels, rowBytes, Tile } from './tile';
import { isMultisampled, samples } from './variants';

export function sweep<Samples>(tile: Tile): void {
  const runs = Scratch.runs;
  const pixels = Scratch.pixels;
  const ids = tile.ids;
  const needsQuads = tile.pendingNeedsQuads;
  // The flag that keeps an id out of the pixel list, if any id has it.
  const quadFlag = ints(needsQuads ? ID_NEEDS_QUADS : 0);
  let runCount = 0;
  let pixelCount = 0;

  for (let y = tile.firstPendingRow & ~1, lastRow = tile.lastPendingRow; y <= lastRow; y += 2) {
    const onlyId = onlyIdOfRows<Samples>(ids + byteOffset<Samples>(pixelAt(0, y)));
    if (onlyId > 0) runs[runCount++] = entry(onlyId, pixelAt(0, y), TILE_SIZE >> 1);
    if (onlyId >= 0) continue;

    const rowEnd = pixelAt(0, y) + TILE_SIZE;
    let runId = 0;
    let runStart = pixelAt(0, y);
    for (let pixel = runStart; pixel < rowEnd; pixel += 2) {
      const address = ids + byteOffset<Samples>(pixel);
      const below = address + rowBytes<Samples>();
      // With one sample, all four are the quad. With four, each is one of its pixels.
      const first = isMultisampled<Samples>() ? v128.load(address) : loadQuad(address);
      const second = isMultisampled<Samples>() ? v128.load(address + 16) : first;
      const third = isMultisampled<Samples>() ? v128.load(below) : first;
      const fourth = isMultisampled<Samples>() ? v128.load(below + 16) : first;
      if (areAll<Samples>(ints(runId), first, second, third, fourth)) continue;

      if (runId) runs[runCount++] = entry(runId, runStart, (pixel - runStart) >> 1);
      runId = firstLane(first);
      runStart = pixel;
      if (areAll<Samples>(ints(runId), first, second, third, fourth)) continue;

      runId = 0;
      if (needsQuads) runCount = listPartialQuads<Samples>(address, pixel, runs, runCount);
      const quad = quadPixels(pixel);
      const ids0 = isMultisampled<Samples>() ? column0(first, second, third, fourth) : first;
      const own = without(ids0, quadFlag);
      pixelCount = i32x4.all_true(own)
        ? listAll(own, quad, pixels, pixelCount)
        : listSome(own, quad, pixels, pixelCount);
      if (!isMultisampled<Samples>()) continue;

      // Each further sample of the four pixels, where it shows a triangle that the earlier ones do not.
      const ids1 = column1(first, second, third, fourth);
      const ids2 = column2(first, second, third, fourth);
      const ids3 = column3(first, second, third, fourth);
      const seen2 = v128.or(i32x4.eq(ids2, ids0), i32x4.eq(ids2, ids1));
      const seen3 = or3(i32x4.eq(ids3, ids0), i32x4.eq(ids3, ids1), i32x4.eq(ids3, ids2));
      pixelCount = listSome(without(v128.andnot(ids1, i32x4.eq(ids1, ids0)), quadFlag), quad, pixels, pixelCount);
      pixelCount = listSome(without(v128.andnot(ids2, seen2), quadFlag), quad, pixels, pixelCount);
      pixelCount = listSome(without(v128.andnot(ids3, seen3), quadFlag), quad, pixels, pixelCount);
    }
    if (runId) runs[runCount++] = entry(runId, runStart, (rowEnd - runStart) >> 1);
  }
  tile.visibleRuns = runCount;
  tile.visiblePixels = pixelCount;
}

/** The id that fills two rows, which may be 0; or -1 if they hold several. */
function onlyIdOfRows<Samples>(address: usize): i32 {
  const end = address + 2 * rowBytes<Samples>();
  const id = load<i32>(address);
  if (id !== load<i32>(end - 4)) return -1;
  let differences = ints(0);
  for (let at = address; at < end; at += 64) {
    const three = or3(v128.xor(v128.load(at), ints(id)), v128.xor(v128.load(at, 16), ints(id)), differences);
    differences = or3(v128.xor(v128.load(at, 32), ints(id)), v128.xor(v128.load(at, 48), ints(id)), three);
  }
  return v128.any_true(differences) ? -1 : id;
}

function areAll<Samples>(id: v128, first: v128, second: v128, third: v128, fourth: v128): bool {
  const differences = v128.xor(first, id);
  if (!isMultisampled<Samples>()) return !v128.any_true(differences);
  return !v128.any_true(v128.or(differences, or3(v128.xor(second, id), v128.xor(third, id), v128.xor(fourth, id))));
}

function without(ids: v128, flag: v128): v128 {
  return v128.and(ids, i32x4.eq(v128.and(ids, flag), ints(0)));
}

/** Adds four pixels, and gives the new count. */
function listAll(ids: v128, pixels: v128, list: Entries, count: i32): i32 {
  const start = addressOf(list.from(count));
  v128.store(start, zipLow(ids, pixels));
  v128.store(start + 16, zipHigh(ids, pixels));
  return count + 4;
}

/** Adds the lanes that have an id, with no branch: one without is overwritten by the next. */
function listSome(ids: v128, pixels: v128, list: Entries, count: i32): i32 {
  const one = listPixel(i64x2.extract_lane(zipLow(ids, pixels), 0), list, count);
  const two = listPixel(i64x2.extract_lane(zipLow(ids, pixels), 1), list, one);
  const three = listPixel(i64x2.extract_lane(zipHigh(ids, pixels), 0), list, two);
  return listPixel(i64x2.extract_lane(zipHigh(ids, pixels), 1), list, three);
}

function listPixel(pixel: i64, list: Entries, count: i32): i32 {
  list[count] = pixel;
  return count + i32(idOf(pixel) !== 0);
}

/** Adds the quad once for each triangle in it that needs whole quads, and gives the new count. */
function listPartialQuads<Samples>(address: usize, pixel: i32, runs: Entries, count: i32): i32 {
  const first = count;
  const perRow = 2 * samples<Samples>();
  for (let i = 0, previous = 0; i < 2 * perRow; i++) {
    const id = slice<i32>(address + byteOffset<Samples>(pixelAt(0, i32(i >= perRow))))[i & (perRow - 1)];
    if (id === previous || !(id & ID_NEEDS_QUADS)) continue;
    previous = id;
    let listed = first;
    while (listed < count && idOf(runs[listed]) !== id) listed++;
    if (listed === count) runs[count++] = entry(id, pixel, 1);
  }
  return count;
}
