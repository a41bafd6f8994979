// VRM avatars are glTF files. What rastra takes from their extensions is which way they face, and their toon materials.

import type { ModelNode } from '../model.js';
import type { GltfObject } from './object.js';

/** Beside those that are read, the ones that only move an avatar in a live program. */
export const VRM_EXTENSIONS = ['VRM', 'VRMC_vrm', 'VRMC_materials_mtoon', 'VRMC_springBone', 'VRMC_node_constraint'];

/** Version 0 faces -z. Version 1 faces +z, as every other glTF model does. */
export function facingFront(root: GltfObject, nodes: ModelNode[]): ModelNode[] {
  const facesAway = root.extension('VRM') && !root.extension('VRMC_vrm');
  return facesAway ? [{ name: '', rotation: [0, 1, 0, 0], children: nodes }] : nodes;
}

/** MToon's shading is painted into its maps, so it is shown unlit, as both versions advise for viewers without it. */
export function isToon(material: GltfObject): boolean {
  if (material.extension('VRMC_materials_mtoon')) return true;
  const properties = material.root.extension('VRM')?.list('materialProperties')[material.index];
  const shader = (properties as { shader?: unknown } | undefined)?.shader;
  return material !== material.root && typeof shader === 'string' && /^VRM\/(MToon|Unlit)/.test(shader);
}
