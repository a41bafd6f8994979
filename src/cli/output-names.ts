import { existsSync, readdirSync, statSync } from 'node:fs';
import { dirname, extname, join, parse } from 'node:path';
import { foldName } from '../paths/side-file.js';
import { fileNameOf } from '../platform/remote.js';
import { parseUrl } from '../platform/side-paths.js';
import type { PictureFormat } from '../scene/picture/encode.js';

export type OutputFormat = PictureFormat | 'gif';

const EXTENSIONS: Record<string, OutputFormat> = { png: 'png', jpg: 'jpeg', jpeg: 'jpeg', webp: 'webp', gif: 'gif' };

/** What `-o` takes for stdout. */
export const STDOUT = '-';

/** From a word such as `jpg`, or a file's name that ends in it. */
export function formatNamed(text: string): OutputFormat | undefined {
  const word = text.slice(text.lastIndexOf('.') + 1).toLowerCase();
  return Object.hasOwn(EXTENSIONS, word) ? EXTENSIONS[word] : undefined;
}

/** `out.png` and `-top` give `out-top.png`. */
export function withSuffix(path: string, suffix: string, extension = path.slice(path.lastIndexOf('.') + 1)): string {
  return `${path.slice(0, path.lastIndexOf('.'))}${suffix}.${extension}`;
}

export function isFolder(path: string): boolean {
  return existsSync(path) && statSync(path).isDirectory();
}

/** Sorted. What cannot be listed has none. */
export function namesIn(folder: string): string[] {
  try {
    return readdirSync(folder).sort();
  } catch {
    return [];
  }
}

export function isWebAddress(text: string): boolean {
  return /^https?:\/\//i.test(text) && parseUrl(text) !== undefined;
}

/** Whether `-o` means a folder, which need not exist yet. */
export function isFolderName(output: string): boolean {
  if (output === STDOUT) return false;
  return (
    /[\\/]$/.test(output) ||
    isFolder(output) ||
    (!existsSync(output) && extname(output) === '' && !(output.includes('.') && formatNamed(output)))
  );
}

/** A path for each model's picture. No two are the same, even where letter case is ignored. */
export function outputNames(models: string[], output: string | undefined, format: OutputFormat = 'png'): string[] {
  const inFolder = output !== undefined && isFolderName(output);
  if (output !== undefined && !inFolder && models.length === 1) return [output];

  const extension = format === 'jpeg' ? 'jpg' : format;
  const taken = new Set<string>();
  return models.map((model) => {
    const file = isWebAddress(model) ? fileNameOf(new URL(model)) : model;
    const stem = parse(file.replace(/\.gz$/i, '')).name || 'model';
    let name = stem;
    for (let copy = 2; taken.has(foldName(name)); copy++) name = `${stem}-${copy}`;
    taken.add(foldName(name));
    // Not plain NAME.png, which is what a model's texture is often called.
    if (output === undefined) return `${name}.render.${extension}`;
    return inFolder ? join(output, `${name}.${extension}`) : withSuffix(output, `-${name}`);
  });
}

/** `spin.png` gives `spin-0000.png` and on. Four digits hold every frame, so that names sort. */
export function frameName(output: string, index: number): string {
  return withSuffix(output, `-${String(index).padStart(4, '0')}`);
}

/** The names of `output`'s frames, from `first` on, that are taken. */
export function existingFrames(output: string, first: number): string[] {
  // Only the numbers come from the listing: whether letter case matters is the file system's to say.
  const numbers = new Set(namesIn(dirname(output)).map((name) => Number(/-(\d{4})\.\w+$/.exec(name)?.[1])));
  return [...numbers]
    .filter((index) => index >= first)
    .map((index) => frameName(output, index))
    .filter((path) => existsSync(path));
}
