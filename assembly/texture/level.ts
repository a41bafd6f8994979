// The level of detail, as in section 3.8.10 of the OpenGL ES 3.0 specification.

import { MAX_UNBATCHED_VECTORS } from '../../src/core/shader-abi';
import { allEqual, floats, ints, toFloats } from '../simd/lanes';
import { addressOf, Slice } from '../simd/slice';
import { lastLookup } from './scratch';
import { Texture } from './texture';

/** Exact at powers of two, and within 0.008 between them. */
function roughLog2(values: v128): v128 {
  // A float's bits, read as a fixed-point number, are its exponent plus its mantissa's fraction.
  const unit = floats(f32(1) / f32(1 << 23));
  const straight = f32x4.mul(toFloats(i32x4.sub(values, floats(1))), unit);
  const fraction = f32x4.mul(toFloats(v128.and(values, ints((1 << 23) - 1))), unit);
  return f32x4.add(straight, f32x4.mul(f32x4.mul(fraction, floats(0.3466)), f32x4.sub(floats(1), fraction)));
}

function squared(values: v128): v128 {
  return f32x4.mul(values, values);
}

/** The square of a step's length in texels. Without its sign a NaN is the same on every CPU, and longer than any other. */
export function squaredStep(du: v128, dv: v128, width: v128, height: v128): v128 {
  return f32x4.abs(f32x4.add(squared(f32x4.mul(du, width)), squared(f32x4.mul(dv, height))));
}

/** `bias` is the address of a row, or 0. */
export function levelOfStep(squaredLength: v128, bias: Slice<v128>, index: i32): v128 {
  const level = f32x4.mul(roughLog2(squaredLength), floats(0.5));
  return addressOf(bias) ? f32x4.add(level, bias[index]) : level;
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
      alongX = f32x4.abs(f32x4.add(alongX, squared(f32x4.mul(dwdx[i], depth))));
      alongY = f32x4.abs(f32x4.add(alongY, squared(f32x4.mul(dwdy[i], depth))));
    }
    levels[i] = levelOfStep(i32x4.max_s(alongX, alongY), bias, i);
  }
}

/** Whether the last levels were found for the same steps in a texture of the same size. If not, the caller must find them. */
export function hasLevelsFor(
  texture: Texture,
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
    const gradients = i32x4(i32(addressOf(dudx)), i32(addressOf(dvdx)), i32(addressOf(dudy)), i32(addressOf(dvdy)));
    const inputs = i32x4(i32(addressOf(bias)), texture.width, texture.height, reinterpret<i32>(texture.anisotropy));
    if (last.hasLevels && allEqual(gradients, last.gradients) && allEqual(inputs, last.levelInputs)) return true;
    last.gradients = gradients;
    last.levelInputs = inputs;
  }
  last.hasLevels = isBatch;
  last.located = 0;
  return false;
}
