import type { Extension } from '../feature.js';
import { IMAGE_EXTENSIONS } from '../images/index.js';
import { loseContext } from './lose-context.js';

export const EXTENSIONS: readonly Extension[] = [loseContext, ...IMAGE_EXTENSIONS];
