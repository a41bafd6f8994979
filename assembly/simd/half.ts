import { floats, ints } from './lanes';
import { Slice } from './slice';

const SIGN: i32 = 0x80000000;
const EXPONENT = 0x7f800000;
const LARGEST_HALF: f32 = 65504;

/** The power of two at or below a positive float. Below 2⁻¹⁴ the step between halves stays, and so does this. */
function powerOf(size: v128): v128 {
  return i32x4.max_s(v128.and(size, ints(EXPONENT)), floats(6.103515625e-5));
}

/** Added to a power of two that is 2¹³ times its own, a float keeps ten bits of fraction. */
function roundAt(size: v128, power: v128): v128 {
  const rounder = i32x4.add(power, ints(13 << 23));
  return f32x4.sub(f32x4.add(size, rounder), rounder);
}

/** Rounds floats to the nearest that 16 bits hold, with ties going to the even one. Any NaN becomes the same one. */
export function roundToHalf(values: v128): v128 {
  const size = f32x4.abs(values);
  const rounded = roundAt(size, i32x4.min_s(powerOf(size), floats(65536)));
  const limited = v128.bitselect(floats(Infinity), rounded, f32x4.gt(rounded, floats(LARGEST_HALF)));
  return v128.bitselect(v128.or(limited, v128.and(values, ints(SIGN))), ints(0x7fc00000), f32x4.eq(values, values));
}

/** As an image of halves stores them. */
export function fitToHalves(values: v128, unsigned: i32): v128 {
  return roundToHalf(unsigned ? f32x4.pmax(values, floats(0)) : values);
}

/** The same for a row, in half the operations if no value is negative or out of range. */
export function fitRowToHalves(values: Slice<v128>, count: i32, unsigned: i32): void {
  let largest = ints(0);
  for (let i = 0; i < count; i++) largest = i32x4.max_u(largest, values[i]);
  if (v128.any_true(i32x4.gt_u(largest, floats(LARGEST_HALF)))) {
    for (let i = 0; i < count; i++) values[i] = fitToHalves(values[i], unsigned);
  } else for (let i = 0; i < count; i++) values[i] = roundAt(values[i], powerOf(values[i]));
}

/** From a half's bits in the low end of each lane. */
export function fromHalves(bits: v128): v128 {
  const size = i32x4.shl(v128.and(bits, ints(0x7fff)), 13);
  // 2¹¹² makes up the difference between the two biases, for subnormal halves too.
  const finite = f32x4.mul(size, ints((127 + 112) << 23));
  const special = v128.and(i32x4.ge_s(size, ints(31 << 23)), ints(EXPONENT));
  return v128.or(v128.or(finite, special), v128.and(i32x4.shl(bits, 16), ints(SIGN)));
}
