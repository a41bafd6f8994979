import { floats, ints, toFloats } from '../simd/lanes';
import { addressOf, Slice } from '../simd/slice';
import { Texture } from './texture';

/** Exact at powers of two, and within 0.008 between them. */
function roughLog2(values: v128): v128 {
  // A float's bits, read as a fixed-point number, are its exponent plus its mantissa's fraction.
  const unit = floats(f32(1) / f32(1 << 23));
  const straight = f32x4.mul(toFloats(i32x4.sub(values, floats(1))), unit);
  const fraction = f32x4.mul(toFloats(v128.and(values, ints((1 << 23) - 1))), unit);
  return f32x4.add(straight, f32x4.mul(f32x4.mul(fraction, floats(0.3466)), f32x4.sub(floats(1), fraction)));
}

function squaredLength(u: v128, v: v128): v128 {
  return f32x4.add(f32x4.mul(u, u), f32x4.mul(v, v));
}

/** The level of detail: log2 of the longer of a pixel's two steps through the texture. */
export function textureLevel(
  texture: Texture,
  dudx: Slice<v128>,
  dvdx: Slice<v128>,
  dudy: Slice<v128>,
  dvdy: Slice<v128>,
  bias: Slice<v128>,
  levels: Slice<v128>,
  count: i32,
): void {
  if (!texture.needsLevel) return;
  const width = floats(f32(texture.width));
  const height = floats(f32(texture.height));
  for (let i = 0; i < count; i++) {
    const alongX = squaredLength(f32x4.mul(dudx[i], width), f32x4.mul(dvdx[i], height));
    const alongY = squaredLength(f32x4.mul(dudy[i], width), f32x4.mul(dvdy[i], height));
    // Without its sign a NaN is the same on every CPU, and picks the last level.
    const longer = i32x4.max_s(f32x4.abs(alongX), f32x4.abs(alongY));
    const level = f32x4.mul(roughLog2(longer), floats(0.5));
    levels[i] = addressOf(bias) ? f32x4.add(level, bias[i]) : level;
  }
}
