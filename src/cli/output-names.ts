import { existsSync, readdirSync, statSync } from 'node:fs';
import { dirname, extname, join, parse } from 'node:path';
import { fileNameOf } from '../platform/remote.js';
import { parseUrl } from '../platform/side-paths.js';

export type Format = 'png' | 'gif';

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
  return (
    /[\\/]$/.test(output) ||
    isFolder(output) ||
    (!existsSync(output) && extname(output) === '' && !/\.(png|gif)$/i.test(output))
  );
}

/** A path for each model's picture. No two are the same, even where letter case is ignored. */
export function outputNames(models: string[], output: string | undefined, format: Format = 'png'): string[] {
  const inFolder = output !== undefined && isFolderName(output);
  if (output !== undefined && !inFolder && models.length === 1) return [output];

  const taken = new Set<string>();
  return models.map((model) => {
    const stem = parse(isWebAddress(model) ? fileNameOf(new URL(model)) : model).name || 'model';
    let name = stem;
    for (let copy = 2; taken.has(name.normalize().toLowerCase()); copy++) name = `${stem}-${copy}`;
    taken.add(name.normalize().toLowerCase());
    // Not plain NAME.png, which is what a model's texture is often called.
    if (output === undefined) return `${name}.render.${format}`;
    return inFolder ? join(output, `${name}.${format}`) : `${output.slice(0, -'.png'.length)}-${name}.${format}`;
  });
}

/** `spin.png` gives `spin-0000.png` and on. Four digits hold every frame, so that names sort. */
export function frameName(output: string, index: number): string {
  return output.replace(/\.png$/i, (extension) => `-${String(index).padStart(4, '0')}${extension}`);
}

/** The names of `output`'s frames, from `first` on, that are taken. */
export function existingFrames(output: string, first: number): string[] {
  // Only the numbers come from the listing: whether letter case matters is the file system's to say.
  const numbers = new Set(namesIn(dirname(output)).map((name) => Number(/-(\d{4})\.png$/i.exec(name)?.[1])));
  return [...numbers]
    .filter((index) => index >= first)
    .map((index) => frameName(output, index))
    .filter((path) => existsSync(path));
}
