// Puts a cell's layers in order, as a list of keys in `Scratch.layerKeys`.

import { Scratch } from '../../scratch';
import { addressOf, slice } from '../../simd/slice';
import { LayerStore } from '../../state';
import { ABSENT, countsOf, Layer, layerOf } from './layers';

/** Keys rise from far to near. Ties go by address, which is the order of submission. */
export function keyOf(nearness: i32, layer: Layer): i64 {
  return (i64(nearness) << 32) | i64(addressOf(layer));
}

export function layerAt(key: i64): Layer {
  return changetype<Layer>(u32(key));
}

export function nearnessAt(key: i64): i32 {
  return i32(key >> 32);
}

/** Lists the layers that cover one sample, from far to near. Gives their number. */
export function orderSample<Samples>(store: LayerStore, cell: i32, lane: i32): i32 {
  const keys = Scratch.layerKeys;
  let listed = 0;
  for (let index = 0, count: i32 = countsOf(store)[cell]; index < count; index++) {
    const layer = layerOf<Samples>(store, cell, index);
    const nearness = slice<i32>(addressOf(layer))[lane];
    keys[listed] = keyOf(nearness, layer);
    listed += i32(nearness !== ABSENT);
  }
  sortKeys(listed);
  return listed;
}

/** Shell's sort, with Knuth's gaps: 1, 4, 13 and so on. For a short list it is an insertion sort. */
export function sortKeys(count: i32): void {
  const keys = Scratch.layerKeys;
  let gap = 1;
  while (9 * gap < count) gap = 3 * gap + 1;
  for (; gap > 0; gap /= 3) {
    for (let i = gap; i < count; i++) {
      const key = keys[i];
      let place = i;
      for (; place >= gap && keys[place - gap] > key; place -= gap) keys[place] = keys[place - gap];
      keys[place] = key;
    }
  }
}
