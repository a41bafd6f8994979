import { blend } from './blend.js';
import { scene } from './parts/scene.js';

const SPRITES = 1000;

/** 1,000 blended 24-pixel sprites, each a draw from a geometry of its own. */
export function sprites({ seed = 1 } = {}) {
  const [{ attributes, indices, ...all }] = blend({ seed, count: SPRITES, reach: 12 }).draws;
  const quad = indices.slice(0, 6);
  const cut = (sprite) =>
    Object.entries(attributes).map(([name, { data, size }]) => [
      name,
      { data: data.slice(4 * size * sprite, 4 * size * (sprite + 1)), size },
    ]);
  const draw = (_, sprite) => ({ ...all, attributes: Object.fromEntries(cut(sprite)), indices: quad });
  return scene(Array.from({ length: SPRITES }, draw));
}

/** The same through one geometry, which is rewritten before each draw. */
export function streamed({ seed = 1 } = {}) {
  const { draws } = sprites({ seed });
  const shared = structuredClone(draws[0].attributes);
  return scene(draws.map((draw) => ({ ...draw, attributes: shared, rewrites: draw.attributes })));
}
