import { mkdirSync, mkdtempSync, readdirSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { onTestFinished } from 'vitest';

/** Makes a folder for one test, in which each file holds its own path. Gives a function from paths in it to full ones. */
export function scratchFolder(...files) {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), 'rastra-')));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  for (const file of files) {
    mkdirSync(dirname(join(folder, file)), { recursive: true });
    writeFileSync(join(folder, file), file);
  }
  return (path = '') => join(folder, path);
}

/** Each file of a folder, hidden ones too, by its name, as text with a character for each byte. */
export function contentsOf(folder) {
  return Object.fromEntries(readdirSync(folder).map((name) => [name, readFileSync(join(folder, name), 'latin1')]));
}
