// The binning stage: joins vertices into primitives, and culls triangles four at a time.

import { GROUP_PRIMITIVES, Scratch } from '../scratch';
import {
  column0,
  column1,
  column2,
  column3,
  firsts,
  ints,
  loadPairs,
  max3,
  min3,
  or3,
  seconds,
  sumOfLanes,
} from '../simd/lanes';
import { addressOf, Slice, structAt } from '../simd/slice';
import { Bin, Draw, Job, Pass, Path, Primitive, Winding } from '../state';
import { TILE_SHIFT } from '../surface';
import { Bins, binClear, binOf, binTriangle, CHUNK_TRIANGLES, drawAndFacing } from './bin';
import { clipLine, clipTriangle, isRejected, needsClipping, windingInSpace } from './clip';
import { binLine, binPoint } from './expand';
import { isCancelled } from './heap';
import {
  DOUBLE_AREA_SHIFT,
  doubleAreas,
  firstPixels,
  lastPixels,
  sampleMargin,
  UNPROJECTED,
  Vertex,
} from './primitives';
import { verticesPerInstance } from './transform';

/** Triangles that span less than this have an area that fits in 32 bits. */
const MAX_QUICK_EXTENT = 1 << 15;

export function binPrimitives(pass: Pass, job: Job): void {
  const draw = job.draw;
  const corners = Scratch.corners;
  const end = job.first + job.count;
  job.clipped = 0;
  job.culled = 0;
  job.pixels = 0;
  if (draw.path === Path.Clear) {
    binClear(pass, job);
    return;
  }
  for (let place = job.first; place < end && !isCancelled(pass, job); ) {
    const first = place % draw.primitiveCount;
    const count = min(GROUP_PRIMITIVES, min(draw.primitiveCount - first, end - place));
    findCorners(pass, draw, place / draw.primitiveCount, first, count, corners);
    if (draw.primitive === Primitive.Triangles) binTriangles(pass, job, corners, count);
    else if (draw.primitive === Primitive.Lines) binLines(pass, job, corners, count);
    else if (draw.primitive === Primitive.Edges) binEdges(pass, job, corners, count);
    else binPoints(pass, job, corners, count);
    place += count;
  }
}

function findCorners(pass: Pass, draw: Draw, instance: i32, first: i32, count: i32, corners: Slice<Vertex>): void {
  const perPrimitive = draw.elementsPerPrimitive;
  const firstElement = first * perPrimitive;
  const elements = count * perPrimitive;
  const records = pass.vertices + draw.verticesOffset + instance * verticesPerInstance(draw) * draw.vertexBytes;
  const stride = ints(draw.vertexBytes);
  const firstVertex = ints(draw.firstVertex);
  const indices = draw.indices;
  const base = i32x4.sub(ints(records as i32), i32x4.mul(firstVertex, stride));
  if (!indices) {
    for (let i = 0; i < elements; i += 4) {
      const places = i32x4.add(ints(firstElement + i), i32x4(0, 1, 2, 3));
      corners.setFour(i, i32x4.add(ints(records as i32), i32x4.mul(places, stride)));
    }
  } else if (draw.indexBytes === 2) {
    for (let i = 0; i < elements; i += 4) {
      corners.setFour(i, i32x4.add(base, i32x4.mul(v128.load16x4_u(indices + 2 * (firstElement + i)), stride)));
    }
  } else {
    for (let i = 0; i < elements; i += 4) {
      corners.setFour(i, i32x4.add(base, i32x4.mul(v128.load(indices + 4 * (firstElement + i)), stride)));
    }
  }
  // Triangles are read in fours, so three with no area follow.
  for (let i = 0; i < 9; i += 4) corners.setFour(elements + i, ints(records as i32));
}

function binLines(pass: Pass, job: Job, corners: Slice<Vertex>, count: i32): void {
  for (let i = 0; i < count; i++) clipAndBinLine(pass, job, corners[2 * i], corners[2 * i + 1]);
}

