import { ArgumentError } from '../../core/errors.js';
import { LIMITS } from '../../core/limits.js';
import type { ContextOptions } from '../host.js';

export interface CanvasOptions {
  /** How many threads draw, the calling one included. By default `'auto'`: one for each core. */
  threads?: number | 'auto' | undefined;
  /** Seconds that the work between two pictures may take before the context is lost. By default 30. */
  timeLimit?: number | undefined;
}

export interface InstallOptions extends CanvasOptions {
  /** Gives rastra's context even where the browser has one of its own. */
  force?: boolean | undefined;
  /** In Node, the one folder whose models and images can be loaded. */
  folder?: string | undefined;
}

export function contextOptions({ threads = 'auto', timeLimit = 30 }: CanvasOptions = {}): ContextOptions {
  if (threads !== 'auto' && !(Number.isInteger(threads) && threads >= 1 && threads <= LIMITS.threads)) {
    throw new ArgumentError(`threads must be "auto" or a whole number from 1 to ${LIMITS.threads}, not ${threads}`);
  }
  if (typeof timeLimit !== 'number' || !(timeLimit > 0)) {
    throw new ArgumentError(`timeLimit must be a number of seconds above 0, or Infinity, not ${timeLimit}`);
  }
  return { backend: 'wasm', threads, timeLimit };
}

/** What the calls of `install` have asked for. The patches that the first call made read it. */
export const installed = { force: false, folder: undefined as string | undefined, options: contextOptions() };
