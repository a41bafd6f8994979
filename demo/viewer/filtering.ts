import { Mesh, type SceneNode, type TextureMap } from 'rastra/scene';

export type Filtering = NonNullable<TextureMap['filter']> | 'model';

/** The map that the model came with, for each that stands in for one. */
const originals = new WeakMap<TextureMap, TextureMap>();

/** Gives every map in a tree one filter, or with `model` its own again. */
export function setFiltering(root: SceneNode, filter: Filtering): void {
  for (const node of root.traverse()) {
    if (!(node instanceof Mesh)) continue;
    for (const [slot, map] of Object.entries(node.material)) {
      if (!map?.image) continue;
      const original = originals.get(map) ?? (map as TextureMap);
      const { magFilter, minFilter, mipFilter, ...rest } = original;
      const replacement = filter === 'model' ? original : { ...rest, filter };
      originals.set(replacement, original);
      Object.assign(node.material, { [slot]: replacement });
    }
  }
}
