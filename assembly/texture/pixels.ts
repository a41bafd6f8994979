// Single pixels of any layout, with a channel in each lane. Those of Byte4 and Short4 are floats in the layout's own unit;
// all others keep their bits.

import { floats, ints, rounded, saturateAny, toFloats } from '../simd/lanes';
import { fillVectors, Slice } from '../simd/slice';
import { Layout, SHORT_ONE } from '../surface';

export function readPixel(layout: Layout, address: usize): v128 {
  if (layout === Layout.Byte4) {
    return toFloats(i32x4.extend_low_i16x8_u(i16x8.extend_low_i8x16_u(v128.load32_zero(address))));
  }
  if (layout === Layout.Short4) return toFloats(v128.load16x4_u(address));
  return layout >= Layout.Float1 ? v128.load32_zero(address) : v128.load(address);
}

/** Halves go to the even side, so that mipmaps grow neither lighter nor darker. */
export function writePixel(layout: Layout, address: usize, pixel: v128): void {
  if (layout <= Layout.Short4) {
    const shorts = i16x8.narrow_i32x4_u(rounded(pixel), rounded(pixel));
    if (layout === Layout.Byte4) v128.store32_lane(address, i8x16.narrow_i16x8_u(shorts, shorts), 0);
    else v128.store64_lane(address, shorts, 0);
  } else if (layout >= Layout.Float1) {
    v128.store32_lane(address, pixel, 0);
  } else {
    v128.store(address, pixel);
  }
}

/** What stands for 1, in every lane. */
function unitOf(layout: Layout): v128 {
  if (layout === Layout.Word4) return ints(1);
  return floats(layout === Layout.Byte4 ? 255 : layout === Layout.Short4 ? f32(SHORT_ONE) : 1);
}

/** From one unit of colour to that of another layout. */
export function convertPixels(from: Layout, to: Layout, pixels: Slice<v128>, count: i32): void {
  const scale = f32x4.div(floats(1), unitOf(from));
  const unit = unitOf(to);
  for (let i = 0; i < count; i++) {
    const plain = f32x4.mul(pixels[i], scale);
    pixels[i] = to === Layout.Float4 ? plain : f32x4.mul(saturateAny(plain), unit);
  }
}

/** (0, 0, 0, 1), which channels that a format lacks hold. */
export function blankPixel(layout: Layout): v128 {
  return v128.and(unitOf(layout), i32x4(0, 0, 0, -1));
}

/** Fills whole vectors with (0, 0, 0, 1), or with the farthest depth. */
export function fillBlank(layout: Layout, address: usize, vectors: i32): void {
  let pixels = blankPixel(layout);
  if (layout === Layout.Byte4) pixels = ints(255 << 24);
  else if (layout === Layout.Short4) pixels = i16x8(0, 0, 0, i16(SHORT_ONE), 0, 0, 0, i16(SHORT_ONE));
  else if (layout === Layout.Float1) pixels = floats(1);
  fillVectors(address, vectors, pixels);
}
