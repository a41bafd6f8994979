// Writes a batch whose colours are not packed: to any number of attachments of any layout, a fragment at a time.
//
// `Scratch.coverages` has a word for each lane of the batch: a bit for each sample to write, and above those its pixel.

import { BATCH_VECTORS, ROW_OUTPUTS } from '../../src/core/shader-abi';
import { row, Scratch } from '../scratch';
import { fitToHalves } from '../simd/half';
import { floats, ints, rounded, saturateAny, storeTransposed, sumOfLanes, toFloats } from '../simd/lanes';
import { Blend, Draw } from '../state';
import { Layout, SHORT_ONE, Surface } from '../surface';
import { attachmentOf } from './attachments';
import { blendFloats } from './blend';
import { Tile } from './tile';
import { samples } from './variants';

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
    const channels = i32x4.ne(v128.and(ints(masks), i32x4(1, 2, 4, 8)), ints(0));
    gatherColors(location, surface, blends, vectors);
    if (blends || surface.layout < Layout.Float4)
      mergeColors<Samples>(draw, surface, Scratch.buffers[location], channels, blends, 4 * vectors);
    else replaceWords<Samples>(Scratch.buffers[location], channels, 4 * vectors);
  }
}

/** From an output's four rows to a vector for each fragment, clamped or rounded as far as blending allows. */
function gatherColors(location: i32, surface: Surface, blends: bool, vectors: i32): void {
  const rows = row(ROW_OUTPUTS + 4 * location);
  const colors = Scratch.colors;
  for (let i = 0; i < vectors; i++) {
    const next = BATCH_VECTORS;
    storeTransposed(colors.addressOf(4 * i), 16, rows[i], rows[i + next], rows[i + 2 * next], rows[i + 3 * next]);
  }
  if (surface.layout < Layout.Float4) for (let i = 0; i < 4 * vectors; i++) colors[i] = saturateAny(colors[i]);
  else if (surface.half && !blends)
    for (let i = 0; i < 4 * vectors; i++) colors[i] = fitToHalves(colors[i], surface.unsigned);
}

/** For layouts of four words, with no blending. */
function replaceWords<Samples>(buffer: usize, channels: v128, fragments: i32): void {
  const colors = Scratch.colors;
  const list = Scratch.coverages;
  for (let i = 0; i < fragments; i++) {
    const covered = list[i];
    const first = buffer + 16 * samples<Samples>() * (covered >> SAMPLE_BITS);
    for (let sample = 0; sample < samples<Samples>(); sample++) {
      const address = first + 16 * sample;
      if (covered & (1 << sample)) v128.store(address, v128.bitselect(colors[i], v128.load(address), channels));
    }
  }
}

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
  const half = surface.half;
  const sampleBytes = surface.pixelBytes / samples<Samples>();
  for (let i = 0; i < fragments; i++) {
    const covered = list[i];
    for (let sample = 0; sample < samples<Samples>(); sample++) {
      if (!(covered & (1 << sample))) continue;
      const address = buffer + sampleBytes * (samples<Samples>() * (covered >> SAMPLE_BITS) + sample);
      const destination = loadColor(layout, address);
      const color = blends ? blendFloats(draw.blender, colors[i], destination, layout !== Layout.Float4) : colors[i];
      storeColor(
        layout,
        address,
        v128.bitselect(half ? fitToHalves(color, surface.unsigned) : color, destination, channels),
      );
    }
  }
}

export function loadColor(layout: Layout, address: usize): v128 {
  if (layout === Layout.Float4) return v128.load(address);
  if (layout === Layout.Short4) return f32x4.mul(toFloats(v128.load16x4_u(address)), floats(f32(1) / f32(SHORT_ONE)));
  return f32x4.mul(toFloats(i32x4.extend_low_i16x8_u(v128.load8x8_u(address))), floats(f32(1) / 255));
}

export function storeColor(layout: Layout, address: usize, color: v128): void {
  if (layout === Layout.Float4) {
    v128.store(address, color);
    return;
  }
  const whole = rounded(f32x4.mul(saturateAny(color), floats(layout === Layout.Short4 ? f32(SHORT_ONE) : 255)));
  const shorts = i16x8.narrow_i32x4_u(whole, whole);
  if (layout === Layout.Short4) v128.store64_lane(address, shorts, 0);
  else v128.store32_lane(address, i8x16.narrow_i16x8_u(shorts, shorts), 0);
}
