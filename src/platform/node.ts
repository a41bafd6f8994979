import { ArgumentError } from '../core/errors.js';
import { quote } from '../core/quote.js';
import { parseUrl } from './side-paths.js';

export function isNode(): boolean {
  return typeof globalThis.process?.getBuiltinModule === 'function';
}

/** Node's file modules. They are not imported, so that the code that uses them also bundles for browsers. */
export function fileModules() {
  if (!isNode()) {
    throw new ArgumentError('files can be opened by path only in Node 20.19 or later; pass their bytes instead');
  }
  return { fs: process.getBuiltinModule('node:fs/promises'), paths: process.getBuiltinModule('node:path') };
}

/**
 * The system's own `realpath` fails on some of Windows's drives, such as RAM disks. Node's other one works there, but is
 * only second best: it keeps the letter case that it is given, and misreads a `..` that follows a link.
 */
export async function realPathOf(path: string): Promise<string> {
  const { fs } = fileModules();
  return fs.realpath(path).catch((error) => {
    if (error.code === 'ENOENT') throw error;
    return process.getBuiltinModule('node:fs').realpathSync(path);
  });
}

export function pathOfFileUrl(url: string): string {
  try {
    return process.getBuiltinModule('node:url').fileURLToPath(url);
  } catch {
    throw new ArgumentError(`${quote(url)} is not the URL of a file on this computer`);
  }
}

/** Where there is no disk, the URL that a path has relative to the page or worker. In Node, undefined. */
export function pageUrl(path: string): string | undefined {
  if (isNode()) return undefined;
  const base = globalThis.document?.baseURI ?? globalThis.location?.href;
  return parseUrl(path, base)?.href;
}

const REASONS: Record<string, string> = {
  ENOENT: 'file not found',
  ENOTDIR: 'a part of the path is not a folder',
  EEXIST: 'a part of the path is not a folder',
  EACCES: 'permission denied',
  EPERM: 'permission denied',
  EISDIR: 'it is a folder',
  EBUSY: 'it is in use',
  EROFS: 'the file system is read-only',
  ENOSPC: 'the disk is full',
  ELOOP: 'its symbolic links form a loop',
  ENAMETOOLONG: 'the name is too long',
};

/** Why a file operation failed, without the paths that Node puts in its messages. */
export function reasonOf(error: unknown): string {
  const { code, message } = error as NodeJS.ErrnoException;
  return code?.startsWith('E') ? (REASONS[code] ?? code) : message;
}
