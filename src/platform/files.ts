import { LimitError, ModelError, RastraError } from '../core/errors.js';
import { LIMITS } from '../core/limits.js';
import { quote } from '../core/quote.js';
import { foldName, type SideFileReader, sideFileCandidates } from '../paths/side-file.js';
import { fileModules, realPathOf, reasonOf } from './node.js';
import { isUrl } from './side-paths.js';

export interface ModelFile {
  name: string;
  bytes: Uint8Array;
  readSideFile: SideFileReader;
  /** The real paths of the model and of each side file read so far. */
  inputs: string[];
}

export interface FileOptions {
  root?: string;
  /** Told the real path of each file that is read. */
  onInput?: (path: string) => void;
}

/** A folder that side files may lie in. */
interface Root {
  /** Absolute, but with the links that the caller named it by. */
  named: string;
  real: string;
}

/** Reads a model file. Its side files must lie in its folder or in `root`, with symbolic links resolved. Node only. */
export async function openModelFile(path: string, { root, onInput }: FileOptions = {}): Promise<ModelFile> {
  const { paths } = fileModules();
  const failure = (what: string) => (error: unknown) => {
    const message = `cannot read ${what}: ${reasonOf(error)}`;
    throw error instanceof LimitError
      ? new LimitError(message)
      : new ModelError(message, 'FILE_ACCESS', { cause: error });
  };
  const modelFailure = failure(quote(String(path)));
  const realPath = await realPathOf(path).catch(modelFailure);
  const bytes = await readRegularFile(realPath).catch(modelFailure);

  const rootAt = async (folder: string) => ({ real: await realPathOf(folder), named: paths.resolve(folder) });
  const roots = [await rootAt(paths.dirname(path)).catch(modelFailure)];
  if (root !== undefined) roots.push(await rootAt(root).catch(failure(`the root folder ${quote(String(root))}`)));
  const inputs: string[] = [];
  const noteInput = (input: string) => {
    inputs.push(input);
    onInput?.(input);
  };
  noteInput(realPath);
  const sideFiles = new ConfinedFolder(roots, noteInput);
  return { name: paths.basename(path), bytes, inputs, readSideFile: (written) => sideFiles.read(written) };
}

/** Checked before it is opened: opening a pipe would wait for ever, and a device may never end. */
export async function readRegularFile(path: string): Promise<Uint8Array> {
  const { fs } = fileModules();
  const stats = await fs.stat(path);
  if (!stats.isFile()) throw new Error(stats.isDirectory() ? 'it is a folder' : 'it is not a regular file');
  if (stats.size > LIMITS.fileBytes)
    throw new LimitError(`it has ${stats.size} bytes; the limit is ${LIMITS.fileBytes}`);
  const { buffer, byteOffset, length } = await fs.readFile(path);
  return new Uint8Array(buffer, byteOffset, length);
}

export function isWithin(folder: string, path: string): boolean {
  const { sep } = fileModules().paths;
  return (path + sep).startsWith(folder.endsWith(sep) ? folder : folder + sep);
}

/** Finds a model's side files. A path that leads out of the roots is never looked up, so a model cannot probe for files. */
class ConfinedFolder {
  /** The model's own folder is first. */
  readonly #roots: readonly Root[];
  readonly #noteInput: (path: string) => void;
  /** By real path, so that many names for one file do not make many copies. */
  readonly #contents = new Map<string, Promise<Uint8Array>>();
  /** For each folder, its entries by their folded names. */
  readonly #listings = new Map<string, Map<string, string>>();

  constructor(roots: readonly Root[], noteInput: (path: string) => void) {
    this.#roots = roots;
    this.#noteInput = noteInput;
  }

  /** The first file that `written` may mean and that can be read. */
  async read(written: string): Promise<Uint8Array> {
    let problem: unknown;
    for (const place of this.#placesFor(written)) {
      try {
        const path = await this.#locate(place);
        if (path) return await this.#readOnce(path);
      } catch (error) {
        problem ??= error;
      }
    }
    if (problem instanceof RastraError) throw problem;
    const missing = isUrl(written)
      ? 'it is a URL, and a model may not use the network or leave its folder'
      : 'file not found';
    throw new ModelError(problem ? reasonOf(problem) : missing, 'FILE_ACCESS');
  }

  #placesFor(written: string): string[] {
    const { paths } = fileModules();
    const [folder, root] = this.#roots;
    const candidates = sideFileCandidates(written);
    const inFolder = candidates.map((candidate) => this.#underRealRoot(paths.resolve(folder.real, candidate)));
    if (!root) return inFolder;
    const inRoot = candidates.map((candidate) => paths.resolve(root.real, candidate));
    return [...inFolder, ...inRoot.filter((path) => isWithin(root.real, path))];
  }

  /** An absolute path may lead into a root through the same links that the caller named it by. */
  #underRealRoot(path: string): string {
    const { paths } = fileModules();
    if (this.#roots.some(({ real }) => isWithin(real, path))) return path;
    const root = this.#roots.find(({ named }) => isWithin(named, path));
    return root ? paths.join(root.real, paths.relative(root.named, path)) : path;
  }

  /** The real path, found a part at a time so that each may differ in letter case and each link is checked. */
  async #locate(path: string): Promise<string | undefined> {
    const { paths } = fileModules();
    let current = this.#rootOf(path);
    for (const part of paths.relative(current, path).split(paths.sep)) {
      const lookUp = (name: string) => realPathOf(paths.join(current, name)).catch(() => undefined);
      const real = (await lookUp(part)) ?? (await lookUp((await this.#list(current)).get(foldName(part)) ?? part));
      if (!real) return undefined;
      this.#rootOf(real);
      current = real;
    }
    return current;
  }

  /** Throws if the path is in none. */
  #rootOf(path: string): string {
    const root = this.#roots.find(({ real }) => isWithin(real, path));
    if (root) return root.real;
    const where = this.#roots.length > 1 ? "the model's folder and the root" : "the model's folder";
    throw new ModelError(
      `it is outside ${where}; to allow it, name a wider folder with --root (the root option)`,
      'FILE_ACCESS',
    );
  }

  async #list(folder: string): Promise<Map<string, string>> {
    let listing = this.#listings.get(folder);
    if (!listing) {
      const names = await fileModules()
        .fs.readdir(folder)
        .catch(() => []);
      listing = new Map(names.sort().map((name) => [foldName(name), name]));
      this.#listings.set(folder, listing);
    }
    return listing;
  }

  #readOnce(path: string): Promise<Uint8Array> {
    let bytes = this.#contents.get(path);
    if (!bytes) {
      bytes = readRegularFile(path);
      this.#contents.set(path, bytes);
      this.#noteInput(path);
    }
    return bytes;
  }
}
