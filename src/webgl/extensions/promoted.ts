// Extensions of WebGL 1 that only unlock what WebGL 2 always has.

import { stateParameters } from '../calls/state.js';
import { vertexArrayFeature } from '../calls/vertex-arrays.js';
import { GL } from '../constants.js';
import type { Extension } from '../feature.js';

export const PROMOTED: readonly Extension[] = [
  { name: 'EXT_blend_minmax', version: 1, constants: { MIN_EXT: GL.MIN, MAX_EXT: GL.MAX } },
  { name: 'EXT_frag_depth', version: 1, shaderExtension: 'GL_EXT_frag_depth' },
  { name: 'EXT_shader_texture_lod', version: 1, shaderExtension: 'GL_EXT_shader_texture_lod' },
  { name: 'OES_element_index_uint', version: 1 },
  {
    name: 'OES_standard_derivatives',
    version: 1,
    shaderExtension: 'GL_OES_standard_derivatives',
    constants: { FRAGMENT_SHADER_DERIVATIVE_HINT_OES: GL.FRAGMENT_SHADER_DERIVATIVE_HINT },
    parameters: stateParameters({ [GL.FRAGMENT_SHADER_DERIVATIVE_HINT]: 'derivativeHint' }),
  },
  {
    name: 'OES_vertex_array_object',
    constants: { VERTEX_ARRAY_BINDING_OES: GL.VERTEX_ARRAY_BINDING },
    ...vertexArrayFeature(1, 'OES'),
  },
];
