// The forward path: covered quads are queued in submission order, shaded a batch at a time, and merged in that order.

import { BATCH_VECTORS } from '../../src/core/shader-abi';
import { SUBPIXELS, Triangle } from '../geometry/primitives';
import { Scratch } from '../scratch';
import { floats, ints, largestLane, smallestLane, sumOfLanes, toFloats, zipLow } from '../simd/lanes';
import { addressOf, Slice } from '../simd/slice';
import { Draw, Ordering } from '../state';
import { TILE_SIZE } from '../surface';
import {
  biasedDepth,
  canTestEarly,
  depthAt,
  depthSlopeX,
  depthSlopeY,
  hasOrdering,
  isCovered,
  passesDepth,
  uncovered,
  whenIncluded,
} from './depth';
import { entry } from './fragments';
import { loadPart, mergeQueue, queuesDepth } from './merge';
import { queueSamplesInSpans } from './queue-samples';
import { findSpans, Spans } from './spans';
import { passesStencil } from './stencil';
import { byteOffset, laneOffsetsX, laneOffsetsY, pixelAt, Tile, toSubpixels } from './tile';
import { AnyDepth, hasStencil, isMultisampled, StencilAndDepth, samples } from './variants';

export function queueLargeTriangle<Samples>(tile: Tile, draw: Draw, triangle: Triangle): void {
  const spans = findSpans<Samples>(tile, draw, triangle);
  if (spans.top & 1) emptyRow<Samples>(spans, spans.top - 1);
  if (!(spans.bottom & 1)) emptyRow<Samples>(spans, spans.bottom + 1);
  let y = spans.top & ~1;
  while (y <= spans.bottom) {
    if (isMultisampled<Samples>()) y = queueSamplesInSpans(tile, draw, triangle, spans, y);
    else if (tile.testsStencilEarly) y = queueRows<Samples, StencilAndDepth>(tile, draw, triangle, spans, y);
    else y = queueRows<Samples, AnyDepth>(tile, draw, triangle, spans, y);
    if (y <= spans.bottom) mergeQueue<Samples>(tile, draw);
  }
}

/** Where each lane of a part lies in its pixel, and for a quad's lower lanes a pixel further down, in 1/256 pixel. */
export function partOffsetsX<Samples>(): v128 {
  return isMultisampled<Samples>() ? laneOffsetsX<Samples>() : ints(SUBPIXELS / 2);
}

export function partOffsetsY<Samples>(): v128 {
  return isMultisampled<Samples>() ? laneOffsetsY<Samples>() : i32x4(128, 128, 384, 384);
}

/** The covered lanes of a part that are not already sure to fail a test. */
export function passesEarly<Samples>(tile: Tile, draw: Draw, depth: v128, pixel: i32): v128 {
  const offset = byteOffset<Samples>(pixel);
  const alive = canTestEarly(draw)
    ? passesDepth<AnyDepth>(draw.depthCompare, depth, loadPart<Samples>(tile.depth + offset))
    : isCovered(depth);
  return tile.testsStencilEarly ? v128.and(alive, passesStencilAt<Samples>(offset)) : alive;
}

function passesStencilAt<Samples>(offset: usize): v128 {
  return passesStencil(Scratch.tile.stencilFace, loadPart<Samples>(Scratch.tile.stencil + offset));
}

/** Adds a part's fragments to a count that is spread over the lanes. */
export function countAlive<Samples>(counts: v128, alive: v128): v128 {
  return i32x4.sub(counts, isMultisampled<Samples>() ? i32x4(-i32(v128.any_true(alive)), 0, 0, 0) : alive);
}

function emptyRow<Samples>(spans: Spans, y: i32): void {
  for (let word = y * samples<Samples>(); word < (y + 1) * samples<Samples>(); word++) {
    spans.starts[word] = TILE_SIZE;
    spans.ends[word] = 0;
  }
}

/** Of the words for rows y and y + 1, those for one part of a quad: its four pixels, or the samples of one of them. */
function boundsFor<Samples>(words: Slice<i32>, y: i32, lowerRow: i32): v128 {
  if (isMultisampled<Samples>()) return words.fourAt(4 * (y + lowerRow));
  const rows = v128.load64_zero(words.addressOf(y));
  return zipLow(rows, rows);
}