/** See DrawCall.primitive in src/core/backend/draws.ts. */
function binEdges(pass: Pass, job: Job, corners: Slice<Vertex>, count: i32): void {
  const draw = job.draw;
  const keepsAll = draw.windings === (Winding.Clockwise | Winding.CounterClockwise);
  for (let i = 0; i < count; i++) {
    const a = corners[4 * i];
    const b = corners[4 * i + 1];
    const c = corners[4 * i + 2];
    const d = corners[4 * i + 3];
    if (keepsAll || draw.windings & windingInSpace(pass, draw, a, b, c)) clipAndBinLine(pass, job, a, b);
    else if (d !== a && draw.windings & windingInSpace(pass, draw, b, a, d)) clipAndBinLine(pass, job, b, a);
  }
}

function clipAndBinLine(pass: Pass, job: Job, from: Vertex, to: Vertex): void {
  if (!needsClipping(from, to, to)) binLine(pass, job, from, to);
  else if (!isRejected(from, to, to)) clipLine(pass, job, from, to);
}

function binPoints(pass: Pass, job: Job, corners: Slice<Vertex>, count: i32): void {
  for (let i = 0; i < count; i++) if (corners[i].x !== UNPROJECTED) binPoint(pass, job, corners[i]);
}

/** A triangle that got past the quick tests. */
@unmanaged
export class Survivor {
  /** Its corners, as an index into the group's. */
  firstCorner: i32;
  /** The one tile that it lies in; or -1, if it needs more care. */
  tile: i32;
  /** All ones if its winding is counter-clockwise. */
  isReversed: i32;
  /** How far it moves the list on: nothing, if it did not survive after all. */
  advance: i32;
}

/** The x and y of one corner of two triangles. */
function positionPairs(corners: Slice<Vertex>, corner: i32): v128 {
  return loadPairs(addressOf(corners[corner]), addressOf(corners[corner + 3]));
}

function binTriangles(pass: Pass, job: Job, corners: Slice<Vertex>, count: i32): void {
  const draw = job.draw;
  const survivors = cullTriangles(pass, job, corners, count);
  const bins = addressOf(binOf(pass, Scratch.threadIndex, 0));
  const clockwiseTag = drawAndFacing(draw, Winding.Clockwise);
  job.culled += count - survivors;
  const list = Scratch.survivors;
  for (let i = 0; i < survivors; ) {
    let survivor = structAt<Survivor>(list, i);
    const tile = survivor.tile;
    if (tile < 0) {
      const abc = corners.from(survivor.firstCorner);
      binWithCare(pass, job, abc[0], abc[1], abc[2]);
      i++;
      continue;
    }
    const chunk = Bins.chunkWithRoom(pass, job, structAt<Bin>(bins, tile));
    if (!addressOf(chunk)) return;
    // Neighbours in a mesh mostly lie in one tile, whose chunk then stays in registers.
    let filled = chunk.count;
    const end = min(survivors, i + CHUNK_TRIANGLES - filled);
    do {
      const abc = corners.fourAt(survivor.firstCorner);
      const isReversed = v128.load32_splat(addressOf(survivor), offsetof<Survivor>('isReversed'));
      const clockwise = v128.bitselect(abc, ints(clockwiseTag), i32x4(-1, -1, -1, 0));
      // What changes if a and b swap places, and the triangle faces the other way.
      const swap = v128.bitselect(
        v128.xor(abc, v128.shuffle<i32>(abc, abc, 1, 0, 3, 2)),
        i32x4(0, 0, 0, 1),
        i32x4(-1, -1, 0, 0),
      );
      v128.store(addressOf(chunk.triangle(filled++)), v128.xor(clockwise, v128.and(swap, isReversed)));
      survivor = structAt<Survivor>(list, ++i);
    } while (i < end && survivor.tile === tile);
    chunk.count = filled;
  }
}

function binWithCare(pass: Pass, job: Job, a: Vertex, b: Vertex, c: Vertex): void {
  if (!needsClipping(a, b, c)) {
    if (!binTriangle(pass, job, a, b, c)) job.culled++;
  } else if (isRejected(a, b, c)) {
    job.culled++;
  } else {
    job.clipped++;
    clipTriangle(pass, job, a, b, c);
  }
}

