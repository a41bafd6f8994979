// The usual step from one mipmap to the next, several pixels at a time. It gives the same bits as resamplePixels.

import { roundToHalf } from '../simd/half';
import { evenBytes, firsts, floats, ints, joinBytes, mixFloats, oddBytes, seconds } from '../simd/lanes';
import { Slice, slice } from '../simd/slice';
import { Layout, Surface } from '../surface';

/**
 * From colours in a surface of just twice the size. It leaves the columns at the right that fill no whole vector, and gives
 * the first of them.
 */
export function halvePixels(from: Surface, to: Surface): i32 {
  const vectors = (to.width * to.pixelBytes) >> 4;
  for (let y = to.height - 1; y >= 0; y--) {
    const upper = slice<v128>(from.pixelAt(0, 2 * y));
    const lower = slice<v128>(from.pixelAt(0, 2 * y + 1));
    const halved = slice<v128>(to.pixelAt(0, y));
    if (to.layout === Layout.Byte4) {
      for (let i = 0; i < vectors; i++) halved[i] = halveBytes(upper.from(2 * i), lower.from(2 * i));
    } else if (to.layout === Layout.Short4) {
      for (let i = 0; i < vectors; i++) halved[i] = halveShorts(upper.from(2 * i), lower.from(2 * i));
    } else {
      for (let i = 0; i < vectors; i++) halved[i] = halveFloats(upper.from(2 * i), lower.from(2 * i));
      if (to.half) for (let i = 0; i < vectors; i++) halved[i] = roundToHalf(halved[i]);
    }
  }
  return (vectors << 4) / to.pixelBytes;
}

/** For 16-bit lanes. Halves go to the even side, so that levels grow neither lighter nor darker. */
function meanOfFour(a: v128, b: v128, c: v128, d: v128): v128 {
  const sum = i16x8.add(i16x8.add(a, b), i16x8.add(c, d));
  const isOdd = v128.and(i16x8.shr_u(sum, 2), i16x8.splat(1));
  return i16x8.shr_u(i16x8.add(i16x8.add(sum, isOdd), i16x8.splat(1)), 2);
}

/** Four texels from two rows of eight. */
function halveBytes(upper: Slice<v128>, lower: Slice<v128>): v128 {
  const upperStart = upper[0];
  const upperEnd = upper[1];
  const lowerStart = lower[0];
  const lowerEnd = lower[1];
  const a = firsts(upperStart, upperEnd);
  const b = seconds(upperStart, upperEnd);
  const c = firsts(lowerStart, lowerEnd);
  const d = seconds(lowerStart, lowerEnd);
  return joinBytes(
    meanOfFour(evenBytes(a), evenBytes(b), evenBytes(c), evenBytes(d)),
    meanOfFour(oddBytes(a), oddBytes(b), oddBytes(c), oddBytes(d)),
  );
}

/** One texel in 32-bit lanes, from a pair above a pair; rounded as in meanOfFour. */
function meanOfPairs(upper: v128, lower: v128): v128 {
  const columns = i16x8.add(upper, lower);
  const sum = i32x4.add(i32x4.extend_low_i16x8_u(columns), i32x4.extend_high_i16x8_u(columns));
  const isOdd = v128.and(i32x4.shr_u(sum, 2), ints(1));
  return i32x4.shr_u(i32x4.add(i32x4.add(sum, isOdd), ints(1)), 2);
}

/** Two texels from two rows of four. */
function halveShorts(upper: Slice<v128>, lower: Slice<v128>): v128 {
  const first = meanOfPairs(upper[0], lower[0]);
  return i16x8.narrow_i32x4_u(first, meanOfPairs(upper[1], lower[1]));
}

/** One texel from two rows of two. */
function halveFloats(upper: Slice<v128>, lower: Slice<v128>): v128 {
  const half = floats(0.5);
  return mixFloats(mixFloats(lower[0], lower[1], half), mixFloats(upper[0], upper[1], half), half);
}
