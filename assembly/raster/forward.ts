// The forward path: covered quads are queued in submission order, shaded a batch at a time, and merged in that order.
// A quad is queued as its depths, less those that are already sure to fail a test.

import { BATCH_VECTORS } from '../../src/core/shader-abi';
import { SUBPIXELS, Triangle } from '../geometry/primitives';
import { Scratch } from '../scratch';
import { firstLane, floats, ints, spread2, sumOfLanes, toFloats, zipLow } from '../simd/lanes';
import { addressOf, Slice } from '../simd/slice';
import { Draw, Ordering } from '../state';
import { TILE_SIZE } from '../surface';
import { biasedDepth, canTestEarly, depthAt, depthSlopeX, depthSlopeY, isCovered, uncovered } from './depth';
import { entry } from './fragments';
import { mergeQueue, queuesDepth } from './merge';
import { queueSamplesInSpans } from './queue-samples';
import { findSpans, Spans } from './spans';
import { isInRange } from './stencil';
import { byteOffset, loadQuad, pixelAt, rowBytes, Tile } from './tile';
import {
  AnyDepth,
  hasStencil,
  isMultisampled,
  isUntested,
  OneSample,
  StencilAndDepth,
  samples,
  Untested,
} from './variants';

/** Call it before a draw's triangles are queued. */
export function chooseEarlyTests(tile: Tile, draw: Draw): void {
  const compare = draw.depthCompare;
  const narrowest: f32 = compare & Ordering.Equal ? 0 : f32.MIN_VALUE;
  tile.leastGap = compare & Ordering.Less ? -Infinity : narrowest;
  tile.greatestGap = compare & Ordering.Greater ? Infinity : -narrowest;
  tile.queuesDepth = i32(queuesDepth(draw));
  tile.testsDepthEarly = i32(canTestEarly(draw));
}

/** Uncovers the depths whose gap to the stored ones is not from `least` to `greatest`. */
export function withinGap(depth: v128, stored: v128, least: v128, greatest: v128): v128 {
  const gap = f32x4.sub(depth, stored);
  return uncovered(depth, v128.not(v128.and(f32x4.ge(gap, least), f32x4.le(gap, greatest))));
}

export function queueLargeTriangle<Samples>(tile: Tile, draw: Draw, triangle: Triangle): void {
  if (tile.testsStencilEarly && isMaskedOut<Samples>(tile)) return;
  const spans = findSpans<Samples>(tile, draw, triangle);
  if (spans.top & 1) emptyRow<Samples>(spans, spans.top - 1);
  if (!(spans.bottom & 1)) emptyRow<Samples>(spans, spans.bottom + 1);
  let y = spans.top & ~1;
  while (y <= spans.bottom) {
    if (isMultisampled<Samples>()) y = queueSamplesInSpans(tile, draw, triangle, spans, y);
    else if (tile.testsStencilEarly) y = queueRows<StencilAndDepth>(tile, draw, triangle, spans, y);
    else if (tile.queuesDepth) y = queueRows<AnyDepth>(tile, draw, triangle, spans, y);
    else y = queueRows<Untested>(tile, draw, triangle, spans, y);
    if (y <= spans.bottom) mergeQueue<Samples>(tile, draw);
  }
}

/** Whether the whole tile fails the present stencil test. The draw changes no stencil, so the answer is kept. */
function isMaskedOut<Samples>(tile: Tile): bool {
  const face = tile.stencilFace;
  if (tile.searchedFace === addressOf(face)) return tile.isMaskedOut;
  const lowest = ints(face.lowest);
  const span = ints(face.span);
  const readMask = ints(face.readMask);
  let passes = ints(0);
  for (let y = 0; y < tile.height && !v128.any_true(passes); y++) {
    const first = tile.stencil + byteOffset<Samples>(pixelAt(0, y));
    for (let at = first; at < first + rowBytes<Samples>(); at += 16) {
      passes = v128.or(passes, isInRange(v128.load(at), readMask, lowest, span));
    }
  }
  tile.searchedFace = addressOf(face);
  tile.isMaskedOut = !v128.any_true(passes);
  return tile.isMaskedOut;
}

/** Where each lane of a quad lies from the quad's top left corner, in 1/256 pixel. */
export function quadOffsetsX(): v128 {
  return i32x4(128, 384, 128, 384);
}

export function quadOffsetsY(): v128 {
  return i32x4(128, 128, 384, 384);
}

function emptyRow<Samples>(spans: Spans, y: i32): void {
  for (let word = y * samples<Samples>(); word < (y + 1) * samples<Samples>(); word++) {
    spans.starts[word] = TILE_SIZE;
    spans.ends[word] = 0;
  }
}

