import { Triangle } from '../geometry/primitives';
import { addressOf, Slice, slice } from '../simd/slice';
import { MAX_PASS_DRAWS, TILE_SIZE } from '../state';
import { ID_NEEDS_QUADS } from './tile';

/** One entry for each sample of a tile, and room to round each draw's entries up to a whole vector. */
const CAPACITY = 4 * TILE_SIZE * TILE_SIZE + 4 * MAX_PASS_DRAWS;

/** Pixels or quads to shade, each with the id of the triangle to shade it for. A quad is given by its first pixel. */
@unmanaged
export class FragmentList {
  get ids(): Slice<i32> {
    return slice<i32>(addressOf(this));
  }

  get pixels(): Slice<i32> {
    // A little out of step with the ids, so that the two do not compete for the same cache lines.
    return this.ids.from(CAPACITY + 80);
  }

  triangle(index: i32): Triangle {
    return triangleOf(this.ids[index]);
  }

  set(index: i32, id: i32, pixel: i32): void {
    this.ids[index] = id;
    this.pixels[index] = pixel;
  }

  from(index: i32): FragmentList {
    return changetype<FragmentList>(this.ids.from(index));
  }
}

export function triangleOf(id: i32): Triangle {
  return changetype<Triangle>(id & ~ID_NEEDS_QUADS);
}

export function fragmentList(address: usize): FragmentList {
  return changetype<FragmentList>(address);
}
