import type { Feature } from '../feature.js';
import { IMAGE_FEATURES } from '../images/index.js';
import { attributes, attributes2 } from './attributes.js';
import { blending } from './blending.js';
import { buffers, buffers2 } from './buffers.js';
import { contextBasics } from './context.js';
import { draws, draws2 } from './draws.js';
import { extensionAccess } from './extensions.js';
import { transformFeedback } from './feedback.js';
import { limits, limits2 } from './limits.js';
import { programs, programs2 } from './programs.js';
import { queries } from './queries.js';
import { shaders } from './shaders.js';
import { fixedState, fixedState2 } from './state.js';
import { stencil } from './stencil.js';
import { syncs } from './syncs.js';
import { uniformBlocks } from './uniform-blocks.js';
import { uniforms, uniforms1, uniforms2 } from './uniforms.js';
import { vertexArrayFeature } from './vertex-arrays.js';

export const FEATURES: readonly Feature[] = [
  contextBasics,
  extensionAccess,
  limits,
  limits2,
  fixedState,
  fixedState2,
  blending,
  stencil,
  buffers,
  buffers2,
  attributes,
  attributes2,
  vertexArrayFeature(2, ''),
  shaders,
  programs,
  programs2,
  uniforms,
  uniforms1,
  uniforms2,
  uniformBlocks,
  draws,
  draws2,
  transformFeedback,
  queries,
  syncs,
  ...IMAGE_FEATURES,
];
