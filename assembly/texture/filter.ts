// The second half of sampling: from the Taps to rows of channels.

import { BATCH_VECTORS } from '../../src/core/shader-abi';
import { addressOf, Slice } from '../simd/slice';
import { Layout } from '../surface';
import { filterDepths, filterShadow } from './filter-depths';
import { copyWords, filterFloats } from './filter-floats';
import { filterBytes, filterShorts, Rgba } from './filter-integers';
import { firstTaps, SamplerRow, samplerRow } from './scratch';
import { Taps } from './taps';
import { Texture } from './texture';
import { mixWeighted } from './weights';

/** `references` is the address of a row for a shadow lookup, and otherwise 0. */
export function filter(texture: Texture, taps: Taps, references: Slice<v128>, rgba: Slice<v128>, count: i32): void {
  const layout = texture.layout;
  if (layout === Layout.Byte4) filterBytes<Rgba>(texture, taps, rgba, count, true);
  else if (layout === Layout.Short4) filterShorts(texture, taps, rgba, count);
  else if (layout === Layout.Float4) filterFloats(texture, taps, rgba, count);
  else if (layout === Layout.Word4) copyWords(texture, taps, rgba, count);
  else if (addressOf(references)) filterShadow(texture, taps, references, rgba, count);
  else filterDepths(texture, taps, rgba, count);
}

/** For a lookup that is made of several: mixes one more into `rgba`, by the sampler's row of weights. */
export function filterAndMix(texture: Texture, references: Slice<v128>, rgba: Slice<v128>, count: i32): void {
  const partial = samplerRow(SamplerRow.Partial);
  const weights = samplerRow(SamplerRow.Weights);
  filter(texture, firstTaps(), references, partial, count);
  const channels = addressOf(references) ? 1 : 4;
  for (let channel = 0; channel < channels; channel++) {
    const mixed = rgba.from(channel * BATCH_VECTORS);
    const added = partial.from(channel * BATCH_VECTORS);
    for (let i = 0; i < count; i++) mixed[i] = mixWeighted(mixed[i], added[i], weights[i]);
  }
}
