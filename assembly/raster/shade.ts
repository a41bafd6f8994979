// Runs the fragment shader on a batch, which leaves the results in its output rows.

import { ROW_FRAG_COORD } from '../../src/core/shader-abi';
import { LANE_LIST, row, scratch } from '../scratch';
import { runShader } from '../shader';
import { floats, ints, toFloats } from '../simd/lanes';
import { Draw, Program, TILE_SHIFT, TILE_SIZE } from '../state';
import { batchWeights, Weights, weightsAt } from './barycentric';
import { FragmentList, fragmentList } from './fragments';
import { fillDepthAndW, fillFacing, fillFlatVaryings, moveToCentroids } from './inputs';
import { interpolateLanes, interpolateRun } from './interpolate';
import { quadPixels, Tile } from './tile';

export function shadeQuads(tile: Tile, draw: Draw, quads: FragmentList, count: i32): void {
  const program = draw.program;
  const batch = batchWeights();
  for (let i = 0; i < count; i++) place(weightsAt(batch, i), quadPixels(quads.pixels[i]));
  for (let start = 0; start < count && program.smooth > 0; ) {
    let end = start + 1;
    while (end < count && quads.ids[end] === quads.ids[start]) end++;
    interpolateRun(tile, quads.triangle(start), start, end, program.smooth, draw.gradients);
    start = end;
  }

  const lanes = fragmentList(scratch(LANE_LIST));
  if (hasRareInputs(program)) for (let i = 0; i < count; i++) lanes.ids.setFour(4 * i, quads.ids.splat(i));
  finishInputsAndShade(tile, draw, lanes, count);
}

export function shadePixels(tile: Tile, draw: Draw, pixels: FragmentList, vectors: i32): void {
  const batch = batchWeights();
  for (let i = 0; i < vectors; i++) place(weightsAt(batch, i), pixels.pixels.fourAt(4 * i));
  if (draw.program.smooth > 0) interpolateLanes(tile, pixels, vectors, 0, draw.program.smooth, draw.gradients);
  finishInputsAndShade(tile, draw, pixels, vectors);
}

function place(weights: Weights, pixels: v128): void {
  weights.x = toFloats(v128.and(pixels, ints(TILE_SIZE - 1)));
  weights.y = toFloats(i32x4.shr_u(pixels, TILE_SHIFT));
}

/** Those that are filled lane by lane, even for quads. */
function hasRareInputs(program: Program): bool {
  return (program.centroid | program.flat | program.readsFragCoordZw | program.readsFrontFacing) !== 0;
}

function finishInputsAndShade(tile: Tile, draw: Draw, lanes: FragmentList, vectors: i32): void {
  const program = draw.program;
  if (program.readsFragCoordXy) fillFragCoordXy(tile, vectors);
  if (program.readsFragCoordZw) fillDepthAndW(tile, draw, lanes, vectors);
  if (program.readsFrontFacing) fillFacing(lanes, vectors);
  if (program.flat) fillFlatVaryings(program, lanes, vectors);
  if (program.centroid) {
    if (tile.pass.target.samples > 1) moveToCentroids(tile, lanes, vectors);
    interpolateLanes(tile, lanes, vectors, program.centroidStart, program.centroidStart + program.centroid, 0);
  }
  runShader(tile.pass, program.fragmentShader, draw, vectors);
}

function fillFragCoordXy(tile: Tile, vectors: i32): void {
  const firstX = floats(f32(tile.x) + 0.5);
  const firstY = floats(f32(tile.pass.target.height - tile.y) - 0.5);
  const batch = batchWeights();
  for (let i = 0; i < vectors; i++) {
    row(ROW_FRAG_COORD)[i] = f32x4.add(firstX, weightsAt(batch, i).x);
    row(ROW_FRAG_COORD + 1)[i] = f32x4.sub(firstY, weightsAt(batch, i).y);
  }
}
