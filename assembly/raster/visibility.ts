// Opaque triangles write only their depth and their id. Shading waits until it is known which of them can be seen.

import { Scratch } from '../scratch';
import { ints } from '../simd/lanes';
import { Draw, Ordering } from '../state';
import { isCovered, passesDepth, writesDepth } from './depth';
import { countSamples, passesStencil, updatedStencil } from './stencil';
import { loadQuad, storeQuad } from './tile';
import { AnyDepth, hasStencil, isPlain } from './variants';

/** A draw with no colour leaves the id of whatever it hides, which then still gives the sample its colour. */
function writesId<Depth>(draw: Draw, passed: v128): v128 {
  return isPlain<Depth>() ? passed : v128.and(passed, ints(draw.writesColor));
}

/** Each branch goes the same way for a whole draw, and a draw that only writes a stencil mask skips most. */
function plotWithStencil(draw: Draw, depths: usize, ids: usize, depth: v128, id: v128): void {
  const tile = Scratch.tile;
  let passed = isCovered(depth);
  if (draw.depthCompare !== Ordering.Any) passed = passesDepth<AnyDepth>(draw.depthCompare, depth, v128.load(depths));
  if (draw.stencil) {
    const face = tile.stencilFace;
    const address = depths - tile.depth + tile.stencil;
    const stored = v128.load(address);
    const passesOwn = passesStencil(face, stored);
    if (face.writeMask) v128.store(address, updatedStencil(face, stored, isCovered(depth), passesOwn, passed));
    passed = v128.and(passed, passesOwn);
  }
  if (draw.query) countSamples(tile, passed);
  if (draw.depthWrite) v128.store(depths, v128.bitselect(depth, v128.load(depths), passed));
  if (draw.writesColor) v128.store(ids, v128.bitselect(id, v128.load(ids), passed));
}

/** Tests and writes one vector of samples. The build would not inline the stencil's variant unasked. */
export function plotVector<Depth>(draw: Draw, depths: usize, ids: usize, depth: v128, id: v128): void {
  if (hasStencil<Depth>()) inline.always(plotWithStencil(draw, depths, ids, depth, id));
  else {
    const stored = v128.load(depths);
    const passed = passesDepth<Depth>(draw.depthCompare, depth, stored);
    v128.store(depths, v128.bitselect(depth, stored, writesDepth<Depth>(draw, passed)));
    v128.store(ids, v128.bitselect(id, v128.load(ids), writesId<Depth>(draw, passed)));
  }
}

/** Not for the stencil. */
export function plotQuad<Depth>(
  draw: Draw,
  allDepths: usize,
  allIds: usize,
  offset: i32,
  depth: v128,
  id: usize,
): void {
  const depths = allDepths + offset;
  const ids = allIds + offset;
  const stored = loadQuad(depths);
  const passed = passesDepth<Depth>(draw.depthCompare, depth, stored);
  storeQuad(depths, v128.bitselect(depth, stored, writesDepth<Depth>(draw, passed)));
  storeQuad(ids, v128.bitselect(ints(id as i32), loadQuad(ids), writesId<Depth>(draw, passed)));
}
