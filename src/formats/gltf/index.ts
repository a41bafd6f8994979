import type { Model } from '../model.js';
import type { SideFiles } from '../side-files.js';
import type { Warnings } from '../warnings.js';
import { Accessors } from './accessors.js';
import { readAnimations } from './animations.js';
import { Budget } from './budget.js';
import { Buffers } from './buffers.js';
import { type Container, openContainer } from './container.js';
import { findTops, sceneRoots } from './hierarchy.js';
import { NodeReader } from './nodes.js';
import { variantsOf } from './variants.js';

/** Reads one scene of a .gltf or .glb file, and only the buffers and images that it uses. */
export async function parseGltf(
  bytes: Uint8Array,
  _name: string,
  files: SideFiles,
  warnings: Warnings,
  scene?: number | string,
): Promise<Model> {
  const container = openContainer(bytes, warnings);
  const read = (variant?: number) => readModel(container, new Budget(bytes.length), files, warnings, scene, variant);
  const variants = variantsOf(container.root).map(({ name, index }) => ({ name, read: () => read(index) }));
  return { ...(await read()), variants };
}

async function readModel(
  { root, binary }: Container,
  budget: Budget,
  files: SideFiles,
  warnings: Warnings,
  scene?: number | string,
  variant?: number,
): Promise<Model> {
  const buffers = new Buffers(binary, files, budget);
  const source = { accessors: new Accessors(buffers, budget), buffers, budget, files, warnings, variant };

  const tops = findTops(root);
  const tree = new NodeReader(source, tops);
  await tree.readScene(sceneRoots(root, tops, scene));
  if (tops.size === 0) await tree.readLooseMeshes(root);
  tree.refuseEmpty();
  return {
    nodes: tree.roots,
    scenes: root.children('scenes').map(({ name }) => name),
    animations: await readAnimations(root, tree.nodes, source),
    cameraFaults: tree.cameraFaults,
    origin: [0, 0, 0],
    warnings: warnings.list,
  };
}
