import { accessSync, constants, existsSync, lstatSync, statSync } from 'node:fs';
import { writeError } from '../platform/output.js';
import { markOf } from './mark.js';

/** Which existing files the command may replace or remove. */
export class OverwriteRule {
  readonly #force: boolean;
  /** By device and inode, since links and letter case give one file many names. */
  readonly #inputs = new Set<string>();
  readonly #outputs = new Set<string>();

  constructor(force: boolean) {
    this.#force = force;
  }

  addInput(path: string): void {
    if (existsSync(path)) this.#inputs.add(identity(path));
  }

  /** For a file that this run has written, which no later model may replace. */
  addOutput(path: string): void {
    if (statSync(path, { throwIfNoEntry: false })?.isFile()) this.#outputs.add(identity(path));
  }

  /** Throws if something at `path` must be kept. `isNamed` is for a path that the user gave in full. */
  check(path: string, isNamed: boolean): void {
    try {
      const reason = this.#reasonToKeep(path, isNamed);
      if (reason) throw new Error(`${reason}; choose another name with -o, or replace the file with --force`);
    } catch (cause) {
      throw writeError(path, cause);
    }
  }

  /** Whether `path` is a frame from an earlier run, that nothing protects. Not even `--force` removes anything else. */
  mayRemove(path: string): boolean {
    try {
      return lstatSync(path).isFile() && markOf(path) === 'frame' && !this.#reasonToKeep(path, false);
    } catch {
      return false;
    }
  }

  #reasonToKeep(path: string, isNamed: boolean): string | undefined {
    if (!lstatSync(path, { throwIfNoEntry: false })) return undefined;
    // Undefined for a link that leads nowhere.
    const stats = statSync(path, { throwIfNoEntry: false });
    if (stats?.isDirectory()) throw new Error('it is a folder');
    if (this.#force) return undefined;
    if (stats && this.#inputs.has(identity(path))) return 'it is one of the input files';
    if (stats && this.#outputs.has(identity(path))) return 'it has just been written for another model';
    if (stats && isReadOnly(path, stats.mode)) return 'it is read-only';
    if (isNamed || (stats?.isFile() && markOf(path))) return undefined;
    return "it is not marked as a picture by rastra, and may be a model's input";
  }
}

function identity(path: string): string {
  const { dev, ino } = statSync(path, { bigint: true });
  return `${dev}:${ino}`;
}

/** A rename would replace such a file all the same. The mode is looked at because root has access to everything. */
function isReadOnly(path: string, mode: number): boolean {
  try {
    accessSync(path, constants.W_OK);
    return (mode & constants.S_IWUSR) === 0;
  } catch {
    return true;
  }
}
