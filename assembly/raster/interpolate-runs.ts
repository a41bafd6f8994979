// Fills the fragment shader's rows along runs of quads, a triangle at a time, so that its values stay in registers.
// Short loops that pass their results on in memory are quicker than one long one: the CPU can overlap their turns.

import { BATCH_VECTORS, ROW_GRADIENTS, ROW_VARYINGS } from '../../src/core/shader-abi';
import { Triangle, Vertex } from '../geometry/primitives';
import { row, Scratch } from '../scratch';
import { floats, ints } from '../simd/lanes';
import { addressOf, Slice, slice } from '../simd/slice';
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
import { Entries, idOf, pixelOf, quadsOf, triangleOf } from './fragments';
import { quadPixels, Tile } from './tile';

/**
 * How a triangle's shares change per pixel. Three rows follow: each fragment's weights for b and c, and its scale.
 * An even triangle has only `evenScale`.
 */
@unmanaged
export class Weights {
  bStepX: v128;
  bStepY: v128;
  cStepX: v128;
  cStepY: v128;
  totalStepX: v128;
  totalStepY: v128;
  evenScale: v128;

  get b(): Slice<v128> {
    return slice<v128>(addressOf(this) + offsetof<Weights>());
  }

  get c(): Slice<v128> {
    return this.b.from(BATCH_VECTORS);
  }

  get scale(): Slice<v128> {
    return this.b.from(2 * BATCH_VECTORS);
  }
}

export function interpolateRuns(tile: Tile, runs: Entries, count: i32, slots: i32, gradients: i32): void {
  const weights = Scratch.weights;
  for (let first = 0, start = 0; first < count && slots > 0; ) {
    const id = idOf(runs[first]);
    let last = first + 1;
    while (last < count && idOf(runs[last]) === id) last++;
    const triangle = triangleOf(id);
    const end = weighRuns(tile, triangle, runs.from(first), last - first, start, weights);
    for (let slot = 0; slot < slots; slot += 2) {
      if (slot + 3 === slots && slot >= gradients) interpolateThree(triangle, slot++, start, end, weights);
      else interpolatePair(triangle, slot, slot < gradients, start, end, weights);
    }
    first = last;
    start = end;
  }
}

export function isEven(triangle: Triangle): bool {
  return triangle.a.inverseW === triangle.b.inverseW && triangle.a.inverseW === triangle.c.inverseW;
}

/** Fills the weights from vector `start` on, and gives the vector after the last. */
function weighRuns(tile: Tile, triangle: Triangle, runs: Entries, count: i32, start: i32, weights: Weights): i32 {
  const a = triangle.a;
  const b = triangle.b;
  const c = triangle.c;
  const aX = inTile(ints(a.x), tileOrigin(tile.x));
  const aY = inTile(ints(a.y), tileOrigin(tile.y));
  const bX = inTile(ints(b.x), tileOrigin(tile.x));
  const bY = inTile(ints(b.y), tileOrigin(tile.y));
  const cX = inTile(ints(c.x), tileOrigin(tile.x));
  const cY = inTile(ints(c.y), tileOrigin(tile.y));
  const aStepX = shareStep(bY, cY, floats(a.inverseW));
  const aStepY = shareStep(cX, bX, floats(a.inverseW));
  const bStepX = shareStep(cY, aY, floats(b.inverseW));
  const bStepY = shareStep(aX, cX, floats(b.inverseW));
  const cStepX = shareStep(aY, bY, floats(c.inverseW));
  const cStepY = shareStep(bX, aX, floats(c.inverseW));
  weights.bStepX = bStepX;
  weights.bStepY = bStepY;
  weights.cStepX = cStepX;
  weights.cStepY = cStepY;
  weights.totalStepX = sum3(aStepX, bStepX, cStepX);
  weights.totalStepY = sum3(aStepY, bStepY, cStepY);
  const even = isEven(triangle);
  if (even) weights.evenScale = inverseOf(share(aStepX, aStepY, f32x4.sub(aX, bX), f32x4.sub(aY, bY)));

  let vector = start;
  for (let i = 0; i < count; i++) {
    const run = runs[i];
    const y = rowsOf(quadPixels(pixelOf(run)));
    const x = columnsOf(quadPixels(pixelOf(run)));
    const end = vector + quadsOf(run);
    // Offsets step exactly, and the second half of `share` is the same along a run.
    let fromA = f32x4.sub(x, aX);
    const bRow = f32x4.mul(bStepY, f32x4.sub(y, aY));
    const cRow = f32x4.mul(cStepY, f32x4.sub(y, aY));
    if (even) {
      const scale = weights.evenScale;
      do {
        weights.b[vector] = f32x4.mul(f32x4.add(f32x4.mul(bStepX, fromA), bRow), scale);
        weights.c[vector++] = f32x4.mul(f32x4.add(f32x4.mul(cStepX, fromA), cRow), scale);
        fromA = f32x4.add(fromA, floats(2));
      } while (vector < end);
      continue;
    }
    const aRow = f32x4.mul(aStepY, f32x4.sub(y, bY));
    let fromB = f32x4.sub(x, bX);
    do {
      const bShare = f32x4.add(f32x4.mul(bStepX, fromA), bRow);
      const cShare = f32x4.add(f32x4.mul(cStepX, fromA), cRow);
      const scale = inverseOf(sum3(f32x4.add(f32x4.mul(aStepX, fromB), aRow), bShare, cShare));
      weights.b[vector] = f32x4.mul(bShare, scale);
      weights.c[vector] = f32x4.mul(cShare, scale);
      weights.scale[vector++] = scale;
      fromA = f32x4.add(fromA, floats(2));
      fromB = f32x4.add(fromB, floats(2));
    } while (vector < end);
  }
  return vector;
}

