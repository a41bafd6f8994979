// Fills the fragment shader's rows with varyings, in two ways that give the same bits.

import { BATCH_VECTORS, ROW_BYTES, ROW_GRADIENTS, ROW_VARYINGS } from '../../src/core/shader-abi';
import { Triangle, Vertex } from '../geometry/primitives';
import { row } from '../scratch';
import { column0, column1, column3, firsts, floats, ints, loadPairs, seconds, storeTransposed } from '../simd/lanes';
import { Slice } from '../simd/slice';
import { batchWeights, gradient, inTile, interpolate, Weights, weigh, weightsAt } from './barycentric';
import { FragmentList } from './fragments';
import { Tile } from './tile';

/** Vectors `start` up to `end` all lie in one triangle, whose values can stay in registers. */
export function interpolateRun(tile: Tile, triangle: Triangle, start: i32, end: i32, slots: i32, gradients: i32): void {
  const a = triangle.a;
  const b = triangle.b;
  const c = triangle.c;
  const batch = batchWeights();
  const aX = inTile(ints(a.x), tile.x);
  const aY = inTile(ints(a.y), tile.y);
  const bX = inTile(ints(b.x), tile.x);
  const bY = inTile(ints(b.y), tile.y);
  const cX = inTile(ints(c.x), tile.x);
  const cY = inTile(ints(c.y), tile.y);
  const aInverseW = floats(a.inverseW);
  const bInverseW = floats(b.inverseW);
  const cInverseW = floats(c.inverseW);
  for (let i = start; i < end; i++) {
    weigh(weightsAt(batch, i), aX, aY, aInverseW, bX, bY, bInverseW, cX, cY, cInverseW, gradients > 0);
  }

  for (let slot = 0; slot < slots; slot += 2) {
    const firstA = spread(a, slot);
    const firstB = spread(b, slot);
    const firstC = spread(c, slot);
    const secondA = spread(a, slot + 1);
    const secondB = spread(b, slot + 1);
    const secondC = spread(c, slot + 1);
    const values = row(ROW_VARYINGS + slot);
    const steps = row(ROW_GRADIENTS + 2 * slot);
    for (let i = start; i < end; i++) {
      const weights = weightsAt(batch, i);
      const towardsB = weights.b;
      const towardsC = weights.c;
      values[i] = interpolate(firstA, firstB, firstC, towardsB, towardsC);
      values[i + BATCH_VECTORS] = interpolate(secondA, secondB, secondC, towardsB, towardsC);
      if (slot < gradients) storeGradients(steps.from(i), weights, firstA, firstB, firstC, secondA, secondB, secondC);
    }
  }
}

function spread(vertex: Vertex, slot: i32): v128 {
  return v128.load32_splat(vertex.slotAddress(slot));
}

/** For a pair of slots. */
// biome-ignore format: a slot to a line
function storeGradients(
  steps: Slice<v128>, weights: Weights,
  firstA: v128, firstB: v128, firstC: v128,
  secondA: v128, secondB: v128, secondC: v128,
): void {
  const bAlongX = weights.bAlongX;
  const cAlongX = weights.cAlongX;
  const bAlongY = weights.bAlongY;
  const cAlongY = weights.cAlongY;
  steps[0] = gradient(firstA, firstB, firstC, bAlongX, cAlongX);
  steps[BATCH_VECTORS] = gradient(firstA, firstB, firstC, bAlongY, cAlongY);
  steps[2 * BATCH_VECTORS] = gradient(secondA, secondB, secondC, bAlongX, cAlongX);
  steps[3 * BATCH_VECTORS] = gradient(secondA, secondB, secondC, bAlongY, cAlongY);
}

