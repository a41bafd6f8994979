// The first half of sampling, the same for every layout: from coordinates to texel indices and positions.

import { MAX_UNBATCHED_VECTORS } from '../../src/core/shader-abi';
import { allEqual, floats, ints, or3 } from '../simd/lanes';
import { addressOf, Slice, slice } from '../simd/slice';
import {
  clampedIndex,
  clampedLevel,
  hasFractions,
  hasNearestFilter,
  haveSameWholes,
  highestLevel,
  layerStart,
  levelPosition,
  lowestLevel,
  nearestLanes,
  positionOf,
  wholeTexels,
  wrapped,
} from './position';
import { firstTaps, laneLevels, lastLookup } from './scratch';
import { levelOf } from './taps';
import { Texture, Wrap } from './texture';

// The type parameter `Sampler` gives the usual ones loops of their own, with no tests in them.

/** 2D and linear, and it repeats both ways. */
export type Repeating = u8;
/** 2D and linear, and it clamps both ways. */
export type Clamping = u16;
type AnySampler = u32;

function isAny<Sampler>(): bool {
  return sizeof<Sampler>() === sizeof<AnySampler>();
}

export function wrapOf<Sampler>(wrap: Wrap): Wrap {
  if (isAny<Sampler>()) return wrap;
  return sizeof<Sampler>() === sizeof<Repeating>() ? Wrap.Repeat : Wrap.Clamp;
}

/** For a texture whose samples do not depend on the level of detail. */
function locateInBaseLevel<Sampler>(
  texture: Texture,
  us: Slice<v128>,
  vs: Slice<v128>,
  layers: Slice<v128>,
  count: i32,
): void {
  const level = levelOf(texture, 0);
  const width = floats(level.width);
  const height = floats(level.height);
  const pitch = ints(level.pitch);
  const layerPitch = ints(level.pitch * (texture.height + 2));
  const lastLayer = ints(texture.layers - 1);
  const hasLayers = isAny<Sampler>() && texture.layers > 1;
  const wrapS = wrapOf<Sampler>(texture.wrapS);
  const wrapT = wrapOf<Sampler>(texture.wrapT);
  const isNearest = isAny<Sampler>() && texture.magnifyNearest !== 0;
  for (let i = 0, taps = firstTaps(); i < count; i++, taps = taps.next) {
    const x = positionOf(wrapped(us[i], wrapS), width, wrapS, isNearest, ints(-1));
    const y = positionOf(wrapped(vs[i], wrapT), height, wrapT, isNearest, ints(-1));
    taps.usesSecond = 0;
    taps.first.fill(x, y, pitch, hasLayers ? i32x4.mul(clampedIndex(layers[i], lastLayer), layerPitch) : ints(0));
  }
}

function locateInLevels<Sampler>(
  texture: Texture,
  us: Slice<v128>,
  vs: Slice<v128>,
  layers: Slice<v128>,
  levels: Slice<v128>,
  count: i32,
): void {
  const wrapS = wrapOf<Sampler>(texture.wrapS);
  const wrapT = wrapOf<Sampler>(texture.wrapT);
  const hasLayers = isAny<Sampler>() && texture.layers > 1;
  const lastLayer = ints(texture.layers - 1);
  const lowest = lowestLevel(texture);
  const highest = highestLevel(texture);
  const mipmapNearest = texture.mipmapNearest !== 0;
  const anyNearest = isAny<Sampler>() && hasNearestFilter(texture);
  const larger = laneLevels(0);
  const smaller = laneLevels(1);
  let taps = firstTaps();
  let clamped = clampedLevel(levels[0], lowest, highest);
  let level = levelPosition(clamped, mipmapNearest);
  let usesSmaller = hasFractions(level);

  // The lanes' levels seldom change from one vector to the next, so their sizes stay in registers until they do.
  for (let i = 0; i < count; ) {
    const gathered = level;
    larger.gather(levelOf(texture, 0), wholeTexels(level));
    smaller.gather(levelOf(texture, 1), wholeTexels(level));
    const width = larger.width;
    const height = larger.height;
    const pitch = larger.pitch;
    const start = larger.start;
    const nextWidth = smaller.width;
    const nextHeight = smaller.height;
    const nextPitch = smaller.pitch;
    const nextStart = smaller.start;
    do {
      const nearest = anyNearest ? nearestLanes(texture, clamped) : clamped;
      const u = wrapped(us[i], wrapS);
      const v = wrapped(vs[i], wrapT);
      const layer = hasLayers ? clampedIndex(layers[i], lastLayer) : lastLayer;
      taps.first.fill(
        positionOf(u, width, wrapS, anyNearest, nearest),
        positionOf(v, height, wrapT, anyNearest, nearest),
        pitch,
        hasLayers ? layerStart(layer, height, pitch, start) : start,
      );
      taps.weighSecond(level, usesSmaller);
      if (usesSmaller) {
        taps.second.fill(
          positionOf(u, nextWidth, wrapS, anyNearest, nearest),
          positionOf(v, nextHeight, wrapT, anyNearest, nearest),
          nextPitch,
          hasLayers ? layerStart(layer, nextHeight, nextPitch, nextStart) : nextStart,
        );
      }
      taps = taps.next;
      // After the last vector this reads the next in scratch memory, to no effect.
      clamped = clampedLevel(levels[++i], lowest, highest);
      level = levelPosition(clamped, mipmapNearest);
      usesSmaller = hasFractions(level);
    } while (haveSameWholes(level, gathered) && i < count);
  }
}

function locateWith<Sampler>(
  texture: Texture,
  us: Slice<v128>,
  vs: Slice<v128>,
  layers: Slice<v128>,
  levels: Slice<v128>,
  count: i32,
): void {
  if (texture.needsLevel) locateInLevels<Sampler>(texture, us, vs, layers, levels, count);
  else locateInBaseLevel<Sampler>(texture, us, vs, layers, count);
}

if (offsetof<Texture>('texels') !== 3 * 16) ERROR('areAlike compares three vectors');

/** Whether the same coordinates give the same Taps in both. */
function areAlike(first: usize, second: usize): bool {
  const a = slice<v128>(first);
  const b = slice<v128>(second);
  return !v128.any_true(or3(v128.xor(a[0], b[0]), v128.xor(a[1], b[1]), v128.xor(a[2], b[2])));
}

/** Fills the Taps, unless they are there already: a material's maps mostly have one size and the same coordinates. */
export function locate(
  texture: Texture,
  us: Slice<v128>,
  vs: Slice<v128>,
  layers: Slice<v128>,
  levels: Slice<v128>,
  count: i32,
): void {
  const last = lastLookup();
  if (count > MAX_UNBATCHED_VECTORS) {
    const coordinates = i32x4(i32(addressOf(us)), i32(addressOf(vs)), i32(addressOf(layers)), i32(addressOf(levels)));
    if (last.located && allEqual(coordinates, last.coordinates) && areAlike(addressOf(texture), last.located)) return;
    last.located = addressOf(texture);
    last.coordinates = coordinates;
  } else {
    last.located = 0;
  }

  const wrap = texture.wrapS;
  const isUsual = wrap === texture.wrapT && texture.layers === 1 && !hasNearestFilter(texture);
  if (isUsual && wrap === Wrap.Repeat) locateWith<Repeating>(texture, us, vs, layers, levels, count);
  else if (isUsual && wrap === Wrap.Clamp) locateWith<Clamping>(texture, us, vs, layers, levels, count);
  else locateWith<AnySampler>(texture, us, vs, layers, levels, count);
}
