// For vectors whose lanes are a quad's top left, top right, bottom left and bottom right pixel.

import { swizzleLanes } from '../simd/lanes';

/** Each pixel takes its neighbour's value. */
export function clockwise(quad: v128): v128 {
  return swizzleLanes(quad, 1, 3, 0, 2);
}

export function anticlockwise(quad: v128): v128 {
  return swizzleLanes(quad, 2, 0, 3, 1);
}

/** dFdx */
export function acrossQuad(quad: v128): v128 {
  return f32x4.sub(swizzleLanes(quad, 1, 1, 3, 3), swizzleLanes(quad, 0, 0, 2, 2));
}

/** dFdy */
export function upQuad(quad: v128): v128 {
  return f32x4.sub(swizzleLanes(quad, 0, 1, 0, 1), swizzleLanes(quad, 2, 3, 2, 3));
}
