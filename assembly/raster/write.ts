// Puts a batch of deferred colours into the tile. Where an entry's triangle has only some samples, their ids tell which.

import { ROW_COLOR } from '../../src/core/shader-abi';
import { row, Scratch } from '../scratch';
import { firstLane, firsts, ints, seconds, spread0, spread1, spread2, spread3, sumOfLanes } from '../simd/lanes';
import { Draw } from '../state';
import { Entries, idOf, pixelOf, quadsOf } from './fragments';
import { countFragments, coverage, coverages, writeOutputs } from './outputs';
import { byteOffset, loadQuad, rowBytes, storeQuad, Tile } from './tile';
import { isMultisampled } from './variants';

/** Colours the samples of a pixel that have this id. Gives 1 if any has. */
function writeOwnSamples(colors: usize, ids: usize, offset: usize, id: v128, color: v128): i32 {
  const isOwn = i32x4.eq(v128.load(ids + offset), id);
  v128.store(colors + offset, v128.bitselect(color, v128.load(colors + offset), isOwn));
  return i32(v128.any_true(isOwn));
}

/** A format with fewer channels keeps (0, 0, 0, 1) in the others. */
function dropAbsentChannels(tile: Tile, vectors: i32): void {
  const present = ints(tile.pass.channelBytes);
  if (firstLane(present) === -1) return;
  const colors = row(ROW_COLOR);
  for (let i = 0; i < vectors; i++) colors[i] = v128.bitselect(colors[i], ints(0xff000000), present);
}

export function writeRuns<Samples>(tile: Tile, draw: Draw, runs: Entries, count: i32, vectors: i32): void {
  dropAbsentChannels(tile, vectors);
  const colors = tile.color;
  const ids = tile.ids;
  const below = rowBytes<Samples>();
  // Only such programs get quads that are not wholly their triangle's.
  const mayBePartial = draw.program.needsQuads & tile.pendingNeedsQuads;
  let shaded = row(ROW_COLOR);
  let written = 0;
  let writtenLanes = ints(0);

  for (let i = 0; i < count; i++) {
    const run = runs[i];
    const id = ints(idOf(run));
    const start = byteOffset<Samples>(pixelOf(run));
    const end = start + byteOffset<Samples>(2 * quadsOf(run));
    if (!mayBePartial) written += 4 * quadsOf(run);
    let offset = start;
    // Two quads make a whole vector of each row.
    for (; !isMultisampled<Samples>() && !mayBePartial && offset + 16 <= end; offset += 16) {
      const left = shaded[0];
      const right = shaded[1];
      v128.store(colors + offset, v128.shuffle<i64>(left, right, 0, 2));
      v128.store(colors + offset + below, v128.shuffle<i64>(left, right, 1, 3));
      shaded = shaded.from(2);
    }
    for (; offset < end; offset += byteOffset<Samples>(2)) {
      const color = shaded[0];
      shaded = shaded.from(1);
      if (!isMultisampled<Samples>()) {
        if (mayBePartial) {
          const isOwn = i32x4.eq(loadQuad(ids + offset), id);
          storeQuad(colors + offset, v128.bitselect(color, loadQuad(colors + offset), isOwn));
          writtenLanes = i32x4.sub(writtenLanes, isOwn);
        } else storeQuad(colors + offset, color);
      } else if (mayBePartial) {
        written += writeOwnSamples(colors, ids, offset, id, spread0(color));
        written += writeOwnSamples(colors, ids, offset + 16, id, spread1(color));
        written += writeOwnSamples(colors, ids, offset + below, id, spread2(color));
        written += writeOwnSamples(colors, ids, offset + below + 16, id, spread3(color));
      } else {
        v128.store(colors + offset, spread0(color));
        v128.store(colors + offset + 16, spread1(color));
        v128.store(colors + offset + below, spread2(color));
        v128.store(colors + offset + below + 16, spread3(color));
      }
    }
  }
  tile.fragments += written + sumOfLanes(writtenLanes);
}

export function writePixels<Samples>(tile: Tile, pixels: Entries, vectors: i32): void {
  dropAbsentChannels(tile, vectors);
  const colors = tile.color;
  const ids = tile.ids;
  const shaded = row(ROW_COLOR);
  for (let i = 0; i < vectors; i++) {
    const color = shaded[i];
    const entries01 = pixels.twoAt(4 * i);
    const entries23 = pixels.twoAt(4 * i + 2);
    const id = firsts(entries01, entries23);
    const offsets = i32x4.shl(seconds(entries01, entries23), isMultisampled<Samples>() ? 4 : 2);
    if (isMultisampled<Samples>()) {
      writeOwnSamples(colors, ids, firstLane(offsets), spread0(id), spread0(color));
      writeOwnSamples(colors, ids, i32x4.extract_lane(offsets, 1), spread1(id), spread1(color));
      writeOwnSamples(colors, ids, i32x4.extract_lane(offsets, 2), spread2(id), spread2(color));
      writeOwnSamples(colors, ids, i32x4.extract_lane(offsets, 3), spread3(id), spread3(color));
    } else {
      v128.store32_lane(colors + firstLane(offsets), color, 0);
      v128.store32_lane(colors + i32x4.extract_lane(offsets, 1), color, 1);
      v128.store32_lane(colors + i32x4.extract_lane(offsets, 2), color, 2);
      v128.store32_lane(colors + i32x4.extract_lane(offsets, 3), color, 3);
    }
  }
}

/** `lanes` has an entry for every lane. Gives how many of them had a sample of their own triangle. */
export function writeUnpacked<Samples>(tile: Tile, draw: Draw, lanes: Entries, vectors: i32): i32 {
  const ids = tile.ids;
  const list = Scratch.coverages;
  if (isMultisampled<Samples>()) {
    for (let i = 0; i < 4 * vectors; i++) {
      const pixel = pixelOf(lanes[i]);
      list[i] = coverage(pixel, i32x4.eq(v128.load(ids + byteOffset<Samples>(pixel)), ints(idOf(lanes[i]))));
    }
  } else {
    // Only a program that needs quads gets lanes that are not their triangle's, and its vectors are all quads.
    const mayBePartial = draw.program.needsQuads & tile.pendingNeedsQuads;
    for (let i = 0; i < 4 * vectors; i += 4) {
      const pixels = lanes.fourPixels(i);
      const isOwn = mayBePartial
        ? i32x4.eq(loadQuad(ids + byteOffset<Samples>(firstLane(pixels))), lanes.fourIds(i))
        : ints(-1);
      list.setFour(i, coverages(pixels, isOwn));
    }
  }
  writeOutputs<Samples>(tile, draw, vectors);
  return countFragments(vectors);
}
