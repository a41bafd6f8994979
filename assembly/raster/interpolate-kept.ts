// Fills the fragment shader's rows for single pixels of large triangles. A long thin one has many such pixels in a tile, so
// its set-up is kept: its id is the address of a copy, with room for the set-up behind it.

import { BATCH_VECTORS, ROW_BYTES, ROW_VARYINGS } from '../../src/core/shader-abi';
import { atEnds } from '../geometry/edges';
import { Triangle } from '../geometry/primitives';
import { row, Scratch } from '../scratch';
import {
  column0,
  column1,
  column2,
  column3,
  firstLane,
  spread0,
  spread1,
  spread2,
  spread3,
  storeTransposed,
  zipLow,
} from '../simd/lanes';
import { addressOf, Slice, slice } from '../simd/slice';
import { Draw } from '../state';
import { columnsOf, gain, inTile, inverseOf, rowsOf, share, shareStep, sum3, tileOrigin } from './barycentric';
import { Entries } from './fragments';
import { isEven } from './interpolate-runs';
import { Tile } from './tile';

/** A power of two. Triangles that find no room are interpolated as small ones are. */
export const KEPT_BYTES = 1 << 16;

@unmanaged
class KeptTriangle {
  triangle: v128;
  /** The steps of b's share along x and y, then those of c's. */
  steps: v128;
  /** a's x and y, the scale if it is even, and a mask of whether it is. */
  origin: v128;
  /** The steps of a's share, and b's x and y. */
  perspective: v128;

  /** Three vectors for four slots: their values at a, and the steps from there to b and to c. */
  slotsFrom(slot: i32): Slice<v128> {
    return slice<v128>(addressOf(this) + offsetof<KeptTriangle>() + 12 * slot);
  }
}

/** Gives the id for a large triangle. Gradients need more than is kept. */
export function keepTriangle(tile: Tile, draw: Draw, id: i32): i32 {
  const program = draw.program;
  const kept = changetype<KeptTriangle>(Scratch.kept + tile.keptBytes);
  const end = addressOf(kept.slotsFrom((program.smooth + 3) & ~3)) - Scratch.kept;
  if (draw.gradients | program.needsQuads || end > usize(KEPT_BYTES)) return id;
  kept.triangle = v128.load(id);
  tile.keptBytes = i32(end);
  return i32(addressOf(kept));
}

/** A set-up pays only if several pixels use it, so this gives them all up where they would outweigh the list of pixels. */
export function setUpKept(tile: Tile): void {
  if (tile.keptBytes > 16 * tile.visiblePixels) tile.keptBytes = 0;
  tile.keptInPerspective = false;
  for (let at = Scratch.kept; at < Scratch.kept + tile.keptBytes; ) {
    const kept = changetype<KeptTriangle>(at);
    const triangle = changetype<Triangle>(at);
    const a = triangle.a;
    const b = triangle.b;
    const c = triangle.c;
    // Lanes hold a, b and c, or the edges that start there.
    const x = inTile(column0(a.fields, b.fields, c.fields, c.fields), tileOrigin(tile.x));
    const y = inTile(column1(a.fields, b.fields, c.fields, c.fields), tileOrigin(tile.y));
    const inverseW = column3(a.fields, b.fields, c.fields, c.fields);
    const stepsX = shareStep(atEnds(y), atEnds(atEnds(y)), inverseW);
    const stepsY = shareStep(atEnds(atEnds(x)), atEnds(x), inverseW);
    const scale = inverseOf(share(stepsX, stepsY, f32x4.sub(x, atEnds(x)), f32x4.sub(y, atEnds(y))));
    const even = isEven(triangle);
    if (!even) tile.keptInPerspective = true;
    kept.steps = zipLow(atEnds(stepsX), atEnds(stepsY));
    kept.origin = i32x4.replace_lane(i32x4.replace_lane(zipLow(x, y), 2, firstLane(scale)), 3, -i32(even));
    kept.perspective = v128.shuffle<i64>(zipLow(stepsX, stepsY), zipLow(x, y), 0, 3);

    let slot = 0;
    for (const slots = triangle.draw.program.smooth; slot < slots; slot += 4) {
      const atA = a.fourSlots(slot);
      kept.slotsFrom(slot)[0] = atA;
      kept.slotsFrom(slot)[1] = f32x4.sub(b.fourSlots(slot), atA);
      kept.slotsFrom(slot)[2] = f32x4.sub(c.fourSlots(slot), atA);
    }
    at = addressOf(kept.slotsFrom(slot));
  }
}

function valuesAt(slots: Slice<v128>, b: v128, c: v128): v128 {
  return f32x4.add(slots[0], gain(slots[1], slots[2], b, c));
}

/** Stops at the first vector with a triangle that is not kept, and gives its index. */
export function interpolateKept(tile: Tile, pixels: Entries, vectors: i32, slots: i32): i32 {
  const start = Scratch.kept;
  const inPerspective = tile.keptInPerspective;
  const values = row(ROW_VARYINGS);
  let i = 0;
  for (; i < vectors; i++, pixels = pixels.from(4)) {
    const first = changetype<KeptTriangle>(i32(pixels[0]));
    const second = changetype<KeptTriangle>(i32(pixels[1]));
    const third = changetype<KeptTriangle>(i32(pixels[2]));
    const fourth = changetype<KeptTriangle>(i32(pixels[3]));
    const firstTwo = (addressOf(first) - start) | (addressOf(second) - start);
    if ((firstTwo | (addressOf(third) - start) | (addressOf(fourth) - start)) >= usize(KEPT_BYTES)) break;

    const places = pixels.fourPixels(0);
    const x = columnsOf(places);
    const y = rowsOf(places);
    const o0 = first.origin;
    const o1 = second.origin;
    const o2 = third.origin;
    const o3 = fourth.origin;
    const s0 = first.steps;
    const s1 = second.steps;
    const s2 = third.steps;
    const s3 = fourth.steps;
    const fromAX = f32x4.sub(x, column0(o0, o1, o2, o3));
    const fromAY = f32x4.sub(y, column1(o0, o1, o2, o3));
    const bShare = share(column0(s0, s1, s2, s3), column1(s0, s1, s2, s3), fromAX, fromAY);
    const cShare = share(column2(s0, s1, s2, s3), column3(s0, s1, s2, s3), fromAX, fromAY);
    let scale = column2(o0, o1, o2, o3);
    if (inPerspective) {
      const p0 = first.perspective;
      const p1 = second.perspective;
      const p2 = third.perspective;
      const p3 = fourth.perspective;
      const fromBX = f32x4.sub(x, column2(p0, p1, p2, p3));
      const fromBY = f32x4.sub(y, column3(p0, p1, p2, p3));
      const aShare = share(column0(p0, p1, p2, p3), column1(p0, p1, p2, p3), fromBX, fromBY);
      scale = v128.bitselect(scale, inverseOf(sum3(aShare, bShare, cShare)), column3(o0, o1, o2, o3));
    }
    const b = f32x4.mul(bShare, scale);
    const c = f32x4.mul(cShare, scale);
    let slot = 0;
    do {
      storeTransposed(
        values.addressOf(slot * BATCH_VECTORS + i),
        ROW_BYTES,
        valuesAt(first.slotsFrom(slot), spread0(b), spread0(c)),
        valuesAt(second.slotsFrom(slot), spread1(b), spread1(c)),
        valuesAt(third.slotsFrom(slot), spread2(b), spread2(c)),
        valuesAt(fourth.slotsFrom(slot), spread3(b), spread3(c)),
      );
      slot += 4;
    } while (slot < slots);
  }
  return i;
}
