// `rastra/scene` as CommonJS. Its pools run the ES modules, which lie one folder up.

import { dirname, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import type * as scene from '../scene/index.js';
import { NodeRenderPool } from './render-pool.js';

export * from '../scene/index.js';

export const createRenderPool: typeof scene.createRenderPool = (options) =>
  new NodeRenderPool(pathToFileURL(join(dirname(__dirname), 'scene.js')).href, options);
