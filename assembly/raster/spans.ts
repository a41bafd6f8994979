// Coverage of a triangle of any size in a tile. Each edge function is solved for x, exactly, which gives the run of
// covered pixels in each row. A long thin triangle then costs only its rows, and a large one no tests inside.

import {
  edgeValue,
  firstPixel,
  lastPixel,
  SUBPIXEL_SHIFT,
  sampleMargin,
  Triangle,
  Vertex,
} from '../geometry/primitives';
import { Scratch } from '../scratch';
import { firstLane, floats, ints, isNegative, rounded, toFloats } from '../simd/lanes';
import { addressOf, Slice, slice } from '../simd/slice';
import { Draw } from '../state';
import { TILE_SIZE } from '../surface';
import { laneOffsetsX, laneOffsetsY, Tile } from './tile';
import { FourSamples, isMultisampled, samples } from './variants';

/** Rows `top` to `bottom` are covered from `starts` up to `ends`, which have a word for each row and sample. */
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
  const spans = Scratch.spans;
  spans.top = max(max(firstPixel(a.y, b.y, c.y, margin), draw.top) - tile.y, 0);
  spans.bottom = min(min(lastPixel(a.y, b.y, c.y, margin), draw.bottom) - tile.y, TILE_SIZE - 1);
  const start = ints(max(max(firstPixel(a.x, b.x, c.x, margin), draw.left) - tile.x, 0));
  const end = ints(min(min(lastPixel(a.x, b.x, c.x, margin), draw.right) - tile.x + 1, TILE_SIZE));

  const first = firstWord<Samples>(spans);
  const last = lastWord<Samples>(spans);
  for (let word = first; word <= last; word += 4) {
    spans.starts.setFour(word, start);
    spans.ends.setFour(word, end);
  }
  const cuts =
    narrowSpans<Samples>(tile, spans, a, b) +
    narrowSpans<Samples>(tile, spans, b, c) +
    narrowSpans<Samples>(tile, spans, c, a);
  const coversColumns = firstLane(start) === 0 && firstLane(end) === tile.width;
  const coversRows = spans.top === 0 && spans.bottom + 1 === tile.height;
  spans.coversTile = cuts === 0 && coversColumns && coversRows;
  return spans;
}

function firstWord<Samples>(spans: Spans): i32 {
  return (spans.top * samples<Samples>()) & ~3;
}

function lastWord<Samples>(spans: Spans): i32 {
  return spans.bottom * samples<Samples>();
}

/**
 * Gives 0 if the edge leaves the spans whole, and otherwise 1.
 *
 * Whole pixels change an edge value by multiples of 256, so the value's low eight bits never decide its sign, and are
 * dropped. A step is then about 2²³ at most, and an edge that crosses the tile stays within 2³⁰ in it.
 */
function narrowSpans<Samples>(tile: Tile, spans: Spans, from: Vertex, to: Vertex): i32 {
  const stepX = from.y - to.y;
  const stepY = to.x - from.x;
  const first = firstWord<Samples>(spans);
  const last = lastWord<Samples>(spans);
  const firstRow = first / samples<Samples>();
  const rows = spans.bottom + 1 - firstRow;
  const centre = 1 << (SUBPIXEL_SHIFT - 1);
  const exact = edgeValue(
    from,
    to,
    (tile.x << SUBPIXEL_SHIFT) + centre,
    ((tile.y + firstRow) << SUBPIXEL_SHIFT) + centre,
  );
  const value = exact >> SUBPIXEL_SHIFT;

  const slack = abs(stepX) + abs(stepY);
  if (value + (min(stepX, 0) * TILE_SIZE + min(stepY, 0) * rows) >= slack) return 0;
  if (value + (max(stepX, 0) * TILE_SIZE + max(stepY, 0) * rows) < -slack) {
    for (let word = first; word <= last; word += 4) spans.ends.setFour(word, ints(0));
    return 1;
  }

  // The lanes are four rows, or the four samples of one row.
  let values = i32x4.add(ints(i32(value)), laneSteps<Samples>(stepX, stepY, i32(exact) & 255));
  const advance = ints((stepY * 4) / samples<Samples>());
  const divisor = abs(stepX);
  const inverse = floats(f32(1) / f32(divisor));
  const starts = spans.starts;
  const ends = spans.ends;
  for (let word = first; word <= last; word += 4) {
    if (stepX > 0) {
      const start = i32x4.neg(floorOfQuotient(values, divisor, inverse));
      starts.setFour(word, i32x4.max_s(starts.fourAt(word), start));
    } else if (stepX < 0) {
      const end = i32x4.add(floorOfQuotient(values, divisor, inverse), ints(1));
      ends.setFour(word, i32x4.min_s(ends.fourAt(word), end));
    } else {
      ends.setFour(word, v128.andnot(ends.fourAt(word), isNegative(values)));
    }
    values = i32x4.add(values, advance);
  }
  return 1;
}

/** What each lane adds to the value at the first pixel's centre. `dropped` is that value's low eight bits. */
function laneSteps<Samples>(stepX: i32, stepY: i32, dropped: i32): v128 {
  if (!isMultisampled<Samples>()) return i32x4.mul(ints(stepY), i32x4(0, 1, 2, 3));
  const alongX = i32x4.mul(ints(stepX), i32x4.sub(laneOffsetsX<FourSamples>(), ints(128)));
  const alongY = i32x4.mul(ints(stepY), i32x4.sub(laneOffsetsY<FourSamples>(), ints(128)));
  return i32x4.shr_s(i32x4.add(i32x4.add(alongX, alongY), ints(dropped)), SUBPIXEL_SHIFT);
}

/** Clamped to just beyond the tile. The rounded float quotient is right or one too large, and a product tells which. */
function floorOfQuotient(values: v128, divisor: i32, inverse: v128): v128 {
  const limit = divisor * (TILE_SIZE + 1);
  const clamped = i32x4.min_s(i32x4.max_s(values, ints(-limit)), ints(limit));
  const estimate = rounded(f32x4.mul(toFloats(clamped), inverse));
  return i32x4.add(estimate, i32x4.gt_s(i32x4.mul(estimate, ints(divisor)), clamped));
}
