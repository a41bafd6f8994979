// KHR_materials_variants: named sets of materials for one model.

import type { GltfObject } from './object.js';

const EXTENSION = 'KHR_materials_variants';

export function variantsOf(root: GltfObject): GltfObject[] {
  return root.extension(EXTENSION)?.children('variants') ?? [];
}

/** A primitive that does not mention the variant keeps its own material. */
export function materialOf(primitive: GltfObject, variant: number | undefined): GltfObject | undefined {
  const mappings = variant === undefined ? undefined : primitive.extension(EXTENSION)?.children('mappings');
  const mapping = mappings?.find((each) => each.list('variants').includes(variant));
  return mapping ? mapping.link('material', 'materials') : primitive.optionalLink('material', 'materials');
}
