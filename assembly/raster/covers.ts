// Opaque triangles that cover their whole tile wait before they are drawn. One that is behind another is dropped, whichever
// came first, and one that is left alone needs no visibility buffer.

import { Chunk } from '../geometry/bin';
import { DOUBLE_AREA_SHIFT, doubleArea, Triangle } from '../geometry/primitives';
import { Scratch } from '../scratch';
import { floats, ints } from '../simd/lanes';
import { addressOf, structAt } from '../simd/slice';
import { Draw, Ordering, Path } from '../state';
import { depthAt, depthSlopeX, depthSlopeY } from './depth';
import { entry } from './fragments';
import { cornersX, cornersY, fillLargeTriangle, storeDepths } from './large';
import { findSpans } from './spans';
import { ID_NEEDS_QUADS, pixelAt, Tile } from './tile';
import { AnyDepth, isMultisampled, LessDepth, LessEqualDepth, OneSample } from './variants';

export const MAX_COVERS = 8;

@unmanaged
export class Cover {
  /** At the tile's corners: two planes, between which its depths lie however they are rounded. */
  near: v128;
  far: v128;
  triangle: Triangle;
}

function coverAt(index: i32): Cover {
  return structAt<Cover>(Scratch.covers, index);
}

/** Whether it replaces the colours of all that it covers, and does nothing else. */
function paintsOver(draw: Draw): bool {
  const ignoresDepth = draw.path === Path.OpaqueAnyDepth && draw.depthCompare === Ordering.Any && !draw.depthWrite;
  return ignoresDepth && draw.writesColor !== 0;
}

function mayCover(tile: Tile, triangle: Triangle): bool {
  return doubleArea(triangle.a, triangle.b, triangle.c) >> DOUBLE_AREA_SHIFT >= tile.width * tile.height;
}

/** Whether a chunk starts by replacing every colour of the tile, as a full-screen pass does. */
export function startsAfresh(tile: Tile, chunk: Chunk): bool {
  const draw = chunk.job.draw;
  if (tile.pass.samples > 1 || chunk.count === 0 || !paintsOver(draw) || !mayCover(tile, chunk.triangle(0)))
    return false;
  return !!findSpans<OneSample>(tile, draw, chunk.triangle(0)).coversTile;
}

/** Takes triangles from the start of a chunk for as long as they cover the tile or cannot show, and gives their number. */
export function takeCovers<Samples>(tile: Tile, draw: Draw, chunk: Chunk): i32 {
  const testsDepth = draw.path <= Path.OpaqueLessEqual;
  if (!testsDepth && !paintsOver(draw)) return 0;

  let taken = 0;
  for (; taken < chunk.count && tile.covers < MAX_COVERS; taken++) {
    const triangle = chunk.triangle(taken);
    if (!mayCover(tile, triangle)) break;

    const depthA = floats(triangle.a.depth);
    const slopeX = depthSlopeX(triangle);
    const slopeY = depthSlopeY(triangle);
    const x = cornersX(tile, triangle);
    const y = cornersY(tile, triangle);
    const corners = depthAt<LessDepth>(depthA, slopeX, slopeY, x, y);
    // A depth is off by 3 × 2⁻²⁴ of the size of its terms at most, both here and at a sample.
    const size = depthAt<LessDepth>(
      f32x4.abs(depthA),
      f32x4.abs(slopeX),
      f32x4.abs(slopeY),
      f32x4.abs(x),
      f32x4.abs(y),
    );
    const error = testsDepth ? f32x4.mul(size, floats(f32(1) / f32(1 << 21))) : floats(Infinity);
    const near = f32x4.sub(corners, error);
    if (isHidden(tile, near)) continue;

    const spans = findSpans<Samples>(tile, draw, triangle);
    if (spans.coversTile) addCover(tile, triangle, near, f32x4.add(corners, error));
    else if (spans.top <= spans.bottom) break;
  }
  return taken;
}

function isInFront(far: v128, otherNear: v128): bool {
  return i32x4.all_true(f32x4.lt(far, otherNear));
}

function isHidden(tile: Tile, near: v128): bool {
  for (let i = 0; i < tile.covers; i++) if (isInFront(coverAt(i).far, near)) return true;
  return isInFront(floats(tile.farthest), near);
}

function setCover(cover: Cover, triangle: Triangle, near: v128, far: v128): void {
  cover.near = near;
  cover.far = far;
  cover.triangle = triangle;
}

function addCover(tile: Tile, triangle: Triangle, near: v128, far: v128): void {
  let kept = 0;
  for (let i = 0; i < tile.covers; i++) {
    const cover = coverAt(i);
    if (!isInFront(far, cover.near)) setCover(coverAt(kept++), cover.triangle, cover.near, cover.far);
  }
  setCover(coverAt(kept), triangle, near, far);
  tile.covers = kept + 1;
}

function idOfCover(triangle: Triangle): i32 {
  return (addressOf(triangle) as i32) + (triangle.draw.program.needsQuads ? ID_NEEDS_QUADS : 0);
}

/** Must come before anything else uses the tile's depths or ids. */
export function drawCovers<Samples>(tile: Tile): void {
  for (let i = 0; i < tile.covers; i++) {
    const triangle = coverAt(i).triangle;
    const draw = triangle.draw;
    const id = ints(idOfCover(triangle));
    if (draw.path === Path.OpaqueLess) fillLargeTriangle<Samples, LessDepth>(tile, draw, triangle, id);
    else if (draw.path === Path.OpaqueLessEqual) fillLargeTriangle<Samples, LessEqualDepth>(tile, draw, triangle, id);
    else fillLargeTriangle<Samples, AnyDepth>(tile, draw, triangle, id);
    tile.firstPendingRow = 0;
    tile.lastPendingRow = tile.height - 1;
  }
  tile.covers = 0;
  tile.isDepthClear = false;
}

/** Does the work of `drawCovers` and `sweep` if one cover is all that can be seen, and tells whether it was. */
export function listOnlyCover<Samples>(tile: Tile): bool {
  if (tile.covers !== 1 || tile.lastPendingRow >= 0 || (tile.width | tile.height) & 1) return false;
  const triangle = coverAt(0).triangle;
  // `writeUnpacked` finds the samples by their ids.
  if (isMultisampled<Samples>() && !triangle.draw.packsColor) return false;
  if (triangle.draw.depthWrite) {
    if (!tile.isDepthClear || !isInFront(coverAt(0).far, floats(tile.farthest))) return false;
    storeDepths<Samples>(tile, triangle);
    tile.isDepthClear = false;
  }
  for (let y = 0; y < tile.height; y += 2)
    Scratch.runs[y >> 1] = entry(idOfCover(triangle), pixelAt(0, y), tile.width >> 1);
  tile.visibleRuns = tile.height >> 1;
  tile.visiblePixels = 0;
  tile.pendingNeedsQuads = 0;
  tile.covers = 0;
  return true;
}
