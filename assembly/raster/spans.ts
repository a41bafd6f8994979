// Coverage of a triangle of any size in a tile. Each edge function is solved for x, exactly, which gives the run of
// covered pixels in each row. A long thin triangle then costs only its rows, and a large one no tests inside.

import { crossings, firstInside, lastInside, lengths, offsetsTo, startsX, startsY } from '../geometry/edges';
import {
  edgeValue,
  firstPixels,
  lastPixels,
  SUBPIXEL_SHIFT,
  sampleMargin,
  Triangle,
  Vertex,
} from '../geometry/primitives';
import { Scratch } from '../scratch';
import { firstLane, floats, ints, isNegative, max3, min3, seconds, weightedSum } from '../simd/lanes';
import { addressOf, Slice, slice } from '../simd/slice';
import { Draw } from '../state';
import { TILE_SIZE } from '../surface';
import { laneOffsetsX, laneOffsetsY, Tile } from './tile';
import { FourSamples, isMultisampled, samples } from './variants';

/**
 * Rows `top` to `bottom` are covered from `starts` up to `ends`, which have a word for each row and sample. An empty span
 * may start far past the tile, or end far before it.
 */
@unmanaged
export class Spans {
  top: i32;
  bottom: i32;
  /** Whether every sample inside the target is covered. */
  coversTile: bool;

  get starts(): Slice<i32> {
    return slice<i32>(addressOf(this) + 16);
  }

  get ends(): Slice<i32> {
    return this.starts.from(4 * TILE_SIZE);
  }
}

if (offsetof<Spans>() > 16) ERROR('the fields of Spans run into its starts');
export function findSpans<Samples>(tile: Tile, draw: Draw, triangle: Triangle): Spans {
  const a = triangle.a;
  const b = triangle.b;
  const c = triangle.c;
  const margin = sampleMargin(samples<Samples>());
  // Lanes hold x and y. V8 branches for the least of two scalars, and here it would often guess wrong.
  const corner = i32x4(tile.x, tile.y, 0, 0);
  const starts = firstPixels(min3(a.fields, b.fields, c.fields), margin);
  const ends = lastPixels(max3(a.fields, b.fields, c.fields), margin);
  const firsts = max3(starts, v128.load(addressOf(draw), offsetof<Draw>('left')), corner);
  const lasts = min3(ends, v128.load(addressOf(draw), offsetof<Draw>('right')), i32x4.add(corner, ints(TILE_SIZE - 1)));
  const left = firstLane(firsts);
  const right = firstLane(lasts);

  const fromX = startsX(a, b, c);
  const fromY = startsY(a, b, c);
  const stepsX = f32x4.neg(lengths(fromY));
  const stepsY = lengths(fromX);
  const rows = crossings(fromY, stepsY, stepsX, offsetsTo(fromX, stepsX, right + 1, left));
  const top = firstInside(rows, stepsY, i32x4.extract_lane(firsts, 1));
  const bottom = lastInside(rows, stepsY, i32x4.extract_lane(lasts, 1));
  const outermostX = offsetsTo(fromX, stepsX, left, right + 1);
  const outermostY = offsetsTo(fromY, stepsY, top, bottom + 1);
  const cuts = f32x4.lt(weightedSum(stepsX, outermostX, stepsY, outermostY), floats(0));

  const spans = Scratch.spans;
  spans.coversTile = !v128.any_true(cuts) && right + 1 - left === tile.width && bottom + 1 - top === tile.height;
  spans.top = top > bottom ? 0 : top - tile.y;
  spans.bottom = top > bottom ? -1 : bottom - tile.y;
  if (top > bottom) return spans;

  const start = ints(left - tile.x);
  const end = ints(right + 1 - tile.x);
  for (let word = firstWord<Samples>(spans), last = lastWord<Samples>(spans); word <= last; word += 4) {
    spans.starts.setFour(word, start);
    spans.ends.setFour(word, end);
  }
  const cutsSecond = i32x4.extract_lane(cuts, 1);
  const cutsThird = i32x4.extract_lane(cuts, 2);
  if (firstLane(cuts)) narrowSpans<Samples>(tile, spans, a, b);
  if (cutsSecond) narrowSpans<Samples>(tile, spans, b, c);
  if (cutsThird) narrowSpans<Samples>(tile, spans, c, a);
  return spans;
}

