// `dist/webgl.global.js`. A browser decodes images itself, so this has none of the codecs.

import { installInBrowser } from './hosts/browser/install.js';
import { installWith } from './hosts/install.js';
import type { InstallOptions } from './hosts/options.js';

export * from './exports.js';
export { createContext as default } from './exports.js';

export const install = (options?: InstallOptions): void => installWith(installInBrowser, options);
