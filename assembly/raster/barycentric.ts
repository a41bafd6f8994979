// Perspective-correct barycentric weights. Positions here are floats, in pixels from the centre of the tile's first pixel.

import { SUBPIXELS } from '../geometry/primitives';
import { scratch, WEIGHTS } from '../scratch';
import { floats, ints, toFloats, weightedSum } from '../simd/lanes';
import { structAt } from '../simd/slice';

/** Four fragments: where they are, and how far each lies towards its triangle's vertices b and c. */
@unmanaged
export class Weights {
  x: v128;
  y: v128;
  b: v128;
  c: v128;
  /** Their changes per pixel to the right and upwards. */
  bAlongX: v128;
  cAlongX: v128;
  bAlongY: v128;
  cAlongY: v128;
}

/** Those of a batch's first vector. */
export function batchWeights(): usize {
  return scratch(WEIGHTS);
}

export function weightsAt(batch: usize, vector: i32): Weights {
  return structAt<Weights>(batch, vector);
}

/** Exact, for a coordinate in 1/256 pixel and the tile's first pixel along the same axis. */
export function inTile(subpixels: v128, tileStart: i32): v128 {
  const offset = i32x4.sub(subpixels, ints(tileStart * SUBPIXELS + SUBPIXELS / 2));
  return f32x4.mul(toFloats(offset), floats(f32(1) / f32(SUBPIXELS)));
}

/** Twice the area of the triangle from → to → (x, y). */
export function areaTowards(fromX: v128, fromY: v128, toX: v128, toY: v128, x: v128, y: v128): v128 {
  return weightedSum(f32x4.sub(fromY, toY), f32x4.sub(x, fromX), f32x4.sub(toX, fromX), f32x4.sub(y, fromY));
}

/**
 * A vertex's weight is the area opposite it divided by its w, scaled so that the three add up to 1. Each vertex is given
 * as x, y and 1/w.
 */
// biome-ignore format: a vertex to a line
export function weigh(
  weights: Weights,
  aX: v128, aY: v128, aInverseW: v128,
  bX: v128, bY: v128, bInverseW: v128,
  cX: v128, cY: v128, cInverseW: v128,
  withGradients: bool,
): void {
  const x = weights.x;
  const y = weights.y;
  const aShare = f32x4.mul(areaTowards(bX, bY, cX, cY, x, y), aInverseW);
  const bShare = f32x4.mul(areaTowards(aX, aY, cX, cY, x, y), f32x4.neg(bInverseW));
  const cShare = f32x4.mul(areaTowards(aX, aY, bX, bY, x, y), cInverseW);
  const total = sum3(aShare, bShare, cShare);
  // Rounding can swallow the whole area of a long sliver. It then takes vertex a's values, rather than NaN.
  const scale = v128.and(f32x4.div(floats(1), total), f32x4.ne(total, floats(0)));
  const b = f32x4.mul(bShare, scale);
  const c = f32x4.mul(cShare, scale);
  weights.b = b;
  weights.c = c;
  if (!withGradients) return;

  const bStepX = f32x4.mul(f32x4.sub(cY, aY), bInverseW);
  const cStepX = f32x4.mul(f32x4.sub(aY, bY), cInverseW);
  const totalStepX = sum3(f32x4.mul(f32x4.sub(bY, cY), aInverseW), bStepX, cStepX);
  weights.bAlongX = quotientStep(b, bStepX, totalStepX, scale);
  weights.cAlongX = quotientStep(c, cStepX, totalStepX, scale);
  const bStepY = f32x4.mul(f32x4.sub(cX, aX), bInverseW);
  const cStepY = f32x4.mul(f32x4.sub(aX, bX), cInverseW);
  const totalStepY = sum3(f32x4.mul(f32x4.sub(bX, cX), aInverseW), bStepY, cStepY);
  weights.bAlongY = quotientStep(b, bStepY, totalStepY, scale);
  weights.cAlongY = quotientStep(c, cStepY, totalStepY, scale);
}

function sum3(a: v128, b: v128, c: v128): v128 {
  return f32x4.add(a, f32x4.add(b, c));
}

/** The quotient rule, for weight = share / total. */
function quotientStep(weight: v128, shareStep: v128, totalStep: v128, inverseTotal: v128): v128 {
  return f32x4.mul(f32x4.sub(shareStep, f32x4.mul(weight, totalStep)), inverseTotal);
}

/** Measured from vertex a, so that a value that all three vertices share comes out exactly. */
export function interpolate(atA: v128, atB: v128, atC: v128, b: v128, c: v128): v128 {
  return f32x4.add(atA, gradient(atA, atB, atC, b, c));
}

export function gradient(atA: v128, atB: v128, atC: v128, bStep: v128, cStep: v128): v128 {
  return weightedSum(f32x4.sub(atB, atA), bStep, f32x4.sub(atC, atA), cStep);
}
