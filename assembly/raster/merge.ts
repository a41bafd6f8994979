// The end of the forward path: shades the queued quads, then tests, blends and writes them in order.
//
// `Scratch.queuedDepths` has a vector for each part of each queued quad. A part is the whole quad or, with
// multisampling, one pixel's samples.

import { ROW_COLOR, ROW_FRAG_DEPTH, ROW_KEPT, ROW_OUTPUTS } from '../../src/core/shader-abi';
import { row, Scratch } from '../scratch';
import { ints, saturateAny } from '../simd/lanes';
import { addressOf, Slice } from '../simd/slice';
import { Blend, Draw, Ordering } from '../state';
import { AdditiveBlend, AlphaBlend, blendBytes, blendUsually, NoBlend, PremultipliedBlend, SumBlend } from './blend';
import { testDepthsAndRanks } from './cut-outs';
import { canTestEarly, isCovered, passesDepth, uncovered, writesStencil } from './depth';
import { pixelOf, quadsOf } from './fragments';
import { coverage, coverages, writeOutputs } from './outputs';
import { shadeRuns } from './shade';
import { addLayers } from './sorted/layers';
import { shadeSprites } from './sprites';
import { countSamples, passesStencil, reportSamples, stencilFaceOf, updatedStencil } from './stencil';
import { byteOffset, channelBytes, loadQuad, quadPixel, quadPixels, storeQuad, Tile } from './tile';
import { AnyDepth, isMultisampled, samples } from './variants';

function usesDepth(draw: Draw): bool {
  return draw.depthCompare !== Ordering.Any || draw.depthWrite !== 0;
}

/** Whether its fragments are queued with their depths. */
export function queuesDepth(draw: Draw): bool {
  return usesDepth(draw) || draw.group !== 0;
}

/** Whether its tests write nothing, and were all made when its samples were queued. */
function isSettledEarly(draw: Draw): bool {
  return !draw.depthWrite && !writesStencil(draw) && (canTestEarly(draw) || !usesDepth(draw));
}

export function loadPart<Samples>(address: usize): v128 {
  return isMultisampled<Samples>() ? v128.load(address) : loadQuad(address);
}

export function storePart<Samples>(address: usize, values: v128): void {
  if (isMultisampled<Samples>()) v128.store(address, values);
  else storeQuad(address, values);
}

/** What the shader gave for a part. */
function output<Samples>(outputs: Slice<v128>, part: i32): v128 {
  return isMultisampled<Samples>() ? outputs.spreadLane(part) : outputs[part];
}

/** A part's first pixel, from the start of its run. */
export function partPixel<Samples>(part: i32): i32 {
  return isMultisampled<Samples>() ? quadPixel(2 * (part >> 2), part & 3) : 2 * part;
}

export function partOffset<Samples>(part: i32): usize {
  return byteOffset<Samples>(partPixel<Samples>(part));
}

export function mergeQueue<Samples>(tile: Tile, draw: Draw): void {
  if (tile.queuedQuads === 0) return;
  const parts = tile.queuedQuads * samples<Samples>();
  shadeQueue(tile, draw);
  if (draw.program.discards | draw.program.writesDepth) applyShader<Samples>(draw, parts);
  if (isMultisampled<Samples>() && (draw.alphaToCoverage || draw.sampleMask !== 15)) maskSamples(draw, parts);
  if (!isSettledEarly(draw)) {
    if (draw.stencil) testStencilsAndDepths<Samples>(tile, draw);
    else if (tile.cutOuts) testDepthsAndRanks<Samples>(tile, draw);
    else if (usesDepth(draw)) testDepths<Samples>(tile, draw);
  }
  if (draw.query) {
    for (let part = 0; part < parts; part++) countSamples(tile, isCovered(Scratch.queuedDepths[part]));
    reportSamples(tile, draw);
  }
  if (draw.writesColor) {
    // Only a draw that replaces colours whole can follow pending ones, which then need no shading where it wrote.
    if (tile.pendingDraws > 0) dropPendingIds<Samples>(tile);
    if (draw.group) addLayers<Samples>(tile, draw);
    else if (!draw.packsColor) writeUnpacked<Samples>(tile, draw);
    else if (draw.blend === Blend.General) writeGenerally<Samples>(tile, draw);
    else if (draw.blend === Blend.Alpha) writeUsually<Samples, AlphaBlend>(tile, draw);
    else if (draw.blend === Blend.Premultiplied) writeUsually<Samples, PremultipliedBlend>(tile, draw);
    else if (draw.blend === Blend.Additive) writeUsually<Samples, AdditiveBlend>(tile, draw);
    else if (draw.blend === Blend.Sum) writeUsually<Samples, SumBlend>(tile, draw);
    else writeUsually<Samples, NoBlend>(tile, draw);
  }
  tile.queuedRuns = 0;
  tile.queuedQuads = 0;
}

/** A sprite's colours must not depend on what shares its batch, so they replace the shader's. */
function shadeQueue(tile: Tile, draw: Draw): void {
  const hasSprites = addressOf(draw.tintedLookup) !== 0;
  if (hasSprites && shadeSprites(tile, draw, true)) return;
  shadeRuns(tile, draw, Scratch.queuedRuns, tile.queuedRuns, tile.queuedQuads);
  if (hasSprites) shadeSprites(tile, draw, false);
}

