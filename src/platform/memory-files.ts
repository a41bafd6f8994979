import { LimitError, ModelError } from '../core/errors.js';
import { LIMITS } from '../core/limits.js';
import type { SideFileReader } from '../core/side-file.js';
import { foldName, sideFileCandidates, splitPath } from './side-paths.js';

type Contents = Uint8Array | Blob;

/** Reads side files from memory, such as files dropped on a page. `modelPath` is the model's own place among them. */
export function memorySideFiles(
  files: ReadonlyMap<string, Contents> | Record<string, Contents>,
  modelPath = '',
): SideFileReader {
  const entries: [string, Contents][] = files instanceof Map ? [...files] : Object.entries(files);
  const byPath = new Map(entries.map(([path, contents]) => [resolve(path), contents]));
  const byFoldedPath = new Map(entries.map(([path, contents]) => [foldName(resolve(path)), contents]));
  const folder = splitPath(modelPath).slice(0, -1).join('/');
  const blobBytes = new Map<Blob, Promise<Uint8Array>>();

  function readBlob(blob: Blob): Promise<Uint8Array> {
    if (blob.size > LIMITS.fileBytes)
      throw new LimitError(`it has ${blob.size} bytes; the limit is ${LIMITS.fileBytes}`);
    const bytes = blobBytes.get(blob) ?? blob.arrayBuffer().then((buffer) => new Uint8Array(buffer));
    blobBytes.set(blob, bytes);
    return bytes;
  }

  return (written) => {
    for (const candidate of sideFileCandidates(written)) {
      const path = resolve(`${folder}/${candidate}`);
      const contents = byPath.get(path) ?? byFoldedPath.get(foldName(path));
      if (contents) return contents instanceof Blob ? readBlob(contents) : contents;
    }
    throw new ModelError('file not found among those given', 'FILE_ACCESS');
  };
}

function resolve(path: string): string {
  const parts: string[] = [];
  for (const part of splitPath(path)) {
    if (part === '..' && parts.length > 0 && parts.at(-1) !== '..') parts.pop();
    else parts.push(part);
  }
  return parts.join('/');
}
