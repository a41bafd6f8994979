// From two checked shaders to one program in the IR.

import type { LinkOptions, ShaderSources } from '../../core/program.js';
import { checkShader } from '../check/index.js';
import type { CheckedShader, Variable } from '../check/tree.js';
import type { LoweredProgram, TraceSite } from '../ir/program.js';
import type { StageCode } from '../ir/types.js';
import { lowerStage, type StageLayout } from '../lower/stage.js';
import { Rejection, START, shaderError } from '../source.js';
import { linkAttributes } from './attributes.js';
import { linkFeedback } from './feedback.js';
import { mismatch } from './matching.js';
import { linkOutputs } from './outputs.js';
import { UniformLinker } from './uniforms.js';
import { VaryingLinker } from './varyings.js';

/** Checks both stages by the pipeline's rules, and then is `lowerShaders`. */
export function lowerProgram(
  sources: ShaderSources,
  traceSites?: TraceSite[],
  options: LinkOptions = {},
): LoweredProgram {
  return lowerShaders(
    checkShader('vertex', sources.vertex),
    checkShader('fragment', sources.fragment),
    options,
    traceSites,
  );
}

/**
 * Links and lowers both stages. Throws a ShaderError if they do not match or pass a limit. Given `traceSites` to fill, it
 * makes the fragment stage report what it assigns.
 */
export function lowerShaders(
  vertex: CheckedShader,
  fragment: CheckedShader,
  options: LinkOptions,
  traceSites?: TraceSite[],
): LoweredProgram {
  if (vertex.version !== fragment.version) {
    const [first, second] = [vertex, fragment].map(({ version }) => (version === 100 ? '1.00' : '3.00'));
    const reason = `${mismatch('the version of GLSL ES', first, second)}; is "#version 300 es" missing here?`;
    throw shaderError(vertex.version === 100 ? vertex : fragment, START, reason);
  }
  const slots = new Map<Variable, number>();
  const { attributes, attributeSlots, active: activeAttributes } = linkAttributes(vertex, options, slots);
  const varyings = new VaryingLinker(vertex, fragment, slots);
  const { captured, feedback, active: activeCaptured } = linkFeedback(vertex, options, varyings);
  const { outputs, declared, locations } = linkOutputs(fragment);
  const linker = new UniformLinker(vertex, fragment);
  vertex.rules.portability?.checkPacking(vertex, fragment, varyings.variables);

  const { uniforms, uniformWords, blocks, samplers, drawIdWord } = linker;
  const layout = { slots, uniforms: linker.slots, locations };
  return {
    attributes,
    attributeSlots,
    uniforms,
    uniformWords,
    blocks,
    samplers,
    drawIdWord,
    outputs,
    captured,
    feedback,
    varyings: varyings.components,
    reflection: {
      attributes: activeAttributes,
      uniforms: linker.activeUniforms,
      blocks: linker.activeBlocks,
      outputs: declared,
      captured: activeCaptured,
    },
    vertex: lower(vertex, layout),
    fragment: lower(fragment, { ...layout, traceSites }),
    checkUsage: () => linker.checkUsedSamplers(),
  };
}

function lower(shader: CheckedShader, layout: StageLayout): StageCode {
  try {
    return lowerStage(shader, layout);
  } catch (error) {
    throw error instanceof Rejection ? shaderError(shader, error.position, error.message) : error;
  }
}
