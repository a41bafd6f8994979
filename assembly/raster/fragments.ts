import { Triangle } from '../geometry/primitives';
import { firsts, seconds } from '../simd/lanes';
import { addressOf, slice } from '../simd/slice';
import { ID_NEEDS_QUADS } from './tile';

/**
 * Something to shade, in 64 bits so that it moves in one step: the id of a triangle, and a pixel. A run is one with a
 * length too: so many quads in a row, from that pixel on.
 */
export type Entry = i64;

export function entry(id: i32, pixel: i32, quads: i32 = 0): Entry {
  return i64(u32(id)) | (i64(pixel | (quads << 16)) << 32);
}

export function idOf(entry: Entry): i32 {
  return i32(entry);
}

export function pixelOf(entry: Entry): i32 {
  return i32(entry >> 32) & 0xffff;
}

export function quadsOf(run: Entry): i32 {
  return i32(run >> 48);
}

export function triangleOf(id: i32): Triangle {
  return changetype<Triangle>(id & ~ID_NEEDS_QUADS);
}

@unmanaged
export class Entries {
  @operator('[]')
  get(index: i32): Entry {
    return slice<Entry>(addressOf(this))[index];
  }

  @operator('[]=')
  set(index: i32, value: Entry): void {
    slice<Entry>(addressOf(this))[index] = value;
  }

  from(index: i32): Entries {
    return changetype<Entries>(addressOf(this) + index * 8);
  }

  triangle(index: i32): Triangle {
    return triangleOf(idOf(this[index]));
  }

  /** Two entries, for `firsts` and `seconds` to part into ids and pixels. */
  twoAt(index: i32): v128 {
    return v128.load(addressOf(this.from(index)));
  }

  fourIds(index: i32): v128 {
    return firsts(this.twoAt(index), this.twoAt(index + 2));
  }

  fourPixels(index: i32): v128 {
    return seconds(this.twoAt(index), this.twoAt(index + 2));
  }
}