/** Queues rows of quads from `firstRow` for as long as they fit in a batch, and gives the next row. */
function queueRows<Samples, Depth>(tile: Tile, draw: Draw, triangle: Triangle, spans: Spans, firstRow: i32): i32 {
  const needsDepth = queuesDepth(draw);
  const testsDepth = canTestEarly(draw);
  const testsEarly = testsDepth || hasStencil<Depth>();
  const ifLess = whenIncluded(draw.depthCompare, Ordering.Less);
  const ifEqual = whenIncluded(draw.depthCompare, Ordering.Equal);
  const ifGreater = whenIncluded(draw.depthCompare, Ordering.Greater);
  const slopeX = needsDepth ? depthSlopeX(triangle) : floats(0);
  const slopeY = needsDepth ? depthSlopeY(triangle) : floats(0);
  const depthA = biasedDepth<AnyDepth>(draw, floats(triangle.a.depth), slopeX, slopeY);
  const laneColumns = isMultisampled<Samples>() ? ints(0) : i32x4(0, 1, 0, 1);
  const tileOffsetX = i32x4.add(ints(tile.x * SUBPIXELS - triangle.a.x), partOffsetsX<Samples>());
  const tileOffsetY = i32x4.add(ints(tile.y * SUBPIXELS - triangle.a.y), partOffsetsY<Samples>());
  const id = addressOf(triangle) as i32;
  const stored = tile.depth;
  const runs = Scratch.queuedRuns;
  const depths = Scratch.queuedDepths;
  let runCount = tile.queuedRuns;
  let quadCount = tile.queuedQuads;
  let fragments = ints(0);

  let y = firstRow;
  for (const bottom = spans.bottom; y <= bottom; y += 2) {
    const upperStarts = boundsFor<Samples>(spans.starts, y, 0);
    const upperEnds = boundsFor<Samples>(spans.ends, y, 0);
    const lowerStarts = isMultisampled<Samples>() ? boundsFor<Samples>(spans.starts, y, 1) : upperStarts;
    const lowerEnds = isMultisampled<Samples>() ? boundsFor<Samples>(spans.ends, y, 1) : upperEnds;
    let x = smallestLane(i32x4.min_s(upperStarts, lowerStarts)) & ~1;
    const end = largestLane(i32x4.max_s(upperEnds, lowerEnds));
    if (quadCount + ((end - x + 1) >> 1) > BATCH_VECTORS) break;

    const upperY = toFloats(i32x4.add(tileOffsetY, ints(y * SUBPIXELS)));
    let runStart = x;
    for (; x < end; x += 2) {
      let wanted = ints(0);
      // One part for the quad, or one for each of its pixels.
      for (let part = 0; part < samples<Samples>(); part++) {
        const column = x + (part & 1);
        const offset = byteOffset<Samples>(pixelAt(column, y + (part >> 1)));
        const columns = i32x4.add(ints(column), laneColumns);
        const outside = v128.or(
          i32x4.lt_s(columns, part < 2 ? upperStarts : lowerStarts),
          i32x4.ge_s(columns, part < 2 ? upperEnds : lowerEnds),
        );
        let depth = outside;
        let alive = v128.not(outside);
        if (needsDepth) {
          const offsetX = toFloats(i32x4.add(tileOffsetX, toSubpixels(columns)));
          const offsetY = part < 2 ? upperY : f32x4.add(upperY, floats(f32(SUBPIXELS)));
          depth = uncovered(depthAt<AnyDepth>(depthA, slopeX, slopeY, offsetX, offsetY), outside);
          if (testsDepth) alive = hasOrdering(ifLess, ifEqual, ifGreater, depth, loadPart<Samples>(stored + offset));
        }
        if (hasStencil<Depth>()) alive = v128.and(alive, passesStencilAt<Samples>(offset));
        depths[quadCount * samples<Samples>() + part] = depth;
        wanted = v128.or(wanted, alive);
        fragments = countAlive<Samples>(fragments, alive);
      }
      if (!testsEarly || v128.any_true(wanted)) {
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
