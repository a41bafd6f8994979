// For vectors whose lanes are a quad's top left, top right, bottom left and bottom right pixel.

/** The swizzle that takes these lanes. A shuffle would be slow on arm64. */
function lanes(a: i32, b: i32, c: i32, d: i32): v128 {
  const first = 0x03020100;
  const step = 0x04040404;
  return i32x4(first + a * step, first + b * step, first + c * step, first + d * step);
}

/** Each pixel takes its neighbour's value. */
export function clockwise(quad: v128): v128 {
  return i8x16.swizzle(quad, lanes(1, 3, 0, 2));
}

export function anticlockwise(quad: v128): v128 {
  return i8x16.swizzle(quad, lanes(2, 0, 3, 1));
}

/** dFdx */
export function acrossQuad(quad: v128): v128 {
  return f32x4.sub(i8x16.swizzle(quad, lanes(1, 1, 3, 3)), i8x16.swizzle(quad, lanes(0, 0, 2, 2)));
}

/** dFdy */
export function upQuad(quad: v128): v128 {
  return f32x4.sub(i8x16.swizzle(quad, lanes(0, 1, 0, 1)), i8x16.swizzle(quad, lanes(2, 3, 2, 3)));
}
