// Each thread's working memory. The kernel has no heap and no static data: threads share the memory, and each has its own
// instance of the module, and so its own globals.

import { BATCH_VECTORS, MAX_ATTRIBUTE_SLOTS, ROW_BYTES, ROW_COUNT } from '../src/core/shader-abi';
import { Slice, slice } from './simd/slice';
import { MAX_PASS_DRAWS, TILE_SIZE, TILE_WORDS } from './state';

/** One for each sample of a tile, and room to round each draw's entries up to a whole vector. */
const LIST_ENTRIES = 4 * TILE_SIZE * TILE_SIZE + 4 * MAX_PASS_DRAWS + 160;

// Where each region starts. The file that uses a region says what it holds.
/** A word that counts the thread's shader runs. The host watches it to tell a slow thread from a dead one. */
export const HEARTBEAT = 0;
export const TILE = HEARTBEAT + 16;
export const SETUP = TILE + 128;
export const TEXELS = SETUP + 256;
export const POLYGONS = TEXELS + 64;
export const CORNERS = POLYGONS + 2048;
export const SURVIVORS = CORNERS + 4160;
export const SPANS = SURVIVORS + 4160;
export const COLUMN_DEPTHS = SPANS + 2 * 16 * (TILE_SIZE + 4);
export const WEIGHTS = COLUMN_DEPTHS + 16 * TILE_SIZE;
export const LAST_LOCATED = WEIGHTS + 96 + 3 * ROW_BYTES;
export const LEVEL_FIELDS = LAST_LOCATED + 32;
export const TAPS = LEVEL_FIELDS + 128;
export const QUEUED_RUNS = TAPS + 224 * BATCH_VECTORS;
export const QUEUED_DEPTHS = QUEUED_RUNS + 8 * BATCH_VECTORS;
export const LANE_LIST = QUEUED_DEPTHS + 64 * BATCH_VECTORS;
export const CENTROID_SHIFTS = LANE_LIST + 2 * ROW_BYTES;
export const TRIANGLE_IDS = CENTROID_SHIFTS + 2 * ROW_BYTES;
export const PENDING_DRAWS = TRIANGLE_IDS + 16 * TILE_WORDS;
export const DRAW_CURSORS = PENDING_DRAWS + 4 * MAX_PASS_DRAWS;
export const RUN_LIST = DRAW_CURSORS + 4 * MAX_PASS_DRAWS;
export const PIXEL_LIST = RUN_LIST + 8 * LIST_ENTRIES;
export const SORTED_LIST = PIXEL_LIST + 8 * LIST_ENTRIES;
export const SORT_KEYS = SORTED_LIST + 8 * LIST_ENTRIES;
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
