// Each thread's working memory. The kernel has no heap and no static data: threads share the memory, and each has its own
// instance of the module, and so its own globals.

import { KEPT_LAYERS, MAX_LAYERS } from '../src/core/backend/sorted';
import { BATCH_VECTORS, MAX_ATTRIBUTE_SLOTS, ROW_BYTES, ROW_COUNT } from '../src/core/shader-abi';
import { Survivor } from './geometry/assemble';
import { Chunk } from './geometry/bin';
import { Corner } from './geometry/clip';
import { Triangle, Vertex } from './geometry/primitives';
import { Cover, MAX_COVERS } from './raster/covers';
import { MAX_CUT_OUTS } from './raster/cut-outs';
import { Entries, Entry } from './raster/fragments';
import { KEPT_BYTES } from './raster/interpolate-kept';
import { Weights } from './raster/interpolate-runs';
import { SampleLayer } from './raster/sorted/thin';
import { Spans } from './raster/spans';
import { Place, Sprite } from './raster/sprites';
import { Tile } from './raster/tile';
import { Setup } from './raster/walk';
import { Slice } from './simd/slice';
import { ATTACHMENTS, Draw, MAX_PASS_DRAWS } from './state';
import { TILE_PIXELS, TILE_SIZE } from './surface';
import { attachSampler, SAMPLER_SCRATCH_BYTES } from './texture/scratch';

/** Primitives whose corners are looked up at once. */
export const GROUP_PRIMITIVES = 256;
/** A convex polygon gains one corner from each clipping plane; this leaves room for those that rounding adds. */
export const MAX_CORNERS = 20;
const BATCH_LANES = 4 * BATCH_VECTORS;
/** One for each sample of a tile, and room to round each draw's entries up to a whole vector. */
const LIST_ENTRIES = 4 * TILE_SIZE * TILE_SIZE + 4 * MAX_PASS_DRAWS + 160;
/** Room for the vectors that are written past a group's last primitive. */
const GROUP_ROOM = GROUP_PRIMITIVES + 4;
/** A tile of 16 bytes a pixel. */
export const TILE_BUFFER_BYTES = 16 * TILE_PIXELS;

/** The file that uses a region says what it holds. */
export class Scratch {
  static threadIndex: i32 = 0;
  /** It comes first. By this count of shader runs the host tells a slow thread from a dead one. */
  static heartbeat: Slice<i32> = changetype<Slice<i32>>(0);
  static rows: usize = 0;

  static attributes: Slice<v128> = changetype<Slice<v128>>(0);
  static corners: Slice<Vertex> = changetype<Slice<Vertex>>(0);
  static survivors: usize = 0;
  static polygons: usize = 0;

  static tile: Tile = changetype<Tile>(0);
  static buffers: Slice<usize> = changetype<Slice<usize>>(0);
  static loadedTiles: usize = 0;
  static triangleIds: usize = 0;
  static setup: Setup = changetype<Setup>(0);
  static spans: Spans = changetype<Spans>(0);
  static columnDepths: Slice<v128> = changetype<Slice<v128>>(0);
  static rowDepths: Slice<v128> = changetype<Slice<v128>>(0);
  static covers: usize = 0;

  static pendingDraws: Slice<Draw> = changetype<Slice<Draw>>(0);
  static drawCursors: Slice<i32> = changetype<Slice<i32>>(0);
  static runs: Entries = changetype<Entries>(0);
  static kept: usize = 0;
  static pixels: Entries = changetype<Entries>(0);
  static sorted: Entries = changetype<Entries>(0);
  static sortKeys: Slice<i32> = changetype<Slice<i32>>(0);
  static cutOuts: Slice<Triangle> = changetype<Slice<Triangle>>(0);
  static sortedCutOuts: Chunk = changetype<Chunk>(0);
  static cutOutRanks: Slice<i32> = changetype<Slice<i32>>(0);
  static ranks: usize = 0;
  static sprite: Sprite = changetype<Sprite>(0);
  static spritePlaces: usize = 0;
  static queuedRuns: Entries = changetype<Entries>(0);
  static queuedDepths: Slice<v128> = changetype<Slice<v128>>(0);

  static weights: Weights = changetype<Weights>(0);
  static lanes: Entries = changetype<Entries>(0);
  static centroidShifts: Slice<v128> = changetype<Slice<v128>>(0);
  static coverages: Slice<i32> = changetype<Slice<i32>>(0);
  static colors: Slice<v128> = changetype<Slice<v128>>(0);

  static layerKeys: Slice<i64> = changetype<Slice<i64>>(0);
  static sampleLayers: usize = 0;
}

