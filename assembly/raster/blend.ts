// Blending: of four RGBA8 colours at a time, in 16-bit lanes, and of one colour of four floats.

import { evenBytes, floats, ints, joinBytes, lowBytes, oddBytes, saturateAny, spread3 } from '../simd/lanes';
import { addressOf, structAt } from '../simd/slice';
import { Blender, Factor } from '../state';

// The usual formulas, as variants.
export type NoBlend = u8;
export type AlphaBlend = u16;
export type PremultipliedBlend = u32;
export type AdditiveBlend = u64;
export type SumBlend = v128;

/** Each colour's alpha as a weight, of which 32768 would be 1, in both halves of its lane. */
function alphaWeights(colors: v128): v128 {
  // Two copies of a byte make alpha × 257, which is alpha / 255 in 16 bits.
  const fourCopies = i8x16.swizzle(colors, i8x16(3, 3, 3, 3, 7, 7, 7, 7, 11, 11, 11, 11, 15, 15, 15, 15));
  return i16x8.shr_u(fourCopies, 1);
}

/** Channels in 16-bit lanes times their weights, as bytes again. Negative ones wrap round. */
function weighBytes(even: v128, odd: v128, weights: v128): v128 {
  return lowBytes(i16x8.q15mulr_sat_s(even, weights), i16x8.q15mulr_sat_s(odd, weights));
}

function mixBytes(from: v128, to: v128, weights: v128): v128 {
  const even = i16x8.sub(evenBytes(to), evenBytes(from));
  return i8x16.add(from, weighBytes(even, i16x8.sub(oddBytes(to), oddBytes(from)), weights));
}

export function blendUsually<Formula>(source: v128, destination: v128): v128 {
  if (sizeof<Formula>() === sizeof<NoBlend>()) return source;
  if (sizeof<Formula>() === sizeof<SumBlend>()) return i8x16.add_sat_u(source, destination);
  const weights = alphaWeights(source);
  // Weighting an alpha of 1 by the real alpha gives alpha its factor of 1.
  const opaque = v128.or(source, ints(0xff000000));
  if (sizeof<Formula>() === sizeof<AlphaBlend>()) return mixBytes(destination, opaque, weights);
  if (sizeof<Formula>() === sizeof<AdditiveBlend>()) {
    return i8x16.add_sat_u(destination, weighBytes(evenBytes(opaque), oddBytes(opaque), weights));
  }
  return i8x16.add_sat_u(source, mixBytes(destination, ints(0), weights));
}

/** 0 for the source's, and 1 for the destination's. */
function factorOf(blender: Blender, index: i32): Factor {
  return structAt<Factor>(addressOf(blender) + offsetof<Blender>(), index);
}

function pick(factor: Factor, source: v128, destination: v128): v128 {
  return v128.or(i8x16.swizzle(source, factor.fromSource), i8x16.swizzle(destination, factor.fromDestination));
}

function byteFactor(factor: Factor, source: v128, destination: v128): v128 {
  return v128.xor(v128.or(pick(factor, source, destination), factor.constant), factor.inverts);
}

/** Joins two products of bytes, and rounds the result back to a byte. */
function joinProducts(blender: Blender, source: v128, destination: v128): v128 {
  const added = i16x8.add_sat_u(
    v128.andnot(source, blender.subtractsSource),
    v128.andnot(destination, blender.subtractsDestination),
  );
  const taken = v128.or(v128.and(source, blender.subtractsSource), v128.and(destination, blender.subtractsDestination));
  const sum = i16x8.add(i16x8.min_u(i16x8.sub_sat_u(added, taken), i16x8.splat(i16(255 * 255))), i16x8.splat(128));
  return i16x8.shr_u(i16x8.add(sum, i16x8.shr_u(sum, 8)), 8);
}

export function blendBytes(blender: Blender, source: v128, destination: v128): v128 {
  const ofSource = byteFactor(factorOf(blender, 0), source, destination);
  const ofDestination = byteFactor(factorOf(blender, 1), source, destination);
  return joinBytes(
    joinProducts(
      blender,
      i16x8.mul(evenBytes(source), evenBytes(ofSource)),
      i16x8.mul(evenBytes(destination), evenBytes(ofDestination)),
    ),
    joinProducts(
      blender,
      i16x8.mul(oddBytes(source), oddBytes(ofSource)),
      i16x8.mul(oddBytes(destination), oddBytes(ofDestination)),
    ),
  );
}

/** A colour times its factor. A factor of 0 gives 0, even for an infinite colour. */
function weighted(color: v128, factor: Factor, source: v128, destination: v128, clamps: bool): v128 {
  const room = f32x4.pmin(spread3(source), f32x4.sub(floats(1), spread3(destination)));
  const constant = clamps ? saturateAny(factor.constant) : factor.constant;
  const picked = v128.or(v128.or(pick(factor, source, destination), constant), v128.and(room, factor.saturates));
  const weight = v128.bitselect(f32x4.sub(floats(1), picked), picked, factor.inverts);
  return v128.and(f32x4.mul(color, weight), f32x4.ne(weight, floats(0)));
}

/** The lanes are red, green, blue and alpha. With `clamps`, the constant is kept to 0..1. */
export function blendFloats(blender: Blender, source: v128, destination: v128, clamps: bool): v128 {
  const sign = ints(i32.MIN_VALUE);
  const sum = f32x4.add(
    v128.xor(
      weighted(source, factorOf(blender, 0), source, destination, clamps),
      v128.and(sign, blender.subtractsSource),
    ),
    v128.xor(
      weighted(destination, factorOf(blender, 1), source, destination, clamps),
      v128.and(sign, blender.subtractsDestination),
    ),
  );
  const extreme = v128.bitselect(f32x4.pmin(source, destination), f32x4.pmax(source, destination), blender.takesMin);
  return v128.bitselect(extreme, sum, v128.or(blender.takesMin, blender.takesMax));
}
