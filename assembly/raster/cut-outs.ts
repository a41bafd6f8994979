// Opaque triangles that discard cannot wait in the visibility buffer. A tile draws them roughly nearest first instead, so
// that the early depth test spares most hidden fragments the shader. The picture is that of the order of submission:
// each sample keeps the *rank* in that order of the triangle that wrote it, which settles equal depths.

import { CHUNK_TRIANGLES, Chunk } from '../geometry/bin';
import { Triangle } from '../geometry/primitives';
import { Scratch } from '../scratch';
import { ints } from '../simd/lanes';
import { addressOf, fillVectors } from '../simd/slice';
import { Draw, Ordering } from '../state';
import { TILE_SIZE } from '../surface';
import { uncovered } from './depth';
import { idOf, pixelOf, quadsOf } from './fragments';
import { loadPart, mergeQueue, partOffset, storePart } from './merge';
import { byteOffset, Tile } from './tile';
import { drawTriangles } from './triangles';
import { QueuedDepth, samples } from './variants';

/** The most that are sorted together. */
export const MAX_CUT_OUTS = 4096;
const DEPTH_BUCKETS = 256;

/** Holds a chunk's triangles, and draws all that are held if the draw ends or there is no more room. */
export function takeCutOuts<Samples>(tile: Tile, draw: Draw, chunk: Chunk, drawGoesOn: bool): void {
  for (let i = 0; i < chunk.count; i++) Scratch.cutOuts[tile.cutOuts++] = chunk.triangle(i);
  if (!drawGoesOn || tile.cutOuts + CHUNK_TRIANGLES > MAX_CUT_OUTS) drawHeld<Samples>(tile, draw);
}

function depthOf(triangle: Triangle): f32 {
  return triangle.a.depth + triangle.b.depth + triangle.c.depth;
}

/** A counting sort, by equal parts of the range of depths. */
function sortCutOuts(count: i32): void {
  const held = Scratch.cutOuts;
  const buckets = Scratch.sortKeys;
  const starts = buckets.from(MAX_CUT_OUTS);
  let nearest: f32 = Infinity;
  let farthest: f32 = -Infinity;
  for (let i = 0; i < count; i++) {
    const depth = depthOf(held[i]);
    nearest = min(nearest, depth);
    farthest = max(farthest, depth);
    buckets[i] = reinterpret<i32>(depth);
  }
  fillVectors(addressOf(starts), DEPTH_BUCKETS / 4 + 1, ints(0));
  const scale = f32(DEPTH_BUCKETS) / (farthest - nearest);
  for (let i = 0; i < count; i++) {
    const bucket = min(i32((reinterpret<f32>(buckets[i]) - nearest) * scale), DEPTH_BUCKETS - 1);
    buckets[i] = bucket;
    starts[bucket + 1] = starts[bucket + 1] + 1;
  }
  for (let bucket = 1; bucket < DEPTH_BUCKETS; bucket++) starts[bucket] = starts[bucket] + starts[bucket - 1];
  for (let i = 0; i < count; i++) {
    const place = starts[buckets[i]];
    starts[buckets[i]] = place + 1;
    v128.store(addressOf(Scratch.sortedCutOuts.triangle(place)), v128.load(addressOf(held[i])));
    Scratch.cutOutRanks[place] = i + 1;
  }
  Scratch.sortedCutOuts.count = count;
}

function drawHeld<Samples>(tile: Tile, draw: Draw): void {
  sortCutOuts(tile.cutOuts);
  // What is there already came before them all.
  fillVectors(Scratch.ranks, (TILE_SIZE * TILE_SIZE * samples<Samples>()) / 4, ints(0));
  // Equal depths must reach the test of ranks.
  tile.greatestGap = 0;
  drawTriangles<Samples, QueuedDepth>(tile, draw, Scratch.sortedCutOuts, 0);
  mergeQueue<Samples>(tile, draw);
  tile.cutOuts = 0;
}

/** The depth test and write of the queued cut-outs. */
export function testDepthsAndRanks<Samples>(tile: Tile, draw: Draw): void {
  const runs = Scratch.queuedRuns;
  const depths = Scratch.queuedDepths;
  const storedDepths = tile.depth;
  const storedRanks = Scratch.ranks;
  const laterWins = ints(draw.depthCompare & Ordering.Equal ? -1 : 0);
  const firstId = addressOf(Scratch.sortedCutOuts.triangle(0)) as i32;
  for (let i = 0, count = tile.queuedRuns, next = 0; i < count; i++) {
    const run = runs[i];
    const rank = Scratch.cutOutRanks.spreadLane(u32(idOf(run) - firstId) / u32(offsetof<Triangle>()));
    const parts = quadsOf(run) * samples<Samples>();
    let part = 0;
    do {
      const offset = byteOffset<Samples>(pixelOf(run)) + partOffset<Samples>(part);
      const depth = depths[next];
      const stored = loadPart<Samples>(storedDepths + offset);
      const storedRank = loadPart<Samples>(storedRanks + offset);
      const winsTie = v128.xor(i32x4.lt_s(rank, storedRank), laterWins);
      const passed = v128.or(f32x4.lt(depth, stored), v128.and(f32x4.eq(depth, stored), winsTie));
      storePart<Samples>(storedDepths + offset, v128.bitselect(depth, stored, passed));
      storePart<Samples>(storedRanks + offset, v128.bitselect(rank, storedRank, passed));
      depths[next++] = uncovered(depth, v128.not(passed));
    } while (++part < parts);
  }
}
