// The tile stage: everything that a pass does to one tile, while that tile is in the cache.

import { hasStopped } from '../clock';
import { binOf, Chunk } from '../geometry/bin';
import { isCancelled } from '../geometry/heap';
import { Scratch } from '../scratch';
import { addressOf } from '../simd/slice';
import { Bin, Draw, LayerStore, Ordering, Pass, Path } from '../state';
import { TILE_SIZE } from '../surface';
import { clearPart, loadTile, storeTile } from './attachments';
import { drawCovers, startsAfresh, takeCovers } from './covers';
import { takeCutOuts } from './cut-outs';
import { addPendingDraw, resetPending, shadePending } from './deferred';
import { chooseEarlyTests } from './forward';
import { mergeQueue } from './merge';
import { compositeLayers } from './sorted/composite';
import { reportSamples } from './stencil';
import { Tile } from './tile';
import { drawTriangles } from './triangles';
import { AnyDepth, FourSamples, LessDepth, LessEqualDepth, OneSample, QueuedDepth, StencilAndDepth } from './variants';

export function drawTile(pass: Pass, index: i32): void {
  const tile = Scratch.tile;
  tile.pass = pass;
  tile.x = (index % pass.tileColumns) * TILE_SIZE;
  tile.y = (index / pass.tileColumns) * TILE_SIZE;
  tile.width = min(TILE_SIZE, pass.width - tile.x);
  tile.height = min(TILE_SIZE, pass.height - tile.y);
  tile.ids = Scratch.triangleIds;
  tile.fragments = 0;
  tile.searchedFace = 0;
  tile.covers = 0;
  resetPending(tile);

  const store = pass.carryingTiles ? index % pass.carryingTiles : Scratch.threadIndex;
  tile.layers = changetype<LayerStore>(pass.layerStores + store * pass.layerStoreBytes);
  tile.group = pass.carryingTiles ? tile.layers.group : 0;

  const first = takeChunk(pass, index);
  const hasDraws = first !== 0 || tile.group !== 0;
  loadTile(tile, hasDraws, first === 0 || !startsAfresh(tile, changetype<Chunk>(first)));
  tile.isDepthClear = tile.farthest < Infinity;
  if (pass.samples === 1) drawBins<OneSample>(pass, tile, index, first);
  else drawBins<FourSamples>(pass, tile, index, first);
  storeTile(tile, hasDraws);
  if (pass.carryingTiles) tile.layers.group = tile.group;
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
  if (!earliest.first || isCancelled(pass, chunk.job) || hasStopped(pass)) return 0;
  earliest.first = chunk.next;
  return addressOf(chunk);
}

function firstJob(bin: Bin): usize {
  return addressOf(changetype<Chunk>(bin.first).job);
}

function drawBins<Samples>(pass: Pass, tile: Tile, index: i32, first: usize): void {
  for (let next = first; next; ) {
    const chunk = changetype<Chunk>(next);
    const draw = chunk.job.draw;
    next = takeChunk(pass, index);
    if (tile.group && tile.group !== draw.group) compositeLayers<Samples>(tile);
    if (draw.readsColor) shadePending<Samples>(tile);
    const taken = takeCovers<Samples>(tile, draw, chunk);
    if (taken) addPendingDraw(tile, draw);
    if (taken && taken === chunk.count) continue;
    drawCovers<Samples>(tile);
    if (draw.path === Path.Clear) {
      clearPart(tile, draw);
      continue;
    }
    if (draw.depthWrite && draw.depthCompare & Ordering.Greater) tile.farthest = Infinity;
    if (draw.path === Path.Forward) {
      drawForward<Samples>(tile, draw, chunk, next !== 0 && changetype<Chunk>(next).job.draw === draw);
    } else drawOpaque<Samples>(tile, draw, chunk, taken);
  }
  shadePending<Samples>(tile);
  if (tile.group && tile.group !== pass.openGroup) compositeLayers<Samples>(tile);
}

function drawForward<Samples>(tile: Tile, draw: Draw, chunk: Chunk, drawGoesOn: bool): void {
  chooseEarlyTests(tile, draw);
  // A single chunk is not worth sorting.
  if (draw.isCutOut && (drawGoesOn || tile.cutOuts > 0)) takeCutOuts<Samples>(tile, draw, chunk, drawGoesOn);
  else {
    drawTriangles<Samples, QueuedDepth>(tile, draw, chunk, 0);
    if (!drawGoesOn) mergeQueue<Samples>(tile, draw);
  }
}

function drawOpaque<Samples>(tile: Tile, draw: Draw, chunk: Chunk, start: i32): void {
  const path = draw.path;
  if (draw.writesColor) addPendingDraw(tile, draw);
  if (path === Path.OpaqueLess) drawTriangles<Samples, LessDepth>(tile, draw, chunk, start);
  else if (path === Path.OpaqueLessEqual) drawTriangles<Samples, LessEqualDepth>(tile, draw, chunk, start);
  else if (path === Path.OpaqueAnyDepth) drawTriangles<Samples, AnyDepth>(tile, draw, chunk, start);
  else {
    drawTriangles<Samples, StencilAndDepth>(tile, draw, chunk, start);
    reportSamples(tile, draw);
  }
}
