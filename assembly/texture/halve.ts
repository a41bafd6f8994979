// The usual step from one mipmap to the next, several pixels at a time. It gives the same bits as resamplePixels.

import { evenBytes, firsts, ints, joinBytes, oddBytes, seconds } from '../simd/lanes';
import { Slice, slice } from '../simd/slice';
import { Layout, Surface } from '../surface';

/**
 * For Byte4 and Short4, from a surface of just twice the size. It leaves the columns at the right that fill no whole vector,
 * and gives the first of them.
 */
export function halvePixels(from: Surface, to: Surface): i32 {
  const isBytes = to.layout === Layout.Byte4;
  const vectors = (to.width * to.pixelBytes) >> 4;
  for (let y = to.height - 1; y >= 0; y--) {
    let upper = from.pixelAt(0, 2 * y);
    let lower = from.pixelAt(0, 2 * y + 1);
    const halved = slice<v128>(to.pixelAt(0, y));
    for (let i = 0; isBytes && i < vectors; i++, upper += 32, lower += 32) {
      halved[i] = halveBytes(slice<u32>(upper), slice<u32>(lower));
    }
    for (let i = 0; !isBytes && i < vectors; i++, upper += 32, lower += 32) {
      halved[i] = halveShorts(slice<u64>(upper), slice<u64>(lower));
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
function halveBytes(upper: Slice<u32>, lower: Slice<u32>): v128 {
  const upperStart = upper.fourAt(0);
  const upperEnd = upper.fourAt(4);
  const lowerStart = lower.fourAt(0);
  const lowerEnd = lower.fourAt(4);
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
function halveShorts(upper: Slice<u64>, lower: Slice<u64>): v128 {
  const first = meanOfPairs(upper.fourAt(0), lower.fourAt(0));
  return i16x8.narrow_i32x4_u(first, meanOfPairs(upper.fourAt(2), lower.fourAt(2)));
}
