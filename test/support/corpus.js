// The corpus is a folder of other people's models and shaders, which the repository does not carry.
import { resolve } from 'node:path';
import { describe } from 'vitest';
import { skipSuite } from './skip.js';

const folder = process.env.RASTRA_CORPUS;

/** The absolute path of a file or folder in the corpus. For use inside `describeWithCorpus`. */
export function corpusPath(...segments) {
  return resolve(folder, ...segments);
}

/** Like `describe`, but says so and skips without a corpus. `suite` is then not called, so it may list files. */
export function describeWithCorpus(name, suite) {
  if (folder) describe(name, suite);
  else skipSuite(name, '$RASTRA_CORPUS does not name a corpus folder');
}
