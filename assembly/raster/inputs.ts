// The fragment inputs other than smooth varyings. The list has an entry for every lane.

import { ROW_BYTES, ROW_FRAG_COORD, ROW_FRONT_FACING, ROW_VARYINGS } from '../../src/core/shader-abi';
import { edgeValue, SUBPIXELS, Triangle } from '../geometry/primitives';
import { row, Scratch } from '../scratch';
import { firstLane, floats, ints, rotateLanes, storeTransposed, toFloats, weightedSum } from '../simd/lanes';
import { addressOf, Slice, slice } from '../simd/slice';
import { Draw, Program } from '../state';
import { TILE_SHIFT, TILE_SIZE } from '../surface';
import { columnsOf, rowsOf } from './barycentric';
import { biasedDepth, depthAt, depthSlopeX, depthSlopeY, planeSlopeX, planeSlopeY } from './depth';
import { Entries, idOf, pixelOf } from './fragments';
import { laneOffsetsX, laneOffsetsY, Tile } from './tile';
import { AnyDepth, FourSamples } from './variants';

export function fillFragCoordXy(tile: Tile, lanes: Entries, vectors: i32): void {
  const firstX = floats(f32(tile.x) + 0.5);
  const firstY = floats(f32(tile.pass.height - tile.y) - 0.5);
  const xs = row(ROW_FRAG_COORD);
  const ys = row(ROW_FRAG_COORD + 1);
  for (let i = 0; i < vectors; i++) {
    const pixels = lanes.fourPixels(4 * i);
    xs[i] = f32x4.add(firstX, columnsOf(pixels));
    ys[i] = f32x4.sub(firstY, rowsOf(pixels));
  }
}

export function fillFacing(lanes: Entries, vectors: i32): void {
  const facing = slice<i32>(addressOf(row(ROW_FRONT_FACING)));
  for (let lane = 0; lane < 4 * vectors; lane++) facing[lane] = lanes.triangle(lane).facesAway - 1;
}

function flatSlots(lanes: Entries, lane: i32, slot: i32): v128 {
  return lanes.triangle(lane).c.fourSlots(slot);
}

export function fillFlatVaryings(program: Program, lanes: Entries, vectors: i32): void {
  for (let slot = program.flatStart; slot < program.slots; slot += 4) {
    for (let i = 0; i < vectors; i++) {
      const four = lanes.from(4 * i);
      storeTransposed(
        row(ROW_VARYINGS + slot).addressOf(i),
        ROW_BYTES,
        flatSlots(four, 0, slot),
        flatSlots(four, 1, slot),
        flatSlots(four, 2, slot),
        flatSlots(four, 3, slot),
      );
    }
  }
}

/** How far fragments lie from a vertex, in 1/256 pixel. */
function offsetsFrom(vertex: i32, tileStart: i32, places: v128): v128 {
  const tileOffset = toFloats(ints(tileStart * SUBPIXELS + SUBPIXELS / 2 - vertex));
  return f32x4.add(tileOffset, f32x4.mul(places, floats(f32(SUBPIXELS))));
}

/** Depth and 1/w are linear on the screen. Each triangle in a vector is evaluated for all lanes, and kept in its own. */
export function fillDepthAndW(tile: Tile, draw: Draw, lanes: Entries, vectors: i32): void {
  const depths = row(ROW_FRAG_COORD + 2);
  const inverseWs = row(ROW_FRAG_COORD + 3);
  for (let lane = 0; lane < 4 * vectors; lane++) {
    if (lane & 3 && idOf(lanes[lane]) === idOf(lanes[lane - 1])) continue;
    const i = lane >> 2;
    const triangle = lanes.triangle(lane);
    const a = triangle.a;
    const isOwn = i32x4.eq(lanes.fourIds(4 * i), ints(idOf(lanes[lane])));
    const offsetX = offsetsFrom(a.x, tile.x, columnsOf(lanes.fourPixels(4 * i)));
    const offsetY = offsetsFrom(a.y, tile.y, rowsOf(lanes.fourPixels(4 * i)));

    const slopeX = depthSlopeX(triangle);
    const slopeY = depthSlopeY(triangle);
    const depthA = biasedDepth<AnyDepth>(draw, floats(a.depth), slopeX, slopeY);
    depths[i] = v128.bitselect(depthAt<AnyDepth>(depthA, slopeX, slopeY, offsetX, offsetY), depths[i], isOwn);

    const toB = triangle.b.inverseW - a.inverseW;
    const toC = triangle.c.inverseW - a.inverseW;
    const change = weightedSum(planeSlopeX(triangle, toB, toC), offsetX, planeSlopeY(triangle, toB, toC), offsetY);
    inverseWs[i] = v128.bitselect(f32x4.add(floats(a.inverseW), change), inverseWs[i], isOwn);
  }
}

function contains(triangle: Triangle, x: i32, y: i32): bool {
  const a = triangle.a;
  const b = triangle.b;
  const c = triangle.c;
  return (edgeValue(a, b, x, y) | edgeValue(b, c, x, y) | edgeValue(c, a, x, y)) >= 0;
}

/** Gives the shifts that move each fragment whose centre is outside its triangle to its first sample that is inside. */
export function findCentroids(tile: Tile, lanes: Entries, vectors: i32): Slice<v128> {
  const shifts = Scratch.centroidShifts;
  for (let lane = 0; lane < 4 * vectors; lane++) {
    const triangle = lanes.triangle(lane);
    const shift = slice<f32>(shifts.addressOf(2 * (lane >> 2))).from(lane & 3);
    const left = (tile.x + (pixelOf(lanes[lane]) % TILE_SIZE)) * SUBPIXELS;
    const top = (tile.y + (pixelOf(lanes[lane]) >> TILE_SHIFT)) * SUBPIXELS;
    shift[0] = 0;
    shift[4] = 0;
    if (contains(triangle, left + SUBPIXELS / 2, top + SUBPIXELS / 2)) continue;

    let samplesX = laneOffsetsX<FourSamples>();
    let samplesY = laneOffsetsY<FourSamples>();
    for (let sample = 0; sample < 4; sample++) {
      if (contains(triangle, left + firstLane(samplesX), top + firstLane(samplesY))) {
        shift[0] = f32(firstLane(samplesX)) / f32(SUBPIXELS) - 0.5;
        shift[4] = f32(firstLane(samplesY)) / f32(SUBPIXELS) - 0.5;
        break;
      }
      samplesX = rotateLanes(samplesX);
      samplesY = rotateLanes(samplesY);
    }
  }
  return shifts;
}
