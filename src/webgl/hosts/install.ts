import { invalid } from '../../core/validate.js';
import { isBrowser } from './browser/install.js';
import * as classes from './interfaces.js';
import { contextOptions, type InstallOptions, installed } from './options.js';
import { defineGlobal } from './patch.js';

let isPatched = false;

/** A later call changes the options that it names, for the contexts that are made after it. */
export function installWith(patch: () => void, options: InstallOptions = {}): void {
  const { threads = installed.options.threads, timeLimit = installed.options.timeLimit } = options;
  const { force = installed.force, folder = installed.folder } = options;
  if (folder !== undefined && (typeof folder !== 'string' || !folder)) throw invalid('folder', 'a path', folder);
  Object.assign(installed, { options: contextOptions({ threads, timeLimit }), force: Boolean(force), folder });
  for (const [name, ours] of Object.entries(classes)) {
    const theirs = Reflect.get(globalThis, name);
    if (theirs === ours) continue;
    // The browser's own contexts may still be about, so its classes stay, and count rastra's objects as theirs too.
    if (typeof theirs === 'function') widenInstanceOf(theirs, ours);
    if (!theirs || installed.force || !isBrowser()) defineGlobal(name, ours);
  }
  if (!isPatched) patch();
  isPatched = true;
}

function widenInstanceOf(theirs: object, ours: object): void {
  const isInstance = Function.prototype[Symbol.hasInstance];
  Object.defineProperty(theirs, Symbol.hasInstance, {
    configurable: true,
    value(this: object, value: unknown) {
      return isInstance.call(this, value) || (this === theirs && isInstance.call(ours, value));
    },
  });
}
