// The level of detail, as in section 3.8.10 of the OpenGL ES 3.0 specification.

import { MAX_UNBATCHED_VECTORS } from '../../src/core/shader-abi';
import { allEqual, floats, ints } from '../simd/lanes';
import { addressOf, Slice } from '../simd/slice';
import { anticlockwise, clockwise } from './quads';
import { lastLookup } from './scratch';
import { Texture } from './texture';

/** From 64 to 128 a float's last bit is worth 2⁻¹⁷, so integers can be added to this one's bits to move it by up to 32. */
const MIDDLE: f32 = 96;
/** In 2⁻¹⁶: how far log2 bulges above a straight line between two powers of two. */
const BULGE: i32 = 5679;

/** log2 of a length, from its square. Exact at whole and half levels, and within 0.004 between them, up to ±32. */
function log2OfRoot(squares: v128): v128 {
  // A float's bits, read as a fixed-point number, are its exponent plus its mantissa's fraction. With a half added, the
  // low 16 bits of that run from -1 to 1 between powers of two, and the bulge is a parabola in them.
  const straight = i32x4.add(i32x4.shr_u(squares, 7), ints(reinterpret<i32>(MIDDLE) - (127 << 16) + 0x8000));
  const belowTop = i16x8.q15mulr_sat_s(straight, i16x8.q15mulr_sat_s(straight, ints(BULGE)));
  return f32x4.sub(i32x4.sub(straight, belowTop), floats(MIDDLE + (32768 - f32(BULGE)) / 131072));
}

function squared(values: v128): v128 {
  return f32x4.mul(values, values);
}

/** The square of a step's length in texels. */
export function squaredStep(du: v128, dv: v128, width: v128, height: v128): v128 {
  return f32x4.add(squared(f32x4.mul(du, width)), squared(f32x4.mul(dv, height)));
}

/** `bias` is the address of a row, or 0. */
export function levelOfStep(squaredLength: v128, bias: Slice<v128>, index: i32): v128 {
  const level = log2OfRoot(squaredLength);
  return addressOf(bias) ? f32x4.add(level, bias[index]) : level;
}

/** The larger of two squared lengths. A NaN's sign differs between CPUs, so either kind counts as infinite. */
function longerOf(first: v128, second: v128): v128 {
  return i32x4.min_u(i32x4.max_u(first, second), floats(Infinity));
}

/** log2 of the longer of a pixel's two steps through the texture. */
export function textureLevel(
  texture: Texture,
  dudx: Slice<v128>,
  dvdx: Slice<v128>,
  dwdx: Slice<v128>,
  dudy: Slice<v128>,
  dvdy: Slice<v128>,
  dwdy: Slice<v128>,
  bias: Slice<v128>,
  levels: Slice<v128>,
  count: i32,
): void {
  if (!texture.needsLevel) return;
  const width = floats(f32(texture.width));
  const height = floats(f32(texture.height));
  const depth = floats(f32(texture.layers));
  for (let i = 0; i < count; i++) {
    let alongX = squaredStep(dudx[i], dvdx[i], width, height);
    let alongY = squaredStep(dudy[i], dvdy[i], width, height);
    if (addressOf(dwdx)) {
      alongX = f32x4.add(alongX, squared(f32x4.mul(dwdx[i], depth)));
      alongY = f32x4.add(alongY, squared(f32x4.mul(dwdy[i], depth)));
    }
    levels[i] = levelOfStep(longerOf(alongX, alongY), bias, i);
  }
}

/** What textureLevel gives for the differences across quads. A quad has only four of them: its sides. */
export function levelInQuads(
  texture: Texture,
  us: Slice<v128>,
  vs: Slice<v128>,
  bias: Slice<v128>,
  levels: Slice<v128>,
  count: i32,
): void {
  const width = floats(f32(texture.width));
  const height = floats(f32(texture.height));
  for (let i = 0; i < count; i++) {
    const u = us[i];
    const v = vs[i];
    const sides = squaredStep(f32x4.sub(u, clockwise(u)), f32x4.sub(v, clockwise(v)), width, height);
    levels[i] = levelOfStep(longerOf(sides, anticlockwise(sides)), bias, i);
  }
}

/** Whether the last levels were found for the same steps in a texture of the same size. If not, the caller must find them. */
export function hasLevelsFor(
  texture: Texture,
  us: Slice<v128>,
  vs: Slice<v128>,
  dudx: Slice<v128>,
  dvdx: Slice<v128>,
  dudy: Slice<v128>,
  dvdy: Slice<v128>,
  bias: Slice<v128>,
  count: i32,
): bool {
  const last = lastLookup();
  const isBatch = count > MAX_UNBATCHED_VECTORS;
  if (isBatch) {
    const gradients = addressOf(dudx)
      ? i32x4(i32(addressOf(dudx)), i32(addressOf(dvdx)), i32(addressOf(dudy)), i32(addressOf(dvdy)))
      : i32x4(i32(addressOf(us)), i32(addressOf(vs)), 0, 0);
    const inputs = i32x4(i32(addressOf(bias)), texture.width, texture.height, reinterpret<i32>(texture.anisotropy));
    if (last.hasLevels && allEqual(gradients, last.gradients) && allEqual(inputs, last.levelInputs)) return true;
    last.gradients = gradients;
    last.levelInputs = inputs;
  }
  last.hasLevels = isBatch;
  last.located = 0;
  return false;
}
