// The fragments of a group of sorted draws, kept for one tile until the group ends: an A-buffer (Carpenter, 1984).
//
// A cell is what the forward path calls a part: a quad or, with multisampling, a pixel. So it has four samples, a lane each.
// A cell's layers are in submission order. Each lies in another plane of the store, so a shallow tile touches little memory.

import { DEPTH_ROUNDING, MAX_LAYERS } from '../../../src/core/backend/sorted';
import { BATCH_VECTORS, ROW_OUTPUTS } from '../../../src/core/shader-abi';
import { row, Scratch } from '../../scratch';
import { floats, ints, saturateAny } from '../../simd/lanes';
import { addressOf, fillVectors, Slice, slice } from '../../simd/slice';
import { Blend, Draw, LAYER_PLANE_BYTES, LayerStore, Ordering, STORE_HEADER_BYTES } from '../../state';
import { Layout, TILE_SHIFT, TILE_SIZE } from '../../surface';
import { attachmentOf } from '../attachments';
import { depthSlopeX, depthSlopeY, isCovered } from '../depth';
import { idOf, pixelOf, quadsOf, triangleOf } from '../fragments';
import { partPixel } from '../merge';
import { pixelAt, Tile } from '../tile';
import { isMultisampled, samples } from '../variants';
import { thinCell } from './thin';

/** The nearness of a sample that a layer does not cover. */
export const ABSENT = i32.MAX_VALUE;
/** A layer's values are the red, green, blue and alpha that it adds, and then the share that it hides of what is behind. */
export const OPACITY = 4;

/** Five values follow: each a vector or, with multisampling, one float for all the samples. */
@unmanaged
export class Layer {
  /** An integer for each sample, which is greater for a nearer fragment. */
  nearness: v128;
}

export function valueAddress<Samples>(layer: Layer, value: i32): usize {
  return addressOf(layer) + offsetof<Layer>() + value * (isMultisampled<Samples>() ? 4 : 16);
}

export function layerBytes<Samples>(): usize {
  return valueAddress<Samples>(changetype<Layer>(0), OPACITY + 1);
}

export function cellCount<Samples>(): i32 {
  return (TILE_SIZE * TILE_SIZE * samples<Samples>()) >> 2;
}

function cellOf<Samples>(pixel: i32): i32 {
  return isMultisampled<Samples>() ? pixel : ((pixel & -TILE_SIZE) >> 2) + ((pixel & (TILE_SIZE - 1)) >> 1);
}

export function firstPixelOf<Samples>(cell: i32): i32 {
  return isMultisampled<Samples>() ? cell : pixelAt((2 * cell) & (TILE_SIZE - 1), 2 * (cell >> (TILE_SHIFT - 1)));
}

/** How many layers each cell has. */
export function countsOf(store: LayerStore): Slice<u8> {
  return slice<u8>(addressOf(store) + offsetof<LayerStore>());
}

export function layerOf<Samples>(store: LayerStore, cell: i32, index: i32): Layer {
  const plane = addressOf(store) + STORE_HEADER_BYTES + index * LAYER_PLANE_BYTES;
  return changetype<Layer>(plane + (cell as usize) * layerBytes<Samples>());
}

