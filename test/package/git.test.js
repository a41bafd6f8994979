// npm clones the last commit, installs its development dependencies and builds it, all outside the checkout.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { describe } from 'vitest';
import { skipSuite } from '../support/skip.js';
import { CHECKOUT, useProject } from './project.js';
import { itDrawsEverywhere } from './uses.js';

const NAME = 'the package, installed from a git URL';

if (existsSync(join(CHECKOUT, '.git'))) {
  describe(NAME, () => {
    const url = `git+${pathToFileURL(join(CHECKOUT, '.'))}`;
    itDrawsEverywhere(useProject(({ run }) => run('npm', 'install', url, '--prefer-offline', '--no-audit')));
  });
} else skipSuite(NAME, 'this copy has no .git folder');
