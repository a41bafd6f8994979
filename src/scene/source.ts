// Where a model's bytes and its side files come from: the disk, a server or memory.

import { ArgumentError, LimitError, ModelError } from '../core/errors.js';
import { LIMITS } from '../core/limits.js';
import { quote } from '../core/quote.js';
import { checkObject, integer, invalid, show, typedArrayName } from '../core/validate.js';
import type { SideFileReader } from '../paths/side-file.js';
import { openModelFile } from '../platform/files.js';
import { memorySideFiles } from '../platform/memory-files.js';
import { pageUrl, pathOfFileUrl } from '../platform/node.js';
import { openModelUrl } from '../platform/remote.js';
import { checkBetween } from './math.js';

type FileContent = Uint8Array | Blob;

/** A path, a URL, or the bytes themselves. In a browser, a path is a URL relative to the page. */
export type Source = string | URL | FileContent | ArrayBuffer;

export interface SourceOptions {
  /** For bytes: the model's file name, or its path among `files`. */
  name?: string;
  /** Side files by path, to be read in place of the disk. A source that is a string then names one of them. */
  files?: ReadonlyMap<string, FileContent> | Record<string, FileContent>;
  /** For a path or a URL: a folder that side files may lie in, besides the model's own. */
  root?: string;
  /** For a URL: seconds for the model and its side files together. By default 60. */
  timeout?: number;
  /** For a URL: bytes in the model and its side files together. By default 1 GiB. */
  maxDownload?: number;
  /** @internal Told the real path of each file read from disk. */
  onInput?: (path: string) => void;
}

export const SOURCE_OPTIONS = ['name', 'files', 'root', 'timeout', 'maxDownload'] as const;

export interface OpenedSource {
  name?: string;
  bytes: Uint8Array;
  readSideFile?: SideFileReader;
  /** The real paths of the files read from disk so far. */
  inputs: string[];
}

export function checkSourceOptions({ name, files, root, timeout, maxDownload }: SourceOptions): void {
  if (name !== undefined && typeof name !== 'string') throw invalid('name', 'a string', name);
  if (root !== undefined && typeof root !== 'string') throw invalid('root', 'a string', root);
  if (files !== undefined) checkObject('files', files);
  if (timeout !== undefined) checkBetween('timeout', timeout, 0);
  if (maxDownload !== undefined) integer('maxDownload', maxDownload, 1, LIMITS.fileBytes);
}

export async function openSource(source: Source, options: SourceOptions = {}): Promise<OpenedSource> {
  checkSourceOptions(options);
  const { name, files } = options;
  if (source instanceof URL) return openAddress(source.href, options);
  if (typeof source === 'string' && !files) return openAddress(source, options);
  const path = typeof source === 'string' ? source : (name ?? (source as File)?.name);
  const content = typeof source === 'string' ? await findAmong(files ?? {}, source) : source;
  const readSideFile = files && memorySideFiles(files, path);
  return { name: path, bytes: await bytesOf(content), readSideFile, inputs: [] };
}

function openAddress(address: string, options: SourceOptions): Promise<OpenedSource> {
  const url = /^(https?:\/\/|blob:|data:)/i.test(address) ? address : pageUrl(address);
  if (url) return openModelUrl(url, { ...options, root: options.root && (pageUrl(options.root) ?? options.root) });
  return openModelFile(/^file:\/\//i.test(address) ? pathOfFileUrl(address) : address, options);
}

async function findAmong(files: NonNullable<SourceOptions['files']>, path: string): Promise<Uint8Array> {
  try {
    return await memorySideFiles(files)(path);
  } catch (cause) {
    throw new ModelError(`cannot read ${quote(path)}: ${(cause as Error).message}`, 'FILE_ACCESS', { cause });
  }
}

async function bytesOf(content: FileContent | ArrayBuffer): Promise<Uint8Array> {
  if (content instanceof Uint8Array) return content;
  // Unlike `instanceof`, the tag holds in Jest, where Node's buffers are of another realm.
  if (Object.prototype.toString.call(content) === '[object ArrayBuffer]') return new Uint8Array(content as ArrayBuffer);
  if (content instanceof Blob) {
    if (content.size <= LIMITS.fileBytes) return new Uint8Array(await content.arrayBuffer());
    throw new LimitError(`the file has ${content.size} bytes; the limit is ${LIMITS.fileBytes}`);
  }
  if (typedArrayName(content) === 'Uint8Array') {
    const { buffer, byteOffset, length } = content as unknown as Uint8Array;
    return new Uint8Array(buffer, byteOffset, length);
  }
  throw new ArgumentError(`a file must be a path, a URL, a Uint8Array, an ArrayBuffer or a Blob, not ${show(content)}`);
}