/** Takes the place of blending at the end of the forward path. */
export function addLayers<Samples>(tile: Tile, draw: Draw): void {
  const store = tile.layers;
  const counts = countsOf(store);
  if (!tile.group) fillVectors(addressOf(counts), cellCount<Samples>() >> 4, ints(0));
  tile.group = draw.group;
  premultiply(draw.blend, attachmentOf(tile.pass, 0).surface.layout !== Layout.Float4, tile.queuedQuads);

  const runs = Scratch.queuedRuns;
  const depths = Scratch.queuedDepths;
  const outputs = row(ROW_OUTPUTS);
  const opacities = Scratch.colors;
  // Depths are ordered as their bits are. The greater is the farther, unless the depth test prefers it.
  const flip = ints((draw.depthCompare & (Ordering.Less | Ordering.Greater)) === Ordering.Greater ? 0 : -1);
  for (let i = 0, count = tile.queuedRuns, next = 0; i < count; i++) {
    const run = runs[i];
    const triangle = triangleOf(idOf(run));
    const slope = f32x4.add(f32x4.abs(depthSlopeX(triangle)), f32x4.abs(depthSlopeY(triangle)));
    const slack = f32x4.add(slope, floats(f32(DEPTH_ROUNDING)));
    let deepest = 0;
    for (let part = 0, parts = quadsOf(run) * samples<Samples>(); part < parts; part++, next++) {
      const covered = isCovered(depths[next]);
      if (!v128.any_true(covered)) continue;
      const cell = cellOf<Samples>(pixelOf(run) + partPixel<Samples>(part));
      const index: i32 = counts[cell];
      const layer = layerOf<Samples>(store, cell, index);
      let nearness = v128.xor(depths[next], flip);
      for (let earlier = 0; earlier < index; earlier++) {
        const other = layerOf<Samples>(store, cell, earlier).nearness;
        const isNear = f32x4.le(f32x4.abs(f32x4.sub(v128.xor(other, flip), depths[next])), slack);
        nearness = v128.bitselect(other, nearness, v128.and(isNear, i32x4.ne(other, ints(ABSENT))));
      }
      layer.nearness = v128.bitselect(nearness, ints(ABSENT), covered);
      setValue<Samples>(layer, 0, outputs, next);
      setValue<Samples>(layer, 1, outputs.from(BATCH_VECTORS), next);
      setValue<Samples>(layer, 2, outputs.from(2 * BATCH_VECTORS), next);
      setValue<Samples>(layer, 3, outputs.from(3 * BATCH_VECTORS), next);
      setValue<Samples>(layer, OPACITY, opacities, next);
      counts[cell] = u8(index + 1);
      deepest = max(deepest, index + 1);
    }
    if (deepest < MAX_LAYERS) continue;
    // No run meets a cell twice. Its full cells are looked for afterwards, since a call would slow the loop above.
    for (let part = 0, parts = quadsOf(run) * samples<Samples>(); part < parts; part++) {
      const cell = cellOf<Samples>(pixelOf(run) + partPixel<Samples>(part));
      if (counts[cell] === MAX_LAYERS) thinCell<Samples>(store, cell);
    }
  }
}

function setValue<Samples>(layer: Layer, value: i32, values: Slice<v128>, part: i32): void {
  const address = valueAddress<Samples>(layer, value);
  if (isMultisampled<Samples>()) store<i32>(address, slice<i32>(addressOf(values))[part]);
  else v128.store(address, values[part]);
}

/** Turns the shader's colours into what they add, where they lie. Their opacities go to `Scratch.colors`. */
function premultiply(blend: Blend, clamps: bool, vectors: i32): void {
  const reds = row(ROW_OUTPUTS);
  const greens = row(ROW_OUTPUTS + 1);
  const blues = row(ROW_OUTPUTS + 2);
  const alphas = row(ROW_OUTPUTS + 3);
  const hides = ints(blend === Blend.Additive ? 0 : -1);
  for (let i = 0; i < vectors; i++) {
    const alpha = clamps ? saturateAny(alphas[i]) : alphas[i];
    const factor = blend === Blend.Premultiplied ? floats(1) : alpha;
    reds[i] = scaled(clamps ? saturateAny(reds[i]) : reds[i], factor);
    greens[i] = scaled(clamps ? saturateAny(greens[i]) : greens[i], factor);
    blues[i] = scaled(clamps ? saturateAny(blues[i]) : blues[i], factor);
    alphas[i] = alpha;
    Scratch.colors[i] = v128.and(alpha, hides);
  }
}

/** A factor of 0 gives 0, even for an infinite colour. */
export function scaled(values: v128, factors: v128): v128 {
  return v128.and(f32x4.mul(values, factors), f32x4.ne(factors, floats(0)));
}
