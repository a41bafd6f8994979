// Runs the fragment shader on a batch, which leaves the results in its output rows.

import { ROW_FRONT_FACING } from '../../src/core/shader-abi';
import { row, Scratch } from '../scratch';
import { runShader } from '../shader';
import { ints, zipHigh, zipLow } from '../simd/lanes';
import { addressOf, fillVectors, slice } from '../simd/slice';
import { Draw } from '../state';
import { Entries, idOf, pixelOf, quadsOf, triangleOf } from './fragments';
import { fillDepthAndW, fillFacing, fillFlatVaryings, fillFragCoordXy, findCentroids } from './inputs';
import { interpolateKept } from './interpolate-kept';
import { interpolatePixels } from './interpolate-pixels';
import { interpolateRuns } from './interpolate-runs';
import { quadPixels, Tile } from './tile';

export function shadeRuns(tile: Tile, draw: Draw, runs: Entries, count: i32, vectors: i32): void {
  const program = draw.program;
  interpolateRuns(tile, runs, count, program.smooth, draw.gradients);
  if (program.readsFrontFacing) fillFacingOfRuns(runs, count);
  if (program.centroid | program.flat | program.readsFragCoordXy | program.readsFragCoordZw) {
    fillOtherInputs(tile, draw, pixelsOfRuns(runs, count), vectors);
  }
  runShader(tile.pass, program.fragmentShader, draw, vectors);
}

export function shadePixels(tile: Tile, draw: Draw, pixels: Entries, vectors: i32): void {
  const program = draw.program;
  if (program.smooth) {
    const done = tile.keptBytes ? interpolateKept(tile, pixels, vectors, program.smooth) : 0;
    interpolatePixels(tile, pixels, done, vectors, 0, program.smooth, draw.gradients, slice<v128>(0));
  }
  if (program.readsFrontFacing) fillFacing(pixels, vectors);
  fillOtherInputs(tile, draw, pixels, vectors);
  runShader(tile.pass, program.fragmentShader, draw, vectors);
}

function fillFacingOfRuns(runs: Entries, count: i32): void {
  let facing = row(ROW_FRONT_FACING);
  for (let i = 0; i < count; i++) {
    const run = runs[i];
    fillVectors(addressOf(facing), quadsOf(run), ints(triangleOf(idOf(run)).facesAway - 1));
    facing = facing.from(quadsOf(run));
  }
}

/** An entry for every lane. */
export function pixelsOfRuns(runs: Entries, count: i32): Entries {
  let pairs = slice<v128>(addressOf(Scratch.lanes));
  for (let i = 0; i < count; i++) {
    const run = runs[i];
    for (let pixel = pixelOf(run), end = pixel + 2 * quadsOf(run); pixel < end; pixel += 2) {
      pairs[0] = zipLow(ints(idOf(run)), quadPixels(pixel));
      pairs[1] = zipHigh(ints(idOf(run)), quadPixels(pixel));
      pairs = pairs.from(2);
    }
  }
  return Scratch.lanes;
}

function fillOtherInputs(tile: Tile, draw: Draw, pixels: Entries, vectors: i32): void {
  const program = draw.program;
  if (program.readsFragCoordXy) fillFragCoordXy(tile, pixels, vectors);
  if (program.readsFragCoordZw) fillDepthAndW(tile, draw, pixels, vectors);
  if (program.flat) fillFlatVaryings(program, pixels, vectors);
  if (!program.centroid) return;
  const shifts = tile.pass.samples > 1 ? findCentroids(tile, pixels, vectors) : slice<v128>(0);
  const firstSlot = program.centroidStart;
  interpolatePixels(tile, pixels, 0, vectors, firstSlot, firstSlot + program.centroid, 0, shifts);
}
