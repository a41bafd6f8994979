// The variables, constants and default precisions that a shader starts with.

import { LIMITS } from '../../core/limits.js';
import { TEXEL_OFFSETS } from '../limits.js';
import { START } from '../source.js';
import { BOOL, FLOAT, INT, structOf, type Type, vectorOf } from '../types.js';
import type { Context } from './context.js';
import type { Variable } from './tree.js';

const VEC4 = vectorOf('float', 4);

const DEPTH_RANGE = structOf(
  'gl_DepthRangeParameters',
  ['near', 'far', 'diff'].map((name) => ({ name, type: FLOAT, precision: 'highp' })),
);

const STAGE_VARIABLES: Record<Context['stage'], [name: string, type: Type, storage: 'in' | 'out'][]> = {
  vertex: [
    ['gl_VertexID', INT, 'in'],
    ['gl_InstanceID', INT, 'in'],
    ['gl_Position', VEC4, 'out'],
    ['gl_PointSize', FLOAT, 'out'],
  ],
  fragment: [
    ['gl_FragCoord', VEC4, 'in'],
    ['gl_FrontFacing', BOOL, 'in'],
    ['gl_PointCoord', vectorOf('float', 2), 'in'],
    ['gl_FragDepth', FLOAT, 'out'],
  ],
};

const CONSTANTS = {
  gl_MaxVertexAttribs: LIMITS.attributeComponents / 4,
  gl_MaxVertexUniformVectors: LIMITS.uniformComponents / 8,
  gl_MaxFragmentUniformVectors: LIMITS.uniformComponents / 8,
  gl_MaxVertexOutputVectors: LIMITS.varyingComponents / 4,
  gl_MaxFragmentInputVectors: LIMITS.varyingComponents / 4,
  gl_MaxVertexTextureImageUnits: LIMITS.samplers,
  gl_MaxTextureImageUnits: LIMITS.samplers,
  gl_MaxCombinedTextureImageUnits: LIMITS.samplers,
  // The least that the language allows, though only the first can be written.
  gl_MaxDrawBuffers: 4,
  gl_MinProgramTexelOffset: TEXEL_OFFSETS.least,
  gl_MaxProgramTexelOffset: TEXEL_OFFSETS.most,
};

export function predeclare({ stage, scopes, globals }: Context): void {
  const declare = (name: string, type: Type, storage: Variable['storage'], value?: number[]) => {
    const variable: Variable = { name, type, storage, value, builtin: true, used: false, position: START };
    scopes.bind(name, { kind: 'variable', variable });
    globals.push(variable);
  };
  for (const [name, type, storage] of STAGE_VARIABLES[stage]) declare(name, type, storage);
  for (const [name, value] of Object.entries(CONSTANTS)) declare(name, INT, 'const', [value]);
  declare('gl_DepthRange', DEPTH_RANGE, 'uniform');
  scopes.bind(DEPTH_RANGE.name, { kind: 'struct', type: DEPTH_RANGE });

  if (stage === 'vertex') scopes.setPrecision('float', 'highp');
  scopes.setPrecision('int', stage === 'vertex' ? 'highp' : 'mediump');
  scopes.setPrecision('sampler2D', 'lowp');
  scopes.setPrecision('samplerCube', 'lowp');
}

/** What to tell someone who uses a name that this stage does not have. */
export function adviceFor(name: string): string {
  for (const [stage, variables] of Object.entries(STAGE_VARIABLES)) {
    if (variables.some(([known]) => known === name)) return `; only a ${stage} shader has it`;
  }
  if (/^gl_Frag(Color|Data)$/.test(name)) return '; in GLSL ES 3.00, declare "out vec4 color;" and write to that';
  const sampling = /^texture(?:2D|Cube)((?:Proj)?(?:Lod|Grad)?)(?:EXT)?$/.exec(name);
  return sampling ? `; in GLSL ES 3.00 it is called texture${sampling[1]}` : '';
}
