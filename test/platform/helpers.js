import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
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
