// Opaque triangles that are too large to walk: their spans are filled.

import { SUBPIXELS, Triangle } from '../geometry/primitives';
import { floats, ints, largestLane, smallestLane, toFloats } from '../simd/lanes';
import { Draw } from '../state';
import { biasedDepth, depthAt, depthSlopeX, depthSlopeY, uncovered } from './depth';
import { findSpans } from './spans';
import { byteOffset, laneOffsetsX, laneOffsetsY, pixelAt, pixelsPerVector, Tile } from './tile';
import { isMultisampled, samples } from './variants';
import { plotVector } from './visibility';

export function fillLargeTriangle<Samples, Depth>(tile: Tile, draw: Draw, triangle: Triangle, id: v128): void {
  const spans = findSpans<Samples>(tile, draw, triangle);
  const slopeX = depthSlopeX(triangle);
  const slopeY = depthSlopeY(triangle);
  const depthA = biasedDepth<Depth>(draw, floats(triangle.a.depth), slopeX, slopeY);
  const tileOffsetX = i32x4.add(ints(tile.x * SUBPIXELS - triangle.a.x), laneOffsetsX<Samples>());
  const tileOffsetY = i32x4.add(ints(tile.y * SUBPIXELS - triangle.a.y), laneOffsetsY<Samples>());
  const step = pixelsPerVector<Samples>();
  const depths = tile.depth;
  const ids = tile.ids;

  for (let y = spans.top, bottom = spans.bottom; y <= bottom; y++) {
    const word = y * samples<Samples>();
    const starts = spans.starts.fourAt(word);
    const ends = isMultisampled<Samples>() ? spans.ends.fourAt(word) : spans.ends.splat(word);
    const start = isMultisampled<Samples>() ? smallestLane(starts) : spans.starts[word];
    const end = isMultisampled<Samples>() ? largestLane(ends) : spans.ends[word];
    const offsetY = toFloats(i32x4.add(tileOffsetY, ints(y * SUBPIXELS)));
    let offsetX = toFloats(i32x4.add(tileOffsetX, ints(start * SUBPIXELS)));
    let columns = isMultisampled<Samples>() ? ints(start) : i32x4.add(ints(start), i32x4(0, 1, 2, 3));

    for (let x = start; x < end; x += step) {
      let outside = i32x4.ge_s(columns, ends);
      if (isMultisampled<Samples>()) outside = v128.or(outside, i32x4.lt_s(columns, starts));
      const depth = uncovered(depthAt<Depth>(depthA, slopeX, slopeY, offsetX, offsetY), outside);
      const offset = byteOffset<Samples>(pixelAt(x, y));
      plotVector<Depth>(draw, depths + offset, ids + offset, depth, id);
      offsetX = f32x4.add(offsetX, floats(f32(step * SUBPIXELS)));
      columns = i32x4.add(columns, ints(step));
    }
  }
}
