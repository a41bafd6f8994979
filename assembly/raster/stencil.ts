// The stencil test and its operations, and the count of an occlusion query. Each lane is one sample's stencil, 0 to 255.

import { Triangle } from '../geometry/primitives';
import { ints, sumOfLanes } from '../simd/lanes';
import { structAt } from '../simd/slice';
import { Draw, StencilFace } from '../state';
import { Tile } from './tile';

export function stencilFaceOf(draw: Draw, triangle: Triangle): StencilFace {
  return structAt<StencilFace>(draw.stencil, triangle.facesAway);
}

export function passesStencil(face: StencilFace, stored: v128): v128 {
  return isInRange(stored, ints(face.readMask), ints(face.lowest), ints(face.span));
}

/** The same, for a loop that keeps the face's fields in registers. */
export function isInRange(stored: v128, readMask: v128, lowest: v128, span: v128): v128 {
  return i32x4.le_u(i32x4.sub(v128.and(stored, readMask), lowest), span);
}

/** The new stencil values. The three masks are of the covered samples, and of those that pass each test. */
export function updatedStencil(
  face: StencilFace,
  stored: v128,
  covered: v128,
  passesOwn: v128,
  passesDepths: v128,
): v128 {
  if (face.replacement >= 0) {
    return v128.bitselect(
      ints(face.replacement),
      stored,
      v128.and(v128.and(passesOwn, passesDepths), ints(face.writeMask)),
    );
  }
  const operation = v128.bitselect(
    v128.bitselect(ints(face.pass), ints(face.depthFail), passesDepths),
    ints(face.fail),
    passesOwn,
  );
  const flipped = v128.and(v128.xor(v128.and(stored, operation), i32x4.shr_u(operation, 8)), ints(255));
  const stepped = i32x4.add(flipped, i32x4.shr_s(i32x4.shl(operation, 8), 24));
  const stops = v128.and(i32x4.gt_u(stepped, ints(255)), i32x4.shr_s(operation, 31));
  return v128.bitselect(stepped, stored, v128.and(v128.andnot(covered, stops), ints(face.writeMask)));
}

export function countSamples(tile: Tile, passed: v128): void {
  tile.passedSamples = i32x4.sub(tile.passedSamples, passed);
}

/** Adds what has been counted since the last call to the draw's query, if it has one. */
export function reportSamples(tile: Tile, draw: Draw): void {
  if (draw.query) atomic.add<u64>(draw.query, u32(sumOfLanes(tile.passedSamples)));
  tile.passedSamples = ints(0);
}
