import { evenBytes, firsts, floats, ints, joinBytes, mixFloats, oddBytes, seconds } from '../simd/lanes';
import { Slice, slice } from '../simd/slice';
import { readTexel, rowStart, sizeAt, writeTexel } from './texels';
import { Format, Texture } from './texture';

/** Where the centre of texel `index` lies among the centres of the level above. */
function positionAbove(index: i32, size: i32, sizeAbove: i32): f64 {
  return ((f64(index) + 0.5) * f64(sizeAbove)) / f64(size) - 0.5;
}

/** Makes one row of a level from the level above. Borders are neither read nor written. */
export function downsampleRow(texture: Texture, level: i32, face: i32, y: i32): void {
  const width = sizeAt(texture.width, level);
  const height = sizeAt(texture.height, level);
  const widthAbove = sizeAt(texture.width, level - 1);
  const heightAbove = sizeAt(texture.height, level - 1);
  const sourceY = positionAbove(y, height, heightAbove);
  const upper = rowStart(texture, level - 1, face, i32(sourceY));
  const lower = rowStart(texture, level - 1, face, min(i32(sourceY) + 1, heightAbove - 1));
  const destination = rowStart(texture, level, face, y);
  const format = texture.format;
  const texels = texture.texels;

  let x = 0;
  if (widthAbove === 2 * width && heightAbove === 2 * height) {
    const bytes = slice<u32>(texels);
    const shorts = slice<u64>(texels);
    for (; format === Format.Rgba8 && x + 4 <= width; x += 4) {
      bytes.setFour(destination + x, halveBytes(bytes.from(upper + 2 * x), bytes.from(lower + 2 * x)));
    }
    for (; format === Format.Rgba16 && x + 2 <= width; x += 2) {
      shorts.setFour(destination + x, halveShorts(shorts.from(upper + 2 * x), shorts.from(lower + 2 * x)));
    }
  }

  const weightY = floats(f32(sourceY - floor(sourceY)));
  for (; x < width; x++) {
    const sourceX = positionAbove(x, width, widthAbove);
    const weightX = floats(f32(sourceX - floor(sourceX)));
    const left = i32(sourceX);
    const right = min(left + 1, widthAbove - 1);
    const top = mixTexels(format, texels, upper + left, upper + right, weightX);
    const bottom = mixTexels(format, texels, lower + left, lower + right, weightX);
    writeTexel(format, texels, destination + x, mixFloats(top, bottom, weightY));
  }
}

function mixTexels(format: Format, texels: usize, from: i32, to: i32, weight: v128): v128 {
  return mixFloats(readTexel(format, texels, from), readTexel(format, texels, to), weight);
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
