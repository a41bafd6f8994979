// Each thread's working memory. The kernel has no heap and no static data: threads share the memory, and each has its own
// instance of the module, and so its own globals.

import { BATCH_VECTORS, MAX_ATTRIBUTE_SLOTS, ROW_BYTES, ROW_COUNT } from '../src/core/shader-abi';
import { Slice, slice } from './simd/slice';
import { MAX_PASS_DRAWS, TILE_SIZE, TILE_WORDS } from './state';

const VECTOR_BYTES = 16;
const ENTRY_BYTES = 8;

/** One for each sample of a tile, and room to round each draw's entries up to a whole vector. */
const LIST_ENTRIES = 4 * TILE_SIZE * TILE_SIZE + 4 * MAX_PASS_DRAWS + 160;
/** Primitives whose corners are looked up at once. */
export const GROUP_PRIMITIVES = 256;
/** Four words for each, as corners or as a Survivor, and room for the vectors that are written past the last. */
const GROUP_BYTES = (GROUP_PRIMITIVES + 4) * VECTOR_BYTES;

// Where each region starts. The file that uses a region says what it holds. Where a size is a plain number, that file also
// stops the build if its struct has outgrown it.
/** A count, by which samplers tell one run from the next, and the host a slow thread from a dead one. */
export const SHADER_RUNS = 0;
export const TILE = SHADER_RUNS + VECTOR_BYTES;
export const SETUP = TILE + 128;
export const TEXELS = SETUP + 256;
export const POLYGONS = TEXELS + 4 * VECTOR_BYTES;
export const CORNERS = POLYGONS + 2048;
export const SURVIVORS = CORNERS + GROUP_BYTES;
export const SPANS = SURVIVORS + GROUP_BYTES;
export const COLUMN_DEPTHS = SPANS + 2 * VECTOR_BYTES * (TILE_SIZE + 4);
export const WEIGHTS = COLUMN_DEPTHS + VECTOR_BYTES * TILE_SIZE;
export const LAST_LOCATED = WEIGHTS + 96 + 3 * ROW_BYTES;
export const LEVEL_FIELDS = LAST_LOCATED + 32;
export const TAPS = LEVEL_FIELDS + 128;
export const QUEUED_RUNS = TAPS + 224 * BATCH_VECTORS;
export const QUEUED_DEPTHS = QUEUED_RUNS + ENTRY_BYTES * BATCH_VECTORS;
export const LANE_LIST = QUEUED_DEPTHS + 4 * ROW_BYTES;
export const CENTROID_SHIFTS = LANE_LIST + 4 * ENTRY_BYTES * BATCH_VECTORS;
export const TRIANGLE_IDS = CENTROID_SHIFTS + 2 * ROW_BYTES;
export const PENDING_DRAWS = TRIANGLE_IDS + VECTOR_BYTES * TILE_WORDS;
export const DRAW_CURSORS = PENDING_DRAWS + 4 * MAX_PASS_DRAWS;
export const RUN_LIST = DRAW_CURSORS + 4 * MAX_PASS_DRAWS;
export const PIXEL_LIST = RUN_LIST + ENTRY_BYTES * LIST_ENTRIES;
export const SORTED_LIST = PIXEL_LIST + ENTRY_BYTES * LIST_ENTRIES;
export const SORT_KEYS = SORTED_LIST + ENTRY_BYTES * LIST_ENTRIES;
export const CONSTANT_ATTRIBUTES = SORT_KEYS + 4 * LIST_ENTRIES;
const ROWS = CONSTANT_ATTRIBUTES + MAX_ATTRIBUTE_SLOTS * ROW_BYTES;
export const SCRATCH_BYTES = ROWS + ROW_COUNT * ROW_BYTES;

let base: usize = 0;
export let threadIndex = 0;

/** Gives this instance SCRATCH_BYTES of zeroed memory. */
export function attachThread(index: i32, address: usize): void {
  threadIndex = index;
  base = address;
}

export function scratch(region: i32): usize {
  return base + region;
}

/** One of the rows shared with the shaders. */
export function row(index: i32): Slice<v128> {
  return slice<v128>(base + ROWS + index * ROW_BYTES);
}
