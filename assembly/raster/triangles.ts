// Sets up a chunk's triangles four at a time, a lane each, and covers each by the cheapest of three means: as one 2×2
// block, by a walk over its bounding box, or by spans.

import { Chunk } from '../geometry/bin';
import { doubleAreas, edgeValues, firstPixels, lastPixels, SUBPIXELS, sampleMargin } from '../geometry/primitives';
import { Scratch } from '../scratch';
import {
  column0,
  column1,
  column2,
  column3,
  floats,
  ints,
  isNegative,
  largestLane,
  max3,
  min3,
  or3,
  smallestLane,
  toFloats,
} from '../simd/lanes';
import { addressOf } from '../simd/slice';
import { Draw } from '../state';
import { TILE_SHIFT, TILE_SIZE } from '../surface';
import { biasedDepth, depthAt, depthSlope, uncovered, writesStencil } from './depth';
import { queueLargeTriangle } from './forward';
import { fillLargeTriangle } from './large';
import { MAX_QUEUED_WALK_EXTENT, queueSmallTriangle } from './queue-small';
import { stencilFaceOf } from './stencil';
import { ID_NEEDS_QUADS, Tile, toSubpixels } from './tile';
import { hasStencil, isMultisampled, isQueued, samples } from './variants';
import { plotQuad } from './visibility';
import { MAX_WALK_EXTENT, Setup, walkTriangle } from './walk';

export function drawTriangles<Samples, Depth>(tile: Tile, draw: Draw, chunk: Chunk, start: i32): void {
  const margin = sampleMargin(samples<Samples>());
  const scissorLeft = ints(max(draw.left, tile.x));
  const scissorRight = ints(min(draw.right, tile.x + TILE_SIZE - 1));
  const scissorTop = ints(max(draw.top, tile.y));
  const scissorBottom = ints(min(draw.bottom, tile.y + TILE_SIZE - 1));
  const idFlag = draw.program.needsQuads ? ID_NEEDS_QUADS : 0;
  const walkExtent = isQueued<Depth>() ? MAX_QUEUED_WALK_EXTENT : MAX_WALK_EXTENT;
  const setup = Scratch.setup;
  const last = chunk.count - 1;
  const depths = tile.depth;
  const ids = tile.ids;
  let firstRows = ints(i32.MAX_VALUE);
  let lastRows = ints(0);

  for (let i = start; i <= last; i += 4) {
    // Spare lanes repeat the last triangle. Only the 2×2 block draws those, and without a stencil that changes nothing.
    const first = chunk.triangle(i);
    const second = chunk.triangle(min(i + 1, last));
    const third = chunk.triangle(min(i + 2, last));
    const fourth = chunk.triangle(min(i + 3, last));
    const a0 = first.a.fields;
    const a1 = second.a.fields;
    const a2 = third.a.fields;
    const a3 = fourth.a.fields;
    const aX = column0(a0, a1, a2, a3);
    const aY = column1(a0, a1, a2, a3);
    const aDepth = column2(a0, a1, a2, a3);
    const b0 = first.b.fields;
    const b1 = second.b.fields;
    const b2 = third.b.fields;
    const b3 = fourth.b.fields;
    const bX = column0(b0, b1, b2, b3);
    const bY = column1(b0, b1, b2, b3);
    const abDepth = f32x4.sub(column2(b0, b1, b2, b3), aDepth);
    const c0 = first.c.fields;
    const c1 = second.c.fields;
    const c2 = third.c.fields;
    const c3 = fourth.c.fields;
    const cX = column0(c0, c1, c2, c3);
    const cY = column1(c0, c1, c2, c3);
    const acDepth = f32x4.sub(column2(c0, c1, c2, c3), aDepth);

    const minX = min3(aX, bX, cX);
    const maxX = max3(aX, bX, cX);
    const minY = min3(aY, bY, cY);
    const maxY = max3(aY, bY, cY);
    const isLarge = i32x4.ge_s(v128.or(i32x4.sub(maxX, minX), i32x4.sub(maxY, minY)), ints(walkExtent));
    const left = i32x4.max_s(firstPixels(minX, margin), scissorLeft);
    const top = i32x4.max_s(firstPixels(minY, margin), scissorTop);
    const bottom = i32x4.min_s(lastPixels(maxY, margin), scissorBottom);
    const lastColumn = i32x4.sub(i32x4.min_s(lastPixels(maxX, margin), scissorRight), left);
    const lastRow = i32x4.sub(bottom, top);
    const withinTile = ints(TILE_SIZE - 1);
    const pixel = v128.or(i32x4.shl(v128.and(top, withinTile), TILE_SHIFT), v128.and(left, withinTile));
    firstRows = i32x4.min_s(firstRows, top);
    lastRows = i32x4.max_s(lastRows, bottom);

    const abX = i32x4.sub(bX, aX);
    const abY = i32x4.sub(bY, aY);
    const acX = i32x4.sub(cX, aX);
    const acY = i32x4.sub(cY, aY);
    const area = doubleAreas(abX, abY, acX, acY);
    const slopeX = depthSlope(abDepth, acDepth, abY, acY, toFloats(area));
    const slopeY = f32x4.neg(depthSlope(abDepth, acDepth, abX, acX, toFloats(area)));
    const depthA = biasedDepth<Depth>(draw, aDepth, slopeX, slopeY);
    // From vertex a to the top left corner of the box's first pixel.
    const offsetX = i32x4.sub(toSubpixels(left), aX);
    const offsetY = i32x4.sub(toSubpixels(top), aY);

    const exceedsQuad = v128.or(isLarge, i32x4.shr_u(v128.or(lastColumn, lastRow), 1));
    if (isMultisampled<Samples>() || hasStencil<Depth>() || isQueued<Depth>() || v128.any_true(exceedsQuad)) {
      setup.abX = abX;
      setup.abY = abY;
      setup.acX = acX;
      setup.acY = acY;
      setup.offsetX = offsetX;
      setup.offsetY = offsetY;
      setup.depthA = depthA;
      setup.slopeX = slopeX;
      setup.slopeY = slopeY;
      setup.pixel = pixel;
      setup.lastColumn = v128.or(lastColumn, isLarge);
      setup.lastRow = lastRow;
      drawOneByOne<Samples, Depth>(tile, draw, chunk, i, setup, idFlag);
      continue;
    }

    // All four fit in 2×2 pixels: test those in turn, with no branch, still a triangle to a lane.
    const centreX = i32x4.add(offsetX, ints(SUBPIXELS / 2));
    const centreY = i32x4.add(offsetY, ints(SUBPIXELS / 2));
    const abStepX = i32x4.neg(abY);
    const bcStepX = i32x4.sub(abY, acY);
    const bcStepY = i32x4.sub(acX, abX);
    const caStepY = i32x4.neg(acX);
    const ab = edgeValues(abStepX, abX, centreX, centreY);
    const bc = edgeValues(bcStepX, bcStepY, i32x4.sub(centreX, abX), i32x4.sub(centreY, abY));
    const ca = edgeValues(acY, caStepY, centreX, centreY);
    const abBelow = stepped(ab, abX);
    const bcBelow = stepped(bc, bcStepY);
    const caBelow = stepped(ca, caStepY);
    const oneColumn = i32x4.eq(lastColumn, ints(0));
    const oneRow = i32x4.eq(lastRow, ints(0));
    const outsideRight = outsideAny(stepped(ab, abStepX), stepped(bc, bcStepX), stepped(ca, acY));
    const outsideAcross = outsideAny(stepped(abBelow, abStepX), stepped(bcBelow, bcStepX), stepped(caBelow, acY));

    const leftX = toFloats(centreX);
    const upperY = toFloats(centreY);
    const rightX = f32x4.add(leftX, floats(f32(SUBPIXELS)));
    const lowerY = f32x4.add(upperY, floats(f32(SUBPIXELS)));
    const upperLeft = uncovered(depthAt<Depth>(depthA, slopeX, slopeY, leftX, upperY), outsideAny(ab, bc, ca));
    const upperRight = uncovered(
      depthAt<Depth>(depthA, slopeX, slopeY, rightX, upperY),
      v128.or(outsideRight, oneColumn),
    );
    const lowerLeft = uncovered(
      depthAt<Depth>(depthA, slopeX, slopeY, leftX, lowerY),
      v128.or(outsideAny(abBelow, bcBelow, caBelow), oneRow),
    );
    const lowerRight = uncovered(
      depthAt<Depth>(depthA, slopeX, slopeY, rightX, lowerY),
      or3(outsideAcross, oneColumn, oneRow),
    );

    const depths0 = column0(upperLeft, upperRight, lowerLeft, lowerRight);
    const depths1 = column1(upperLeft, upperRight, lowerLeft, lowerRight);
    const depths2 = column2(upperLeft, upperRight, lowerLeft, lowerRight);
    const depths3 = column3(upperLeft, upperRight, lowerLeft, lowerRight);
    const offsets = i32x4.shl(pixel, 2);
    plotQuad<Depth>(draw, depths, ids, i32x4.extract_lane(offsets, 0), depths0, addressOf(first) + idFlag);
    plotQuad<Depth>(draw, depths, ids, i32x4.extract_lane(offsets, 1), depths1, addressOf(second) + idFlag);
    plotQuad<Depth>(draw, depths, ids, i32x4.extract_lane(offsets, 2), depths2, addressOf(third) + idFlag);
    plotQuad<Depth>(draw, depths, ids, i32x4.extract_lane(offsets, 3), depths3, addressOf(fourth) + idFlag);
  }
  if (isQueued<Depth>()) return;
  tile.firstPendingRow = min(tile.firstPendingRow, smallestLane(firstRows) - tile.y);
  tile.lastPendingRow = max(tile.lastPendingRow, largestLane(lastRows) - tile.y);
}

