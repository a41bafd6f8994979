import { blend } from './blend.js';

/** 30,000 blended 6-pixel quads in one draw, as the text and symbols of a map are. */
export function glyphs({ seed = 1 } = {}) {
  return blend({ seed, count: 30_000, reach: 3 });
}
