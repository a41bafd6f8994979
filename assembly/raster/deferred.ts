// Shades what the visibility buffer holds: each visible pixel once for each triangle that shows in it.

import { BATCH_VECTORS } from '../../src/core/shader-abi';
import { Scratch } from '../scratch';
import { ints } from '../simd/lanes';
import { fillVectors } from '../simd/slice';
import { Draw } from '../state';
import { TILE_SIZE } from '../surface';
import { drawCovers, listOnlyCover } from './covers';
import { Entries, idOf, quadsOf, triangleOf } from './fragments';
import { setUpKept } from './interpolate-kept';
import { writeWholeRuns } from './outputs';
import { pixelsOfRuns, shadePixels, shadeRuns } from './shade';
import { sweep } from './sweep';
import { byteOffset, pixelAt, Tile } from './tile';
import { samples } from './variants';
import { writePixels, writeRuns, writeUnpacked } from './write';

/** Notes that a draw is about to write ids. */
export function addPendingDraw(tile: Tile, draw: Draw): void {
  const draws = Scratch.pendingDraws;
  if (tile.pendingDraws > 0 && draws[tile.pendingDraws - 1] === draw) return;
  draws[tile.pendingDraws++] = draw;
  tile.pendingNeedsQuads |= draw.program.needsQuads;
}

export function resetPending(tile: Tile): void {
  tile.pendingDraws = 0;
  tile.pendingNeedsQuads = 0;
  tile.keptBytes = 0;
  tile.firstPendingRow = TILE_SIZE;
  tile.lastPendingRow = -1;
}

export function shadePending<Samples>(tile: Tile): void {
  if (tile.pendingDraws > 0) {
    if (!listOnlyCover<Samples>(tile)) {
      drawCovers<Samples>(tile);
      sweep<Samples>(tile);
    }
    shadeByDraw<Samples>(tile, Scratch.runs, tile.visibleRuns, true);
    setUpKept(tile);
    shadeByDraw<Samples>(tile, Scratch.pixels, tile.visiblePixels, false);
    const rows = tile.lastPendingRow + 1 - tile.firstPendingRow;
    const firstId = tile.ids + byteOffset<Samples>(pixelAt(0, tile.firstPendingRow));
    fillVectors(firstId, (rows * TILE_SIZE * samples<Samples>()) / 4, ints(0));
  }
  resetPending(tile);
}

function shadeByDraw<Samples>(tile: Tile, list: Entries, count: i32, areRuns: bool): void {
  const draws = Scratch.pendingDraws;
  const isMixed = tile.pendingDraws > 1;
  const sorted = isMixed ? sortByDraw(tile, list, count) : list;
  const ends = Scratch.drawCursors;
  for (let i = 0, start = 0; i < tile.pendingDraws; i++) {
    const end = isMixed ? ends[draws[i].index] : count;
    if (areRuns) shadeRunList<Samples>(tile, draws[i], sorted.from(start), end - start);
    else shadePixelList<Samples>(tile, draws[i], sorted.from(start), end - start);
    start = (end + 3) & ~3;
  }
}

/** A counting sort. Each draw's entries start a new vector, and its cursor is left at their end. */
function sortByDraw(tile: Tile, list: Entries, count: i32): Entries {
  const draws = Scratch.pendingDraws;
  const cursors = Scratch.drawCursors;
  const keys = Scratch.sortKeys;
  const sorted = Scratch.sorted;
  for (let i = 0; i < tile.pendingDraws; i++) cursors[draws[i].index] = 0;
  for (let i = 0; i < count; i++) {
    const key = triangleOf(idOf(list[i])).draw.index;
    keys[i] = key;
    cursors[key] = cursors[key] + 1;
  }
  for (let i = 0, start = 0; i < tile.pendingDraws; i++) {
    const own = cursors[draws[i].index];
    cursors[draws[i].index] = start;
    start += (own + 3) & ~3;
  }
  for (let i = 0; i < count; i++) {
    const key = keys[i];
    const place = cursors[key];
    cursors[key] = place + 1;
    sorted[place] = list[i];
  }
  return sorted;
}

function shadeRunList<Samples>(tile: Tile, draw: Draw, runs: Entries, count: i32): void {
  for (let first = 0, end = 0; first < count; first = end) {
    let vectors = 0;
    for (; end < count; end++) {
      const quads = quadsOf(runs[end]);
      if (vectors + quads > BATCH_VECTORS) break;
      vectors += quads;
    }
    shadeRuns(tile, draw, runs.from(first), end - first, vectors);
    if (draw.packsColor) writeRuns<Samples>(tile, draw, runs.from(first), end - first, vectors);
    else if (samples<Samples>() === 1 && !draw.program.needsQuads)
      writeWholeRuns(tile, draw, runs.from(first), end - first, vectors);
    else tile.fragments += writeUnpacked<Samples>(tile, draw, pixelsOfRuns(runs.from(first), end - first), vectors);
  }
}

function shadePixelList<Samples>(tile: Tile, draw: Draw, pixels: Entries, count: i32): void {
  for (let spare = count; spare & 3; spare++) pixels[spare] = pixels[count - 1];
  for (let first = 0; first < count; first += 4 * BATCH_VECTORS) {
    const vectors = min(BATCH_VECTORS, (count - first + 3) >> 2);
    shadePixels(tile, draw, pixels.from(first), vectors);
    if (draw.packsColor) writePixels<Samples>(tile, pixels.from(first), vectors);
    else writeUnpacked<Samples>(tile, draw, pixels.from(first), vectors);
  }
  tile.fragments += count;
}
