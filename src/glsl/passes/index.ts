import { VERTEX_OUTPUT } from '../../core/js-shader.js';
import type { CompiledProgram, LoweredProgram } from '../ir/program.js';
import type { StageCode } from '../ir/types.js';
import { removeDeadCode } from './dead-code.js';
import { differentiate } from './derivatives.js';
import { expandMath } from './expand-math.js';
import { forwardStores } from './forward.js';
import { featuresOf, markUsedBlocks, markUsedSamplers, markUsedUniforms, packAttributes } from './interface.js';
import { removeTailExits } from './tail-exits.js';
import { findTintedLookup } from './tinted-lookup.js';
import { connectOutputs, placeVaryings } from './varyings.js';
import { valuesOf, walk } from './walk.js';

const MAX_ROUNDS = 6;
const MAX_GROWTH_BY_UNROLLING = 30_000;

/** Each pass uncovers work for the others, so they take turns until the shape of the code stays the same. */
function optimiseStage(lowered: StageCode): StageCode {
  const budget = { cost: MAX_GROWTH_BY_UNROLLING };
  let code = lowered;
  let shape = shapeOf(code);
  for (let round = 0; round < MAX_ROUNDS; round++) {
    code = removeDeadCode(forwardStores(removeTailExits(code), budget));
    const shapeBefore = shape;
    shape = shapeOf(code);
    if (shape === shapeBefore || shape === '') break;
  }
  return code;
}

/** All but the values and the outputs. Empty for straight code, which one round finishes. */
function shapeOf(code: StageCode): string {
  let shape = '';
  walk(code.body, ({ kind }) => {
    if (kind !== 'value' && kind !== 'output') shape += kind;
  });
  return shape;
}

/** The fragment stage goes first: what it does not read, the vertex stage need not compute. */
export function optimiseProgram(lowered: LoweredProgram): CompiledProgram {
  const { uniforms, uniformWords, blocks, samplers, outputs, captured, drawIdWord, reflection } = lowered;
  const withDerivatives = optimiseStage(lowered.fragment);
  const fragment = removeDeadCode(differentiate(withDerivatives, lowered.varyings));
  const capturedSlots = lowered.feedback.flat().flatMap(({ name, index }) => (name === 'varying' ? index : []));
  const varyings = placeVaryings(fragment, lowered.varyings, capturedSlots);
  // Both back ends must put every vertex in the very same place, so neither gets to use its own sine.
  const vertex = removeDeadCode(expandMath(optimiseStage(connectOutputs(lowered.vertex, varyings))));

  const values = [...valuesOf(vertex.body), ...valuesOf(fragment.body)];
  markUsedUniforms(uniforms, values);
  markUsedSamplers(samplers, values);
  markUsedBlocks(blocks, values);
  const feedback = lowered.feedback.map((buffer) =>
    buffer.map(
      ({ name, index }) =>
        VERTEX_OUTPUT[name] + (name === 'varying' ? (varyings.newSlots.get(index) as number) : index),
    ),
  );
  return {
    interface: {
      ...packAttributes(lowered.attributes, values),
      uniforms,
      uniformWords,
      blocks,
      samplers,
      varyings: varyings.layout,
      outputs,
      captured,
      feedback,
      features: featuresOf(vertex, fragment),
      tintedLookup: findTintedLookup(fragment, samplers),
      drawIdWord,
    },
    reflection,
    vertex,
    fragment,
    varyings: varyings.components,
  };
}
