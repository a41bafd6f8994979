// The forward path for small triangles: the three edge functions are stepped over the bounding box, a quad at a time.

import { BATCH_VECTORS } from '../../src/core/shader-abi';
import { edgeValues, SUBPIXEL_SHIFT, SUBPIXELS, Triangle } from '../geometry/primitives';
import { Scratch } from '../scratch';
import { floats, ints, isNegative, or3, sumOfLanes, toFloats } from '../simd/lanes';
import { addressOf } from '../simd/slice';
import { Draw } from '../state';
import { TILE_SHIFT, TILE_SIZE } from '../surface';
import { depthAt, isCovered, uncovered } from './depth';
import { quadOffsetsX, quadOffsetsY, withinGap } from './forward';
import { entry } from './fragments';
import { mergeQueue } from './merge';
import { queueSamplesInBox } from './queue-samples';
import { passesStencil } from './stencil';
import { byteOffset, loadQuad, pixelAt, Tile } from './tile';
import { AnyDepth, isMultisampled, isUntested, OneSample, StencilAndDepth, Untested } from './variants';
import { Setup } from './walk';

/** In 1/256 pixel. A walk visits the whole box, so for larger triangles spans are quicker. */
export const MAX_QUEUED_WALK_EXTENT = 16 * SUBPIXELS;

/** `lane` is the address of a Setup, moved on to the triangle's own lane. */
export function queueSmallTriangle<Samples>(tile: Tile, draw: Draw, triangle: Triangle, lane: usize): void {
  const top = load<i32>(lane, offsetof<Setup>('pixel')) >> TILE_SHIFT;
  const bottom = top + load<i32>(lane, offsetof<Setup>('lastRow'));
  for (let y = top & ~1; y <= bottom; ) {
    if (isMultisampled<Samples>()) y = queueSamplesInBox(tile, triangle, lane, y);
    else if (tile.queuesDepth | tile.testsStencilEarly) y = queueQuads<StencilAndDepth>(tile, triangle, lane, y);
    else y = queueQuads<Untested>(tile, triangle, lane, y);
    if (y <= bottom) mergeQueue<Samples>(tile, draw);
  }
}

function afterEarlyTests(tile: Tile, depth: v128, pixel: i32): v128 {
  const offset = byteOffset<OneSample>(pixel);
  if (tile.testsDepthEarly) {
    depth = withinGap(depth, loadQuad(tile.depth + offset), floats(tile.leastGap), floats(tile.greatestGap));
  }
  if (!tile.testsStencilEarly) return depth;
  return uncovered(depth, v128.not(passesStencil(tile.stencilFace, loadQuad(tile.stencil + offset))));
}

/** Edge values change by so much from one quad to the next. */
function perQuad(steps: v128): v128 {
  return i32x4.shl(steps, SUBPIXEL_SHIFT + 1);
}

