// The end of a group in a tile: each cell's layers are blended from far to near, as floats, and rounded once.

import { Scratch } from '../../scratch';
import { fitToHalves } from '../../simd/half';
import {
  byteChannel,
  column0,
  column1,
  column2,
  column3,
  floats,
  ints,
  or3,
  rounded,
  saturate,
  smallestLane,
  storeTransposed,
} from '../../simd/lanes';
import { addressOf } from '../../simd/slice';
import { Layout, Surface } from '../../surface';
import { attachmentOf } from '../attachments';
import { loadPart, storePart } from '../merge';
import { loadColor, storeColor } from '../outputs';
import { byteOffset, quadPixel, Tile } from '../tile';
import { isMultisampled, samples } from '../variants';
import { ABSENT, cellCount, countsOf, firstPixelOf, Layer, layerOf, OPACITY, scaled, valueAddress } from './layers';
import { keyOf, layerAt, orderSample, sortKeys } from './order';

export function compositeLayers<Samples>(tile: Tile): void {
  const store = tile.layers;
  const counts = countsOf(store);
  const keys = Scratch.layerKeys;
  const surface = attachmentOf(tile.pass, 0).surface;
  for (let cell = 0; cell < cellCount<Samples>(); cell++) {
    const count: i32 = counts[cell];
    if (count === 0) continue;
    // One order serves all four samples, unless surfaces cross between them.
    for (let index = 0; index < count; index++) {
      const layer = layerOf<Samples>(store, cell, index);
      keys[index] = keyOf(smallestLane(layer.nearness), layer);
    }
    if (count > 1) sortKeys(count);
    const pixel = firstPixelOf<Samples>(cell);
    if (blendListed<Samples>(tile, surface, pixel, count, ints(-1))) continue;
    for (let lane = 0; lane < 4; lane++) {
      const listed = orderSample<Samples>(store, cell, lane);
      blendListed<Samples>(tile, surface, pixel, listed, i32x4.eq(i32x4(0, 1, 2, 3), ints(lane)));
    }
  }
  tile.group = 0;
}

/** 0 in the lanes that the layer does not cover. */
function loadValue<Samples>(layer: Layer, value: i32, covered: v128): v128 {
  const address = valueAddress<Samples>(layer, value);
  return v128.and(isMultisampled<Samples>() ? v128.load32_splat(address) : v128.load(address), covered);
}

/** The ceiling is compared by its bits, as in `saturate`. */
function over(added: v128, behind: v128, through: v128, ceiling: v128): v128 {
  return i32x4.min_s(f32x4.add(added, scaled(behind, through)), ceiling);
}

function toChannel(values: v128, channel: i32): v128 {
  return i32x4.shl(rounded(f32x4.mul(saturate(values), floats(255))), 8 * channel);
}

function sampleAddress<Samples>(tile: Tile, surface: Surface, pixel: i32, lane: i32): usize {
  const sample = isMultisampled<Samples>() ? 4 * pixel + lane : quadPixel(pixel, lane);
  return tile.color + sample * (surface.pixelBytes / samples<Samples>());
}

/** Blends the listed layers into some lanes of a cell, unless they are out of order in one. Tells whether it did. */
function blendListed<Samples>(tile: Tile, surface: Surface, pixel: i32, count: i32, lanes: v128): bool {
  const layout = surface.layout;
  const packedAddress = tile.color + byteOffset<Samples>(pixel);
  const colors = Scratch.colors;
  let red: v128, green: v128, blue: v128, alpha: v128;
  if (layout === Layout.Byte4) {
    const packed = loadPart<Samples>(packedAddress);
    red = byteChannel(packed, 0);
    green = byteChannel(packed, 1);
    blue = byteChannel(packed, 2);
    alpha = byteChannel(packed, 3);
  } else {
    for (let lane = 0; lane < 4; lane++)
      colors[lane] = loadColor(layout, sampleAddress<Samples>(tile, surface, pixel, lane));
    red = column0(colors[0], colors[1], colors[2], colors[3]);
    green = column1(colors[0], colors[1], colors[2], colors[3]);
    blue = column2(colors[0], colors[1], colors[2], colors[3]);
    alpha = column3(colors[0], colors[1], colors[2], colors[3]);
  }

  const keys = Scratch.layerKeys;
  const ceiling = layout === Layout.Float4 ? ints(i32.MAX_VALUE) : floats(1);
  let lastNearness = ints(i32.MIN_VALUE);
  let lastAddress = ints(0);
  let misplaced = ints(0);
  for (let i = 0; i < count; i++) {
    const layer = layerAt(keys[i]);
    const nearness = layer.nearness;
    const address = ints(addressOf(layer) as i32);
    const covered = v128.andnot(lanes, i32x4.eq(nearness, ints(ABSENT)));
    // A layer that was submitted before the last one must be strictly nearer.
    const least = i32x4.sub(lastNearness, i32x4.gt_s(lastAddress, address));
    misplaced = v128.or(misplaced, v128.and(covered, i32x4.gt_s(least, nearness)));
    lastNearness = v128.bitselect(nearness, lastNearness, covered);
    lastAddress = v128.bitselect(address, lastAddress, covered);

    const through = f32x4.sub(floats(1), loadValue<Samples>(layer, OPACITY, covered));
    red = over(loadValue<Samples>(layer, 0, covered), red, through, ceiling);
    green = over(loadValue<Samples>(layer, 1, covered), green, through, ceiling);
    blue = over(loadValue<Samples>(layer, 2, covered), blue, through, ceiling);
    alpha = over(loadValue<Samples>(layer, 3, covered), alpha, through, ceiling);
  }
  if (v128.any_true(misplaced)) return false;

  if (layout === Layout.Byte4) {
    const packed = v128.or(or3(toChannel(red, 0), toChannel(green, 1), toChannel(blue, 2)), toChannel(alpha, 3));
    storePart<Samples>(packedAddress, v128.bitselect(packed, ints(0xff000000), ints(tile.pass.channelBytes)));
    return true;
  }
  storeTransposed(addressOf(colors), 16, red, green, blue, alpha);
  const present = i32x4.gt_s(ints(surface.channels), i32x4(0, 1, 2, 3));
  for (let lane = 0; lane < 4; lane++) {
    const color = v128.bitselect(colors[lane], f32x4(0, 0, 0, 1), present);
    const address = sampleAddress<Samples>(tile, surface, pixel, lane);
    storeColor(layout, address, surface.half ? fitToHalves(color, surface.unsigned) : color);
  }
  return true;
}
