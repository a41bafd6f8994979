// The shader compiler. `compileProgram` is all that the pipeline needs. WebGL takes the two steps apart:
//
//   const vertex = checkShader('vertex', source, rules);      compileShader
//   const program = linkShaders(vertex, fragment, options);   linkProgram
//
// `rules` say which versions, extensions, limits and restrictions apply. `program.interface` tells a back end what the code
// reads and writes, and `program.reflection` answers OpenGL's queries. Each step throws a `ShaderError` for the first fault.

import type { LinkOptions, ShaderSources } from '../core/program.js';
import { checkShader } from './check/index.js';
import type { CheckedShader } from './check/tree.js';
import type { CompiledProgram } from './ir/program.js';
import { lowerShaders } from './link/index.js';
import { optimiseProgram } from './passes/index.js';

export type * from './reflection.js';
export {
  EXTENSIONS,
  type Extension,
  LEAST_LOD,
  PIPELINE_RULES,
  type ResourceLimits,
  type ShaderRules,
} from './rules.js';
export { type CheckedShader, type CompiledProgram, checkShader };

/** Links under the limits that the vertex shader was checked with. Neither shader is changed, so both can be linked again. */
export function linkShaders(
  vertex: CheckedShader,
  fragment: CheckedShader,
  options: LinkOptions = {},
): CompiledProgram {
  const lowered = lowerShaders(vertex, fragment, options);
  const compiled = optimiseProgram(lowered);
  lowered.checkUsage();
  return compiled;
}

/** Checks and links a vertex and a fragment shader by the pipeline's rules, ready for either emitter. */
export function compileProgram(sources: ShaderSources, options?: LinkOptions): CompiledProgram {
  return linkShaders(checkShader('vertex', sources.vertex), checkShader('fragment', sources.fragment), options);
}
