import { isBrowser } from './browser/install.js';
import * as classes from './interfaces.js';
import { contextOptions, type InstallOptions, installed } from './options.js';
import { defineGlobal } from './patch.js';

let isPatched = false;

/** A later call changes the options of the contexts that are made after it. */
export function installWith(patch: () => void, options: InstallOptions = {}): void {
  installed.options = contextOptions(options);
  installed.force = Boolean(options.force);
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
