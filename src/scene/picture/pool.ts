// What a pool is to its users. Only the entries for Node have one to give.

import { ArgumentError } from '../../core/errors.js';
import type { Source } from '../source.js';
import type { RenderModel } from './index.js';

export interface RenderPoolOptions {
  /** How many jobs may run at once, each on a thread of its own. By default one for each core, up to 4. */
  workers?: number;
  /** How many more may wait. By default 64. */
  queue?: number;
  /** Bytes of JavaScript objects that a worker may hold; typed arrays are not counted. By default Node's own limit. */
  maxHeap?: number;
}

export interface RenderPool {
  /** As `renderModel`, but on a worker, where `signal` stops the job at any point. */
  renderModel: RenderModel<Source>;
  /** How many jobs hold a worker, and how many wait for one. */
  readonly running: number;
  readonly waiting: number;
  /** Fails all jobs, and resolves when the workers have ended. */
  dispose(): Promise<void>;
}

/** Draws and encodes pictures off the main thread. Node only. */
export function createRenderPool(_options?: RenderPoolOptions): RenderPool {
  throw new ArgumentError(
    'createRenderPool needs the Node build of rastra/scene; in a browser, call renderModel in a Worker',
  );
}
