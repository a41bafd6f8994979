// From four samples a pixel to one.

import { roundToHalf } from '../simd/half';
import {
  column0,
  column1,
  column2,
  column3,
  evenBytes,
  firstLane,
  floats,
  ints,
  joinBytes,
  oddBytes,
} from '../simd/lanes';
import { Slice, slice } from '../simd/slice';
import { Layout } from '../surface';

/** For pixels that follow each other in a tile. Colours give their mean, and anything else its first sample. */
export function resolveRun(layout: Layout, half: bool, samples: usize, to: usize, width: i32): void {
  const from = slice<v128>(samples);
  if (layout === Layout.Byte4) resolveBytes(from, slice<i32>(to), width);
  else if (layout === Layout.Short4) resolveShorts(from, to, width);
  else if (layout === Layout.Float4) resolveFloats(from, slice<v128>(to), width, half);
  else if (layout === Layout.Word4) for (let x = 0; x < width; x++) slice<v128>(to)[x] = from[4 * x];
  else for (let x = 0; x < width; x++) slice<i32>(to)[x] = firstLane(from[x]);
}

/** The rounded mean of four vectors of 16-bit lanes. */
function mean(a: v128, b: v128, c: v128, d: v128): v128 {
  return i16x8.shr_u(i16x8.add(i16x8.add(i16x8.add(a, b), i16x8.add(c, d)), i16x8.splat(2)), 2);
}

/** Four pixels' colours from their samples. */
function resolveFour(pixels: Slice<v128>): v128 {
  const first = pixels[0];
  const second = pixels[1];
  const third = pixels[2];
  const fourth = pixels[3];
  const sample0 = column0(first, second, third, fourth);
  const sample1 = column1(first, second, third, fourth);
  const sample2 = column2(first, second, third, fourth);
  const sample3 = column3(first, second, third, fourth);
  return joinBytes(
    mean(evenBytes(sample0), evenBytes(sample1), evenBytes(sample2), evenBytes(sample3)),
    mean(oddBytes(sample0), oddBytes(sample1), oddBytes(sample2), oddBytes(sample3)),
  );
}

function resolveBytes(from: Slice<v128>, to: Slice<i32>, width: i32): void {
  let x = 0;
  for (; x + 4 <= width; x += 4) to.setFour(x, resolveFour(from.from(x)));
  for (; x < width; x++) to[x] = firstLane(resolveFour(from.from(x)));
}

function resolveShorts(from: Slice<v128>, to: usize, width: i32): void {
  for (let x = 0; x < width; x++) {
    // Two samples add up to less than 2¹⁶.
    const pairs = i16x8.add(from[2 * x], from[2 * x + 1]);
    const sum = i32x4.add(i32x4.extend_low_i16x8_u(pairs), i32x4.extend_high_i16x8_u(pairs));
    const average = i32x4.shr_u(i32x4.add(sum, ints(2)), 2);
    v128.store64_lane(to + 8 * x, i16x8.narrow_i32x4_u(average, average), 0);
  }
}

function resolveFloats(from: Slice<v128>, to: Slice<v128>, width: i32, half: bool): void {
  for (let x = 0; x < width; x++) {
    const four = from.from(4 * x);
    const average = f32x4.mul(f32x4.add(f32x4.add(four[0], four[1]), f32x4.add(four[2], four[3])), floats(0.25));
    to[x] = half ? roundToHalf(average) : average;
  }
}
