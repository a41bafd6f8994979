// The forward path for small triangles: the three edge functions are stepped over the bounding box, a quad at a time.

import { BATCH_VECTORS } from '../../src/core/shader-abi';
import { edgeValues, SUBPIXELS, Triangle } from '../geometry/primitives';
import { Scratch } from '../scratch';
import { firstLane, ints, isNegative, or3, sumOfLanes, toFloats } from '../simd/lanes';
import { addressOf } from '../simd/slice';
import { Draw } from '../state';
import { TILE_SHIFT, TILE_SIZE } from '../surface';
import { canTestEarly, depthAt, isCovered, uncovered } from './depth';
import { countAlive, partOffsetsX, partOffsetsY, passesEarly } from './forward';
import { entry } from './fragments';
import { mergeQueue } from './merge';
import { pixelAt, Tile, toSubpixels } from './tile';
import { AnyDepth, isMultisampled, samples } from './variants';
import { Setup } from './walk';

/** `lane` is the address of a Setup, moved on to the triangle's own lane. */
export function queueSmallTriangle<Samples>(tile: Tile, draw: Draw, triangle: Triangle, lane: usize): void {
  const top = load<i32>(lane, offsetof<Setup>('pixel')) >> TILE_SHIFT;
  const bottom = top + load<i32>(lane, offsetof<Setup>('lastRow'));
  let y = queueQuads<Samples>(tile, draw, triangle, lane, top & ~1);
  while (y <= bottom) {
    mergeQueue<Samples>(tile, draw);
    y = queueQuads<Samples>(tile, draw, triangle, lane, y);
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
  const testsEarly = canTestEarly(draw) || tile.testsStencilEarly !== 0;
  const id = addressOf(triangle) as i32;
  let runCount = tile.queuedRuns;
  let quadCount = tile.queuedQuads;
  let fragments = ints(0);

  let y = firstRow;
  for (; y <= top + firstLane(lastRow) && quadCount + (right >> 1) - (left >> 1) < BATCH_VECTORS; y += 2) {
    let x = left & ~1;
    let runStart = x;
    for (; x <= right; x += 2) {
      let wanted = ints(0);
      for (let part = 0; part < samples<Samples>(); part++) {
        const column = x + (part & 1);
        const row = y + (part >> 1);
        // As unsigned numbers, the places before the box are past its end too.
        const pastBox = v128.or(
          i32x4.gt_u(i32x4.add(ints(column - left), laneColumns), lastColumn),
          i32x4.gt_u(i32x4.add(ints(row - top), laneRows), lastRow),
        );
        const offsetX = i32x4.add(i32x4.add(boxX, toSubpixels(laneColumns)), ints((column - left) * SUBPIXELS));
        const offsetY = i32x4.add(boxY, ints((row - top) * SUBPIXELS));
        const edges = or3(
          edgeValues(i32x4.neg(abY), abX, offsetX, offsetY),
          edgeValues(i32x4.sub(abY, acY), i32x4.sub(acX, abX), i32x4.sub(offsetX, abX), i32x4.sub(offsetY, abY)),
          edgeValues(acY, i32x4.neg(acX), offsetX, offsetY),
        );
        const plane = depthAt<AnyDepth>(depthA, slopeX, slopeY, toFloats(offsetX), toFloats(offsetY));
        const depth = uncovered(plane, v128.or(isNegative(edges), pastBox));
        const alive = testsEarly ? passesEarly<Samples>(tile, draw, depth, pixelAt(column, row)) : isCovered(depth);
        Scratch.queuedDepths[quadCount * samples<Samples>() + part] = depth;
        wanted = v128.or(wanted, alive);
        fragments = countAlive<Samples>(fragments, alive);
      }
      if (v128.any_true(wanted)) {
        quadCount++;
        continue;
      }
      if (x > runStart) Scratch.queuedRuns[runCount++] = entry(id, pixelAt(runStart, y), (x - runStart) >> 1);
      runStart = x + 2;
    }
    if (x > runStart) Scratch.queuedRuns[runCount++] = entry(id, pixelAt(runStart, y), (x - runStart) >> 1);
  }
  tile.queuedRuns = runCount;
  tile.queuedQuads = quadCount;
  tile.fragments += sumOfLanes(fragments);
  return y;
}
