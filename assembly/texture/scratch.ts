// The sampler's own part of a thread's working memory.

import { BATCH_VECTORS, ROW_BYTES } from '../../src/core/shader-abi';
import { Slice, slice, structAt } from '../simd/slice';
import { LaneLevels, TAPS_BYTES, Taps } from './taps';

/** What the levels and the Taps in this memory were made for. Operands are known by their addresses. */
@unmanaged
export class LastLookup {
  gradients: v128;
  /** The bias, and the texture's width, height and anisotropy. */
  levelInputs: v128;
  /** u, v, layer and level. */
  coordinates: v128;
  /** For a list of anisotropic samples: u, v and layer, and its length. */
  centres: v128;
  listed: i32;
  /** The Texture that the Taps are for, or 0 if they cannot be used again. */
  located: usize;
  hasLevels: bool;
}

/** Each is a row of vectors. */
export enum SamplerRow {
  Levels,
  /** For a lookup that is made of several: the weight of the next, and its four channels. */
  Weights,
  Partial,
  References = Partial + 4,
  Count,
}

/** For anisotropic filtering. Each has a vector for every sample of every vector of a batch. */
export enum SampleList {
  U,
  V,
  Layers,
  Levels,
  Weights,
  Count,
}

const MAX_ANISOTROPY = 16;
const MOST_LISTED = MAX_ANISOTROPY * BATCH_VECTORS;
/** A spare cache line keeps the lists' starts from competing for one place in the cache. */
const LIST_BYTES = 16 * MOST_LISTED + 64;

const ROWS = 0;
const LISTS: i32 = ROWS + SamplerRow.Count * ROW_BYTES;
const OWNERS: i32 = LISTS + SampleList.Count * LIST_BYTES;
const TAPS: i32 = OWNERS + 4 * MOST_LISTED;
const LANE_LEVELS: i32 = TAPS + MOST_LISTED * TAPS_BYTES;
const LAST_LOOKUP: i32 = LANE_LEVELS + 2 * i32(offsetof<LaneLevels>());
export const SAMPLER_SCRATCH_BYTES: i32 = (LAST_LOOKUP + i32(offsetof<LastLookup>()) + 63) & ~63;

let base: usize = 0;

export function attachSampler(address: usize): void {
  base = address;
}

/** Call it before each run of a shader: its operands' rows then hold other values. */
export function startShaderRun(): void {
  lastLookup().located = 0;
  lastLookup().hasLevels = false;
}

export function samplerRow(row: SamplerRow): Slice<v128> {
  return slice<v128>(base + ROWS + row * ROW_BYTES);
}

export function sampleList(list: SampleList): Slice<v128> {
  return slice<v128>(base + LISTS + list * LIST_BYTES);
}

/** For each listed sample but a vector's first, which vector of the lookup it is for. */
export function sampleOwners(): Slice<i32> {
  return slice<i32>(base + OWNERS);
}

export function tapsAt(index: i32): Taps {
  return changetype<Taps>(base + TAPS + index * TAPS_BYTES);
}

export function firstTaps(): Taps {
  return tapsAt(0);
}

/** There are two. */
export function laneLevels(index: i32): LaneLevels {
  return structAt<LaneLevels>(base + LANE_LEVELS, index);
}

export function lastLookup(): LastLookup {
  return changetype<LastLookup>(base + LAST_LOOKUP);
}