/** Lists the survivors, and gives their number. Which triangles survive is hard to predict, so nothing here branches. */
function cullTriangles(pass: Pass, job: Job, corners: Slice<Vertex>, count: i32): i32 {
  const draw = job.draw;
  const hasBudget = draw.hasBudget;
  let pixels = ints(0);
  const margin = sampleMargin(pass.samples);
  const tileColumns = ints(pass.tileColumns);
  const keepsClockwise = ints(draw.windings & Winding.Clockwise ? -1 : 0);
  const keepsCounterClockwise = ints(draw.windings & Winding.CounterClockwise ? -1 : 0);
  const scissorLeft = ints(draw.left);
  const scissorRight = ints(draw.right);
  const scissorTop = ints(draw.top);
  const scissorBottom = ints(draw.bottom);
  const list = Scratch.survivors;
  let next = list;

  for (let i = 0; i < count; i += 4) {
    const four = corners.from(3 * i);
    const a01 = positionPairs(four, 0);
    const b01 = positionPairs(four, 1);
    const c01 = positionPairs(four, 2);
    const a23 = positionPairs(four, 6);
    const b23 = positionPairs(four, 7);
    const c23 = positionPairs(four, 8);
    const aX = firsts(a01, a23);
    const aY = seconds(a01, a23);
    const bX = firsts(b01, b23);
    const bY = seconds(b01, b23);
    const cX = firsts(c01, c23);
    const cY = seconds(c01, c23);

    const minX = min3(aX, bX, cX);
    const maxX = max3(aX, bX, cX);
    const minY = min3(aY, bY, cY);
    const maxY = max3(aY, bY, cY);
    const isLarge = i32x4.ge_u(v128.or(i32x4.sub(maxX, minX), i32x4.sub(maxY, minY)), ints(MAX_QUICK_EXTENT));
    const isHard = v128.or(isLarge, i32x4.eq(minX, ints(UNPROJECTED)));

    const left = i32x4.max_s(firstPixels(minX, margin), scissorLeft);
    const right = i32x4.min_s(lastPixels(maxX, margin), scissorRight);
    const top = i32x4.max_s(firstPixels(minY, margin), scissorTop);
    const bottom = i32x4.min_s(lastPixels(maxY, margin), scissorBottom);
    const isEmpty = v128.or(i32x4.gt_s(left, right), i32x4.gt_s(top, bottom));

    const area = doubleAreas(i32x4.sub(bX, aX), i32x4.sub(bY, aY), i32x4.sub(cX, aX), i32x4.sub(cY, aY));
    const isReversed = i32x4.lt_s(area, ints(0));
    const isFacing = v128.bitselect(
      keepsCounterClockwise,
      v128.and(keepsClockwise, i32x4.gt_s(area, ints(0))),
      isReversed,
    );
    const isReal = i32x4.lt_s(i32x4(0, 1, 2, 3), ints(count - i));
    const survives = v128.and(isReal, v128.or(isHard, v128.andnot(isFacing, isEmpty)));

    const spansTiles = i32x4.ge_u(v128.or(v128.xor(left, right), v128.xor(top, bottom)), ints(1 << TILE_SHIFT));
    const firstTile = i32x4.add(i32x4.mul(i32x4.shr_s(top, TILE_SHIFT), tileColumns), i32x4.shr_s(left, TILE_SHIFT));
    const tile = or3(firstTile, spansTiles, isHard);
    if (hasBudget) {
      // As in `touchedPixels`, which counts those that need more care.
      const halfLine = i32x4.add(i32x4.shr_s(i32x4.max_s(i32x4.sub(right, left), i32x4.sub(bottom, top)), 1), ints(1));
      const touched = i32x4.add(i32x4.shr_u(i32x4.abs(area), DOUBLE_AREA_SHIFT), halfLine);
      pixels = i32x4.add(pixels, v128.andnot(v128.and(touched, survives), v128.or(spansTiles, isHard)));
    }
    const firstCorner = i32x4.add(ints(3 * i), i32x4(0, 3, 6, 9));
    const advance = v128.and(survives, ints(offsetof<Survivor>() as i32));
    next = keep(next, column0(firstCorner, tile, isReversed, advance));
    next = keep(next, column1(firstCorner, tile, isReversed, advance));
    next = keep(next, column2(firstCorner, tile, isReversed, advance));
    next = keep(next, column3(firstCorner, tile, isReversed, advance));
  }
  job.pixels += f32(sumOfLanes(pixels));
  return ((next - list) / offsetof<Survivor>()) as i32;
}

/** Writes a Survivor, which the next one overwrites unless its last field moves the list on. */
function keep(next: usize, survivor: v128): usize {
  v128.store(next, survivor);
  return next + i32x4.extract_lane(survivor, 3);
}
