import { existsSync, statSync } from 'node:fs';
import { extname, join, parse } from 'node:path';

export function isFolder(path: string): boolean {
  return existsSync(path) && statSync(path).isDirectory();
}

/** Whether `-o` means a folder, which need not exist yet. */
export function isFolderName(output: string): boolean {
  return (
    /[\\/]$/.test(output) ||
    isFolder(output) ||
    (!existsSync(output) && extname(output) === '' && !/\.png$/i.test(output))
  );
}

/** A path for each model's picture. No two are the same, even where letter case is ignored. */
export function outputNames(models: string[], output: string | undefined): string[] {
  const inFolder = output !== undefined && isFolderName(output);
  if (output !== undefined && !inFolder && models.length === 1) return [output];

  const taken = new Set<string>();
  return models.map((model) => {
    const stem = parse(model).name;
    let name = stem;
    for (let copy = 2; taken.has(name.normalize().toLowerCase()); copy++) name = `${stem}-${copy}`;
    taken.add(name.normalize().toLowerCase());
    // Not plain NAME.png, which is what a model's texture is often called.
    if (output === undefined) return `${name}.render.png`;
    return inFolder ? join(output, `${name}.png`) : `${output.slice(0, -'.png'.length)}-${name}.png`;
  });
}
