// The tile stage: everything that a pass does to one tile, while that tile is in the cache.

import { binOf, Chunk } from '../geometry/bin';
import { isCancelled } from '../geometry/heap';
import { scratch, TRIANGLE_IDS } from '../scratch';
import { floats, ints } from '../simd/lanes';
import { addressOf, fillVectors } from '../simd/slice';
import { Bin, Blend, Draw, Ordering, Pass, Path, TILE_SIZE, TILE_WORDS } from '../state';
import { addPendingDraw, resetPending, shadePending } from './deferred';
import { drawForward } from './forward';
import { mergeQueue } from './merge';
import { drawOpaque } from './opaque';
import { resolveTile } from './resolve';
import { currentTile, Tile } from './tile';
import { AnyDepth, FourSamples, OneSample, PlainDepth } from './variants';

export function drawTile(pass: Pass, index: i32): void {
  const target = pass.target;
  const tile = currentTile();
  const offset: usize = index * TILE_WORDS * 4 * target.samples;
  tile.pass = pass;
  tile.x = (index % target.tileColumns) * TILE_SIZE;
  tile.y = (index / target.tileColumns) * TILE_SIZE;
  tile.color = target.color + offset;
  tile.depth = target.depth + offset;
  tile.ids = scratch(TRIANGLE_IDS);
  tile.farthest = pass.clearsDepth ? pass.clearDepth : Infinity;
  tile.fragments = 0;
  resetPending(tile);

  const vectors = (TILE_SIZE * TILE_SIZE * target.samples) / 4;
  if (pass.clearsColor) fillVectors(tile.color, vectors, ints(pass.clearColor));
  if (pass.clearsDepth) fillVectors(tile.depth, vectors, floats(pass.clearDepth));
  if (target.samples === 1) drawBins<OneSample>(pass, tile, index);
  else drawBins<FourSamples>(pass, tile, index);
  atomic.add<u32>(addressOf(pass), tile.fragments, offsetof<Pass>('fragments'));
}

/** Takes the tile's next chunk in submission order, from whichever thread binned it. Gives 0 after the last. */
function takeChunk(pass: Pass, index: i32): usize {
  let earliest = binOf(pass, 0, index);
  for (let thread = 1; thread < pass.threads; thread++) {
    const bin = binOf(pass, thread, index);
    if (bin.first && (!earliest.first || firstJob(bin) < firstJob(earliest))) earliest = bin;
  }
  const chunk = changetype<Chunk>(earliest.first);
  if (!earliest.first || isCancelled(pass, chunk.job)) return 0;
  earliest.first = chunk.next;
  return addressOf(chunk);
}

function firstJob(bin: Bin): usize {
  return addressOf(changetype<Chunk>(bin.first).job);
}

/** Whether what it writes depends on the colour that was there. */
function readsColor(draw: Draw): bool {
  return draw.colorMask !== 0 && (draw.blend !== Blend.None || draw.colorMask !== -1);
}

function drawBins<Samples>(pass: Pass, tile: Tile, index: i32): void {
  let colorChanged = pass.clearsColor;
  let next = takeChunk(pass, index);
  while (next) {
    const chunk = changetype<Chunk>(next);
    const draw = chunk.job.draw;
    next = takeChunk(pass, index);
    colorChanged |= draw.colorMask;
    if (draw.depthWrite && draw.depthCompare & Ordering.Greater) tile.farthest = Infinity;

    if (draw.path === Path.Forward) {
      if (readsColor(draw)) shadePending<Samples>(tile);
      drawForward<Samples>(tile, draw, chunk);
      const drawGoesOn = next !== 0 && changetype<Chunk>(next).job.draw === draw;
      if (!drawGoesOn) mergeQueue<Samples>(tile, draw);
      continue;
    }
    if (draw.colorMask) addPendingDraw(tile, draw);
    if (draw.path === Path.Opaque) drawOpaque<Samples, PlainDepth>(tile, draw, chunk);
    else drawOpaque<Samples, AnyDepth>(tile, draw, chunk);
  }
  shadePending<Samples>(tile);
  if (colorChanged) resolveTile<Samples>(tile);
}
