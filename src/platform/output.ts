import { RastraError } from '../core/errors.js';
import { quote } from '../core/quote.js';
import { fileModules, reasonOf } from './node.js';

interface StagedFile {
  /** As the caller named it. */
  path: string;
  /** With symbolic links resolved. */
  destination: string;
  /** Where the contents wait: a file beside the destination, or for a pipe or a device, which cannot be replaced, memory. */
  contents: string | Uint8Array;
}

/** Files that appear whole and together, or not at all. Until then they wait on disk under other names. Node only. */
export class OutputFiles {
  #staged: StagedFile[] = [];

  get paths(): string[] {
    return this.#staged.map(({ path }) => path);
  }

  /** Makes the folder if need be. */
  async add(path: string, bytes: Uint8Array): Promise<void> {
    const { fs, paths } = fileModules();
    await writing(path, async () => {
      await fs.mkdir(paths.dirname(path), { recursive: true });
      const existing = await fs.stat(path).catch(() => undefined);
      if (existing?.isDirectory()) throw new Error('it is a folder');
      if (existing && !existing.isFile()) {
        this.#staged.push({ path, destination: path, contents: bytes });
        return;
      }
      const destination = existing ? await fs.realpath(path) : path;
      const name = `.rastra-${process.pid}-${Math.random().toString(36).slice(2)}.tmp`;
      const contents = paths.join(paths.dirname(destination), name);
      this.#staged.push({ path, destination, contents });
      await fs.writeFile(contents, bytes, { flag: 'wx', mode: existing && existing.mode & 0o777 });
    });
  }

  /** Gives the files their names, unless one of those is an input. */
  async commit(isInput: (path: string) => boolean): Promise<void> {
    const { fs } = fileModules();
    const clash = this.paths.find(isInput);
    if (clash) throw new RastraError('FILE_ACCESS', `cannot write ${quote(clash)}: it is one of the input files`);
    for (const { path, destination, contents } of this.#staged) {
      await writing(path, () =>
        typeof contents === 'string' ? fs.rename(contents, destination) : fs.writeFile(destination, contents),
      );
    }
    this.#staged = [];
  }

  /** Removes what was not committed. Synchronous, for a process that is being stopped. */
  discard(): void {
    const { rmSync } = process.getBuiltinModule('node:fs');
    for (const { contents } of this.#staged.splice(0))
      if (typeof contents === 'string') rmSync(contents, { force: true });
  }
}

async function writing(path: string, work: () => Promise<void>): Promise<void> {
  try {
    await work();
  } catch (cause) {
    throw new RastraError('FILE_ACCESS', `cannot write ${quote(String(path))}: ${reasonOf(cause)}`, { cause });
  }
}
