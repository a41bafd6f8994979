// Writes a batch whose colours are not packed: to any number of attachments of any layout. Colours that replace
// what was there are encoded four at a time; those that blend or keep channels are merged a fragment at a time.
//
// `Scratch.coverages` has a word for each lane of the batch: a bit for each sample to write, and above those its pixel.

import { BATCH_VECTORS, ROW_OUTPUTS } from '../../src/core/shader-abi';
import { row, Scratch } from '../scratch';
import { fitRowToHalves, fitToHalves } from '../simd/half';
import {
  allEqual,
  floats,
  ints,
  rounded,
  saturateAny,
  storeTransposed,
  sumOfLanes,
  toFloats,
  zipHigh,
  zipLow,
} from '../simd/lanes';
import { addressOf, fillVectors } from '../simd/slice';
import { Blend, Draw } from '../state';
import { Layout, SHORT_ONE, Surface, TILE_SIZE } from '../surface';
import { attachmentOf } from './attachments';
import { blendFloats } from './blend';
import { Entries, pixelOf, quadsOf } from './fragments';
import { Tile } from './tile';
import { isMultisampled, samples } from './variants';

const SAMPLE_BITS = 4;

/** For four fragments of one sample each. */
export function coverages(pixels: v128, written: v128): v128 {
  return i32x4.sub(i32x4.shl(pixels, SAMPLE_BITS), written);
}

/** For one fragment, from a mask of its four samples. */
export function coverage(pixel: i32, written: v128): i32 {
  return (pixel << SAMPLE_BITS) | sumOfLanes(v128.and(written, i32x4(1, 2, 4, 8)));
}

/** Lanes with any sample to write. */
export function countFragments(vectors: i32): i32 {
  let empty = ints(0);
  for (let i = 0; i < vectors; i++) {
    empty = i32x4.sub(
      empty,
      i32x4.eq(v128.and(Scratch.coverages.fourAt(4 * i), ints((1 << SAMPLE_BITS) - 1)), ints(0)),
    );
  }
  return 4 * vectors - sumOfLanes(empty);
}

export function writeOutputs<Samples>(tile: Tile, draw: Draw, vectors: i32): void {
  for (let location = 0, masks = draw.colorMasks; masks; location++, masks >>>= 4) {
    if (!(masks & 15)) continue;
    const surface = attachmentOf(tile.pass, location).surface;
    const blends = draw.blend !== Blend.None && surface.layout !== Layout.Word4;
    if (blends || (masks & 15) !== (1 << surface.channels) - 1) {
      const channels = i32x4.ne(v128.and(ints(masks), i32x4(1, 2, 4, 8)), ints(0));
      gatherColors(location, vectors);
      mergeColors<Samples>(draw, surface, Scratch.buffers[location], channels, blends, 4 * vectors);
    } else {
      encodeColors(location, surface, vectors);
      replaceSamples<Samples>(Scratch.buffers[location], surface.pixelBytes / samples<Samples>(), 4 * vectors);
    }
  }
}

/** For a draw that replaces every colour, with runs that are wholly their triangles'. */
export function writeWholeRuns(tile: Tile, draw: Draw, runs: Entries, count: i32, vectors: i32): void {
  for (let location = 0, masks = draw.colorMasks; masks; location++, masks >>>= 4) {
    if (!(masks & 15)) continue;
    const surface = attachmentOf(tile.pass, location).surface;
    encodeColors(location, surface, vectors);
    replaceRuns(Scratch.buffers[location], surface.pixelBytes, runs, count);
  }
  tile.fragments += 4 * vectors;
}

/** From an output's four rows to a vector for each fragment. */
function gatherColors(location: i32, vectors: i32): void {
  const rows = row(ROW_OUTPUTS + 4 * location);
  const colors = Scratch.colors;
  for (let i = 0; i < vectors; i++) {
    const next = BATCH_VECTORS;
    storeTransposed(colors.addressOf(4 * i), 16, rows[i], rows[i + next], rows[i + 2 * next], rows[i + 3 * next]);
  }
}

function toWhole(values: v128, one: f32): v128 {
  return rounded(f32x4.mul(saturateAny(values), floats(one)));
}

/** From an output's four rows to colours as they are stored, one after another. */
function encodeColors(location: i32, surface: Surface, vectors: i32): void {
  const layout = surface.layout;
  const rows = row(ROW_OUTPUTS + 4 * location);
  for (let channel = 0; channel < 4; channel++) {
    const values = rows.from(channel * BATCH_VECTORS);
    if (channel >= surface.channels) {
      fillVectors(addressOf(values), vectors, channel < 3 ? ints(0) : layout === Layout.Word4 ? ints(1) : floats(1));
    } else if (surface.half) fitRowToHalves(values, vectors, surface.unsigned);
  }
  if (layout >= Layout.Float4) {
    gatherColors(location, vectors);
    return;
  }
  const colors = Scratch.colors;
  const one = unitOf(layout);
  const bits = layout === Layout.Byte4 ? 8 : 16;
  for (let i = 0; i < vectors; i++) {
    const redGreen = v128.or(toWhole(rows[i], one), i32x4.shl(toWhole(rows[i + BATCH_VECTORS], one), bits));
    const blue = toWhole(rows[i + 2 * BATCH_VECTORS], one);
    const blueAlpha = v128.or(blue, i32x4.shl(toWhole(rows[i + 3 * BATCH_VECTORS], one), bits));
    if (layout === Layout.Byte4) colors[i] = v128.or(redGreen, i32x4.shl(blueAlpha, 16));
    else {
      colors[2 * i] = zipLow(redGreen, blueAlpha);
      colors[2 * i + 1] = zipHigh(redGreen, blueAlpha);
    }
  }
}

