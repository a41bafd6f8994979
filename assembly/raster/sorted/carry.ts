// When a pass ends in the middle of a group, the host keeps each tile's layers for the next, packed close: the store's header,
// and then cell after cell.

import { addressOf } from '../../simd/slice';
import { LayerStore, STORE_HEADER_BYTES } from '../../state';
import { FourSamples, OneSample } from '../variants';
import { cellCount, countsOf, layerBytes, layerOf } from './layers';

/** Copies a store to `packed`, or with `unpacks` from there. With no address it only measures. Gives the packed size. */
export function carryLayers(store: LayerStore, samples: i32, packed: usize, unpacks: bool): usize {
  return samples === 1 ? carry<OneSample>(store, packed, unpacks) : carry<FourSamples>(store, packed, unpacks);
}

function copy(stored: usize, packed: usize, bytes: usize, unpacks: bool): void {
  const from = unpacks ? packed : stored;
  const to = unpacks ? stored : packed;
  for (let at: usize = 0; at < bytes; at += 4) store<i32>(to + at, load<i32>(from + at));
}

function carry<Samples>(store: LayerStore, packed: usize, unpacks: bool): usize {
  if (packed) copy(addressOf(store), packed, STORE_HEADER_BYTES, unpacks);
  let bytes: usize = STORE_HEADER_BYTES;
  for (let cell = 0; cell < cellCount<Samples>(); cell++) {
    for (let index = 0, count: i32 = countsOf(store)[cell]; index < count; index++, bytes += layerBytes<Samples>())
      if (packed) copy(addressOf(layerOf<Samples>(store, cell, index)), packed + bytes, layerBytes<Samples>(), unpacks);
  }
  return bytes;
}
