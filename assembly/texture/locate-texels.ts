// The first half of the lookups whose layers depend on their level: samples of a volume, and fetches of single texels.

import { allEqual, floats, ints, isNegative, rounded, toFloats } from '../simd/lanes';
import { addressOf, Slice } from '../simd/slice';
import {
  clampedIndex,
  clampedLevel,
  fractions,
  hasFractions,
  hasNearestFilter,
  highestLevel,
  lastCentre,
  layerStart,
  levelPosition,
  linearPosition,
  lowestLevel,
  nearestLanes,
  positionOf,
  wholeTexels,
  wrapped,
} from './position';
import { firstTaps, laneLevels, lastLookup, SamplerRow, samplerRow } from './scratch';
import { levelOf } from './taps';
import { Texture } from './texture';
import { floatWeights } from './weights';

/** How many slices each lane's level of a volume has. */
function slicesAt(texture: Texture, levels: v128): v128 {
  // Taking a level from a float's exponent halves it so many times.
  const halved = i32x4.sub(floats(f32(texture.layers)), i32x4.shl(levels, 23));
  return i32x4.max_s(rounded(f32x4.floor(halved)), ints(1));
}

/** For a linear volume whose samples do not depend on the level of detail: what a ray marcher reads at every step. */
export function locateInBaseVolume(
  texture: Texture,
  us: Slice<v128>,
  vs: Slice<v128>,
  ws: Slice<v128>,
  count: i32,
): void {
  lastLookup().located = 0;
  const level = levelOf(texture, 0);
  const width = floats(level.width);
  const height = floats(level.height);
  const depth = floats(f32(texture.layers << 8));
  const pitch = ints(level.pitch);
  const slicePitch = ints(level.pitch * (texture.height + 2));
  const allSlices = i32x4.mul(slicePitch, ints(texture.layers));
  const wrapS = texture.wrapS;
  const wrapT = texture.wrapT;
  const wrapR = texture.wrapR;
  for (let i = 0, taps = firstTaps(); i < count; i++, taps = taps.next) {
    const x = linearPosition(us[i], width, wrapS);
    const y = linearPosition(vs[i], height, wrapT);
    const z = linearPosition(ws[i], depth, wrapR);
    // As unsigned numbers, the lesser of two starts is the one that lies in the volume.
    const after = i32x4.mul(wholeTexels(z), slicePitch);
    const before = i32x4.sub(after, slicePitch);
    taps.first.fill(x, y, pitch, i32x4.min_u(before, i32x4.add(before, allSlices)));
    taps.second.fill(x, y, pitch, i32x4.min_u(after, i32x4.sub(after, allSlices)));
    taps.weighSecond(z, hasFractions(z));
  }
}

/**
 * Fills the Taps with the two slices around each point, in the larger of its two levels if `step` is 0, and if it is 1 in
 * the smaller. Puts the smaller's weights in their row, and says whether there are any.
 */
export function locateInVolume(
  texture: Texture,
  us: Slice<v128>,
  vs: Slice<v128>,
  ws: Slice<v128>,
  levels: Slice<v128>,
  step: i32,
  count: i32,
): bool {
  lastLookup().located = 0;
  const wrapS = texture.wrapS;
  const wrapT = texture.wrapT;
  const wrapR = texture.wrapR;
  const lowest = lowestLevel(texture);
  const highest = highestLevel(texture);
  const anyNearest = hasNearestFilter(texture);
  const weights = samplerRow(SamplerRow.Weights);
  const lanes = laneLevels(0);
  let gathered = ints(-1);
  let slices = ints(1);
  let allLevels = ints(0);

  for (let i = 0, taps = firstTaps(); i < count; i++, taps = taps.next) {
    const clamped = clampedLevel(levels[i], lowest, highest);
    const level = levelPosition(clamped, texture.mipmapNearest !== 0);
    weights[i] = floatWeights(fractions(level), 256);
    allLevels = v128.or(allLevels, level);
    if (!allEqual(wholeTexels(level), gathered)) {
      gathered = wholeTexels(level);
      const chosen = i32x4.min_s(i32x4.add(gathered, ints(step)), ints(texture.levels - 1));
      lanes.gather(levelOf(texture, 0), chosen);
      slices = slicesAt(texture, chosen);
    }
    const nearest = anyNearest ? nearestLanes(texture, clamped) : clamped;
    const x = positionOf(wrapped(us[i], wrapS), lanes.width, wrapS, anyNearest, nearest);
    const y = positionOf(wrapped(vs[i], wrapT), lanes.height, wrapT, anyNearest, nearest);
    const z = positionOf(wrapped(ws[i], wrapR), toFloats(i32x4.shl(slices, 8)), wrapR, anyNearest, nearest);

    // No slices stand where a border's would, so those before the first and after the last are wrapped here.
    const after = wholeTexels(z);
    const before = i32x4.sub(after, ints(1));
    const first = i32x4.add(before, v128.and(slices, isNegative(before)));
    taps.first.fill(x, y, lanes.pitch, layerStart(first, lanes.height, lanes.pitch, lanes.start));
    taps.weighSecond(z, hasFractions(z));
    if (!hasFractions(z)) continue;
    const second = v128.and(after, i32x4.lt_s(after, slices));
    taps.second.fill(x, y, lanes.pitch, layerStart(second, lanes.height, lanes.pitch, lanes.start));
  }
  return hasFractions(allLevels);
}

/** The position of a texel's centre, or that of the nearest that there is. */
function centreOf(indices: v128, size: v128): v128 {
  const last = i32x4.sub(wholeTexels(lastCentre(size)), ints(1));
  return i32x4.shl(i32x4.add(clampedIndex(indices, last), ints(1)), 8);
}

/** Fills the Taps from integer coordinates, which are clamped. */
export function locateTexels(
  texture: Texture,
  xs: Slice<v128>,
  ys: Slice<v128>,
  layers: Slice<v128>,
  levels: Slice<v128>,
  count: i32,
): void {
  lastLookup().located = 0;
  const lastLevel = ints(texture.levels - 1);
  const lanes = laneLevels(0);
  let gathered = ints(-1);
  let lastLayer = ints(texture.layers - 1);
  for (let i = 0, taps = firstTaps(); i < count; i++, taps = taps.next) {
    const level = clampedIndex(levels[i], lastLevel);
    if (!allEqual(level, gathered)) {
      gathered = level;
      lanes.gather(levelOf(texture, 0), level);
      if (texture.isVolume) lastLayer = i32x4.sub(slicesAt(texture, level), ints(1));
    }
    let start = lanes.start;
    if (addressOf(layers)) start = layerStart(clampedIndex(layers[i], lastLayer), lanes.height, lanes.pitch, start);
    taps.usesSecond = 0;
    taps.first.fill(centreOf(xs[i], lanes.width), centreOf(ys[i], lanes.height), lanes.pitch, start);
  }
}
