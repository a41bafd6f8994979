// Mixing floats.

import { floats, ints, toFloats } from '../simd/lanes';

/** From weights in both halves of each lane, of which `whole` would be 1. */
export function floatWeights(weights: v128, whole: f32): v128 {
  return f32x4.mul(toFloats(i32x4.shr_u(weights, 16)), floats(f32(1) / whole));
}

/** Unlike in mixFloats, a value with no weight has no effect even if it is infinite. */
export function mixWeighted(from: v128, to: v128, weight: v128): v128 {
  return f32x4.add(from, v128.andnot(f32x4.mul(f32x4.sub(to, from), weight), i32x4.eq(weight, ints(0))));
}
