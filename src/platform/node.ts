import { ArgumentError } from '../core/errors.js';

/** Node's file modules. They are not imported, so that the code that uses them also bundles for browsers. */
export function fileModules() {
  if (!globalThis.process?.getBuiltinModule) {
    throw new ArgumentError('files can be opened by path only in Node 20.19 or later; pass their bytes instead');
  }
  return { fs: process.getBuiltinModule('node:fs/promises'), paths: process.getBuiltinModule('node:path') };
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
