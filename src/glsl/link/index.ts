// From two sources to one program in the IR.

import type { ShaderSources } from '../../core/program.js';
import { checkShader } from '../check/index.js';
import type { CheckedShader, Variable } from '../check/tree.js';
import type { LoweredProgram, TraceSite } from '../ir/program.js';
import type { StageCode } from '../ir/types.js';
import { lowerStage, type StageLayout } from '../lower/stage.js';
import { Rejection, shaderError } from '../source.js';
import { elementOf, isInteger } from '../types.js';
import { linkAttributes } from './attributes.js';
import { linkError } from './matching.js';
import { UniformLinker } from './uniforms.js';
import { linkVaryings } from './varyings.js';

/**
 * Checks, links and lowers both stages. Throws a ShaderError if they are invalid or pass a limit. Given `traceSites` to
 * fill, it makes the fragment stage report what it assigns.
 */
export function lowerProgram(sources: ShaderSources, traceSites?: TraceSite[]): LoweredProgram {
  const vertex = checkShader('vertex', sources.vertex);
  const fragment = checkShader('fragment', sources.fragment);
  checkColorOutput(fragment);

  const slots = new Map<Variable, number>();
  const attributes = linkAttributes(vertex, slots);
  const varyings = linkVaryings(vertex, fragment, slots);
  const linker = new UniformLinker();
  linker.add(vertex);
  linker.add(fragment);

  const { uniforms, uniformWords, blocks, samplers } = linker;
  const layout = { slots, uniforms: linker.slots };
  const code = { vertex: lower(vertex, layout), fragment: lower(fragment, { ...layout, traceSites }) };
  const checkUsage = () => linker.checkUsedSamplers();
  return { ...attributes, uniforms, uniformWords, blocks, samplers, varyings, ...code, checkUsage };
}

function checkColorOutput(fragment: CheckedShader): void {
  for (const output of fragment.globals) {
    if (output.storage === 'out' && output.used && isInteger(elementOf(output.type))) {
      linkError(fragment, output, `integer outputs are not supported: "${output.name}" is ${output.type.name}`);
    }
  }
}

function lower(shader: CheckedShader, layout: StageLayout): StageCode {
  try {
    return lowerStage(shader, layout);
  } catch (error) {
    throw error instanceof Rejection ? shaderError(shader, error.position, error.message) : error;
  }
}
