import { existsSync, realpathSync, statSync } from 'node:fs';
import { dirname, join, resolve, sep } from 'node:path';
import { foldName } from '../platform/side-paths.js';

/** The files that a run has read, may yet read or knows to be a model's, none of which a picture may replace. */
export class Inputs {
  /** By device and inode, since links and letter case give one file many names. */
  readonly #files = new Set<string>();
  readonly #names = new Set<string>();
  /** Where side files can come from: real paths with a final separator. */
  readonly #folders: string[];

  constructor(models: string[], root: string | undefined) {
    const present = models.filter((model) => existsSync(model));
    for (const model of present) this.add(model);
    const folders = present.flatMap((model) => [dirname(model), dirname(realpathSync(model))]);
    this.#folders = [...new Set([...folders, ...(root && existsSync(root) ? [root] : [])])].map((path) =>
      join(realpathSync(path), sep),
    );
  }

  add(path: string): void {
    if (existsSync(path)) this.#files.add(identity(path));
  }

  /** For an absolute path that a model chose, and that must not be looked up: it could name a network share. */
  addName(path: string): void {
    this.#names.add(foldName(path));
  }

  includes(path: string): boolean {
    if (!existsSync(path)) return false;
    const names = [resolve(path), realpathSync(path)].map(foldName);
    return this.#files.has(identity(path)) || names.some((name) => this.#names.has(name));
  }

  mayInclude(path: string): boolean {
    if (!existsSync(path)) return false;
    const real = realpathSync(path);
    // A file with another hard link may be in one of the folders under that name.
    return statSync(real).nlink > 1 || this.#folders.some((folder) => real.startsWith(folder));
  }
}

function identity(path: string): string {
  const { dev, ino } = statSync(path, { bigint: true });
  return `${dev}:${ino}`;
}
