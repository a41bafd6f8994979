// The forward path's two walks, with multisampling. A quad is queued as the depths of its sixteen samples, less those
// that are already sure to fail a test.

import { BATCH_VECTORS } from '../../src/core/shader-abi';
import { edgeValues, SUBPIXELS, Triangle } from '../geometry/primitives';
import { Scratch } from '../scratch';
import { floats, ints, isNegative, largestLane, or3, smallestLane, sumOfLanes, toFloats } from '../simd/lanes';
import { addressOf } from '../simd/slice';
import { Draw } from '../state';
import { TILE_SHIFT, TILE_SIZE } from '../surface';
import { biasedDepth, depthAt, depthSlopeX, depthSlopeY, uncovered } from './depth';
import { withinGap } from './forward';
import { entry } from './fragments';
import { Spans } from './spans';
import { passesStencil } from './stencil';
import { byteOffset, laneOffsetsX, laneOffsetsY, pixelAt, rowBytes, Tile, toSubpixels } from './tile';
import { AnyDepth, FourSamples } from './variants';
import { Setup } from './walk';

function afterDepthTest(tile: Tile, depth: v128, offset: usize): v128 {
  return withinGap(depth, v128.load(tile.depth + offset), floats(tile.leastGap), floats(tile.greatestGap));
}

function afterStencilTest(tile: Tile, depth: v128, offset: usize): v128 {
  return uncovered(depth, v128.not(passesStencil(tile.stencilFace, v128.load(tile.stencil + offset))));
}

/**
 * `first` to `fourth` are masks of each pixel's samples that lie outside the triangle. The offsets, from vertex a, are
 * those of the first pixel's samples. Gives a mask of the pixels that have a sample left.
 */
function queueQuad(
  tile: Tile,
  place: i32,
  pixel: i32,
  first: v128,
  second: v128,
  third: v128,
  fourth: v128,
  depthA: v128,
  slopeX: v128,
  slopeY: v128,
  leftX: v128,
  upperY: v128,
): v128 {
  const upper = byteOffset<FourSamples>(pixel);
  const lower = upper + rowBytes<FourSamples>();
  if (tile.queuesDepth) {
    const rightX = f32x4.add(leftX, floats(f32(SUBPIXELS)));
    const lowerY = f32x4.add(upperY, floats(f32(SUBPIXELS)));
    first = uncovered(depthAt<AnyDepth>(depthA, slopeX, slopeY, leftX, upperY), first);
    second = uncovered(depthAt<AnyDepth>(depthA, slopeX, slopeY, rightX, upperY), second);
    third = uncovered(depthAt<AnyDepth>(depthA, slopeX, slopeY, leftX, lowerY), third);
    fourth = uncovered(depthAt<AnyDepth>(depthA, slopeX, slopeY, rightX, lowerY), fourth);
  }
  if (tile.testsDepthEarly) {
    first = afterDepthTest(tile, first, upper);
    second = afterDepthTest(tile, second, upper + 16);
    third = afterDepthTest(tile, third, lower);
    fourth = afterDepthTest(tile, fourth, lower + 16);
  }
  if (tile.testsStencilEarly) {
    first = afterStencilTest(tile, first, upper);
    second = afterStencilTest(tile, second, upper + 16);
    third = afterStencilTest(tile, third, lower);
    fourth = afterStencilTest(tile, fourth, lower + 16);
  }
  const depths = Scratch.queuedDepths.from(4 * place);
  depths[0] = first;
  depths[1] = second;
  depths[2] = third;
  depths[3] = fourth;
  // As an integer, an uncovered sample stays -1 however narrow, and no other is negative.
  const bytes = i8x16.narrow_i16x8_s(i16x8.narrow_i32x4_s(first, second), i16x8.narrow_i32x4_s(third, fourth));
  return i32x4.ne(bytes, ints(-1));
}

