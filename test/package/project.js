// A user's project: a copy of app/, where none of the checkout's dependencies can be found.
import { execFile } from 'node:child_process';
import { cpSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { afterAll, beforeAll } from 'vitest';

export const CHECKOUT = fileURLToPath(new URL('../..', import.meta.url));

/** The path of a program among the checkout's dependencies. */
export const tool = (name) => join(CHECKOUT, 'node_modules/.bin', name);

/** A project for the length of a suite, into which `install` puts rastra. */
export function useProject(install) {
  let folder;
  // Vitest's NODE_ENV would turn a production build into a development one.
  const env = { ...process.env, NODE_ENV: undefined, NO_COLOR: '1' };
  const project = {
    path: (...segments) => join(folder, ...segments),
    read: (...segments) => readFileSync(project.path(...segments)),
    write: (name, content) => writeFileSync(project.path(name), content),
    /** Resolves to `{ stdout, stderr }`. */
    run: (command, ...args) =>
      promisify(execFile)(command, args, { cwd: folder, env }).catch((error) => {
        throw new Error(`${error.message}\n${error.stdout}`);
      }),
  };
  beforeAll(async () => {
    folder = mkdtempSync(join(tmpdir(), 'rastra-package-'));
    cpSync(new URL('app', import.meta.url), folder, { recursive: true });
    project.write('package.json', '{ "type": "module" }');
    await install(project);
  }, 600_000);
  afterAll(() => rmSync(folder, { recursive: true, force: true }));
  return project;
}
