import { existsSync, realpathSync, statSync } from 'node:fs';
import { dirname, join, sep } from 'node:path';

/** The files that a run has read or may yet read, none of which a picture may replace. */
export class Inputs {
  /** By device and inode, since links and letter case give one file many names. */
  readonly #files = new Map<string, string>();
  /** Where side files can come from: real paths with a final separator. */
  readonly #folders: string[];

  constructor(models: string[], root: string | undefined) {
    const present = models.filter((model) => existsSync(model));
    for (const model of present) this.add(model);
    const folders = present.flatMap((model) => [dirname(model), dirname(realpathSync(model))]);
    this.#folders = [...new Set([...folders, ...(root ? [root] : [])])].map((path) => join(realpathSync(path), sep));
  }

  add(path: string): void {
    if (existsSync(path)) this.#files.set(identity(path), path);
  }

  /** The input that `path` is, if any. */
  matching(path: string): string[] {
    const input = existsSync(path) && this.#files.get(identity(path));
    return input ? [input] : [];
  }

  mayInclude(path: string): boolean {
    if (!existsSync(path)) return false;
    const real = realpathSync(path);
    return this.#folders.some((folder) => real.startsWith(folder));
  }
}

function identity(path: string): string {
  const { dev, ino } = statSync(path, { bigint: true });
  return `${dev}:${ino}`;
}