function spread(vertex: Vertex, slot: i32): v128 {
  return v128.load32_splat(vertex.slotAddress(slot));
}

function pairBits(vertex: Vertex, slot: i32): i64 {
  return load<i64>(vertex.slotAddress(slot));
}

/** From vertex a's value to another's. */
function stepTo(triangle: Triangle, vertex: Vertex, slot: i32): v128 {
  return f32x4.sub(spread(vertex, slot), spread(triangle.a, slot));
}

function interpolateThree(triangle: Triangle, slot: i32, start: i32, end: i32, weights: Weights): void {
  const values = row(ROW_VARYINGS + slot);
  const firstA = spread(triangle.a, slot);
  const firstB = stepTo(triangle, triangle.b, slot);
  const firstC = stepTo(triangle, triangle.c, slot);
  const secondA = spread(triangle.a, slot + 1);
  const secondB = stepTo(triangle, triangle.b, slot + 1);
  const secondC = stepTo(triangle, triangle.c, slot + 1);
  const thirdA = spread(triangle.a, slot + 2);
  const thirdB = stepTo(triangle, triangle.b, slot + 2);
  const thirdC = stepTo(triangle, triangle.c, slot + 2);
  for (let i = start; i < end; i++) {
    const bWeight = weights.b[i];
    const cWeight = weights.c[i];
    values[i] = f32x4.add(firstA, gain(firstB, firstC, bWeight, cWeight));
    values[i + BATCH_VECTORS] = f32x4.add(secondA, gain(secondB, secondC, bWeight, cWeight));
    values[i + 2 * BATCH_VECTORS] = f32x4.add(thirdA, gain(thirdB, thirdC, bWeight, cWeight));
  }
}

function interpolatePair(
  triangle: Triangle,
  slot: i32,
  withGradients: bool,
  start: i32,
  end: i32,
  weights: Weights,
): void {
  const a = triangle.a;
  const b = triangle.b;
  const c = triangle.c;
  const values = row(ROW_VARYINGS + slot);
  const firstA = spread(a, slot);
  const secondA = spread(a, slot + 1);
  if (!withGradients && pairBits(a, slot) === pairBits(b, slot) && pairBits(a, slot) === pairBits(c, slot)) {
    for (let i = start; i < end; i++) {
      values[i] = firstA;
      values[i + BATCH_VECTORS] = secondA;
    }
    return;
  }

  const firstB = f32x4.sub(spread(b, slot), firstA);
  const firstC = f32x4.sub(spread(c, slot), firstA);
  const secondB = f32x4.sub(spread(b, slot + 1), secondA);
  const secondC = f32x4.sub(spread(c, slot + 1), secondA);
  if (!withGradients || isEven(triangle)) {
    for (let i = start; i < end; i++) {
      const bWeight = weights.b[i];
      const cWeight = weights.c[i];
      values[i] = f32x4.add(firstA, gain(firstB, firstC, bWeight, cWeight));
      values[i + BATCH_VECTORS] = f32x4.add(secondA, gain(secondB, secondC, bWeight, cWeight));
    }
    if (!withGradients) return;
  }

  // Rows run down the picture, and a shader's y runs up.
  const firstStepX = gain(firstB, firstC, weights.bStepX, weights.cStepX);
  const firstStepY = gain(firstB, firstC, weights.bStepY, weights.cStepY);
  const secondStepX = gain(secondB, secondC, weights.bStepX, weights.cStepX);
  const secondStepY = gain(secondB, secondC, weights.bStepY, weights.cStepY);
  const gradients = row(ROW_GRADIENTS + 2 * slot);
  if (isEven(triangle)) {
    const scale = weights.evenScale;
    for (let i = start; i < end; i++) {
      gradients[i] = f32x4.mul(firstStepX, scale);
      gradients[i + BATCH_VECTORS] = f32x4.mul(firstStepY, f32x4.neg(scale));
      gradients[i + 2 * BATCH_VECTORS] = f32x4.mul(secondStepX, scale);
      gradients[i + 3 * BATCH_VECTORS] = f32x4.mul(secondStepY, f32x4.neg(scale));
    }
    return;
  }

  const totalStepX = weights.totalStepX;
  const totalStepY = weights.totalStepY;
  for (let i = start; i < end; i++) {
    const bWeight = weights.b[i];
    const cWeight = weights.c[i];
    const scale = weights.scale[i];
    const firstGain = gain(firstB, firstC, bWeight, cWeight);
    const secondGain = gain(secondB, secondC, bWeight, cWeight);
    values[i] = f32x4.add(firstA, firstGain);
    values[i + BATCH_VECTORS] = f32x4.add(secondA, secondGain);
    gradients[i] = gradient(firstGain, firstStepX, totalStepX, scale);
    gradients[i + BATCH_VECTORS] = gradient(firstGain, firstStepY, totalStepY, f32x4.neg(scale));
    gradients[i + 2 * BATCH_VECTORS] = gradient(secondGain, secondStepX, totalStepX, scale);
    gradients[i + 3 * BATCH_VECTORS] = gradient(secondGain, secondStepY, totalStepY, f32x4.neg(scale));
  }
}
