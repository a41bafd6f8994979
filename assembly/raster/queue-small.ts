// The forward path for small triangles: the three edge functions are stepped over the bounding box, a quad at a time.

import { BATCH_VECTORS } from '../../src/core/shader-abi';
import { edgeValues, SUBPIXELS, Triangle } from '../geometry/primitives';
import { Scratch } from '../scratch';
import { firstLane, ints, isNegative, or3, sumOfLanes, toFloats } from '../simd/lanes';
import { addressOf } from '../simd/slice';
import { Draw } from '../state';
import { TILE_SHIFT, TILE_SIZE } from '../surface';
import { canTestEarly, depthAt, uncovered } from './depth';
import { countAlive, partOffsetsX, partOffsetsY, passesEarly } from './forward';
import { entry } from './fragments';
import { mergeQueue, queuesDepth } from './merge';
import { queueSamplesInBox } from './queue-samples';
import { pixelAt, Tile, toSubpixels } from './tile';
import { AnyDepth, isMultisampled, samples } from './variants';
import { Setup } from './walk';

/** In 1/256 pixel. A walk visits the whole box, so for larger triangles spans are quicker. */
export const MAX_QUEUED_WALK_EXTENT = 16 * SUBPIXELS;

/** `lane` is the address of a Setup, moved on to the triangle's own lane. */
export function queueSmallTriangle<Samples>(tile: Tile, draw: Draw, triangle: Triangle, lane: usize): void {
  const top = load<i32>(lane, offsetof<Setup>('pixel')) >> TILE_SHIFT;
  const bottom = top + load<i32>(lane, offsetof<Setup>('lastRow'));
  for (let y = top & ~1; y <= bottom; ) {
    if (isMultisampled<Samples>()) y = queueSamplesInBox(tile, draw, triangle, lane, y);
    else y = queueQuads<Samples>(tile, draw, triangle, lane, y);
    if (y <= bottom) mergeQueue<Samples>(tile, draw);
  }
}