/** The words for rows y and y + 1, in the lanes of a quad. */
function boundsFor(words: Slice<i32>, y: i32): v128 {
  const rows = v128.load64_zero(words.addressOf(y));
  return zipLow(rows, rows);
}

/** Queues rows of quads from `firstRow` for as long as they fit in a batch, and gives the next row. */
function queueRows<Depth>(tile: Tile, draw: Draw, triangle: Triangle, spans: Spans, firstRow: i32): i32 {
  const needsDepth = hasStencil<Depth>() ? tile.queuesDepth !== 0 : !isUntested<Depth>();
  const testsDepth = tile.testsDepthEarly;
  const leastGap = floats(tile.leastGap);
  const greatestGap = floats(tile.greatestGap);
  const face = tile.stencilFace;
  const lowest = ints(hasStencil<Depth>() ? face.lowest : 0);
  const span = ints(hasStencil<Depth>() ? face.span : 0);
  const readMask = ints(hasStencil<Depth>() ? face.readMask : 0);
  const slopeX = needsDepth ? depthSlopeX(triangle) : floats(0);
  const slopeY = needsDepth ? depthSlopeY(triangle) : floats(0);
  const depthA = biasedDepth<AnyDepth>(draw, floats(triangle.a.depth), slopeX, slopeY);
  const tileX = i32x4.add(ints(tile.x * SUBPIXELS - triangle.a.x), quadOffsetsX());
  const tileY = i32x4.add(ints(tile.y * SUBPIXELS - triangle.a.y), quadOffsetsY());
  const id = addressOf(triangle) as i32;
  const storedDepths = tile.depth;
  const stencils = tile.stencil;
  const runs = Scratch.queuedRuns;
  const depths = Scratch.queuedDepths;
  let runCount = tile.queuedRuns;
  let quadCount = tile.queuedQuads;
  let fragments = ints(0);

  let y = firstRow;
  for (const bottom = spans.bottom; y <= bottom; y += 2) {
    const starts = boundsFor(spans.starts, y);
    const ends = boundsFor(spans.ends, y);
    let x = firstLane(i32x4.min_s(starts, spread2(starts))) & ~1;
    const end = firstLane(i32x4.max_s(ends, spread2(ends)));
    if (quadCount + ((end - x + 1) >> 1) > BATCH_VECTORS) break;

    const lengths = i32x4.sub(i32x4.max_s(starts, ends), starts);
    if (isUntested<Depth>()) fragments = i32x4.add(fragments, v128.and(lengths, i32x4(-1, 0, -1, 0)));
    const offsetY = toFloats(i32x4.add(tileY, ints(y * SUBPIXELS)));
    let offsetX = toFloats(i32x4.add(tileX, ints(x * SUBPIXELS)));
    let intoSpans = i32x4.sub(i32x4.add(ints(x), i32x4(0, 1, 0, 1)), starts);
    let runStart = x;
    for (; x < end; x += 2) {
      const offset = byteOffset<OneSample>(pixelAt(x, y));
      // As unsigned numbers, the places before a span are past its end too.
      let depth = i32x4.ge_u(intoSpans, lengths);
      if (needsDepth) {
        depth = uncovered(depthAt<AnyDepth>(depthA, slopeX, slopeY, offsetX, offsetY), depth);
        if (testsDepth) depth = withinGap(depth, loadQuad(storedDepths + offset), leastGap, greatestGap);
      }
      if (hasStencil<Depth>()) {
        depth = uncovered(depth, v128.not(isInRange(loadQuad(stencils + offset), readMask, lowest, span)));
      }
      depths[quadCount] = depth;
      if (!isUntested<Depth>()) fragments = i32x4.sub(fragments, isCovered(depth));
      intoSpans = i32x4.add(intoSpans, ints(2));
      offsetX = f32x4.add(offsetX, floats(2 * f32(SUBPIXELS)));
      if (isUntested<Depth>() || v128.any_true(isCovered(depth))) {
        quadCount++;
        continue;
      }
      if (x > runStart) runs[runCount++] = entry(id, pixelAt(runStart, y), (x - runStart) >> 1);
      runStart = x + 2;
    }
    if (x > runStart) runs[runCount++] = entry(id, pixelAt(runStart, y), (x - runStart) >> 1);
  }
  tile.queuedRuns = runCount;
  tile.queuedQuads = quadCount;
  tile.fragments += sumOfLanes(fragments);
  return y;
}
