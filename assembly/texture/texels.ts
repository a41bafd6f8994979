// Single texels of any format, as four floats. For the work that is not hot.

import { floats, rounded, toFloats } from '../simd/lanes';
import { addressOf, slice, structAt } from '../simd/slice';
import { Format, Level, SHORT_ONE, Texture } from './texture';

export function levelOf(texture: Texture, level: i32): Level {
  return structAt<Level>(addressOf(texture) + offsetof<Texture>(), level);
}

export function sizeAt(size: i32, level: i32): i32 {
  return max(1, size >> level);
}

/** The index of the first texel in a row of a face. */
export function rowStart(texture: Texture, level: i32, face: i32, y: i32): i32 {
  const layout = levelOf(texture, level);
  return layout.start + (face * (sizeAt(texture.height, level) + 2) + y + 1) * layout.pitch + 1;
}

/** In the format's own unit. */
export function readTexel(format: Format, texels: usize, index: i32): v128 {
  if (format === Format.Rgba8) {
    const bytes = v128.load32_zero(slice<u32>(texels).addressOf(index));
    return toFloats(i32x4.extend_low_i16x8_u(i16x8.extend_low_i8x16_u(bytes)));
  }
  if (format === Format.Rgba16) return toFloats(v128.load16x4_u(slice<u64>(texels).addressOf(index)));
  if (format === Format.RgbaFloat) return slice<v128>(texels)[index];
  return f32x4(slice<f32>(texels)[index], 0, 0, 1);
}

export function writeTexel(format: Format, texels: usize, index: i32, texel: v128): void {
  const shorts = i16x8.narrow_i32x4_u(rounded(texel), rounded(texel));
  if (format === Format.Rgba8) slice<i32>(texels)[index] = i32x4.extract_lane(i8x16.narrow_i16x8_u(shorts, shorts), 0);
  else if (format === Format.Rgba16) slice<i64>(texels)[index] = i64x2.extract_lane(shorts, 0);
  else slice<v128>(texels)[index] = texel;
}

/** What turns the format's unit into 0..1. */
export function unitScale(format: Format): v128 {
  if (format === Format.Rgba8) return floats(f32(1) / 255);
  return floats(format === Format.Rgba16 ? f32(1) / f32(SHORT_ONE) : 1);
}
