// Helpers for vectors of four 32-bit lanes. A mask has all ones in the lanes where it holds, and zeros elsewhere.

export function ints(value: i32): v128 {
  return i32x4.splat(value);
}

export function floats(value: f32): v128 {
  return f32x4.splat(value);
}

export function toFloats(integers: v128): v128 {
  return f32x4.convert_i32x4_s(integers);
}

/** 1.5 × 2²³. Adding it leaves a float with no fraction bits, and the rounded integer at the bottom of its mantissa. */
const ROUNDER: f32 = 12582912;

/** To the nearest integer, for values within ±2²². Unlike trunc_sat it is quick on x86-64. */
export function rounded(values: v128): v128 {
  return i32x4.sub(f32x4.add(values, floats(ROUNDER)), floats(ROUNDER));
}

/** Clamps to 0..1. Positive floats are ordered as their bits are, so integers do it, and tame NaN too. */
export function saturate(values: v128): v128 {
  return i32x4.min_s(i32x4.max_s(values, ints(0)), floats(1));
}

/** For what a shader gives. NaN becomes 0 whatever its sign, which differs between CPUs. */
export function saturateAny(values: v128): v128 {
  return i32x4.min_s(v128.and(values, f32x4.gt(values, floats(0))), floats(1));
}

/** a × x + b × y */
export function weightedSum(a: v128, x: v128, b: v128, y: v128): v128 {
  return f32x4.add(f32x4.mul(a, x), f32x4.mul(b, y));
}

export function mixFloats(from: v128, to: v128, weight: v128): v128 {
  return f32x4.add(from, f32x4.mul(f32x4.sub(to, from), weight));
}

/** For eight 16-bit lanes; a weight of 32768 would be 1. */
export function mixShorts(from: v128, to: v128, weight: v128): v128 {
  return i16x8.add(from, i16x8.q15mulr_sat_s(i16x8.sub(to, from), weight));
}

/** Red and blue of four RGBA8 colours, in 16-bit lanes. */
export function evenBytes(bytes: v128): v128 {
  return v128.and(bytes, ints(0x00ff00ff));
}

/** Green and alpha. */
export function oddBytes(bytes: v128): v128 {
  return i16x8.shr_u(bytes, 8);
}

/** One channel of four RGBA8 colours, as floats. */
export function byteChannel(colors: v128, channel: i32): v128 {
  return f32x4.mul(toFloats(v128.and(i32x4.shr_u(colors, 8 * channel), ints(255))), floats(f32(1) / 255));
}

export function joinBytes(even: v128, odd: v128): v128 {
  return v128.or(even, i16x8.shl(odd, 8));
}

/** As joinBytes, but it drops whatever is in the high bytes. */
export function lowBytes(even: v128, odd: v128): v128 {
  return v128.shuffle<u8>(even, odd, 0, 16, 2, 18, 4, 20, 6, 22, 8, 24, 10, 26, 12, 28, 14, 30);
}

export function min3(a: v128, b: v128, c: v128): v128 {
  return i32x4.min_s(a, i32x4.min_s(b, c));
}

export function max3(a: v128, b: v128, c: v128): v128 {
  return i32x4.max_s(a, i32x4.max_s(b, c));
}

export function or3(a: v128, b: v128, c: v128): v128 {
  return v128.or(a, v128.or(b, c));
}

export function isNegative(integers: v128): v128 {
  return i32x4.shr_s(integers, 31);
}

export function firstLane(lanes: v128): i32 {
  return i32x4.extract_lane(lanes, 0);
}

// One lane, in all four.

export function spread0(lanes: v128): v128 {
  return v128.shuffle<i32>(lanes, lanes, 0, 0, 0, 0);
}

export function spread1(lanes: v128): v128 {
  return v128.shuffle<i32>(lanes, lanes, 1, 1, 1, 1);
}

export function spread2(lanes: v128): v128 {
  return v128.shuffle<i32>(lanes, lanes, 2, 2, 2, 2);
}

export function spread3(lanes: v128): v128 {
  return v128.shuffle<i32>(lanes, lanes, 3, 3, 3, 3);
}

/** Brings the second lane to the front. */
export function rotateLanes(lanes: v128): v128 {
  return v128.shuffle<i32>(lanes, lanes, 1, 2, 3, 0);
}

/** Takes these lanes. A shuffle of no common pattern would be slow on arm64. */
export function swizzleLanes(lanes: v128, a: i32, b: i32, c: i32, d: i32): v128 {
  const first = 0x03020100;
  const step = 0x04040404;
  return i8x16.swizzle(lanes, i32x4(first + a * step, first + b * step, first + c * step, first + d * step));
}

export function allEqual(a: v128, b: v128): bool {
  return !v128.any_true(v128.xor(a, b));
}

function swapHalves(lanes: v128): v128 {
  return v128.shuffle<i32>(lanes, lanes, 2, 3, 0, 1);
}

export function smallestLane(lanes: v128): i32 {
  const pair = i32x4.min_s(lanes, swapHalves(lanes));
  return firstLane(i32x4.min_s(pair, spread1(pair)));
}

export function largestLane(lanes: v128): i32 {
  const pair = i32x4.max_s(lanes, swapHalves(lanes));
  return firstLane(i32x4.max_s(pair, spread1(pair)));
}

export function sumOfLanes(lanes: v128): i32 {
  const pair = i32x4.add(lanes, swapHalves(lanes));
  return firstLane(pair) + i32x4.extract_lane(pair, 1);
}

/** Two lanes from each of two addresses. */
export function loadPairs(first: usize, second: usize): v128 {
  return v128.load64_lane(second, v128.load64_zero(first), 1);
}

export function storePairs(first: usize, second: usize, pairs: v128): void {
  v128.store64_lane(first, pairs, 0);
  v128.store64_lane(second, pairs, 1);
}

/** The first of each of four pairs. */
export function firsts(pairs01: v128, pairs23: v128): v128 {
  return v128.shuffle<i32>(pairs01, pairs23, 0, 2, 4, 6);
}

export function seconds(pairs01: v128, pairs23: v128): v128 {
  return v128.shuffle<i32>(pairs01, pairs23, 1, 3, 5, 7);
}

export function zipLow(a: v128, b: v128): v128 {
  return v128.shuffle<i32>(a, b, 0, 4, 1, 5);
}

export function zipHigh(a: v128, b: v128): v128 {
  return v128.shuffle<i32>(a, b, 2, 6, 3, 7);
}

// The columns of the matrix whose rows are a, b, c and d. They share their inner zips, so a transpose is eight
// instructions, of a kind that every CPU has.

export function column0(a: v128, b: v128, c: v128, d: v128): v128 {
  return zipLow(zipLow(a, c), zipLow(b, d));
}

export function column1(a: v128, b: v128, c: v128, d: v128): v128 {
  return zipHigh(zipLow(a, c), zipLow(b, d));
}

export function column2(a: v128, b: v128, c: v128, d: v128): v128 {
  return zipLow(zipHigh(a, c), zipHigh(b, d));
}

export function column3(a: v128, b: v128, c: v128, d: v128): v128 {
  return zipHigh(zipHigh(a, c), zipHigh(b, d));
}

/** Stores the four columns `stride` bytes apart. */
export function storeTransposed(address: usize, stride: usize, a: v128, b: v128, c: v128, d: v128): void {
  v128.store(address, column0(a, b, c, d));
  v128.store(address + stride, column1(a, b, c, d));
  v128.store(address + 2 * stride, column2(a, b, c, d));
  v128.store(address + 3 * stride, column3(a, b, c, d));
}
