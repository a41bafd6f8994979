import { ArgumentError } from '../core/errors.js';
import { quote } from '../core/quote.js';

/** Node's file modules. They are not imported, so that the code that uses them also bundles for browsers. */
export function fileModules() {
  if (!globalThis.process?.getBuiltinModule) {
    throw new ArgumentError('files can be opened by path only in Node 20.19 or later; pass their bytes instead');
  }
  return { fs: process.getBuiltinModule('node:fs/promises'), paths: process.getBuiltinModule('node:path') };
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
  if (typeof globalThis.process?.getBuiltinModule === 'function') return undefined;
  const base = globalThis.document?.baseURI ?? globalThis.location?.href;
  return URL.canParse(path, base) ? new URL(path, base).href : undefined;
}

const REASONS: Record<string, string> = {
  ENOENT: 'file not found',
  ENOTDIR: 'a part of the path is not a folder',
  EEXIST: 'a part of the path is not a folder',
  EACCES: 'permission denied',
  EPERM: 'permission denied',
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