/** Stores the first 4, 8 or 16 bytes of a vector. */
function storeBytes(address: usize, values: v128, bytes: i32): void {
  if (bytes === 16) v128.store(address, values);
  else if (bytes === 8) v128.store64_lane(address, values, 0);
  else v128.store32_lane(address, values, 0);
}

function replaceRuns(buffer: usize, pixelBytes: i32, runs: Entries, count: i32): void {
  const pairBytes = 2 * pixelBytes;
  const below = TILE_SIZE * pixelBytes;
  let quad = addressOf(Scratch.colors);
  for (let i = 0; i < count; i++) {
    let address = buffer + pixelBytes * pixelOf(runs[i]);
    for (let left = quadsOf(runs[i]); left > 0; left--, address += pairBytes, quad += 2 * pairBytes) {
      storeBytes(address, v128.load(quad), min(pairBytes, 16));
      storeBytes(address + below, v128.load(quad + pairBytes), min(pairBytes, 16));
      if (pixelBytes < 16) continue;
      v128.store(address + 16, v128.load(quad + 16));
      v128.store(address + below + 16, v128.load(quad + 48));
    }
  }
}

function replaceSamples<Samples>(buffer: usize, sampleBytes: i32, fragments: i32): void {
  const colors = addressOf(Scratch.colors);
  const list = Scratch.coverages;
  for (let i = 0; i < fragments; i++) {
    const covered = list[i];
    const color = v128.load(colors + i * sampleBytes);
    const first = buffer + sampleBytes * samples<Samples>() * (covered >> SAMPLE_BITS);
    if (covered & 1) storeBytes(first, color, sampleBytes);
    if (!isMultisampled<Samples>()) continue;
    if (covered & 2) storeBytes(first + sampleBytes, color, sampleBytes);
    if (covered & 4) storeBytes(first + 2 * sampleBytes, color, sampleBytes);
    if (covered & 8) storeBytes(first + 3 * sampleBytes, color, sampleBytes);
  }
}

/** Most pixels' samples are alike, and are then merged once. */
function mergeColors<Samples>(
  draw: Draw,
  surface: Surface,
  buffer: usize,
  channels: v128,
  blends: bool,
  fragments: i32,
): void {
  const colors = Scratch.colors;
  const list = Scratch.coverages;
  const layout = surface.layout;
  const clamps = layout < Layout.Float4;
  const sampleBytes = surface.pixelBytes / samples<Samples>();
  for (let i = 0; i < fragments; i++) {
    const covered = list[i];
    const source = clamps ? saturateAny(colors[i]) : colors[i];
    let hasMerged = false;
    let before = source;
    let merged = source;
    for (let sample = 0; sample < samples<Samples>(); sample++) {
      if (!(covered & (1 << sample))) continue;
      const address = buffer + sampleBytes * (samples<Samples>() * (covered >> SAMPLE_BITS) + sample);
      const destination = loadColor(layout, address);
      if (!hasMerged || !allEqual(destination, before)) {
        const color = blends ? blendFloats(draw.blender, source, destination, clamps) : source;
        merged = v128.bitselect(surface.half ? fitToHalves(color, surface.unsigned) : color, destination, channels);
        before = destination;
        hasMerged = true;
      }
      storeColor(layout, address, merged);
    }
  }
}

function unitOf(layout: Layout): f32 {
  return layout === Layout.Short4 ? f32(SHORT_ONE) : 255;
}

export function loadColor(layout: Layout, address: usize): v128 {
  if (layout >= Layout.Float4) return v128.load(address);
  if (layout === Layout.Short4) return f32x4.mul(toFloats(v128.load16x4_u(address)), floats(f32(1) / f32(SHORT_ONE)));
  return f32x4.mul(toFloats(i32x4.extend_low_i16x8_u(v128.load8x8_u(address))), floats(f32(1) / 255));
}

export function storeColor(layout: Layout, address: usize, color: v128): void {
  if (layout >= Layout.Float4) {
    v128.store(address, color);
    return;
  }
  const whole = toWhole(color, unitOf(layout));
  const shorts = i16x8.narrow_i32x4_u(whole, whole);
  if (layout === Layout.Short4) v128.store64_lane(address, shorts, 0);
  else v128.store32_lane(address, i8x16.narrow_i16x8_u(shorts, shorts), 0);
}
