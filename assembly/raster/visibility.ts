// Opaque triangles write only their depth and their id. Shading waits until it is known which of them can be seen.

import { ints } from '../simd/lanes';
import { Draw } from '../state';
import { passesDepth, writesDepth } from './depth';
import { loadQuad, storeQuad } from './tile';
import { isPlain } from './variants';

/** A draw with no colour leaves the id of whatever it hides, which then still gives the sample its colour. */
function writesId<Depth>(draw: Draw, passed: v128): v128 {
  return isPlain<Depth>() ? passed : v128.and(passed, ints(draw.colorMask));
}

export function plotVector<Depth>(draw: Draw, depths: usize, ids: usize, depth: v128, id: v128): void {
  const stored = v128.load(depths);
  const passed = passesDepth<Depth>(draw.depthCompare, depth, stored);
  v128.store(depths, v128.bitselect(depth, stored, writesDepth<Depth>(draw, passed)));
  v128.store(ids, v128.bitselect(id, v128.load(ids), writesId<Depth>(draw, passed)));
}

export function plotQuad<Depth>(draw: Draw, depths: usize, ids: usize, depth: v128, id: v128): void {
  const stored = loadQuad(depths);
  const passed = passesDepth<Depth>(draw.depthCompare, depth, stored);
  storeQuad(depths, v128.bitselect(depth, stored, writesDepth<Depth>(draw, passed)));
  storeQuad(ids, v128.bitselect(id, loadQuad(ids), writesId<Depth>(draw, passed)));
}
