// A user's project that has the built package, and those of the checkout's dependencies that it names. Needs dist/.
import { cpSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { PNG } from 'pngjs';
import { readPage } from '../../docs/manual.js';
import { CHECKOUT, useProject } from '../project.js';

/** The second texel would lose its colour if it were ever multiplied by its alpha. */
export const TEXELS = [255, 0, 0, 255, 10, 200, 30, 7];
export const TEXELS_PNG = PNG.sync.write({ width: 2, height: 1, data: Buffer.from(TEXELS) });

/** The code of a named block of the manual's WebGL page. */
export const recipe = (name) => readPage('docs/webgl.md').blocks.find(({ tags }) => tags.name === name).code;

export const useWebglProject = (...dependencies) =>
  useProject(({ path, write }) => {
    cpSync(new URL('runners', import.meta.url), path(), { recursive: true });
    write('texels.png', TEXELS_PNG);
    // A copy, since runners treat a linked package as the user's own source.
    for (const name of ['dist', 'package.json']) {
      cpSync(join(CHECKOUT, name), path('node_modules/rastra', name), { recursive: true });
    }
    for (const name of dependencies) symlinkSync(join(CHECKOUT, 'node_modules', name), path('node_modules', name));
  });
