import type { Extension } from '../feature.js';
import { IMAGE_EXTENSIONS } from '../images/index.js';
import { debugRendererInfo } from './debug-renderer-info.js';
import { instancedArrays } from './instanced-arrays.js';
import { loseContext } from './lose-context.js';
import { multiDrawing } from './multi-draw.js';
import { PROMOTED } from './promoted.js';

export const EXTENSIONS: readonly Extension[] = [
  debugRendererInfo,
  instancedArrays,
  loseContext,
  multiDrawing,
  ...PROMOTED,
  ...IMAGE_EXTENSIONS,
];
