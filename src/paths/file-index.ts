import { ModelError } from '../core/errors.js';
import { remember } from '../core/remember.js';
import { decoded, foldName, sideFileCandidates, splitPath } from './side-file.js';

/** What a decoder puts in place of bytes that are not UTF-8. */
const GARBLED = '\uFFFD';

/** A closed set of files, such as an archive's. A path is only ever a key here, so none leads anywhere else. */
export class FileIndex<File> {
  readonly #byPath = new Map<string, File | undefined>();
  readonly #byFoldedPath = new Map<string, File | undefined>();
  /** By the ASCII part of the file's name, which is the same in any code page. */
  readonly #byOutline = new Map<string, { name: string; file: File }[]>();
  readonly #namesakes = new Map<string, File[]>();

  constructor(files: Iterable<readonly [string, File]>) {
    for (const [written, file] of files) {
      const path = resolve(written);
      const name = nameOf(path);
      // Different names can be garbled alike, and then neither may stand for the other.
      const meant = path.includes(GARBLED) && this.#byPath.has(path) ? undefined : file;
      this.#byPath.set(path, meant);
      this.#byFoldedPath.set(foldName(path), meant);
      remember(this.#namesakes, name, () => []).push(file);
      remember(this.#byOutline, outlineOf(name), () => []).push({ name, file });
    }
  }

  /** The file at a path, in any letter case if none matches exactly. */
  at(written: string): File | undefined {
    const path = resolve(written);
    return this.#byPath.get(path) ?? this.#byFoldedPath.get(foldName(path));
  }

  /** The file that the one at `from` means by `written`: in the usual places, or else the only one of that name. */
  find(written: string, from = ''): File | undefined {
    const folder = splitPath(from).slice(0, -1).join('/');
    for (const candidate of sideFileCandidates(written)) {
      const file = this.at(`${folder}/${candidate}`);
      if (file) return file;
    }
    const matches = this.#named(nameOf(written)) ?? this.#named(nameOf(decoded(written))) ?? [];
    if (matches.length < 2) return matches[0];
    throw new ModelError(`it is not at that path, and ${matches.length} files elsewhere have its name`, 'FILE_ACCESS');
  }

  #named(name: string): File[] | undefined {
    if (this.#namesakes.has(name)) return this.#namesakes.get(name);
    const alike = this.#byOutline.get(outlineOf(name)) ?? [];
    const isGarbled = name.includes(GARBLED) || alike[0]?.name.includes(GARBLED);
    return alike.length === 1 && isGarbled ? [alike[0].file] : undefined;
  }
}

const nameOf = (path: string) => foldName(splitPath(path).at(-1) ?? '');
const outlineOf = (name: string) => name.replace(/\P{ASCII}+/gu, GARBLED);

function resolve(path: string): string {
  const parts: string[] = [];
  for (const part of splitPath(path)) {
    if (part === '..' && parts.length > 0 && parts.at(-1) !== '..') parts.pop();
    else parts.push(part);
  }
  return parts.join('/');
}
