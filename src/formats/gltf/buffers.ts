import { ModelError } from '../../core/errors.js';
import { quote } from '../../core/quote.js';
import { memoize } from '../../core/remember.js';
import { decoded } from '../../paths/side-file.js';
import { fromBase64 } from '../base64.js';
import type { SideFiles } from '../side-files.js';
import type { GltfBudget } from './budget.js';
import type { GltfObject } from './object.js';

/** The bytes behind a model's buffers, buffer views and URIs. Each is read when it is first needed. */
export class GltfBuffers {
  readonly #binary: Uint8Array | undefined;
  readonly #files: SideFiles;
  readonly #budget: GltfBudget;
  readonly #countFile = memoize((bytes: Uint8Array) => this.#budget.addFile(bytes.length));

  constructor(binary: Uint8Array | undefined, files: SideFiles, budget: GltfBudget) {
    this.#binary = binary;
    this.#files = files;
    this.#budget = budget;
  }

  readonly view = memoize(async (view: GltfObject): Promise<Uint8Array> => {
    const packed = view.extension('EXT_meshopt_compression') ?? view.extension('KHR_meshopt_compression');
    if (!packed) return this.#range(view);
    const { decodeMeshopt } = await import('./meshopt.js');
    return decodeMeshopt(packed, await this.#range(packed), this.#budget);
  });

  async #range(view: GltfObject): Promise<Uint8Array> {
    const buffer = view.link('buffer', 'buffers');
    const bytes = await this.#buffer(buffer);
    const start = view.count('byteOffset', 0);
    const end = start + view.count('byteLength');
    if (end <= bytes.length) return bytes.subarray(start, end);
    const uri = buffer.text('uri', 'data:');
    const name = isDataUri(uri) ? buffer.path : quote(uri);
    const fault = end <= buffer.count('byteLength') ? 'is truncated' : 'is too short';
    throw new ModelError(`${name} ${fault}: it has ${bytes.length} bytes, but ${view.path} ends at byte ${end}`);
  }

  readonly #buffer = memoize(async (buffer: GltfObject): Promise<Uint8Array> => {
    if (!buffer.has('uri')) {
      if (this.#binary) return this.#binary;
      throw buffer.error('has no uri, and the file has no binary chunk');
    }
    const uri = buffer.text('uri');
    if (isDataUri(uri)) return readDataUri(buffer);
    let cause: Error | undefined;
    for (const path of pathsOf(uri)) {
      const bytes = await this.#files.read(path);
      if (bytes instanceof Error) {
        cause ??= bytes;
        continue;
      }
      this.#countFile(bytes);
      return bytes;
    }
    throw new ModelError(`cannot read buffer ${quote(pathsOf(uri)[0])}: ${cause?.message}`, 'FILE_ACCESS', { cause });
  });
}

export const isDataUri = (uri: string): boolean => /^data:/i.test(uri);

export function readDataUri(owner: GltfObject): Uint8Array {
  const uri = owner.text('uri');
  const comma = uri.indexOf(',');
  const data = uri.slice(comma + 1).replace(/%([\da-f]{2})/gi, (_, hex) => String.fromCharCode(Number(`0x${hex}`)));
  if (!/;base64$/i.test(uri.slice(0, comma))) return Uint8Array.from(data, (byte) => byte.charCodeAt(0));
  try {
    return fromBase64(data);
  } catch {
    throw owner.error('has a data URI whose base64 is malformed or truncated');
  }
}

/** A URI should be percent-encoded, but many exporters write the file's name as it is. */
export function pathsOf(uri: string): string[] {
  return [...new Set([decoded(uri), uri])];
}
