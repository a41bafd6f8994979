// WebGL's checks that a shader would run on the least GPU. They come with its rules, so the pipeline need not carry them.

import { checkMinimalIndex, checkMinimalLoop } from './check/minimal.js';
import { checkPacking } from './link/packing.js';

export const PORTABILITY = { checkMinimalIndex, checkMinimalLoop, checkPacking };

export type Portability = typeof PORTABILITY;
