import { parseModel } from '../formats/index.js';
import { buildTree } from './from-model.js';
import { elementCount, Mesh, modeOf } from './mesh/mesh.js';
import type { SceneNode } from './node.js';
import { openSource, type Source, type SourceOptions } from './source.js';

export type LoadOptions = SourceOptions;

export interface LoadedModel {
  /** The model, in the file's own coordinates. */
  root: SceneNode;
  triangles: number;
  /** What could not be used; the rest is there. */
  warnings: string[];
  /** The real paths of the files that were read from disk. */
  inputs: string[];
}

/** Loads a model from a path, a URL or its bytes, with the images that it uses. */
export async function loadModel(source: Source, options: LoadOptions = {}): Promise<LoadedModel> {
  const { name, bytes, readSideFile, inputs } = await openSource(source, options);
  const model = await parseModel(bytes, { name, readSideFile });
  const root = await buildTree(model, name ?? '');
  let triangles = 0;
  for (const node of root.traverse()) {
    if (node instanceof Mesh && modeOf(node.shape) === 'triangles') triangles += elementCount(node.shape) / 3;
  }
  return { root, triangles, warnings: model.warnings, inputs };
}
