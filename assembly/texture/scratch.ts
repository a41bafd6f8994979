// The sampler's own part of a thread's working memory.

import { BATCH_VECTORS, ROW_BYTES } from '../../src/core/shader-abi';
import { Slice, slice, structAt } from '../simd/slice';
import { LaneLevels, TAPS_BYTES, Taps } from './taps';

/** What the levels and the Taps in this memory were made for. Operands are known by their addresses. */
@unmanaged
export class LastLookup {
  gradients: v128;
  /** The bias, and the texture's width and height. */
  levelInputs: v128;
  /** u, v, layer and level. */
  coordinates: v128;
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
  /** For anisotropic filtering: where the next sample lies, the step to the one after, and how many there are. */
  U = Partial + 4,
  V,
  StepU,
  StepV,
  SampleCounts,
  Count,
}

const ROWS = 0;
const TAPS: i32 = ROWS + SamplerRow.Count * ROW_BYTES;
const LANE_LEVELS: i32 = TAPS + BATCH_VECTORS * TAPS_BYTES;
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

export function firstTaps(): Taps {
  return changetype<Taps>(base + TAPS);
}

/** There are two. */
export function laneLevels(index: i32): LaneLevels {
  return structAt<LaneLevels>(base + LANE_LEVELS, index);
}

export function lastLookup(): LastLookup {
  return changetype<LastLookup>(base + LAST_LOOKUP);
}
