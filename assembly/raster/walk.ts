// Small opaque triangles: the three edge functions are stepped over the bounding box, a vector at a time (Pineda, 1988).

import { edgeValues, SUBPIXELS } from '../geometry/primitives';
import { floats, ints, isNegative, or3, toFloats } from '../simd/lanes';
import { Draw } from '../state';
import { depthAt, uncovered } from './depth';
import { byteOffset, laneOffsetsX, laneOffsetsY, pixelsPerVector, rowBytes, Tile, toSubpixels } from './tile';
import { isMultisampled } from './variants';
import { plotVector } from './visibility';

/** In 1/256 pixel. Steps and offsets are then at most about 2¹³, and edge values fit in 28 bits. */
export const MAX_WALK_EXTENT = 32 * SUBPIXELS;

/** Four triangles, one to a lane. Lengths are in 1/256 pixel. */
@unmanaged
export class Setup {
  /** From vertex a to b, and from a to c. */
  abX: v128;
  abY: v128;
  acX: v128;
  acY: v128;
  /** From vertex a to the top left corner of the box. */
  offsetX: v128;
  offsetY: v128;
  depthA: v128;
  slopeX: v128;
  slopeY: v128;
  /** The box: its first pixel, and from there its last column and row. `lastColumn` is -1 if it is too large to walk. */
  pixel: v128;
  lastColumn: v128;
  lastRow: v128;
}

/** `lane` is the address of a Setup, moved on to the triangle's own lane. */
export function walkTriangle<Samples, Depth>(tile: Tile, draw: Draw, lane: usize, id: v128): void {
  const abX = v128.load32_splat(lane, offsetof<Setup>('abX'));
  const abY = v128.load32_splat(lane, offsetof<Setup>('abY'));
  const acX = v128.load32_splat(lane, offsetof<Setup>('acX'));
  const acY = v128.load32_splat(lane, offsetof<Setup>('acY'));
  const depthA = v128.load32_splat(lane, offsetof<Setup>('depthA'));
  const slopeX = v128.load32_splat(lane, offsetof<Setup>('slopeX'));
  const slopeY = v128.load32_splat(lane, offsetof<Setup>('slopeY'));
  const topY = i32x4.add(v128.load32_splat(lane, offsetof<Setup>('offsetY')), laneOffsetsY<Samples>());
  let columnX = i32x4.add(v128.load32_splat(lane, offsetof<Setup>('offsetX')), laneOffsetsX<Samples>());
  const lastColumn = load<i32>(lane, offsetof<Setup>('lastColumn'));
  const height = rowBytes<Samples>() * (load<i32>(lane, offsetof<Setup>('lastRow')) + 1);
  const start = byteOffset<Samples>(load<i32>(lane, offsetof<Setup>('pixel')));
  const depths = tile.depth + start;
  const ids = tile.ids + start;

  const abStepX = i32x4.neg(abY);
  const bcStepX = i32x4.sub(abY, acY);
  const bcStepY = i32x4.sub(acX, abX);
  const caStepY = i32x4.neg(acX);
  const step = pixelsPerVector<Samples>();
  let abTop = edgeValues(abStepX, abX, columnX, topY);
  let bcTop = edgeValues(bcStepX, bcStepY, i32x4.sub(columnX, abX), i32x4.sub(topY, abY));
  let caTop = edgeValues(acY, caStepY, columnX, topY);

  for (let x = 0; x <= lastColumn; x += step) {
    const pastBox = isMultisampled<Samples>() ? ints(0) : i32x4.gt_s(i32x4(0, 1, 2, 3), ints(lastColumn - x));
    let ab = v128.bitselect(ints(-(1 << 30)), abTop, pastBox);
    let bc = bcTop;
    let ca = caTop;
    let rowY = toFloats(topY);
    const top = byteOffset<Samples>(x);
    for (let offset = top; offset < top + height; offset += rowBytes<Samples>()) {
      const depth = depthAt<Depth>(depthA, slopeX, slopeY, toFloats(columnX), rowY);
      const covered = uncovered(depth, isNegative(or3(ab, bc, ca)));
      inline.always(plotVector<Depth>(draw, depths + offset, ids + offset, covered, id));
      ab = i32x4.add(ab, toSubpixels(abX));
      bc = i32x4.add(bc, toSubpixels(bcStepY));
      ca = i32x4.add(ca, toSubpixels(caStepY));
      rowY = f32x4.add(rowY, floats(f32(SUBPIXELS)));
    }
    abTop = i32x4.add(abTop, i32x4.mul(abStepX, ints(step * SUBPIXELS)));
    bcTop = i32x4.add(bcTop, i32x4.mul(bcStepX, ints(step * SUBPIXELS)));
    caTop = i32x4.add(caTop, i32x4.mul(acY, ints(step * SUBPIXELS)));
    columnX = i32x4.add(columnX, ints(step * SUBPIXELS));
  }
}
