// Reads the visibility buffer into two lists: quads that lie in one triangle, and single pixels. Pixels of different
// triangles can share a vector, so small triangles waste no lanes.

import { PIXEL_LIST, QUAD_LIST, scratch } from '../scratch';
import { allEqual, firstLane, ints, or3 } from '../simd/lanes';
import { slice } from '../simd/slice';
import { TILE_SIZE } from '../state';
import { FragmentList, fragmentList } from './fragments';
import { byteOffset, ID_NEEDS_QUADS, loadQuad, pixelAt, quadPixel, quadPixels, rowBytes, Tile } from './tile';
import { FourSamples, isMultisampled, samples } from './variants';

export function sweep<Samples>(tile: Tile): void {
  const quads = fragmentList(scratch(QUAD_LIST));
  const pixels = fragmentList(scratch(PIXEL_LIST));
  const ids = tile.ids;
  const needsQuads = tile.pendingNeedsQuads;
  let quadCount = 0;
  let pixelCount = 0;

  for (let y = tile.firstPendingRow & ~1, lastRow = tile.lastPendingRow; y <= lastRow; y += 2) {
    for (let pixel = pixelAt(0, y), end = pixel + TILE_SIZE; pixel < end; pixel += 2) {
      const address = ids + byteOffset<Samples>(pixel);
      const id = load<i32>(address);
      if (isAll<Samples>(address, v128.load32_splat(address))) {
        quads.set(quadCount, id, pixel);
        quadCount += i32(id !== 0);
        continue;
      }
      if (needsQuads) quadCount = listPartialQuads<Samples>(address, pixel, quads, quadCount);
      if (isMultisampled<Samples>()) {
        for (let lane = 0; lane < 4; lane++) {
          const own = quadPixel(pixel, lane);
          const found = withoutRepeats(v128.load(ids + byteOffset<FourSamples>(own)));
          pixelCount = listPixels(needsQuads ? withoutQuadIds(found) : found, ints(own), pixels, pixelCount);
        }
      } else {
        const found = loadQuad(address);
        pixelCount = listPixels(needsQuads ? withoutQuadIds(found) : found, quadPixels(pixel), pixels, pixelCount);
      }
    }
  }
  tile.visibleQuads = quadCount;
  tile.visiblePixels = pixelCount;
}

/** Whether every sample of the quad at `address` has this id. */
function isAll<Samples>(address: usize, id: v128): bool {
  if (!isMultisampled<Samples>()) return allEqual(loadQuad(address), id);
  const below = address + rowBytes<Samples>();
  const upper = v128.or(v128.xor(v128.load(address), id), v128.xor(v128.load(address, 16), id));
  return !v128.any_true(or3(upper, v128.xor(v128.load(below), id), v128.xor(v128.load(below, 16), id)));
}

/** Zeroes each lane that equals a later one. */
function withoutRepeats(ids: v128): v128 {
  const none = ints(0);
  const next = i32x4.eq(ids, v128.shuffle<i32>(ids, none, 1, 2, 3, 4));
  const second = i32x4.eq(ids, v128.shuffle<i32>(ids, none, 2, 3, 4, 5));
  const third = i32x4.eq(ids, v128.shuffle<i32>(ids, none, 3, 4, 5, 6));
  return v128.andnot(ids, or3(next, second, third));
}

function withoutQuadIds(ids: v128): v128 {
  return v128.and(ids, i32x4.eq(v128.and(ids, ints(ID_NEEDS_QUADS)), ints(0)));
}

function listPixel(id: i32, pixel: i32, list: FragmentList, count: i32): i32 {
  list.set(count, id, pixel);
  return count + i32(id !== 0);
}

/** Adds the lanes that have an id, and gives the new count. */
function listPixels(ids: v128, pixels: v128, list: FragmentList, count: i32): i32 {
  const one = listPixel(firstLane(ids), firstLane(pixels), list, count);
  const two = listPixel(i32x4.extract_lane(ids, 1), i32x4.extract_lane(pixels, 1), list, one);
  const three = listPixel(i32x4.extract_lane(ids, 2), i32x4.extract_lane(pixels, 2), list, two);
  return listPixel(i32x4.extract_lane(ids, 3), i32x4.extract_lane(pixels, 3), list, three);
}

/** Adds the quad once for each triangle in it that needs whole quads, and gives the new count. */
function listPartialQuads<Samples>(address: usize, pixel: i32, quads: FragmentList, count: i32): i32 {
  const first = count;
  const perRow = 2 * samples<Samples>();
  for (let i = 0; i < 2 * perRow; i++) {
    const id = slice<i32>(address + byteOffset<Samples>(pixelAt(0, i / perRow)))[i % perRow];
    if (!(id & ID_NEEDS_QUADS)) continue;
    let listed = first;
    while (listed < count && quads.ids[listed] !== id) listed++;
    if (listed === count) quads.set(count++, id, pixel);
  }
  return count;
}
