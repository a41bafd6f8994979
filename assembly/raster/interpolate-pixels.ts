// Fills the fragment shader's rows for single pixels, where every lane has a triangle of its own.

import { BATCH_VECTORS, ROW_BYTES, ROW_GRADIENTS, ROW_VARYINGS } from '../../src/core/shader-abi';
import { row } from '../scratch';
import {
  column0,
  column1,
  column3,
  seconds,
  spread0,
  spread1,
  spread2,
  spread3,
  storeTransposed,
  zipHigh,
  zipLow,
} from '../simd/lanes';
import { addressOf, Slice } from '../simd/slice';
import {
  columnsOf,
  gain,
  gradient,
  inTile,
  inverseOf,
  rowsOf,
  share,
  shareStep,
  sum3,
  tileOrigin,
} from './barycentric';
import { Entries } from './fragments';
import { Tile } from './tile';

/** `shifts`, if there are any, move each vector's points off their pixels' centres: along x, then along y. */
export function interpolatePixels(
  tile: Tile,
  pixels: Entries,
  firstVector: i32,
  vectors: i32,
  firstSlot: i32,
  endSlot: i32,
  gradients: i32,
  shifts: Slice<v128>,
): void {
  const originX = tileOrigin(tile.x);
  const originY = tileOrigin(tile.y);
  const values = row(ROW_VARYINGS);
  const steps = row(ROW_GRADIENTS);

  for (let i = firstVector; i < vectors; i++) {
    const entries01 = pixels.twoAt(4 * i);
    const entries23 = pixels.twoAt(4 * i + 2);
    let x = columnsOf(seconds(entries01, entries23));
    let y = rowsOf(seconds(entries01, entries23));
    if (addressOf(shifts)) {
      x = f32x4.add(x, shifts[2 * i]);
      y = f32x4.add(y, shifts[2 * i + 1]);
    }

    const first = pixels.triangle(4 * i);
    const second = pixels.triangle(4 * i + 1);
    const third = pixels.triangle(4 * i + 2);
    const fourth = pixels.triangle(4 * i + 3);
    const firstA = first.a;
    const firstB = first.b;
    const firstC = first.c;
    const secondA = second.a;
    const secondB = second.b;
    const secondC = second.c;
    const thirdA = third.a;
    const thirdB = third.b;
    const thirdC = third.c;
    const fourthA = fourth.a;
    const fourthB = fourth.b;
    const fourthC = fourth.c;
    const a0 = firstA.fields;
    const a1 = secondA.fields;
    const a2 = thirdA.fields;
    const a3 = fourthA.fields;
    const b0 = firstB.fields;
    const b1 = secondB.fields;
    const b2 = thirdB.fields;
    const b3 = fourthB.fields;
    const c0 = firstC.fields;
    const c1 = secondC.fields;
    const c2 = thirdC.fields;
    const c3 = fourthC.fields;
    const aX = inTile(column0(a0, a1, a2, a3), originX);
    const aY = inTile(column1(a0, a1, a2, a3), originY);
    const bX = inTile(column0(b0, b1, b2, b3), originX);
    const bY = inTile(column1(b0, b1, b2, b3), originY);
    const cX = inTile(column0(c0, c1, c2, c3), originX);
    const cY = inTile(column1(c0, c1, c2, c3), originY);
    const aStepX = shareStep(bY, cY, column3(a0, a1, a2, a3));
    const aStepY = shareStep(cX, bX, column3(a0, a1, a2, a3));
    const bStepX = shareStep(cY, aY, column3(b0, b1, b2, b3));
    const bStepY = shareStep(aX, cX, column3(b0, b1, b2, b3));
    const cStepX = shareStep(aY, bY, column3(c0, c1, c2, c3));
    const cStepY = shareStep(bX, aX, column3(c0, c1, c2, c3));

    const fromAX = f32x4.sub(x, aX);
    const fromAY = f32x4.sub(y, aY);
    const aInverseW = column3(a0, a1, a2, a3);
    const isEven = v128.and(f32x4.eq(aInverseW, column3(b0, b1, b2, b3)), f32x4.eq(aInverseW, column3(c0, c1, c2, c3)));
    const bShare = share(bStepX, bStepY, fromAX, fromAY);
    const cShare = share(cStepX, cStepY, fromAX, fromAY);
    const fromBX = f32x4.sub(v128.bitselect(aX, x, isEven), bX);
    const fromBY = f32x4.sub(v128.bitselect(aY, y, isEven), bY);
    const otherShares = v128.andnot(f32x4.add(bShare, cShare), isEven);
    const scale = inverseOf(f32x4.add(share(aStepX, aStepY, fromBX, fromBY), otherShares));
    const b = f32x4.mul(bShare, scale);
    const c = f32x4.mul(cShare, scale);
    const totalStepX = v128.andnot(sum3(aStepX, bStepX, cStepX), isEven);
    const totalStepY = v128.andnot(sum3(aStepY, bStepY, cStepY), isEven);

    // Each pixel is interpolated by itself, four slots at a time, so that only the results need transposing.
    for (let slot = firstSlot; slot < endSlot; slot += 4) {
      const atA0 = firstA.fourSlots(slot);
      const atA1 = secondA.fourSlots(slot);
      const atA2 = thirdA.fourSlots(slot);
      const atA3 = fourthA.fourSlots(slot);
      const toB0 = f32x4.sub(firstB.fourSlots(slot), atA0);
      const toB1 = f32x4.sub(secondB.fourSlots(slot), atA1);
      const toB2 = f32x4.sub(thirdB.fourSlots(slot), atA2);
      const toB3 = f32x4.sub(fourthB.fourSlots(slot), atA3);
      const toC0 = f32x4.sub(firstC.fourSlots(slot), atA0);
      const toC1 = f32x4.sub(secondC.fourSlots(slot), atA1);
      const toC2 = f32x4.sub(thirdC.fourSlots(slot), atA2);
      const toC3 = f32x4.sub(fourthC.fourSlots(slot), atA3);
      storeTransposed(
        values.addressOf(slot * BATCH_VECTORS + i),
        ROW_BYTES,
        f32x4.add(atA0, gain(toB0, toC0, spread0(b), spread0(c))),
        f32x4.add(atA1, gain(toB1, toC1, spread1(b), spread1(c))),
        f32x4.add(atA2, gain(toB2, toC2, spread2(b), spread2(c))),
        f32x4.add(atA3, gain(toB3, toC3, spread3(b), spread3(c))),
      );

      for (let pair = slot; pair < slot + 4 && pair < gradients; pair += 2) {
        const toB02 = pair === slot ? zipLow(toB0, toB2) : zipHigh(toB0, toB2);
        const toB13 = pair === slot ? zipLow(toB1, toB3) : zipHigh(toB1, toB3);
        const toC02 = pair === slot ? zipLow(toC0, toC2) : zipHigh(toC0, toC2);
        const toC13 = pair === slot ? zipLow(toC1, toC3) : zipHigh(toC1, toC3);
        const firstB = zipLow(toB02, toB13);
        const firstC = zipLow(toC02, toC13);
        const secondB = zipHigh(toB02, toB13);
        const secondC = zipHigh(toC02, toC13);
        const firstGain = v128.andnot(gain(firstB, firstC, b, c), isEven);
        const secondGain = v128.andnot(gain(secondB, secondC, b, c), isEven);
        const out = steps.from(2 * pair * BATCH_VECTORS + i);
        // Rows run down the picture, and a shader's y runs up.
        const upScale = f32x4.neg(scale);
        out[0] = gradient(firstGain, gain(firstB, firstC, bStepX, cStepX), totalStepX, scale);
        out[BATCH_VECTORS] = gradient(firstGain, gain(firstB, firstC, bStepY, cStepY), totalStepY, upScale);
        out[2 * BATCH_VECTORS] = gradient(secondGain, gain(secondB, secondC, bStepX, cStepX), totalStepX, scale);
        out[3 * BATCH_VECTORS] = gradient(secondGain, gain(secondB, secondC, bStepY, cStepY), totalStepY, upScale);
      }
    }
  }
}
