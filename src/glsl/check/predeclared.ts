// The variables, constants and default precisions that a shader starts with.

import type { ShaderStage } from '../../core/errors.js';
import { ES_100_BUILTINS } from '../builtins/es100.js';
import { isBuiltinName } from '../builtins/index.js';
import { ES_300, type Language, NEEDS_300 } from '../dialect.js';
import { TEXEL_OFFSETS } from '../limits.js';
import type { Extension } from '../rules.js';
import { START } from '../source.js';
import { arrayOf, BOOL, FLOAT, INT, structOf, type Type, vectorOf } from '../types.js';
import type { CheckContext } from './context.js';
import type { Variable } from './tree.js';

const VEC4 = vectorOf('float', 4);

const DEPTH_RANGE = structOf(
  'gl_DepthRangeParameters',
  ['near', 'far', 'diff'].map((name) => ({ name, type: FLOAT, precision: 'highp' })),
);

interface StageVariable {
  stage: ShaderStage;
  type: Type;
  storage: Variable['storage'];
  /** If only one version has it, or only an extension. */
  version?: 100 | 300;
  extension?: Extension;
}

const STAGE_VARIABLES = new Map<string, StageVariable>([
  ['gl_VertexID', { stage: 'vertex', type: INT, storage: 'in', version: 300 }],
  ['gl_InstanceID', { stage: 'vertex', type: INT, storage: 'in', version: 300 }],
  ['gl_DrawID', { stage: 'vertex', type: INT, storage: 'uniform', extension: 'GL_ANGLE_multi_draw' }],
  ['gl_Position', { stage: 'vertex', type: VEC4, storage: 'out' }],
  ['gl_PointSize', { stage: 'vertex', type: FLOAT, storage: 'out' }],
  ['gl_FragCoord', { stage: 'fragment', type: VEC4, storage: 'in' }],
  ['gl_FrontFacing', { stage: 'fragment', type: BOOL, storage: 'in' }],
  ['gl_PointCoord', { stage: 'fragment', type: vectorOf('float', 2), storage: 'in' }],
  ['gl_FragDepth', { stage: 'fragment', type: FLOAT, storage: 'out', version: 300 }],
  ['gl_FragDepthEXT', { stage: 'fragment', type: FLOAT, storage: 'out', version: 100, extension: 'GL_EXT_frag_depth' }],
  ['gl_FragColor', { stage: 'fragment', type: VEC4, storage: 'out', version: 100 }],
  ['gl_FragData', { stage: 'fragment', type: VEC4, storage: 'out', version: 100 }],
]);

function constantsOf({ dialect, rules: { limits } }: Language): Record<string, number> {
  const common = {
    gl_MaxVertexAttribs: limits.attributeLocations,
    gl_MaxVertexUniformVectors: limits.vertexUniformVectors,
    gl_MaxFragmentUniformVectors: limits.fragmentUniformVectors,
    gl_MaxVertexTextureImageUnits: limits.vertexSamplers,
    gl_MaxTextureImageUnits: limits.fragmentSamplers,
    gl_MaxCombinedTextureImageUnits: limits.combinedSamplers,
    gl_MaxDrawBuffers: limits.drawBuffers,
  };
  if (dialect.version === 100) return { ...common, gl_MaxVaryingVectors: limits.varyingVectors };
  return {
    ...common,
    gl_MaxVertexOutputVectors: limits.varyingVectors,
    gl_MaxFragmentInputVectors: limits.varyingVectors,
    gl_MinProgramTexelOffset: TEXEL_OFFSETS.least,
    gl_MaxProgramTexelOffset: TEXEL_OFFSETS.most,
  };
}

export function predeclare(context: CheckContext): void {
  const { stage, dialect, rules, extensions, scopes, globals } = context;
  const declare = (name: string, type: Type, storage: Variable['storage'], value?: number[]) => {
    const variable: Variable = { name, type, storage, value, builtin: true, used: false, position: START };
    scopes.bind(name, { kind: 'variable', variable });
    globals.push(variable);
  };
  const drawBuffers = extensions.has('GL_EXT_draw_buffers') ? rules.limits.drawBuffers : 1;
  for (const [name, { type, storage, version = dialect.version, extension, stage: home }] of STAGE_VARIABLES) {
    if (home !== stage || version !== dialect.version || (extension && !extensions.has(extension))) continue;
    declare(name, name === 'gl_FragData' ? arrayOf(type, drawBuffers) : type, storage);
  }
  for (const [name, value] of Object.entries(constantsOf(context))) declare(name, INT, 'const', [value]);
  declare('gl_DepthRange', DEPTH_RANGE, 'uniform');
  scopes.bind(DEPTH_RANGE.name, { kind: 'struct', type: DEPTH_RANGE });

  if (stage === 'vertex') scopes.setPrecision('float', 'highp');
  scopes.setPrecision('int', stage === 'vertex' ? 'highp' : 'mediump');
  scopes.setPrecision('sampler2D', 'lowp');
  scopes.setPrecision('samplerCube', 'lowp');
}

/** What to tell someone who uses a name that this shader does not have. */
export function adviceFor(name: string, { stage, dialect, rules, extensions }: Language): string {
  const variable = STAGE_VARIABLES.get(name);
  if (variable && variable.stage !== stage) return `; only a ${variable.stage} shader has it`;
  const extension = (variable ?? ES_100_BUILTINS.get(name))?.extension;
  if (extension && dialect.extensions.includes(extension) && rules.extensions.includes(extension))
    return `; add "#extension ${extension} : enable"`;
  if (dialect.version === 100) {
    const isNewer =
      variable?.version === 300 || ES_300.keywords.has(name) || isBuiltinName(name, { dialect: ES_300, extensions });
    return isNewer && rules.highestVersion === 300 ? NEEDS_300 : '';
  }
  if (/^gl_Frag(Color|Data)$/.test(name)) return '; in GLSL ES 3.00, declare "out vec4 color;" and write to that';
  const sampling = /^texture(?:2D|Cube)((?:Proj)?(?:Lod|Grad)?)(?:EXT)?$/.exec(name);
  return sampling ? `; in GLSL ES 3.00 it is called texture${sampling[1]}` : '';
}