/** Queues rows of quads from `firstRow` for as long as they are sure to fit in a batch, and gives the next row. */
function queueQuads<Depth>(tile: Tile, triangle: Triangle, lane: usize, firstRow: i32): i32 {
  const abX = v128.load32_splat(lane, offsetof<Setup>('abX'));
  const abY = v128.load32_splat(lane, offsetof<Setup>('abY'));
  const acX = v128.load32_splat(lane, offsetof<Setup>('acX'));
  const acY = v128.load32_splat(lane, offsetof<Setup>('acY'));
  const depthA = v128.load32_splat(lane, offsetof<Setup>('depthA'));
  const slopeX = v128.load32_splat(lane, offsetof<Setup>('slopeX'));
  const slopeY = v128.load32_splat(lane, offsetof<Setup>('slopeY'));
  const left = load<i32>(lane, offsetof<Setup>('pixel')) & (TILE_SIZE - 1);
  const top = load<i32>(lane, offsetof<Setup>('pixel')) >> TILE_SHIFT;
  const lastColumn = load<i32>(lane, offsetof<Setup>('lastColumn'));
  const lastRow = load<i32>(lane, offsetof<Setup>('lastRow'));
  const right = left + lastColumn;
  const firstColumns = i32x4.sub(i32x4(0, 1, 0, 1), ints(left & 1));
  const firstX = i32x4.add(ints(load<i32>(lane, offsetof<Setup>('offsetX')) - (left & 1) * SUBPIXELS), quadOffsetsX());
  let rowY = i32x4.add(
    ints(load<i32>(lane, offsetof<Setup>('offsetY')) + (firstRow - top) * SUBPIXELS),
    quadOffsetsY(),
  );
  let rows = i32x4.add(ints(firstRow - top), i32x4(0, 0, 1, 1));
  const bcStepX = i32x4.sub(abY, acY);
  const bcStepY = i32x4.sub(acX, abX);
  let abFirst = edgeValues(i32x4.neg(abY), abX, firstX, rowY);
  let bcFirst = edgeValues(bcStepX, bcStepY, i32x4.sub(firstX, abX), i32x4.sub(rowY, abY));
  let caFirst = edgeValues(acY, i32x4.neg(acX), firstX, rowY);
  const id = addressOf(triangle) as i32;
  const depths = Scratch.queuedDepths;
  let runCount = tile.queuedRuns;
  let quadCount = tile.queuedQuads;
  let fragments = ints(0);

  let y = firstRow;
  for (; y <= top + lastRow && quadCount + (right >> 1) - (left >> 1) < BATCH_VECTORS; y += 2) {
    let x = left & ~1;
    let runStart = x;
    let runEnd = 0;
    let place = quadCount;
    let ab = abFirst;
    let bc = bcFirst;
    let ca = caFirst;
    let offsetX = toFloats(firstX);
    let columns = firstColumns;
    // As unsigned numbers, the places before the box are past its end too. A row outside it has no columns.
    const widths = v128.andnot(ints(lastColumn + 1), i32x4.gt_u(rows, ints(lastRow)));
    do {
      let depth = v128.or(isNegative(or3(ab, bc, ca)), i32x4.ge_u(columns, widths));
      if (!isUntested<Depth>()) {
        depth = uncovered(depthAt<AnyDepth>(depthA, slopeX, slopeY, offsetX, toFloats(rowY)), depth);
        depth = inline.always(afterEarlyTests(tile, depth, pixelAt(x, y)));
      }
      depths[place] = depth;
      fragments = i32x4.sub(fragments, isCovered(depth));
      ab = i32x4.sub(ab, perQuad(abY));
      bc = i32x4.add(bc, perQuad(bcStepX));
      ca = i32x4.add(ca, perQuad(acY));
      columns = i32x4.add(columns, ints(2));
      offsetX = f32x4.add(offsetX, floats(2 * f32(SUBPIXELS)));
      x += 2;
      // A row is one run, from its first wanted quad to its last. Which those are is hard to predict, and V8 would
      // branch for a `select`.
      runEnd = runEnd + ((x - runEnd) & -i32(v128.any_true(isCovered(depth))));
      const hasStarted = -runEnd >>> 31;
      runStart += 2 - 2 * hasStarted;
      place += hasStarted;
    } while (x <= right);
    const quads = ((runEnd - runStart) >> 1) & (-runEnd >> 31);
    Scratch.queuedRuns[runCount] = entry(id, pixelAt(runStart, y), quads);
    runCount += -quads >>> 31;
    quadCount += quads;
    abFirst = i32x4.add(abFirst, perQuad(abX));
    bcFirst = i32x4.add(bcFirst, perQuad(bcStepY));
    caFirst = i32x4.sub(caFirst, perQuad(acX));
    rowY = i32x4.add(rowY, ints(2 * SUBPIXELS));
    rows = i32x4.add(rows, ints(2));
  }
  tile.queuedRuns = runCount;
  tile.queuedQuads = quadCount;
  tile.fragments += sumOfLanes(fragments);
  return y;
}