/** Queues rows of quads from `firstRow` for as long as they are sure to fit in a batch, and gives the next row. */
function queueQuads<Samples>(tile: Tile, draw: Draw, triangle: Triangle, lane: usize, firstRow: i32): i32 {
  const abX = v128.load32_splat(lane, offsetof<Setup>('abX'));
  const abY = v128.load32_splat(lane, offsetof<Setup>('abY'));
  const acX = v128.load32_splat(lane, offsetof<Setup>('acX'));
  const acY = v128.load32_splat(lane, offsetof<Setup>('acY'));
  const depthA = v128.load32_splat(lane, offsetof<Setup>('depthA'));
  const slopeX = v128.load32_splat(lane, offsetof<Setup>('slopeX'));
  const slopeY = v128.load32_splat(lane, offsetof<Setup>('slopeY'));
  const boxX = i32x4.add(v128.load32_splat(lane, offsetof<Setup>('offsetX')), partOffsetsX<Samples>());
  const boxY = i32x4.add(v128.load32_splat(lane, offsetof<Setup>('offsetY')), partOffsetsY<Samples>());
  const left = load<i32>(lane, offsetof<Setup>('pixel')) & (TILE_SIZE - 1);
  const top = load<i32>(lane, offsetof<Setup>('pixel')) >> TILE_SHIFT;
  const lastColumn = v128.load32_splat(lane, offsetof<Setup>('lastColumn'));
  const lastRow = v128.load32_splat(lane, offsetof<Setup>('lastRow'));
  const right = left + firstLane(lastColumn);
  const laneColumns = isMultisampled<Samples>() ? ints(0) : i32x4(0, 1, 0, 1);
  const laneRows = isMultisampled<Samples>() ? ints(0) : i32x4(0, 0, 1, 1);
  const bcStepX = i32x4.sub(abY, acY);
  const bcStepY = i32x4.sub(acX, abX);
  const needsDepth = queuesDepth(draw);
  const testsEarly = canTestEarly(draw) || tile.testsStencilEarly !== 0;
  const id = addressOf(triangle) as i32;
  const depths = Scratch.queuedDepths;
  let runCount = tile.queuedRuns;
  let quadCount = tile.queuedQuads;
  let fragments = ints(0);

  let y = firstRow;
  for (; y <= top + firstLane(lastRow) && quadCount + (right >> 1) - (left >> 1) < BATCH_VECTORS; y += 2) {
    let x = left & ~1;
    let runStart = x;
    let runEnd = 0;
    let place = quadCount;
    const firstX = i32x4.add(i32x4.add(boxX, toSubpixels(laneColumns)), ints((x - left) * SUBPIXELS));
    const rowY = i32x4.add(boxY, ints((y - top) * SUBPIXELS));
    let ab = edgeValues(i32x4.neg(abY), abX, firstX, rowY);
    let bc = edgeValues(bcStepX, bcStepY, i32x4.sub(firstX, abX), i32x4.sub(rowY, abY));
    let ca = edgeValues(acY, i32x4.neg(acX), firstX, rowY);
    let columns = i32x4.add(ints(x - left), laneColumns);
    const rows = i32x4.add(ints(y - top), laneRows);
    for (; x <= right; x += 2) {
      let wanted = ints(0);
      for (let part = 0; part < samples<Samples>(); part++) {
        // As unsigned numbers, the places before the box are past its end too.
        const pastBox = v128.or(
          i32x4.gt_u(atPart<Samples>(columns, ints(1), ints(0), part), lastColumn),
          i32x4.gt_u(atPart<Samples>(rows, ints(0), ints(1), part), lastRow),
        );
        const edges = or3(
          atPart<Samples>(ab, toSubpixels(i32x4.neg(abY)), toSubpixels(abX), part),
          atPart<Samples>(bc, toSubpixels(bcStepX), toSubpixels(bcStepY), part),
          atPart<Samples>(ca, toSubpixels(acY), toSubpixels(i32x4.neg(acX)), part),
        );
        let depth = v128.or(isNegative(edges), pastBox);
        let alive = v128.not(depth);
        if (needsDepth) {
          const sampleX = toFloats(i32x4.add(boxX, toSubpixels(atPart<Samples>(columns, ints(1), ints(0), part))));
          const sampleY = toFloats(atPart<Samples>(rowY, ints(0), ints(SUBPIXELS), part));
          depth = uncovered(depthAt<AnyDepth>(depthA, slopeX, slopeY, sampleX, sampleY), depth);
        }
        if (testsEarly) alive = passesEarly<Samples>(tile, draw, depth, pixelAt(x + (part & 1), y + (part >> 1)));
        depths[place * samples<Samples>() + part] = depth;
        wanted = v128.or(wanted, alive);
        fragments = countAlive<Samples>(fragments, alive);
      }
      ab = i32x4.sub(ab, i32x4.shl(toSubpixels(abY), 1));
      bc = i32x4.add(bc, i32x4.shl(toSubpixels(bcStepX), 1));
      ca = i32x4.add(ca, i32x4.shl(toSubpixels(acY), 1));
      columns = i32x4.add(columns, ints(2));
      // A row is one run, from its first wanted quad to its last. Which those are is hard to predict, so nothing branches.
      const isWanted = i32(v128.any_true(wanted));
      runEnd = select(x + 2, runEnd, isWanted);
      runStart = select(runStart, x + 2, runEnd);
      place += i32(runEnd !== 0);
    }
    const quads = max(runEnd - runStart, 0) >> 1;
    Scratch.queuedRuns[runCount] = entry(id, pixelAt(runStart, y), quads);
    runCount += i32(quads > 0);
    quadCount += quads;
  }
  tile.queuedRuns = runCount;
  tile.queuedQuads = quadCount;
  tile.fragments += sumOfLanes(fragments);
  return y;
}

/** With four samples, each part of a quad is one of its pixels: this steps a value there from the first. */
function atPart<Samples>(value: v128, stepX: v128, stepY: v128, part: i32): v128 {
  if (!isMultisampled<Samples>()) return value;
  return i32x4.add(value, i32x4.add(v128.and(stepX, ints(-(part & 1))), v128.and(stepY, ints(-(part >> 1)))));
}
