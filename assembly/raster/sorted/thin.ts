// Makes room in a full cell, by the rule of src/core/backend/sorted.ts. It is rare, so it goes a sample at a time.

import { KEPT_LAYERS, MERGED_SHARE } from '../../../src/core/backend/sorted';
import { Scratch } from '../../scratch';
import { floats, ints } from '../../simd/lanes';
import { addressOf, slice, structAt } from '../../simd/slice';
import { LayerStore } from '../../state';
import { isMultisampled } from '../variants';
import { ABSENT, countsOf, Layer, layerOf, OPACITY, scaled, valueAddress } from './layers';
import { layerAt, nearnessAt, orderSample } from './order';

/** A layer at one sample. */
@unmanaged
export class SampleLayer {
  color: v128;
  opacity: f32;
  nearness: i32;
  /** How much it shows through those in front of it. */
  weight: f32;
  lane: i32;
}

function sampleLayer(index: i32): SampleLayer {
  return structAt<SampleLayer>(Scratch.sampleLayers, index);
}

function laneAddress<Samples>(layer: Layer, value: i32, lane: i32): usize {
  return valueAddress<Samples>(layer, value) + (isMultisampled<Samples>() ? 0 : 4 * lane);
}

/** Afterwards each of its layers covers one sample. */
export function thinCell<Samples>(layers: LayerStore, cell: i32): void {
  let kept = 0;
  for (let lane = 0; lane < 4; lane++) {
    const count = orderSample<Samples>(layers, cell, lane);
    for (let i = 0; i < count; i++) {
      const key = Scratch.layerKeys[i];
      const copy = sampleLayer(kept + i);
      for (let value = 0; value <= OPACITY; value++)
        slice<f32>(addressOf(copy))[value] = load<f32>(laneAddress<Samples>(layerAt(key), value, lane));
      copy.nearness = nearnessAt(key);
      copy.lane = lane;
    }
    kept = count > KEPT_LAYERS ? mergeNeighbours(kept, kept + count) : kept + count;
  }

  for (let i = 0; i < kept; i++) {
    const copy = sampleLayer(i);
    const layer = layerOf<Samples>(layers, cell, i);
    layer.nearness = ints(ABSENT);
    slice<i32>(addressOf(layer))[copy.lane] = copy.nearness;
    for (let value = 0; value <= OPACITY; value++)
      store<f32>(laneAddress<Samples>(layer, value, copy.lane), slice<f32>(addressOf(copy))[value]);
  }
  countsOf(layers)[cell] = u8(kept);
}

/** Gives the sum of their weights. */
function weigh(first: i32, end: i32): f32 {
  let total: f32 = 0;
  let visible: f32 = 1;
  for (let i = end - 1; i >= first; i--) {
    const layer = sampleLayer(i);
    const color = slice<f32>(addressOf(layer));
    layer.weight = abs(visible) * (abs(color[0]) + abs(color[1]) + abs(color[2]) + abs(color[3]));
    total += layer.weight;
    visible *= 1 - layer.opacity;
  }
  return total;
}

/** For one sample's layers, from far to near. Gives their new end. */
function mergeNeighbours(first: i32, end: i32): i32 {
  const limit = weigh(first, end) * f32(MERGED_SHARE);
  let last = first;
  for (let i = first + 1; i < end; i++) {
    const far = sampleLayer(last);
    const near = sampleLayer(i);
    const weight = far.weight + near.weight;
    if (weight > limit) {
      memory.copy(addressOf(sampleLayer(++last)), addressOf(near), offsetof<SampleLayer>());
      continue;
    }
    const share = near.weight / weight;
    far.nearness = share < 1 ? far.nearness + i32(share * f32(near.nearness - far.nearness)) : near.nearness;
    far.color = f32x4.add(near.color, scaled(far.color, floats(1 - near.opacity)));
    far.opacity = near.opacity + far.opacity * (1 - near.opacity);
    far.weight = weight;
  }
  return last + 1;
}
