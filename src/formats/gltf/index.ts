import { choose } from '../choose.js';
import type { Model, ModelChoice, Vec3 } from '../model.js';
import type { SideFiles } from '../side-files.js';
import type { Warnings } from '../warnings.js';
import { Accessors } from './accessors.js';
import { readAnimations } from './animations.js';
import { GltfBudget } from './budget.js';
import { GltfBuffers } from './buffers.js';
import { openContainer } from './container.js';
import { findTops, sceneRoots } from './hierarchy.js';
import { NodeReader } from './nodes.js';
import type { GltfObject } from './object.js';
import { variantsOf } from './variants.js';
import { facingFront } from './vrm.js';

/** Reads one scene of a .gltf or .glb file, and only the buffers and images that it uses. */
export async function parseGltf(
  bytes: Uint8Array,
  _name: string,
  files: SideFiles,
  warnings: Warnings,
  { scene, variant: wanted }: ModelChoice = {},
): Promise<Model> {
  const { root, binary } = openContainer(bytes, warnings);
  const variants = variantsOf(root);
  const variant = wanted === undefined ? undefined : choose('variant', variants, wanted).index;
  const budget = new GltfBudget(bytes.length);
  const buffers = new GltfBuffers(binary, files, budget);
  const source = { accessors: new Accessors(buffers, budget), buffers, budget, files, warnings, variant };

  const tops = findTops(root);
  const tree = new NodeReader(source, tops);
  await tree.readScene(sceneRoots(root, tops, scene));
  if (tops.size === 0) await tree.readLooseMeshes(root);
  tree.refuseEmpty();
  return {
    nodes: facingFront(root, tree.roots),
    scenes: root.children('scenes').map(({ name }) => name),
    animations: await readAnimations(root, tree.nodes, source),
    cameraFaults: tree.cameraFaults,
    variants: variants.map(({ name }) => name),
    origin: originOf(root),
    warnings: warnings.list,
  };
}

/** A map tile's centre is in the Earth's coordinates, where z is up, although its meshes have y up. */
function originOf(root: GltfObject): Vec3 {
  const center = root.extension('CESIUM_RTC')?.numbers('center', [0, 0, 0]);
  return center ? [center[0], center[2], -center[1]] : [0, 0, 0];
}
