// The end of the forward path: shades the queued quads, then tests, blends and writes them in order.

import { BATCH_VECTORS, ROW_COLOR, ROW_FRAG_DEPTH, ROW_KEPT } from '../../src/core/shader-abi';
import { QUEUED_DEPTHS, QUEUED_QUADS, row, scratch } from '../scratch';
import { ints, saturate, sumOfLanes } from '../simd/lanes';
import { addressOf, Slice, slice } from '../simd/slice';
import { Draw, Ordering } from '../state';
import { blendColors } from './blend';
import { isCovered, passesDepth, uncovered } from './depth';
import { FragmentList, fragmentList } from './fragments';
import { shadeQuads } from './shade';
import { byteOffset, loadQuad, quadPixel, storeQuad, Tile } from './tile';
import { AnyDepth, isMultisampled, samples } from './variants';

export function queuedQuads(): FragmentList {
  return fragmentList(scratch(QUEUED_QUADS));
}

/** A vector for each part of each queued quad. A part is the whole quad or, with multisampling, one pixel's samples. */
export function queuedDepths(): Slice<v128> {
  return slice<v128>(scratch(QUEUED_DEPTHS));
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
  return isMultisampled<Samples>() ? slice<i32>(addressOf(outputs)).splat(part) : outputs[part];
}

/** Merges one batch, and moves what is left to the front of the queue. */
export function mergeQueue<Samples>(tile: Tile, draw: Draw): void {
  const quads = queuedQuads();
  const depths = queuedDepths();
  const count = min(tile.queuedQuads, BATCH_VECTORS);
  shadeQuads(tile, draw, quads, count);
  countFragments<Samples>(tile, count * samples<Samples>());
  if (draw.program.discards | draw.program.writesDepth) applyShader<Samples>(draw, count * samples<Samples>());
  if (draw.depthCompare !== Ordering.Any || draw.depthWrite) testDepths<Samples>(tile, draw, count);
  if (draw.colorMask) writeColors<Samples>(tile, draw, count);

  const left = tile.queuedQuads - count;
  for (let i = 0; i < left; i++) quads.set(i, quads.ids[count + i], quads.pixels[count + i]);
  for (let i = 0; i < left * samples<Samples>(); i++) depths[i] = depths[count * samples<Samples>() + i];
  tile.queuedQuads = left;
}

function countFragments<Samples>(tile: Tile, parts: i32): void {
  const depths = queuedDepths();
  let counts = ints(0);
  for (let part = 0; part < parts; part++) {
    const covered = isCovered(depths[part]);
    counts = i32x4.sub(counts, isMultisampled<Samples>() ? i32x4(-i32(v128.any_true(covered)), 0, 0, 0) : covered);
  }
  tile.fragments += sumOfLanes(counts);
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
    if (setsDepth) depth = uncovered(saturate(output<Samples>(shaderDepths, part)), v128.not(isCovered(depth)));
    if (discards) depth = uncovered(depth, v128.not(output<Samples>(kept, part)));
    depths[part] = depth;
  }
}

function partOffset<Samples>(quads: FragmentList, part: i32): usize {
  return byteOffset<Samples>(
    isMultisampled<Samples>() ? quadPixel(quads.pixels[part >> 2], part & 3) : quads.pixels[part],
  );
}

function testDepths<Samples>(tile: Tile, draw: Draw, count: i32): void {
  const quads = queuedQuads();
  const depths = queuedDepths();
  const buffer = tile.depth;
  const compare = draw.depthCompare;
  const writes = draw.depthWrite;
  for (let part = 0; part < count * samples<Samples>(); part++) {
    const address = buffer + partOffset<Samples>(quads, part);
    const stored = loadPart<Samples>(address);
    const passed = passesDepth<AnyDepth>(compare, depths[part], stored);
    if (writes) storePart<Samples>(address, v128.bitselect(depths[part], stored, passed));
    depths[part] = uncovered(depths[part], v128.not(passed));
  }
}

function writeColors<Samples>(tile: Tile, draw: Draw, count: i32): void {
  const quads = queuedQuads();
  const depths = queuedDepths();
  const colors = row(ROW_COLOR);
  const buffer = tile.color;
  const blend = draw.blend;
  const channels = ints(draw.colorMask);
  // Only a draw that replaces colours whole can follow pending ones, which then need no shading where it wrote.
  const pendingIds = tile.pendingDraws > 0 ? tile.ids : 0;
  for (let part = 0; part < count * samples<Samples>(); part++) {
    const offset = partOffset<Samples>(quads, part);
    const written = isCovered(depths[part]);
    const destination = loadPart<Samples>(buffer + offset);
    const color = blendColors(blend, output<Samples>(colors, part), destination);
    storePart<Samples>(buffer + offset, v128.bitselect(color, destination, v128.and(written, channels)));
    if (pendingIds)
      storePart<Samples>(pendingIds + offset, v128.andnot(loadPart<Samples>(pendingIds + offset), written));
  }
}
