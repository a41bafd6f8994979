import { existsSync, mkdirSync, renameSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { basename, dirname } from 'node:path';
import { RastraError } from '../core/errors.js';
import { quote } from '../core/quote.js';
import { realPathOf, reasonOf } from './node.js';

interface Change {
  /** As the caller named it. */
  path: string;
  /** With symbolic links resolved. */
  destination: string;
  /** The file beside the destination in which the new contents wait. Without one, the destination is removed. */
  staged?: string;
}

/** Files that appear whole and together, or not at all. Until then they wait on disk under other names. Node only. */
export class OutputFiles {
  #changes: Change[] = [];

  /** Makes the folder if need be. A pipe or a device cannot be replaced, and is written at once. */
  async add(path: string, bytes: Uint8Array): Promise<void> {
    try {
      // Windows refuses to make a drive's root, even with `recursive`.
      if (!existsSync(dirname(path))) mkdirSync(dirname(path), { recursive: true });
      const existing = statSync(path, { throwIfNoEntry: false });
      if (existing && !existing.isFile()) return await writeFile(path, bytes);
      const destination = existing ? await realPathOf(path) : path;
      const staged = temporaryName(destination, 'tmp');
      this.#changes.push({ path, destination, staged });
      // Synchronous, or `discard` could run before the file is there.
      writeFileSync(staged, bytes, { flag: 'wx', mode: existing && existing.mode & 0o777 });
    } catch (cause) {
      throw writeError(path, cause);
    }
  }

  /** Has `commit` remove a file too. */
  remove(path: string): void {
    this.#changes.push({ path, destination: path });
  }

  /** Gives the files their names, or on failure restores the old ones. Synchronous, so that no signal is heard half way. */
  commit(): void {
    const undoSteps: (() => void)[] = [];
    const backups: string[] = [];
    for (const { path, destination, staged } of this.#changes) {
      try {
        const old = statSync(destination, { throwIfNoEntry: false });
        // One rename replaces a lone file, which is then never absent. On Windows it cannot replace a read-only one.
        const needsBackup = old && (this.#changes.length > 1 || !staged || !(old.mode & 0o200));
        if (needsBackup) {
          const backup = temporaryName(destination, 'old');
          renameSync(destination, backup);
          backups.push(backup);
          undoSteps.push(() => renameSync(backup, destination));
        }
        if (staged) renameSync(staged, destination);
        if (!old) undoSteps.push(() => rmSync(destination, { force: true }));
      } catch (cause) {
        const isUndone = attemptAll(undoSteps.reverse());
        throw writeError(path, cause, isUndone ? '' : '; old files that could not be put back are named .rastra-*.old');
      }
    }
    this.#changes = [];
    removeAll(backups);
  }

  /** Removes what was not committed. Synchronous, for a process that is being stopped. */
  discard(): void {
    removeAll(this.#changes.splice(0).flatMap(({ staged }) => staged ?? []));
  }
}

export function writeError(path: string, cause: unknown, note = ''): RastraError {
  return new RastraError('FILE_ACCESS', `cannot write ${quote(path)}: ${reasonOf(cause)}${note}`, { cause });
}

/** A hidden name beside `path`, with the end of its own. `join` would misread a `..` that follows a link. */
function temporaryName(path: string, extension: string): string {
  const name = basename(path);
  return `${path.slice(0, -name.length)}.rastra-${Math.random().toString(36).slice(2)}-${name.slice(-40)}.${extension}`;
}

/** A temporary file that cannot be removed changes nothing of the result. */
function removeAll(paths: string[]): void {
  attemptAll(paths.map((path) => () => rmSync(path, { force: true })));
}

/** Goes on after a step that throws, and returns whether none did. */
function attemptAll(steps: (() => void)[]): boolean {
  let allDone = true;
  for (const step of steps) {
    try {
      step();
    } catch {
      allDone = false;
    }
  }
  return allDone;
}
