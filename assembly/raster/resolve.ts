// From tiles to rows of pixels.

import { column0, column1, column2, column3, evenBytes, joinBytes, oddBytes, saturate } from '../simd/lanes';
import { Slice, slice } from '../simd/slice';
import { Target, TILE_SHIFT, TILE_SIZE, TILE_WORDS } from '../state';
import { byteOffset, pixelAt, Tile } from './tile';
import { isMultisampled } from './variants';

/** The rounded mean of four vectors of 16-bit lanes. */
function mean(a: v128, b: v128, c: v128, d: v128): v128 {
  return i16x8.shr_u(i16x8.add(i16x8.add(i16x8.add(a, b), i16x8.add(c, d)), i16x8.splat(2)), 2);
}

/** Four pixels' colours from their samples. */
function resolveFour(pixels: Slice<v128>): v128 {
  const first = pixels[0];
  const second = pixels[1];
  const third = pixels[2];
  const fourth = pixels[3];
  const sample0 = column0(first, second, third, fourth);
  const sample1 = column1(first, second, third, fourth);
  const sample2 = column2(first, second, third, fourth);
  const sample3 = column3(first, second, third, fourth);
  return joinBytes(
    mean(evenBytes(sample0), evenBytes(sample1), evenBytes(sample2), evenBytes(sample3)),
    mean(oddBytes(sample0), oddBytes(sample1), oddBytes(sample2), oddBytes(sample3)),
  );
}

function fourColors<Samples>(row: usize, x: i32): v128 {
  const pixels = slice<v128>(row + byteOffset<Samples>(x));
  return isMultisampled<Samples>() ? resolveFour(pixels) : pixels[0];
}

export function resolveTile<Samples>(tile: Tile): void {
  const target = tile.pass.target;
  const width = min(TILE_SIZE, target.width - tile.x);
  const height = min(TILE_SIZE, target.height - tile.y);
  for (let y = 0; y < height; y++) {
    const source = tile.color + byteOffset<Samples>(pixelAt(0, y));
    const destination = slice<i32>(target.image).from((tile.y + y) * target.width + tile.x);
    let x = 0;
    for (; x + 4 <= width; x += 4) destination.setFour(x, fourColors<Samples>(source, x));
    for (; x < width; x++) destination[x] = i32x4.extract_lane(fourColors<Samples>(source, x), 0);
  }
}

/** Copies each pixel's first sample. Rows go `pitch` words apart, which may be negative to turn the picture over. */
export function copyDepth(target: Target, firstRow: usize, pitch: i32): void {
  const samples = target.samples;
  for (let y = 0; y < target.height; y++) {
    const destination = slice<i32>(firstRow).from(y * pitch);
    for (let left = 0; left < target.width; left += TILE_SIZE) {
      const tile = (y >> TILE_SHIFT) * target.tileColumns + (left >> TILE_SHIFT);
      const source = slice<i32>(target.depth).from((tile * TILE_WORDS + pixelAt(0, y % TILE_SIZE)) * samples);
      const width = min(TILE_SIZE, target.width - left);
      let x = 0;
      for (; samples === 1 && x + 4 <= width; x += 4) destination.setFour(left + x, saturate(source.fourAt(x)));
      for (; x < width; x++) destination[left + x] = i32x4.extract_lane(saturate(source.spreadLane(x * samples)), 0);
    }
  }
}
