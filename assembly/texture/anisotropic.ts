// Anisotropic filtering: the mean of several samples along the longer of a pixel's two steps, each from the level that
// suits the shorter. After McCormack et al., "Feline: Fast Elliptical Lines for Anisotropic Texture Mapping" (1999).
//
// The samples are listed first: one for each vector of the lookup, and after those the further ones of the vectors that
// need any. So a round footprint costs one sample, and maps of one size share the whole list and its Taps.

import { BATCH_VECTORS } from '../../src/core/shader-abi';
import { allEqual, floats, largestLane, rounded } from '../simd/lanes';
import { addressOf, Slice } from '../simd/slice';
import { filter } from './filter';
import { hasLevelsFor, levelOfStep, squaredStep } from './level';
import { locate } from './locate';
import { acrossQuad, upQuad } from './quads';
import { lastLookup, SampleList, SamplerRow, sampleList, sampleOwners, samplerRow, tapsAt } from './scratch';
import { Texture } from './texture';
import { mixWeighted } from './weights';

/** A ratio this little above a whole number takes no further sample, so a surface that faces the eye takes one. */
const SLACK: f32 = 0.0625;

/** Lists the samples, unless they are there already. Gives their number, in vectors. */
export function listSamples(
  texture: Texture,
  us: Slice<v128>,
  vs: Slice<v128>,
  layers: Slice<v128>,
  dudx: Slice<v128>,
  dvdx: Slice<v128>,
  dudy: Slice<v128>,
  dvdy: Slice<v128>,
  bias: Slice<v128>,
  count: i32,
): i32 {
  const last = lastLookup();
  const centres = i32x4(i32(addressOf(us)), i32(addressOf(vs)), i32(addressOf(layers)), 0);
  if (hasLevelsFor(texture, us, vs, dudx, dvdx, dudy, dvdy, bias, count) && allEqual(centres, last.centres))
    return last.listed;
  last.centres = centres;
  last.located = 0;

  const width = floats(f32(texture.width));
  const height = floats(f32(texture.height));
  const one = floats(1);
  const mostSquared = floats(texture.anisotropy * texture.anisotropy);
  const listedUs = sampleList(SampleList.U);
  const listedVs = sampleList(SampleList.V);
  const levels = sampleList(SampleList.Levels);
  let listed = count;
  for (let i = 0; i < count; i++) {
    const stepXU = addressOf(dudx) ? dudx[i] : acrossQuad(us[i]);
    const stepXV = addressOf(dudx) ? dvdx[i] : acrossQuad(vs[i]);
    const stepYU = addressOf(dudx) ? dudy[i] : upQuad(us[i]);
    const stepYV = addressOf(dudx) ? dvdy[i] : upQuad(vs[i]);
    // Without its sign a NaN is the same on every CPU, and longer than any other step.
    const alongX = f32x4.abs(squaredStep(stepXU, stepXV, width, height));
    const alongY = f32x4.abs(squaredStep(stepYU, stepYV, width, height));
    const longer = i32x4.max_s(alongX, alongY);
    // A sample is never less than a texel wide. As unsigned integers, NaNs are above the limit.
    const shorter = i32x4.max_s(i32x4.min_s(alongX, alongY), one);
    const squaredRatio = i32x4.max_s(i32x4.min_u(f32x4.div(longer, shorter), mostSquared), one);
    const level = levelOfStep(f32x4.abs(f32x4.div(longer, squaredRatio)), bias, i);
    levels[i] = level;
    listedUs[i] = us[i];
    listedVs[i] = vs[i];
    if (!v128.any_true(f32x4.ge(squaredRatio, floats((1 + SLACK) * (1 + SLACK))))) continue;

    const ratio = f32x4.sqrt(squaredRatio);
    const samples = f32x4.ceil(f32x4.sub(ratio, floats(SLACK)));
    // The line is the step less one sample's width, so it shrinks to a point as the ratio falls to 1.
    const share = f32x4.sub(one, f32x4.div(one, ratio));
    const isLine = f32x4.gt(samples, one);
    const isAlongX = i32x4.eq(longer, alongX);
    const lineU = v128.and(f32x4.mul(v128.bitselect(stepXU, stepYU, isAlongX), share), isLine);
    const lineV = v128.and(f32x4.mul(v128.bitselect(stepXV, stepYV, isAlongX), share), isLine);
    const gaps = i32x4.max_s(f32x4.sub(samples, one), one);
    const stepU = f32x4.div(lineU, gaps);
    const stepV = f32x4.div(lineV, gaps);
    let u = f32x4.sub(us[i], f32x4.mul(lineU, floats(0.5)));
    let v = f32x4.sub(vs[i], f32x4.mul(lineV, floats(0.5)));
    listedUs[i] = u;
    listedVs[i] = v;
    for (let taken = 1, most = largestLane(rounded(samples)); taken < most; taken++, listed++) {
      u = f32x4.add(u, stepU);
      v = f32x4.add(v, stepV);
      listedUs[listed] = u;
      listedVs[listed] = v;
      levels[listed] = level;
      // The weight keeps a running mean, in the lanes that need the sample.
      const weight = v128.and(floats(f32(1) / f32(taken + 1)), f32x4.gt(samples, floats(f32(taken))));
      sampleList(SampleList.Weights)[listed] = weight;
      sampleOwners()[listed] = i;
    }
  }
  if (addressOf(layers))
    for (let i = 0; i < listed; i++) sampleList(SampleList.Layers)[i] = layers[i < count ? i : sampleOwners()[i]];
  last.listed = listed;
  return listed;
}

/** Takes the samples that listSamples laid out. */
export function takeSamples(
  texture: Texture,
  references: Slice<v128>,
  rgba: Slice<v128>,
  listed: i32,
  count: i32,
): void {
  const us = sampleList(SampleList.U);
  locate(texture, us, sampleList(SampleList.V), sampleList(SampleList.Layers), sampleList(SampleList.Levels), listed);
  filter(texture, tapsAt(0), references, rgba, count);

  const partial = samplerRow(SamplerRow.Partial);
  const ownReferences = addressOf(references) ? samplerRow(SamplerRow.References) : references;
  for (let first = count; first < listed; first += BATCH_VECTORS) {
    const length = min(listed - first, BATCH_VECTORS);
    const owners = sampleOwners().from(first);
    const weights = sampleList(SampleList.Weights).from(first);
    if (addressOf(references)) for (let i = 0; i < length; i++) ownReferences[i] = references[owners[i]];
    filter(texture, tapsAt(first), ownReferences, partial, length);
    for (let i = 0; i < length; i++) {
      const mixed = rgba.from(owners[i]);
      const added = partial.from(i);
      const weight = weights[i];
      mixChannel(mixed, added, 0, weight);
      if (addressOf(references)) continue;
      mixChannel(mixed, added, 1, weight);
      mixChannel(mixed, added, 2, weight);
      mixChannel(mixed, added, 3, weight);
    }
  }
}

function mixChannel(mixed: Slice<v128>, added: Slice<v128>, channel: i32, weight: v128): void {
  mixed[channel * BATCH_VECTORS] = mixWeighted(mixed[channel * BATCH_VECTORS], added[channel * BATCH_VECTORS], weight);
}