/** Edge values one pixel on. */
function stepped(values: v128, steps: v128): v128 {
  return i32x4.add(values, toSubpixels(steps));
}

function outsideAny(edge0: v128, edge1: v128, edge2: v128): v128 {
  return isNegative(or3(edge0, edge1, edge2));
}

function drawOneByOne<Samples, Depth>(
  tile: Tile,
  draw: Draw,
  chunk: Chunk,
  first: i32,
  setup: Setup,
  idFlag: i32,
): void {
  const lanes = min(4, chunk.count - first);
  for (let lane = 0; lane < lanes; lane++) {
    const triangle = chunk.triangle(first + lane);
    const id = ints((addressOf(triangle) as i32) + idFlag);
    const ownLane = addressOf(setup) + 4 * lane;
    const isLarge = load<i32>(ownLane, offsetof<Setup>('lastColumn')) < 0;
    if (hasStencil<Depth>() || isQueued<Depth>()) tile.stencilFace = stencilFaceOf(draw, triangle);
    if (isQueued<Depth>()) {
      tile.testsStencilEarly = i32(draw.stencil !== 0 && !writesStencil(draw));
      if (isLarge) queueLargeTriangle<Samples>(tile, draw, triangle);
      else queueSmallTriangle<Samples>(tile, draw, triangle, ownLane);
    } else if (isLarge) fillLargeTriangle<Samples, Depth>(tile, draw, triangle, id);
    else walkTriangle<Samples, Depth>(tile, draw, ownLane, id);
  }
}
