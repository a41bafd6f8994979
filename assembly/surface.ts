// How one layer of one level of an image lies in memory. The build turns this file into offsets and constants for the host.

export const TILE_SHIFT = 6;
export const TILE_SIZE = 1 << TILE_SHIFT;
/** Pixels in a tile's buffer. Two spare rows take the vectors that overhang its last ones. */
export const TILE_PIXELS = TILE_SIZE * (TILE_SIZE + 2);

/** See LAYOUTS in src/core/backend/images.ts. */
export enum Layout {
  Byte4,
  Short4,
  Float4,
  Word4,
  Float1,
  Word1,
}

/** 255 × 128: 1 in a Short4 image, and in the 16-bit lanes that colours are filtered in. */
export const SHORT_ONE = 32640;

/**
 * Rows count from the top, as the picture is seen, and a pixel's samples lie side by side. Whether the surface is stored in
 * rows or in tiles, the pixels of one row of one tile follow each other.
 */
@unmanaged
export class Surface {
  width: i32;
  height: i32;
  samples: i32;
  layout: Layout;
  /** See Format in src/core/backend/images.ts. */
  channels: i32;
  half: i32;
  unsigned: i32;
  /** Whether each tile is TILE_PIXELS in a row, and so can be drawn where it lies. */
  isTiled: i32;

  /** The top left pixel. */
  address: usize;
  pixelBytes: i32;
  /** From a row of a tile to the next, from a tile to the one on its right, and to the one below. */
  rowStep: i32;
  tileStep: i32;
  tileRowStep: i32;

  pixelAt(x: i32, y: i32): usize {
    const tile = (x >> TILE_SHIFT) * this.tileStep + (y >> TILE_SHIFT) * this.tileRowStep;
    return this.address + tile + (y & (TILE_SIZE - 1)) * this.rowStep + (x & (TILE_SIZE - 1)) * this.pixelBytes;
  }
}
