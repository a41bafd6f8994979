import { LimitError, ModelError } from '../core/errors.js';
import { LIMITS } from '../core/limits.js';
import { FileIndex } from '../paths/file-index.js';
import type { SideFileReader } from '../paths/side-file.js';

type Contents = Uint8Array | Blob;

/** Reads side files from memory, such as files dropped on a page. `modelPath` is the model's own place among them. */
export function memorySideFiles(
  files: ReadonlyMap<string, Contents> | Record<string, Contents>,
  modelPath = '',
): SideFileReader {
  const index = new FileIndex<Contents>(files instanceof Map ? files : Object.entries(files));
  const blobBytes = new Map<Blob, Promise<Uint8Array>>();

  function readBlob(blob: Blob): Promise<Uint8Array> {
    if (blob.size > LIMITS.fileBytes)
      throw new LimitError(`it has ${blob.size} bytes; the limit is ${LIMITS.fileBytes}`);
    const bytes = blobBytes.get(blob) ?? blob.arrayBuffer().then((buffer) => new Uint8Array(buffer));
    blobBytes.set(blob, bytes);
    return bytes;
  }

  return (written) => {
    const contents = index.find(written, modelPath);
    if (!contents) throw new ModelError('file not found among those given', 'FILE_ACCESS');
    return contents instanceof Blob ? readBlob(contents) : contents;
  };
}