/** Queues rows of a large triangle's quads from `firstRow` for as long as they fit in a batch, and gives the next row. */
export function queueSamplesInSpans(tile: Tile, draw: Draw, triangle: Triangle, spans: Spans, firstRow: i32): i32 {
  const slopeX = depthSlopeX(triangle);
  const slopeY = depthSlopeY(triangle);
  const depthA = biasedDepth<AnyDepth>(draw, floats(triangle.a.depth), slopeX, slopeY);
  const tileX = i32x4.add(ints(tile.x * SUBPIXELS - triangle.a.x), laneOffsetsX<FourSamples>());
  const tileY = i32x4.add(ints(tile.y * SUBPIXELS - triangle.a.y), laneOffsetsY<FourSamples>());
  const id = addressOf(triangle) as i32;
  const runs = Scratch.queuedRuns;
  let runCount = tile.queuedRuns;
  let quadCount = tile.queuedQuads;
  let fragments = ints(0);

  let y = firstRow;
  for (const bottom = spans.bottom; y <= bottom; y += 2) {
    const upperStarts = spans.starts.fourAt(4 * y);
    const upperEnds = spans.ends.fourAt(4 * y);
    const lowerStarts = spans.starts.fourAt(4 * y + 4);
    const lowerEnds = spans.ends.fourAt(4 * y + 4);
    let x = smallestLane(i32x4.min_s(upperStarts, lowerStarts)) & ~1;
    const end = largestLane(i32x4.max_s(upperEnds, lowerEnds));
    if (quadCount + ((end - x + 1) >> 1) > BATCH_VECTORS) break;

    const upperY = toFloats(i32x4.add(tileY, ints(y * SUBPIXELS)));
    let runStart = x;
    for (; x < end; x += 2) {
      const alive = inline.always(
        queueQuad(
          tile,
          quadCount,
          pixelAt(x, y),
          outsideSpans(x, upperStarts, upperEnds),
          outsideSpans(x + 1, upperStarts, upperEnds),
          outsideSpans(x, lowerStarts, lowerEnds),
          outsideSpans(x + 1, lowerStarts, lowerEnds),
          depthA,
          slopeX,
          slopeY,
          toFloats(i32x4.add(tileX, ints(x * SUBPIXELS))),
          upperY,
        ),
      );
      fragments = i32x4.sub(fragments, alive);
      if (v128.any_true(alive)) {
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

function outsideSpans(x: i32, starts: v128, ends: v128): v128 {
  return v128.or(i32x4.lt_s(ints(x), starts), i32x4.ge_s(ints(x), ends));
}

/** The same for a small triangle. `lane` is the address of a Setup, moved on to the triangle's own lane. */
export function queueSamplesInBox(tile: Tile, triangle: Triangle, lane: usize, firstRow: i32): i32 {
  const abX = v128.load32_splat(lane, offsetof<Setup>('abX'));
  const abY = v128.load32_splat(lane, offsetof<Setup>('abY'));
  const acX = v128.load32_splat(lane, offsetof<Setup>('acX'));
  const acY = v128.load32_splat(lane, offsetof<Setup>('acY'));
  const left = load<i32>(lane, offsetof<Setup>('pixel')) & (TILE_SIZE - 1);
  const top = load<i32>(lane, offsetof<Setup>('pixel')) >> TILE_SHIFT;
  const right = left + load<i32>(lane, offsetof<Setup>('lastColumn'));
  const bottom = top + load<i32>(lane, offsetof<Setup>('lastRow'));
  const boxX = load<i32>(lane, offsetof<Setup>('offsetX')) - (left & 1) * SUBPIXELS;
  const firstX = i32x4.add(ints(boxX), laneOffsetsX<FourSamples>());
  const boxY = i32x4.add(v128.load32_splat(lane, offsetof<Setup>('offsetY')), laneOffsetsY<FourSamples>());
  // How the three edge values change from a pixel to the next on its right, and to the one below.
  const abRight = toSubpixels(i32x4.neg(abY));
  const bcRight = toSubpixels(i32x4.sub(abY, acY));
  const caRight = toSubpixels(acY);
  const abDown = toSubpixels(abX);
  const bcDown = toSubpixels(i32x4.sub(acX, abX));
  const caDown = toSubpixels(i32x4.neg(acX));
  let quadCount = tile.queuedQuads;
  let fragments = ints(0);

  let y = firstRow;
  for (; y <= bottom && quadCount + (right >> 1) - (left >> 1) < BATCH_VECTORS; y += 2) {
    let runStart = left & ~1;
    let runEnd = 0;
    let place = quadCount;
    const rowY = i32x4.add(boxY, ints((y - top) * SUBPIXELS));
    let ab = edgeValues(i32x4.neg(abY), abX, firstX, rowY);
    let bc = edgeValues(i32x4.sub(abY, acY), i32x4.sub(acX, abX), i32x4.sub(firstX, abX), i32x4.sub(rowY, abY));
    let ca = edgeValues(acY, i32x4.neg(acX), firstX, rowY);
    let leftX = toFloats(firstX);
    for (let x = runStart; x <= right; x += 2) {
      // Like an edge's value, a pixel's distance into the box is negative outside.
      const first = outsideEdges(ab, bc, ca, (x - left) | (y - top));
      const third = outsideEdges(
        i32x4.add(ab, abDown),
        i32x4.add(bc, bcDown),
        i32x4.add(ca, caDown),
        (x - left) | (bottom - y - 1),
      );
      ab = i32x4.add(ab, abRight);
      bc = i32x4.add(bc, bcRight);
      ca = i32x4.add(ca, caRight);
      const second = outsideEdges(ab, bc, ca, (right - x - 1) | (y - top));
      const fourth = outsideEdges(
        i32x4.add(ab, abDown),
        i32x4.add(bc, bcDown),
        i32x4.add(ca, caDown),
        (right - x - 1) | (bottom - y - 1),
      );
      const alive = inline.always(
        queueQuad(
          tile,
          place,
          pixelAt(x, y),
          first,
          second,
          third,
          fourth,
          v128.load32_splat(lane, offsetof<Setup>('depthA')),
          v128.load32_splat(lane, offsetof<Setup>('slopeX')),
          v128.load32_splat(lane, offsetof<Setup>('slopeY')),
          leftX,
          toFloats(rowY),
        ),
      );
      ab = i32x4.add(ab, abRight);
      bc = i32x4.add(bc, bcRight);
      ca = i32x4.add(ca, caRight);
      leftX = f32x4.add(leftX, floats(2 * f32(SUBPIXELS)));
      fragments = i32x4.sub(fragments, alive);
      // A row is one run, from its first wanted quad to its last.
      runEnd = select(x + 2, runEnd, v128.any_true(alive));
      runStart = select(runStart, x + 2, runEnd);
      place += i32(runEnd !== 0);
    }
    const quads = max(runEnd - runStart, 0) >> 1;
    Scratch.queuedRuns[tile.queuedRuns] = entry(addressOf(triangle) as i32, pixelAt(runStart, y), quads);
    tile.queuedRuns += i32(quads > 0);
    quadCount += quads;
  }
  tile.queuedQuads = quadCount;
  tile.fragments += sumOfLanes(fragments);
  return y;
}

function outsideEdges(ab: v128, bc: v128, ca: v128, intoBox: i32): v128 {
  return isNegative(v128.or(or3(ab, bc, ca), ints(intoBox)));
}