/** A bit for each row that may have a covered sample. With one sample, each has. */
export function coveredRows<Samples>(spans: Spans): u64 {
  if (spans.bottom < 0) return 0;
  const all = (u64.MAX_VALUE << spans.top) & (u64.MAX_VALUE >> (63 - spans.bottom));
  if (isMultisampled<Samples>()) return all;
  let rows: u64 = 0;
  for (let y = spans.top & ~15; y <= spans.bottom; y += 16) {
    rows |= u64(i8x16.bitmask(i8x16.narrow_i16x8_s(eightCovered(spans, y), eightCovered(spans, y + 8)))) << y;
  }
  return rows & all;
}

function eightCovered(spans: Spans, y: i32): v128 {
  const upper = i32x4.lt_s(spans.starts.fourAt(y), spans.ends.fourAt(y));
  return i16x8.narrow_i32x4_s(upper, i32x4.lt_s(spans.starts.fourAt(y + 4), spans.ends.fourAt(y + 4)));
}

function firstWord<Samples>(spans: Spans): i32 {
  return (spans.top * samples<Samples>()) & ~3;
}

function lastWord<Samples>(spans: Spans): i32 {
  return spans.bottom * samples<Samples>();
}

/**
 * Whole pixels change an edge value by multiples of 256, so the value's low eight bits never decide its sign, and are
 * dropped. A step is then about 2²³ at most, and an edge that crosses the tile stays within 2³⁰ in it.
 */
function narrowSpans<Samples>(tile: Tile, spans: Spans, from: Vertex, to: Vertex): void {
  const stepX = from.y - to.y;
  const stepY = to.x - from.x;
  const first = firstWord<Samples>(spans);
  const last = lastWord<Samples>(spans);
  const firstRow = first / samples<Samples>();
  const centre = 1 << (SUBPIXEL_SHIFT - 1);
  const exact = edgeValue(
    from,
    to,
    (tile.x << SUBPIXEL_SHIFT) + centre,
    ((tile.y + firstRow) << SUBPIXEL_SHIFT) + centre,
  );
  // The lanes are four rows, or the four samples of one row.
  let values = i32x4.add(ints(i32(exact >> SUBPIXEL_SHIFT)), laneSteps<Samples>(stepX, stepY, i32(exact) & 255));
  const advance = (stepY * 4) / samples<Samples>();
  if (stepX === 0) {
    for (let word = first; word <= last; word += 4) {
      spans.ends.setFour(word, v128.andnot(spans.ends.fourAt(word), isNegative(values)));
      values = i32x4.add(values, ints(advance));
    }
    return;
  }

  // Columns have 32 bits of fraction. 64 steps drift by 2⁻²⁶ at most, and `columnPast` is 2⁻²⁵ or more from a whole number.
  const scale = -f64(ONE_COLUMN) / f64(stepX);
  const step = i64x2.splat(i64(f64(advance) * scale));
  let low = i64x2(columnPast(firstLane(values), scale), columnPast(i32x4.extract_lane(values, 1), scale));
  let high = i64x2(columnPast(i32x4.extract_lane(values, 2), scale), columnPast(i32x4.extract_lane(values, 3), scale));
  const bounds = stepX > 0 ? spans.starts : spans.ends;
  // The steps come first, since V8 would work out again on each turn what only the end of a turn uses.
  low = i64x2.sub(low, step);
  high = i64x2.sub(high, step);
  for (let word = first; word <= last; word += 4) {
    low = i64x2.add(low, step);
    high = i64x2.add(high, step);
    const columns = seconds(low, high);
    const bound = bounds.fourAt(word);
    bounds.setFour(word, stepX > 0 ? i32x4.max_s(bound, columns) : i32x4.min_s(bound, columns));
  }
}

const ONE_COLUMN: i64 = 0x100000000;

/** Its whole part is the first column past the edge. Values are whole, so the edge can be taken to lie where they are -½. */
function columnPast(value: i32, scale: f64): i64 {
  return i64((f64(value) + 0.5) * scale) + ONE_COLUMN;
}

/** What each lane adds to the value at the first pixel's centre. `dropped` is that value's low eight bits. */
function laneSteps<Samples>(stepX: i32, stepY: i32, dropped: i32): v128 {
  if (!isMultisampled<Samples>()) return i32x4.mul(ints(stepY), i32x4(0, 1, 2, 3));
  const alongX = i32x4.mul(ints(stepX), i32x4.sub(laneOffsetsX<FourSamples>(), ints(128)));
  const alongY = i32x4.mul(ints(stepY), i32x4.sub(laneOffsetsY<FourSamples>(), ints(128)));
  return i32x4.shr_s(i32x4.add(i32x4.add(alongX, alongY), ints(dropped)), SUBPIXEL_SHIFT);
}
