// The end of the forward path: shades the queued quads, then tests, blends and writes them in order.

import { ROW_COLOR, ROW_FRAG_DEPTH, ROW_KEPT } from '../../src/core/shader-abi';
import { QUEUED_DEPTHS, QUEUED_RUNS, row, scratch } from '../scratch';
import { ints, saturateAny } from '../simd/lanes';
import { Slice, slice } from '../simd/slice';
import { Draw, Ordering } from '../state';
import { blendColors } from './blend';
import { isCovered, passesDepth, uncovered } from './depth';
import { Entries, entries, pixelOf, quadsOf } from './fragments';
import { shadeRuns } from './shade';
import { byteOffset, loadQuad, quadPixel, storeQuad, Tile } from './tile';
import { AnyDepth, isMultisampled, samples } from './variants';

export function queuedRuns(): Entries {
  return entries(scratch(QUEUED_RUNS));
}

/** A vector for each part of each queued quad. A part is the whole quad or, with multisampling, one pixel's samples. */
export function queuedDepths(): Slice<v128> {
  return slice<v128>(scratch(QUEUED_DEPTHS));
}

export function usesDepth(draw: Draw): bool {
  return draw.depthCompare !== Ordering.Any || draw.depthWrite !== 0;
}

export function loadPart<Samples>(address: usize): v128 {
  return isMultisampled<Samples>() ? v128.load(address) : loadQuad(address);
}

function storePart<Samples>(address: usize, values: v128): void {
  if (isMultisampled<Samples>()) v128.store(address, values);
  else storeQuad(address, values);
}

/** What the shader gave for a part. */
function output<Samples>(outputs: Slice<v128>, part: i32): v128 {
  return isMultisampled<Samples>() ? outputs.spreadLane(part) : outputs[part];
}

/** Where a part lies from the start of its run. */
function partOffset<Samples>(part: i32): usize {
  return byteOffset<Samples>(isMultisampled<Samples>() ? quadPixel(2 * (part >> 2), part & 3) : 2 * part);
}

export function mergeQueue<Samples>(tile: Tile, draw: Draw): void {
  if (tile.queuedQuads === 0) return;
  shadeRuns(tile, draw, queuedRuns(), tile.queuedRuns, tile.queuedQuads);
  if (draw.program.discards | draw.program.writesDepth)
    applyShader<Samples>(draw, tile.queuedQuads * samples<Samples>());
  if (usesDepth(draw)) testDepths<Samples>(tile, draw);
  if (draw.colorMask) writeColors<Samples>(tile, draw);
  tile.queuedRuns = 0;
  tile.queuedQuads = 0;
}

/** Takes over the shader's depth and its discards. */
function applyShader<Samples>(draw: Draw, parts: i32): void {
  const depths = queuedDepths();
  const kept = row(ROW_KEPT);
  const shaderDepths = row(ROW_FRAG_DEPTH);
  const discards = draw.program.discards;
  const setsDepth = draw.program.writesDepth;
  for (let part = 0; part < parts; part++) {
    let depth = depths[part];
    if (setsDepth) depth = uncovered(saturateAny(output<Samples>(shaderDepths, part)), v128.not(isCovered(depth)));
    if (discards) depth = uncovered(depth, v128.not(output<Samples>(kept, part)));
    depths[part] = depth;
  }
}

function testDepths<Samples>(tile: Tile, draw: Draw): void {
  const runs = queuedRuns();
  const depths = queuedDepths();
  const compare = draw.depthCompare;
  const writes = draw.depthWrite;
  for (let i = 0, count = tile.queuedRuns, first = 0; i < count; i++) {
    const run = runs[i];
    const start = tile.depth + byteOffset<Samples>(pixelOf(run));
    const parts = quadsOf(run) * samples<Samples>();
    for (let part = 0; part < parts; part++) {
      const depth = depths[first + part];
      const stored = loadPart<Samples>(start + partOffset<Samples>(part));
      const passed = passesDepth<AnyDepth>(compare, depth, stored);
      if (writes) storePart<Samples>(start + partOffset<Samples>(part), v128.bitselect(depth, stored, passed));
      depths[first + part] = uncovered(depth, v128.not(passed));
    }
    first += parts;
  }
}

function writeColors<Samples>(tile: Tile, draw: Draw): void {
  const runs = queuedRuns();
  const depths = queuedDepths();
  const colors = row(ROW_COLOR);
  const buffer = tile.color;
  const blend = draw.blend;
  const channels = ints(draw.colorMask);
  // Only a draw that replaces colours whole can follow pending ones, which then need no shading where it wrote.
  const pendingIds = tile.pendingDraws > 0 ? tile.ids : 0;
  for (let i = 0, count = tile.queuedRuns, first = 0; i < count; i++) {
    const run = runs[i];
    const parts = quadsOf(run) * samples<Samples>();
    for (let part = 0; part < parts; part++) {
      const offset = byteOffset<Samples>(pixelOf(run)) + partOffset<Samples>(part);
      const written = isCovered(depths[first + part]);
      const destination = loadPart<Samples>(buffer + offset);
      const color = blendColors(blend, output<Samples>(colors, first + part), destination);
      storePart<Samples>(buffer + offset, v128.bitselect(color, destination, v128.and(written, channels)));
      if (pendingIds)
        storePart<Samples>(pendingIds + offset, v128.andnot(loadPart<Samples>(pendingIds + offset), written));
    }
    first += parts;
  }
}