let next: usize = 0;

/** The next region, with room for so many of an item, at the start of a cache line. */
function take<Region>(count: i32, itemBytes: usize): Region {
  const address = next;
  next += ((count as usize) * itemBytes + 63) & ~63;
  return changetype<Region>(address);
}

/** Lays this instance's regions out from an address, and gives their size. With 0 it only measures. They start as zeros. */
export function attachThread(index: i32, address: usize): usize {
  next = address;
  Scratch.threadIndex = index;
  Scratch.heartbeat = take<Slice<i32>>(1, 4);
  attachSampler(take<usize>(1, SAMPLER_SCRATCH_BYTES));

  Scratch.corners = take<Slice<Vertex>>(4 * GROUP_ROOM, sizeof<Vertex>());
  Scratch.survivors = take<usize>(GROUP_ROOM, offsetof<Survivor>());
  Scratch.polygons = take<usize>(2 * MAX_CORNERS, offsetof<Corner>());

  Scratch.tile = take<Tile>(1, offsetof<Tile>());
  Scratch.buffers = take<Slice<usize>>(ATTACHMENTS, sizeof<usize>());
  Scratch.setup = take<Setup>(1, offsetof<Setup>());
  Scratch.spans = take<Spans>(2 * (TILE_SIZE + 4), sizeof<v128>());
  Scratch.columnDepths = take<Slice<v128>>(TILE_SIZE, sizeof<v128>());
  Scratch.rowDepths = take<Slice<v128>>(TILE_SIZE, sizeof<v128>());
  Scratch.covers = take<usize>(MAX_COVERS, offsetof<Cover>());

  Scratch.weights = take<Weights>(1, offsetof<Weights>() + 3 * ROW_BYTES);
  Scratch.lanes = take<Entries>(BATCH_LANES, sizeof<Entry>());
  Scratch.centroidShifts = take<Slice<v128>>(2, ROW_BYTES);
  Scratch.coverages = take<Slice<i32>>(BATCH_LANES, 4);
  Scratch.colors = take<Slice<v128>>(BATCH_LANES, sizeof<v128>());
  Scratch.sprite = take<Sprite>(1, offsetof<Sprite>());
  Scratch.spritePlaces = take<usize>(BATCH_VECTORS, offsetof<Place>());
  Scratch.queuedRuns = take<Entries>(BATCH_VECTORS, sizeof<Entry>());
  Scratch.queuedDepths = take<Slice<v128>>(4, ROW_BYTES);

  Scratch.layerKeys = take<Slice<i64>>(MAX_LAYERS, 8);
  Scratch.sampleLayers = take<usize>(3 * KEPT_LAYERS + MAX_LAYERS, offsetof<SampleLayer>());

  Scratch.triangleIds = take<usize>(1, TILE_BUFFER_BYTES);
  Scratch.cutOuts = take<Slice<Triangle>>(MAX_CUT_OUTS, sizeof<Triangle>());
  Scratch.sortedCutOuts = take<Chunk>(1, offsetof<Chunk>() + MAX_CUT_OUTS * offsetof<Triangle>());
  Scratch.cutOutRanks = take<Slice<i32>>(MAX_CUT_OUTS, 4);
  Scratch.ranks = take<usize>(1, TILE_BUFFER_BYTES);
  Scratch.pendingDraws = take<Slice<Draw>>(MAX_PASS_DRAWS, sizeof<Draw>());
  Scratch.drawCursors = take<Slice<i32>>(MAX_PASS_DRAWS, 4);
  Scratch.kept = take<usize>(1, KEPT_BYTES);
  Scratch.runs = take<Entries>(LIST_ENTRIES, sizeof<Entry>());
  Scratch.pixels = take<Entries>(LIST_ENTRIES, sizeof<Entry>());
  Scratch.sorted = take<Entries>(LIST_ENTRIES, sizeof<Entry>());
  Scratch.sortKeys = take<Slice<i32>>(LIST_ENTRIES, 4);

  // An input always fills four rows, so the last may overhang by three.
  Scratch.attributes = take<Slice<v128>>(MAX_ATTRIBUTE_SLOTS + 3, ROW_BYTES);
  Scratch.rows = take<usize>(ROW_COUNT, ROW_BYTES);
  Scratch.loadedTiles = take<usize>(ATTACHMENTS, TILE_BUFFER_BYTES);
  return next - address;
}

/** One of the rows shared with the shaders. */
export function row(index: i32): Slice<v128> {
  return changetype<Slice<v128>>(Scratch.rows + index * ROW_BYTES);
}