/** Every lane has its own triangle. Fills the slots from `firstSlot` up to `endSlot`. */
export function interpolateLanes(
  tile: Tile,
  list: FragmentList,
  vectors: i32,
  firstSlot: i32,
  endSlot: i32,
  gradients: i32,
): void {
  const batch = batchWeights();
  const values = row(ROW_VARYINGS);
  const steps = row(ROW_GRADIENTS);
  const tileX = tile.x;
  const tileY = tile.y;
  for (let i = 0; i < vectors; i++) {
    const weights = weightsAt(batch, i);
    const first = list.triangle(4 * i);
    const second = list.triangle(4 * i + 1);
    const third = list.triangle(4 * i + 2);
    const fourth = list.triangle(4 * i + 3);
    weighLanes(weights, tileX, tileY, first, second, third, fourth, gradients > 0);

    // Each lane is interpolated by itself, four slots at a time, so that only the results need transposing.
    const b = weights.b;
    const c = weights.c;
    for (let slot = firstSlot; slot < endSlot; slot += 4) {
      storeTransposed(
        values.addressOf(slot * BATCH_VECTORS + i),
        ROW_BYTES,
        fourSlots(first, slot, v128.shuffle<i32>(b, b, 0, 0, 0, 0), v128.shuffle<i32>(c, c, 0, 0, 0, 0)),
        fourSlots(second, slot, v128.shuffle<i32>(b, b, 1, 1, 1, 1), v128.shuffle<i32>(c, c, 1, 1, 1, 1)),
        fourSlots(third, slot, v128.shuffle<i32>(b, b, 2, 2, 2, 2), v128.shuffle<i32>(c, c, 2, 2, 2, 2)),
        fourSlots(fourth, slot, v128.shuffle<i32>(b, b, 3, 3, 3, 3), v128.shuffle<i32>(c, c, 3, 3, 3, 3)),
      );
    }

    for (let slot = 0; slot < gradients; slot += 2) {
      const a01 = slotPairs(first.a, second.a, slot);
      const a23 = slotPairs(third.a, fourth.a, slot);
      const b01 = slotPairs(first.b, second.b, slot);
      const b23 = slotPairs(third.b, fourth.b, slot);
      const c01 = slotPairs(first.c, second.c, slot);
      const c23 = slotPairs(third.c, fourth.c, slot);
      // biome-ignore format: a slot to a line
      storeGradients(
        steps.from(2 * slot * BATCH_VECTORS + i), weights,
        firsts(a01, a23), firsts(b01, b23), firsts(c01, c23),
        seconds(a01, a23), seconds(b01, b23), seconds(c01, c23),
      );
    }
  }
}

function weighLanes(
  weights: Weights,
  tileX: i32,
  tileY: i32,
  first: Triangle,
  second: Triangle,
  third: Triangle,
  fourth: Triangle,
  withGradients: bool,
): void {
  const a0 = first.a.fields;
  const a1 = second.a.fields;
  const a2 = third.a.fields;
  const a3 = fourth.a.fields;
  const b0 = first.b.fields;
  const b1 = second.b.fields;
  const b2 = third.b.fields;
  const b3 = fourth.b.fields;
  const c0 = first.c.fields;
  const c1 = second.c.fields;
  const c2 = third.c.fields;
  const c3 = fourth.c.fields;
  // biome-ignore format: a vertex to a line
  weigh(
    weights,
    inTile(column0(a0, a1, a2, a3), tileX), inTile(column1(a0, a1, a2, a3), tileY), column3(a0, a1, a2, a3),
    inTile(column0(b0, b1, b2, b3), tileX), inTile(column1(b0, b1, b2, b3), tileY), column3(b0, b1, b2, b3),
    inTile(column0(c0, c1, c2, c3), tileX), inTile(column1(c0, c1, c2, c3), tileY), column3(c0, c1, c2, c3),
    withGradients,
  );
}

function fourSlots(triangle: Triangle, slot: i32, b: v128, c: v128): v128 {
  const atA = v128.load(triangle.a.slotAddress(slot));
  return interpolate(atA, v128.load(triangle.b.slotAddress(slot)), v128.load(triangle.c.slotAddress(slot)), b, c);
}

function slotPairs(first: Vertex, second: Vertex, slot: i32): v128 {
  return loadPairs(first.slotAddress(slot), second.slotAddress(slot));
}
