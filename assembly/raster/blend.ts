// Blends four RGBA8 colours at a time, in 16-bit lanes.

import { evenBytes, ints, joinBytes, mixShorts, oddBytes } from '../simd/lanes';
import { Blend } from '../state';

/** Each colour's alpha as a weight for mixShorts, in both halves of its lane. */
function alphaWeights(colors: v128): v128 {
  // Two copies of a byte make alpha × 257, which is alpha / 255 in 16 bits.
  const fourCopies = v128.shuffle<u8>(colors, colors, 3, 3, 3, 3, 7, 7, 7, 7, 11, 11, 11, 11, 15, 15, 15, 15);
  return i16x8.shr_u(fourCopies, 1);
}

function mixBytes(from: v128, to: v128, weights: v128): v128 {
  return joinBytes(
    mixShorts(evenBytes(from), evenBytes(to), weights),
    mixShorts(oddBytes(from), oddBytes(to), weights),
  );
}

/** See Blend in src/core/backend.ts. */
export function blendColors(blend: Blend, source: v128, destination: v128): v128 {
  if (blend === Blend.None) return source;
  const weights = alphaWeights(source);
  // Weighting an alpha of 1 by the real alpha gives alpha its factor of 1.
  const opaque = v128.or(source, ints(0xff000000));
  if (blend === Blend.Alpha) return mixBytes(destination, opaque, weights);
  if (blend === Blend.Additive) return i8x16.add_sat_u(destination, mixBytes(ints(0), opaque, weights));
  return i8x16.add_sat_u(source, mixBytes(destination, ints(0), weights));
}
