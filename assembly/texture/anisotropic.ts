// Anisotropic filtering: the mean of several samples along the longer of a pixel's two steps, each from the level that
// suits the shorter. After McCormack et al., "Feline: Fast Elliptical Lines for Anisotropic Texture Mapping" (1999).

import { floats, largestLane, rounded } from '../simd/lanes';
import { Slice } from '../simd/slice';
import { filter, filterAndMix } from './filter';
import { levelOfStep, squaredStep } from './level';
import { locate } from './locate';
import { lastLookup, SamplerRow, samplerRow } from './scratch';
import { Texture } from './texture';

/** A ratio this little above a whole number takes no further sample, so a surface that faces the eye takes one. */
const SLACK: f32 = 0.0625;

/** Fills the sampler's rows with each lane's level and line of samples. Gives the most samples that any lane takes. */
export function planSamples(
  texture: Texture,
  us: Slice<v128>,
  vs: Slice<v128>,
  dudx: Slice<v128>,
  dvdx: Slice<v128>,
  dudy: Slice<v128>,
  dvdy: Slice<v128>,
  bias: Slice<v128>,
  count: i32,
): i32 {
  lastLookup().hasLevels = false;
  const width = floats(f32(texture.width));
  const height = floats(f32(texture.height));
  const one = floats(1);
  const mostSquared = floats(texture.anisotropy * texture.anisotropy);
  let most = one;
  for (let i = 0; i < count; i++) {
    const alongX = squaredStep(dudx[i], dvdx[i], width, height);
    const alongY = squaredStep(dudy[i], dvdy[i], width, height);
    const longer = i32x4.max_s(alongX, alongY);
    // A sample is never less than a texel wide. As unsigned integers, NaNs are above the limit.
    const shorter = i32x4.max_s(i32x4.min_s(alongX, alongY), one);
    const squaredRatio = i32x4.max_s(i32x4.min_u(f32x4.div(longer, shorter), mostSquared), one);
    const ratio = f32x4.sqrt(squaredRatio);
    const samples = f32x4.ceil(f32x4.sub(ratio, floats(SLACK)));
    most = i32x4.max_s(most, samples);
    samplerRow(SamplerRow.SampleCounts)[i] = samples;
    samplerRow(SamplerRow.Levels)[i] = levelOfStep(f32x4.abs(f32x4.div(longer, squaredRatio)), bias, i);

    // The line is the step less one sample's width, so it shrinks to a point as the ratio falls to 1.
    const share = v128.and(f32x4.sub(one, f32x4.div(one, ratio)), f32x4.gt(samples, one));
    const isAlongX = i32x4.eq(longer, alongX);
    const lineU = f32x4.mul(v128.bitselect(dudx[i], dudy[i], isAlongX), share);
    const lineV = f32x4.mul(v128.bitselect(dvdx[i], dvdy[i], isAlongX), share);
    const gaps = i32x4.max_s(f32x4.sub(samples, one), one);
    samplerRow(SamplerRow.U)[i] = f32x4.sub(us[i], f32x4.mul(lineU, floats(0.5)));
    samplerRow(SamplerRow.V)[i] = f32x4.sub(vs[i], f32x4.mul(lineV, floats(0.5)));
    samplerRow(SamplerRow.StepU)[i] = f32x4.div(lineU, gaps);
    samplerRow(SamplerRow.StepV)[i] = f32x4.div(lineV, gaps);
  }
  return largestLane(rounded(most));
}

/** Moves on to the sample after `taken` others. Its weight keeps a running mean, in the lanes that need it. */
function stepAlongLines(taken: f32, count: i32): void {
  const us = samplerRow(SamplerRow.U);
  const vs = samplerRow(SamplerRow.V);
  const weight = floats(f32(1) / (taken + 1));
  for (let i = 0; i < count; i++) {
    us[i] = f32x4.add(us[i], samplerRow(SamplerRow.StepU)[i]);
    vs[i] = f32x4.add(vs[i], samplerRow(SamplerRow.StepV)[i]);
    const isNeeded = f32x4.gt(samplerRow(SamplerRow.SampleCounts)[i], floats(taken));
    samplerRow(SamplerRow.Weights)[i] = v128.and(weight, isNeeded);
  }
}

/** Takes the samples that planSamples laid out. */
export function sampleLines(
  texture: Texture,
  layers: Slice<v128>,
  references: Slice<v128>,
  rgba: Slice<v128>,
  samples: i32,
  count: i32,
): void {
  for (let taken = 0; taken < samples; taken++) {
    if (taken > 0) stepAlongLines(f32(taken), count);
    lastLookup().located = 0;
    locate(texture, samplerRow(SamplerRow.U), samplerRow(SamplerRow.V), layers, samplerRow(SamplerRow.Levels), count);
    if (taken > 0) filterAndMix(texture, references, rgba, count);
    else filter(texture, references, rgba, count);
  }
}
