// Sorts triangles into the tiles that they touch. Each thread has its own bins, so nothing here is locked.

import { Scratch } from '../scratch';
import { addressOf, structAt } from '../simd/slice';
import { Bin, Draw, Job, Pass, Winding } from '../state';
import { TILE_SHIFT, TILE_SIZE } from '../surface';
import { crossings, firstInside, lastInside, lengths, offsetsTo, startsX, startsY } from './edges';
import { allocate } from './heap';
import { DOUBLE_AREA_SHIFT, doubleArea, firstPixel, lastPixel, sampleMargin, Triangle, Vertex } from './primitives';

export const CHUNK_TRIANGLES = 32;

/** Triangles of one job in one tile. They follow these fields. */
@unmanaged
export class Chunk {
  next: usize;
  job: Job;
  count: i32;
  padding: i32;

  triangle(index: i32): Triangle {
    return structAt<Triangle>(addressOf(this) + offsetof<Chunk>(), index);
  }
}

export function binOf(pass: Pass, thread: i32, tile: i32): Bin {
  return structAt<Bin>(pass.bins, thread * pass.tileCount + tile);
}

/** Adds a chunk with room for so many triangles to a bin. Gives 0 if the heap is full. */
function openChunk(pass: Pass, job: Job, bin: Bin, room: i32): usize {
  const address = allocate(pass, job, offsetof<Chunk>() + room * offsetof<Triangle>());
  if (!address) return 0;
  const chunk = changetype<Chunk>(address);
  chunk.next = 0;
  chunk.job = job;
  chunk.count = 0;
  if (bin.last) changetype<Chunk>(bin.last).next = address;
  else bin.first = address;
  bin.last = address;
  return address;
}

/** A class only because TypeScript allows `@inline` on a method and not on a function. */
@unmanaged
export class Bins {
  /** The bin's last chunk if it is the job's and has room, or else a new one. Gives 0 if the heap is full. */
  @inline
  static chunkWithRoom(pass: Pass, job: Job, bin: Bin): Chunk {
    const last = changetype<Chunk>(bin.last);
    if (bin.last && last.job === job && last.count < CHUNK_TRIANGLES) return last;
    return changetype<Chunk>(openChunk(pass, job, bin, CHUNK_TRIANGLES));
  }
}

function setTriangle(triangle: Triangle, a: Vertex, b: Vertex, c: Vertex, tag: i32): void {
  triangle.a = a;
  triangle.b = b;
  triangle.c = c;
  triangle.drawAndFacing = tag;
}

/** The `drawAndFacing` of a triangle that was submitted with this winding. */
export function drawAndFacing(draw: Draw, winding: Winding): i32 {
  return (addressOf(draw) as i32) + i32(winding !== draw.frontWinding);
}

/** Culls and bins a triangle of any size. Tells whether it was kept. */
export function binTriangle(pass: Pass, job: Job, a: Vertex, b: Vertex, c: Vertex): bool {
  const area = doubleArea(a, b, c);
  const winding = area > 0 ? Winding.Clockwise : Winding.CounterClockwise;
  if (area === 0 || !(job.draw.windings & winding)) return false;
  const tag = drawAndFacing(job.draw, winding);
  return area > 0 ? binClockwise(pass, job, a, b, c, tag) : binClockwise(pass, job, b, a, c, tag);
}

/** For the halves of lines and points, which always face the front. */
export function binUnculled(pass: Pass, job: Job, a: Vertex, b: Vertex, c: Vertex): void {
  const area = doubleArea(a, b, c);
  const tag = addressOf(job.draw) as i32;
  if (area > 0) binClockwise(pass, job, a, b, c, tag);
  else if (area < 0) binClockwise(pass, job, b, a, c, tag);
}

function binClockwise(pass: Pass, job: Job, a: Vertex, b: Vertex, c: Vertex, tag: i32): bool {
  const draw = job.draw;
  const margin = sampleMargin(pass.samples);
  const left = max(firstPixel(a.x, b.x, c.x, margin), draw.left);
  const right = min(lastPixel(a.x, b.x, c.x, margin), draw.right);
  const top = max(firstPixel(a.y, b.y, c.y, margin), draw.top);
  const bottom = min(lastPixel(a.y, b.y, c.y, margin), draw.bottom);
  if (left > right || top > bottom) return false;

  if (draw.hasBudget) job.pixels += touchedPixels(doubleArea(a, b, c), right + 1 - left, bottom + 1 - top);
  const mayMissTiles = right - left > TILE_SIZE || bottom - top > TILE_SIZE;
  for (let tileY = top >> TILE_SHIFT; tileY <= bottom >> TILE_SHIFT; tileY++) {
    let first = left;
    let last = right;
    if (mayMissTiles) {
      const stepsX = f32x4.neg(lengths(startsY(a, b, c)));
      const stepsY = lengths(startsX(a, b, c));
      const innermost = offsetsTo(startsY(a, b, c), stepsY, (tileY + 1) * TILE_SIZE, tileY * TILE_SIZE);
      const columns = crossings(startsX(a, b, c), stepsX, stepsY, innermost);
      first = firstInside(columns, stepsX, left);
      last = lastInside(columns, stepsX, right);
      if (first > last) continue;
    }
    for (let tileX = first >> TILE_SHIFT; tileX <= last >> TILE_SHIFT; tileX++) {
      const chunk = Bins.chunkWithRoom(pass, job, binOf(pass, Scratch.threadIndex, tileY * pass.tileColumns + tileX));
      if (addressOf(chunk)) setTriangle(chunk.triangle(chunk.count++), a, b, c, tag);
    }
  }
  return true;
}

/** Roughly: a triangle's area and half a line along its box, but no more than that box. */
function touchedPixels(twiceArea: i64, width: i32, height: i32): f32 {
  return f32(min((twiceArea >> DOUBLE_AREA_SHIFT) + ((max(width, height) + 1) >> 1), i64(width * height)));
}

/** A clear is an empty chunk in each tile of its scissor. */
export function binClear(pass: Pass, job: Job): void {
  const clear = job.draw;
  for (let tileY = clear.top >> TILE_SHIFT; tileY <= clear.bottom >> TILE_SHIFT; tileY++) {
    for (let tileX = clear.left >> TILE_SHIFT; tileX <= clear.right >> TILE_SHIFT; tileX++) {
      openChunk(pass, job, binOf(pass, Scratch.threadIndex, tileY * pass.tileColumns + tileX), 0);
    }
  }
}
