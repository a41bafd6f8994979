// Opaque triangles that are too large to walk: their spans are filled.

import { SUBPIXELS, Triangle } from '../geometry/primitives';
import { Scratch } from '../scratch';
import { firstLane, floats, ints, largestLane, smallestLane, toFloats } from '../simd/lanes';
import { slice } from '../simd/slice';
import { Draw } from '../state';
import { TILE_SIZE } from '../surface';
import { biasedDepth, depthAt, depthSlopeX, depthSlopeY, passesDepth, uncovered } from './depth';
import { keepTriangle } from './interpolate-kept';
import { coveredRows, findSpans } from './spans';
import { byteOffset, laneOffsetsX, laneOffsetsY, pixelAt, pixelsPerVector, Tile, toSubpixels } from './tile';
import { isMultisampled, isPlain, LessDepth, samples } from './variants';
import { plotVector } from './visibility';

export function fillLargeTriangle<Samples, Depth>(tile: Tile, draw: Draw, triangle: Triangle, id: v128): void {
  const slopeX = depthSlopeX(triangle);
  const slopeY = depthSlopeY(triangle);
  const depthA = biasedDepth<Depth>(draw, floats(triangle.a.depth), slopeX, slopeY);

  // A plane's least and greatest depths are at the tile's corners. That settles many triangles without a look at a pixel.
  const corners = depthAt<Depth>(depthA, slopeX, slopeY, cornersX(tile, triangle), cornersY(tile, triangle));
  if (isPlain<Depth>() && !v128.any_true(passesDepth<Depth>(draw.depthCompare, corners, floats(tile.farthest)))) return;
  const spans = findSpans<Samples>(tile, draw, triangle);
  if (isPlain<Depth>() && spans.coversTile && tile.width === TILE_SIZE) {
    fillRows<Samples, Depth>(tile, draw, triangle, id);
    return;
  }

  const tileOffsetX = firstOffsetsX<Samples>(tile, triangle);
  const tileOffsetY = firstOffsetsY<Samples>(tile, triangle);
  const step = pixelsPerVector<Samples>();
  const depths = tile.depth;
  const ids = tile.ids;
  if (isPlain<Depth>()) id = ints(keepTriangle(tile, draw, firstLane(id)));

  for (let rows = coveredRows<Samples>(spans); rows; rows &= rows - 1) {
    const y = i32(ctz(rows));
    const word = y * samples<Samples>();
    const start = isMultisampled<Samples>() ? smallestLane(spans.starts.fourAt(word)) : spans.starts[word];
    const end = isMultisampled<Samples>() ? largestLane(spans.ends.fourAt(word)) : spans.ends[word];
    const starts = isMultisampled<Samples>() ? spans.starts.fourAt(word) : ints(start);
    const ends = isMultisampled<Samples>() ? spans.ends.fourAt(word) : ints(end);
    const offsetY = toFloats(i32x4.add(tileOffsetY, ints(y * SUBPIXELS)));
    const first = ints(start);
    let offsetX = toFloats(i32x4.add(tileOffsetX, toSubpixels(first)));
    let columns = isMultisampled<Samples>() ? first : i32x4.add(first, i32x4(0, 1, 2, 3));

    // With one sample no row is empty. V8 lifts constants only out of a loop that is sure to run.
    let x = start;
    if (isMultisampled<Samples>() && x >= end) continue;
    do {
      let outside = i32x4.ge_s(columns, ends);
      if (isMultisampled<Samples>()) outside = v128.or(outside, i32x4.lt_s(columns, starts));
      const depth = uncovered(depthAt<Depth>(depthA, slopeX, slopeY, offsetX, offsetY), outside);
      const offset = byteOffset<Samples>(pixelAt(x, y));
      inline.always(plotVector<Depth>(draw, depths + offset, ids + offset, depth, id));
      offsetX = f32x4.add(offsetX, floats(f32(step * SUBPIXELS)));
      columns = i32x4.add(columns, ints(step));
      x += step;
    } while (x < end);
  }
}

