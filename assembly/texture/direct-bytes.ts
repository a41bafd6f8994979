// Both halves of sampling in one loop, for linear 2D textures of bytes with one level, which clamp or repeat both ways.
// The results have the same bits as by the general way. The loop has no branch, or V8 would build its constants in it.

import { BATCH_VECTORS } from '../../src/core/shader-abi';
import { evenBytes, firsts, floats, ints, seconds, toFloats } from '../simd/lanes';
import { addressOf, Slice, slice } from '../simd/slice';
import { SHORT_ONE } from '../surface';
import { highChannel, is, lowChannel, Red, toShorts, weighEven, weighOdd } from './filter-integers';
import { wrapOf } from './locate';
import { fractions, linearPosition, wholeTexels } from './position';
import { SamplerRow, samplerRow } from './scratch';
import { levelOf, lowerRight, pairsAt } from './taps';
import { Texture } from './texture';

/** The red of each pair's left and right texel, in the halves of a lane. */
function redPairs(pairs01: v128, pairs23: v128): v128 {
  return evenBytes(v128.shuffle<u16>(pairs01, pairs23, 0, 2, 4, 6, 8, 10, 12, 14));
}

function weighRed(right: v128, lower: v128, upperReds: v128, lowerReds: v128): v128 {
  const leftToRight = ints(0x0001ffff);
  const across = i16x8.add(ints(256), i16x8.mul(right, leftToRight));
  const below = i16x8.add(v128.and(lower, ints(0xffff)), i16x8.mul(lowerRight(right, lower), leftToRight));
  const halves = i16x8.add(i16x8.mul(upperReds, i16x8.sub(across, below)), i16x8.mul(lowerReds, below));
  return f32x4.mul(toFloats(toShorts(i32x4.extadd_pairwise_i16x8_u(halves))), floats(f32(1) / f32(SHORT_ONE)));
}

export function sampleBytes<Form, Sampler>(
  texture: Texture,
  us: Slice<v128>,
  vs: Slice<v128>,
  rgba: Slice<v128>,
  count: i32,
): void {
  const level = levelOf(texture, 0);
  const width = floats(level.width);
  const height = floats(level.height);
  const pitch = ints(level.pitch);
  const uppers = slice<u32>(texture.texels);
  const lowers = uppers.from(level.pitch);
  const wrap = wrapOf<Sampler>(texture.wrapS);
  const indices = slice<i64>(addressOf(samplerRow(SamplerRow.Partial)));
  indices.setFour(0, ints(0));
  let x = ints(0);
  let y = ints(0);
  // Each turn filters what the last one located, so that no load waits for its address. The first turn's result is
  // overwritten, and the last reads the next vector in scratch memory, to no effect.
  for (let i = 0, filtered = 0; i <= count; filtered = i++) {
    const indices01 = indices[0];
    const indices23 = indices[1];
    const right = fractions(x);
    const lower = fractions(y);
    x = linearPosition(us[i], width, wrap);
    y = linearPosition(vs[i], height, wrap);
    indices.setFour(0, i32x4.add(wholeTexels(x), i32x4.mul(wholeTexels(y), pitch)));
    const upper01 = pairsAt(uppers, indices01);
    const upper23 = pairsAt(uppers, indices23);
    const lower01 = pairsAt(lowers, indices01);
    const lower23 = pairsAt(lowers, indices23);
    const out = rgba.from(filtered);
    if (is<Form, Red>()) {
      out[0] = weighRed(right, lower, redPairs(upper01, upper23), redPairs(lower01, lower23));
    } else {
      const a = firsts(upper01, upper23);
      const b = seconds(upper01, upper23);
      const c = firsts(lower01, lower23);
      const d = seconds(lower01, lower23);
      const odd = weighOdd(right, lower, a, b, c, d);
      const even = weighEven<Form>(right, lower, a, b, c, d, odd);
      out[0] = lowChannel(toShorts(even));
      out[BATCH_VECTORS] = lowChannel(toShorts(odd));
      out[2 * BATCH_VECTORS] = highChannel(toShorts(even));
      out[3 * BATCH_VECTORS] = highChannel(toShorts(odd));
    }
  }
}
