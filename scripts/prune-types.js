// TypeScript declares every source file. This deletes the declarations that no entry's types lead to.
import { readdirSync, readFileSync, rmdirSync, rmSync, statSync } from 'node:fs';
import { dirname, resolve } from 'node:path';

const FOLDER = 'dist/types';
const RELATIVE_IMPORT = /(?:from |import ?\(?)["'](\.[^"']+)\.js["']/g;

const { exports } = JSON.parse(readFileSync('package.json', 'utf8'));
const reached = new Set(Object.values(exports).flatMap(({ types }) => (types ? resolve(types) : [])));
for (const file of reached) {
  for (const [, path] of readFileSync(file, 'utf8').matchAll(RELATIVE_IMPORT)) {
    reached.add(resolve(dirname(file), `${path}.d.ts`));
  }
}

// A folder comes after what it holds.
for (const name of readdirSync(FOLDER, { recursive: true }).sort().reverse()) {
  const path = resolve(FOLDER, name);
  if (statSync(path).isDirectory()) {
    if (readdirSync(path).length === 0) rmdirSync(path);
  } else if (!reached.has(path)) rmSync(path);
}
