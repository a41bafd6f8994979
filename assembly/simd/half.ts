import { floats, ints } from './lanes';

const SIGN: i32 = 0x80000000;
const EXPONENT = 0x7f800000;

/** Rounds floats to the nearest that 16 bits hold, with ties going to the even one. Any NaN becomes the same one. */
export function roundToHalf(values: v128): v128 {
  const size = f32x4.abs(values);
  // Added to a power of two that is 2¹³ times its own, a float keeps ten bits of fraction. Below 2⁻¹⁴ the step stays.
  const power = i32x4.min_s(i32x4.max_s(v128.and(size, ints(EXPONENT)), floats(6.103515625e-5)), floats(65536));
  const rounder = i32x4.add(power, ints(13 << 23));
  const rounded = f32x4.sub(f32x4.add(size, rounder), rounder);
  const limited = v128.bitselect(floats(Infinity), rounded, f32x4.gt(rounded, floats(65504)));
  return v128.bitselect(v128.or(limited, v128.and(values, ints(SIGN))), ints(0x7fc00000), f32x4.eq(values, values));
}

/** As an image of halves stores them. */
export function fitToHalves(values: v128, unsigned: i32): v128 {
  return roundToHalf(unsigned ? f32x4.pmax(values, floats(0)) : values);
}

/** From a half's bits in the low end of each lane. */
export function fromHalves(bits: v128): v128 {
  const size = i32x4.shl(v128.and(bits, ints(0x7fff)), 13);
  // 2¹¹² makes up the difference between the two biases, for subnormal halves too.
  const finite = f32x4.mul(size, ints((127 + 112) << 23));
  const special = v128.and(i32x4.ge_s(size, ints(31 << 23)), ints(EXPONENT));
  return v128.or(v128.or(finite, special), v128.and(i32x4.shl(bits, 16), ints(SIGN)));
}
