// The tile that a thread is drawing, and where its pixels and samples lie.
//
// A pixel's number in the tile is 64y + x. A vector of a buffer is four pixels of a row or, with multisampling, the four
// samples of one pixel.

import { SUBPIXEL_SHIFT, SUBPIXELS } from '../geometry/primitives';
import { ints, loadPairs, storePairs } from '../simd/lanes';
import { LayerStore, Pass, StencilFace } from '../state';
import { TILE_SHIFT, TILE_SIZE } from '../surface';
import { isMultisampled, samples } from './variants';

@unmanaged
export class Tile {
  /** For the present draw's query, spread over the lanes. */
  passedSamples: v128;
  pass: Pass;
  /** Its first pixel in the framebuffer, and how much of it lies inside. */
  x: i32;
  y: i32;
  width: i32;
  height: i32;
  /** The buffers of colour 0, depth and stencil. `Scratch.buffers` has them all. */
  color: usize;
  depth: usize;
  stencil: usize;
  /** That of the present triangle, and whether it can be tested before the shader, since the draw changes no stencil. */
  stencilFace: StencilFace;
  testsStencilEarly: i32;
  /** The stencil face that `isMaskedOut` was found for, or 0; and whether all of the tile fails its test. */
  searchedFace: usize;
  isMaskedOut: bool;
  /** For the present forward draw. A sample passes early if its depth minus the stored one lies between the two gaps. */
  queuesDepth: i32;
  testsDepthEarly: i32;
  leastGap: f32;
  greatestGap: f32;
  /** The visibility buffer: for each sample, the id of the triangle that it has yet to be shaded for, or 0. */
  ids: usize;
  /** No sample's depth is greater. */
  farthest: f32;
  /** Whether every sample's depth is still `farthest`, as the clear left it. */
  isDepthClear: bool;
  /** How many triangles wait in `Scratch.covers`. */
  covers: i32;
  /** How many draws may have ids there, and in which rows. */
  pendingDraws: i32;
  firstPendingRow: i32;
  lastPendingRow: i32;
  /** Whether one of those draws must be shaded in quads, which its triangles may not fill. */
  pendingNeedsQuads: i32;
  /** How much of `Scratch.kept` is taken, and whether any triangle there is not even. */
  keptBytes: i32;
  keptInPerspective: bool;
  /** The lengths of the lists that a sweep of it gives. */
  visibleRuns: i32;
  visiblePixels: i32;
  /** What is in the forward path's queue. */
  queuedRuns: i32;
  queuedQuads: i32;
  /** How many cut-outs are held, or are being drawn out of order. */
  cutOuts: i32;
  /** The group of sorted draws whose layers wait to be blended, or 0. */
  group: i32;
  layers: LayerStore;
  fragments: i32;
}

/** Added to a triangle's id if its program needs quads. */
export const ID_NEEDS_QUADS = 1;

export function pixelAt(x: i32, y: i32): i32 {
  return (y << TILE_SHIFT) + x;
}

/** Where a pixel starts in any of the tile's buffers. */
export function byteOffset<Samples>(pixel: i32): usize {
  return pixel * 4 * samples<Samples>();
}

export function rowBytes<Samples>(): usize {
  return byteOffset<Samples>(TILE_SIZE);
}

export function pixelsPerVector<Samples>(): i32 {
  return isMultisampled<Samples>() ? 1 : 4;
}

/** A quad's four pixels, from its first. */
export function quadPixels(first: i32): v128 {
  return i32x4.add(ints(first), i32x4(0, 1, TILE_SIZE, TILE_SIZE + 1));
}

export function quadPixel(first: i32, lane: i32): i32 {
  return first + pixelAt(lane & 1, lane >> 1);
}

/** A 2×2 block of a buffer with one sample a pixel. */
export function loadQuad(address: usize): v128 {
  return loadPairs(address, address + 4 * TILE_SIZE);
}

export function storeQuad(address: usize, quad: v128): void {
  storePairs(address, address + 4 * TILE_SIZE, quad);
}

/** How far each lane of a buffer's vector lies from the top left corner of its first pixel, in 1/256 pixel. */
export function laneOffsetsX<Samples>(): v128 {
  return isMultisampled<Samples>() ? i32x4(96, 224, 32, 160) : i32x4(128, 384, 640, 896);
}

export function laneOffsetsY<Samples>(): v128 {
  return isMultisampled<Samples>() ? i32x4(224, 160, 96, 32) : ints(SUBPIXELS / 2);
}

export function toSubpixels(pixels: v128): v128 {
  return i32x4.shl(pixels, SUBPIXEL_SHIFT);
}

/** All ones in the bytes of four RGBA8 colours whose channel has its bit among the low four. */
export function channelBytes(bits: i32): v128 {
  return ints((((bits & 15) * 0x00204081) & 0x01010101) * 255);
}
