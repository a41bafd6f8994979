import type { ShaderSources } from '../core/program.js';
import type { CompiledProgram } from './ir/program.js';
import { lowerProgram } from './link/index.js';
import { optimiseProgram } from './passes/index.js';

export type { CompiledProgram } from './ir/program.js';

/** Compiles and links a vertex and a fragment shader, ready for either emitter. Throws a `ShaderError`. */
export function compileProgram(sources: ShaderSources): CompiledProgram {
  const lowered = lowerProgram(sources);
  const compiled = optimiseProgram(lowered);
  lowered.checkUsage();
  return compiled;
}
