// The `rastra/webgl` entry.

import { installInBrowser, isBrowser } from './hosts/browser/install.js';
import { installInNode } from './hosts/headless/install.js';
import { installWith } from './hosts/install.js';
import type { InstallOptions } from './hosts/options.js';

export * from './exports.js';
export { createContext as default } from './exports.js';

/** Makes canvases give rastra's WebGL: those of a page, a worker, jsdom or happy-dom, or in plain Node its own. */
export function install(options?: InstallOptions): void {
  installWith(isBrowser() ? installInBrowser : installInNode, options);
}
