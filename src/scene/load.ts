import { ArgumentError, ModelError } from '../core/errors.js';
import { quote } from '../core/quote.js';
import { parseModel } from '../formats/index.js';
import { openModelFile } from '../platform/files.js';
import { memorySideFiles } from '../platform/memory-files.js';
import { buildTree } from './from-model.js';
import { elementCount, Mesh, modeOf } from './mesh/mesh.js';
import type { SceneNode } from './node.js';

type FileContent = Uint8Array | Blob;

export interface LoadOptions {
  /** For bytes: the model's file name, or its path among `files`. */
  name?: string;
  /** Side files by path, to be read in place of the disk. A source that is a string then names one of them. */
  files?: ReadonlyMap<string, FileContent> | Record<string, FileContent>;
  /** For a path on disk: the folder that side files must lie in. By default the model's own. */
  root?: string;
}

export interface LoadedModel {
  /** The model, in the file's own coordinates. */
  root: SceneNode;
  triangles: number;
  /** What could not be used; the rest is there. */
  warnings: string[];
  /** The real paths of the files that were read from disk. */
  inputs: string[];
}

/** Loads a model from a path (in Node) or from its bytes, with the images that it uses. */
export async function loadModel(
  source: string | FileContent | ArrayBuffer,
  options: LoadOptions = {},
): Promise<LoadedModel> {
  const { name, bytes, readSideFile, inputs } = await open(source, options);
  const model = await parseModel(bytes, { name, readSideFile });
  const root = await buildTree(model, name ?? '');
  let triangles = 0;
  for (const node of root.traverse()) {
    if (node instanceof Mesh && modeOf(node.shape) === 'triangles') triangles += elementCount(node.shape) / 3;
  }
  return { root, triangles, warnings: model.warnings, inputs };
}

async function open(source: string | FileContent | ArrayBuffer, { name, files, root }: LoadOptions) {
  if (typeof source === 'string' && !files) return openModelFile(source, { root });
  const path = typeof source === 'string' ? source : (name ?? (source as File)?.name);
  const content = typeof source === 'string' ? await findAmong(files ?? {}, source) : source;
  const readSideFile = files && memorySideFiles(files, path);
  return { name: path, bytes: await bytesOf(content), readSideFile, inputs: [] };
}

async function findAmong(files: NonNullable<LoadOptions['files']>, path: string): Promise<Uint8Array> {
  try {
    return await memorySideFiles(files)(path);
  } catch (cause) {
    throw new ModelError(`cannot read ${quote(path)}: ${(cause as Error).message}`, 'FILE_ACCESS', { cause });
  }
}

async function bytesOf(content: FileContent | ArrayBuffer): Promise<Uint8Array> {
  if (content instanceof Uint8Array) return content;
  if (content instanceof ArrayBuffer) return new Uint8Array(content);
  if (content instanceof Blob) return new Uint8Array(await content.arrayBuffer());
  throw new ArgumentError(`a model must be a path, a Uint8Array, an ArrayBuffer or a Blob, not ${content}`);
}