/** Takes over the shader's depth and its discards. */
function applyShader<Samples>(draw: Draw, parts: i32): void {
  const depths = Scratch.queuedDepths;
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

/** Applies the sample mask and alpha-to-coverage, whose thresholds are ALPHA_PER_SAMPLE in src/core/backend/state.ts. */
function maskSamples(draw: Draw, pixels: i32): void {
  const depths = Scratch.queuedDepths;
  const masked = i32x4.eq(v128.and(ints(draw.sampleMask), i32x4(1, 2, 4, 8)), ints(0));
  for (let pixel = 0; pixel < pixels; pixel++) {
    const reaches = f32x4.ge(row(ROW_OUTPUTS + 3).spreadLane(pixel), f32x4(0.2, 0.4, 0.6, 0.8));
    depths[pixel] = uncovered(depths[pixel], draw.alphaToCoverage ? v128.or(masked, v128.not(reaches)) : masked);
  }
}

function testDepths<Samples>(tile: Tile, draw: Draw): void {
  const runs = Scratch.queuedRuns;
  const depths = Scratch.queuedDepths;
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

function testStencilsAndDepths<Samples>(tile: Tile, draw: Draw): void {
  const runs = Scratch.queuedRuns;
  const depths = Scratch.queuedDepths;
  const testsDepth = usesDepth(draw);
  for (let i = 0, count = tile.queuedRuns, first = 0; i < count; i++) {
    const face = stencilFaceOf(draw, runs.triangle(i));
    const parts = quadsOf(runs[i]) * samples<Samples>();
    for (let part = 0; part < parts; part++) {
      const offset = byteOffset<Samples>(pixelOf(runs[i])) + partOffset<Samples>(part);
      const depth = depths[first + part];
      const storedDepth = loadPart<Samples>(tile.depth + offset);
      const stored = loadPart<Samples>(tile.stencil + offset);
      const passesOwn = passesStencil(face, stored);
      const passesDepths = testsDepth ? passesDepth<AnyDepth>(draw.depthCompare, depth, storedDepth) : isCovered(depth);
      const passed = v128.and(passesOwn, passesDepths);
      if (face.writeMask)
        storePart<Samples>(
          tile.stencil + offset,
          updatedStencil(face, stored, isCovered(depth), passesOwn, passesDepths),
        );
      if (draw.depthWrite) storePart<Samples>(tile.depth + offset, v128.bitselect(depth, storedDepth, passed));
      depths[first + part] = uncovered(depth, v128.not(passed));
    }
    first += parts;
  }
}

function dropPendingIds<Samples>(tile: Tile): void {
  const runs = Scratch.queuedRuns;
  const depths = Scratch.queuedDepths;
  for (let i = 0, count = tile.queuedRuns, first = 0; i < count; i++) {
    const start = tile.ids + byteOffset<Samples>(pixelOf(runs[i]));
    const parts = quadsOf(runs[i]) * samples<Samples>();
    for (let part = 0; part < parts; part++) {
      const address = start + partOffset<Samples>(part);
      storePart<Samples>(address, v128.andnot(loadPart<Samples>(address), isCovered(depths[first + part])));
    }
    first += parts;
  }
}

function writeUsually<Samples, Formula>(tile: Tile, draw: Draw): void {
  const runs = Scratch.queuedRuns;
  const depths = Scratch.queuedDepths;
  const colors = row(ROW_COLOR);
  const buffer = tile.color;
  const channels = channelBytes(draw.colorMasks);
  for (let i = 0, count = tile.queuedRuns, next = 0; i < count; i++) {
    const start = buffer + byteOffset<Samples>(pixelOf(runs[i]));
    const parts = quadsOf(runs[i]) * samples<Samples>();
    let part = 0;
    do {
      const address = start + partOffset<Samples>(part);
      const destination = loadPart<Samples>(address);
      const color = blendUsually<Formula>(output<Samples>(colors, next), destination);
      storePart<Samples>(address, v128.bitselect(color, destination, v128.and(isCovered(depths[next++]), channels)));
    } while (++part < parts);
  }
}

/** A loop of its own, so that its many constants do not take the usual one's registers. */
function writeGenerally<Samples>(tile: Tile, draw: Draw): void {
  const runs = Scratch.queuedRuns;
  const channels = channelBytes(draw.colorMasks);
  for (let i = 0, count = tile.queuedRuns, next = 0; i < count; i++) {
    const start = tile.color + byteOffset<Samples>(pixelOf(runs[i]));
    for (let part = 0, parts = quadsOf(runs[i]) * samples<Samples>(); part < parts; part++, next++) {
      const address = start + partOffset<Samples>(part);
      const destination = loadPart<Samples>(address);
      const color = blendBytes(draw.blender, output<Samples>(row(ROW_COLOR), next), destination);
      storePart<Samples>(
        address,
        v128.bitselect(color, destination, v128.and(isCovered(Scratch.queuedDepths[next]), channels)),
      );
    }
  }
}

function writeUnpacked<Samples>(tile: Tile, draw: Draw): void {
  const runs = Scratch.queuedRuns;
  for (let i = 0, count = tile.queuedRuns, next = 0; i < count; i++) {
    for (let part = 0, parts = quadsOf(runs[i]) * samples<Samples>(); part < parts; part++, next++) {
      const pixel = pixelOf(runs[i]) + partPixel<Samples>(part);
      const written = isCovered(Scratch.queuedDepths[next]);
      if (isMultisampled<Samples>()) Scratch.coverages[next] = coverage(pixel, written);
      else Scratch.coverages.setFour(4 * next, coverages(quadPixels(pixel), written));
    }
  }
  writeOutputs<Samples>(tile, draw, tile.queuedQuads);
}