/** From vertex a to the tile's four corners, in 1/256 pixel, as floats. */
export function cornersX(tile: Tile, triangle: Triangle): v128 {
  return toFloats(
    i32x4.sub(toSubpixels(i32x4.add(ints(tile.x), i32x4(0, TILE_SIZE, 0, TILE_SIZE))), ints(triangle.a.x)),
  );
}

export function cornersY(tile: Tile, triangle: Triangle): v128 {
  return toFloats(
    i32x4.sub(toSubpixels(i32x4.add(ints(tile.y), i32x4(0, 0, TILE_SIZE, TILE_SIZE))), ints(triangle.a.y)),
  );
}

/** From vertex a to the samples of the tile's first vector. */
function firstOffsetsX<Samples>(tile: Tile, triangle: Triangle): v128 {
  return i32x4.add(ints(tile.x * SUBPIXELS - triangle.a.x), laneOffsetsX<Samples>());
}

function firstOffsetsY<Samples>(tile: Tile, triangle: Triangle): v128 {
  return i32x4.add(ints(tile.y * SUBPIXELS - triangle.a.y), laneOffsetsY<Samples>());
}

/**
 * With no edge to mind, a depth is one addition: the two halves of depthAt are made once for each column and row.
 * The triangle must then be drawn, since this lowers `tile.farthest` to it.
 */
function splitDepths<Samples>(tile: Tile, triangle: Triangle): void {
  const depthA = floats(triangle.a.depth);
  const slopeX = depthSlopeX(triangle);
  const slopeY = depthSlopeY(triangle);
  const firstX = firstOffsetsX<Samples>(tile, triangle);
  const firstY = firstOffsetsY<Samples>(tile, triangle);
  for (let i = 0; i < vectorsPerRow<Samples>(); i++) {
    const offsetX = toFloats(i32x4.add(firstX, ints(i * pixelsPerVector<Samples>() * SUBPIXELS)));
    Scratch.columnDepths[i] = f32x4.add(depthA, f32x4.mul(slopeX, offsetX));
  }
  for (let y = 0; y < tile.height; y++) {
    Scratch.rowDepths[y] = f32x4.mul(slopeY, toFloats(i32x4.add(firstY, ints(y * SUBPIXELS))));
  }
  const corners = depthAt<LessDepth>(depthA, slopeX, slopeY, cornersX(tile, triangle), cornersY(tile, triangle));
  tile.farthest = min(tile.farthest, reinterpret<f32>(largestLane(i32x4.max_s(corners, ints(0)))));
}

function vectorsPerRow<Samples>(): i32 {
  return TILE_SIZE / pixelsPerVector<Samples>();
}

function fillRows<Samples, Depth>(tile: Tile, draw: Draw, triangle: Triangle, id: v128): void {
  splitDepths<Samples>(tile, triangle);
  const columns = Scratch.columnDepths;
  for (let y = 0; y < tile.height; y++) {
    const row = Scratch.rowDepths[y];
    const depths = tile.depth + byteOffset<Samples>(pixelAt(0, y));
    const ids = tile.ids + byteOffset<Samples>(pixelAt(0, y));
    for (let i = 0; i < vectorsPerRow<Samples>(); i += 2) {
      plotVector<Depth>(draw, depths + 16 * i, ids + 16 * i, f32x4.add(columns[i], row), id);
      plotVector<Depth>(draw, depths + 16 * i + 16, ids + 16 * i + 16, f32x4.add(columns[i + 1], row), id);
    }
  }
}

/** For a triangle with no offset that covers the tile, and is sure to pass everywhere. */
export function storeDepths<Samples>(tile: Tile, triangle: Triangle): void {
  splitDepths<Samples>(tile, triangle);
  const columns = Scratch.columnDepths;
  for (let y = 0; y < tile.height; y++) {
    const row = Scratch.rowDepths[y];
    const depths = slice<v128>(tile.depth + byteOffset<Samples>(pixelAt(0, y)));
    for (let i = 0; i < vectorsPerRow<Samples>(); i += 2) {
      depths[i] = f32x4.add(columns[i], row);
      depths[i + 1] = f32x4.add(columns[i + 1], row);
    }
  }
}
