// The limits on geometry and shaders, as getParameter gives them.

import { LIMITS } from '../../core/limits.js';
import { TEXEL_OFFSETS } from '../../glsl/limits.js';
import { GL } from '../constants.js';
import type { Feature, Parameters } from '../feature.js';
import { RESOURCE_LIMITS as limit } from '../limits.js';

function fixed(values: Record<number, number>): Parameters {
  return Object.fromEntries(Object.entries(values).map(([name, value]) => [name, () => value]));
}

const blockComponents = (limit.blocksPerStage * limit.blockBytes) / 4;

export const limits: Feature = {
  parameters: {
    [GL.ALIASED_LINE_WIDTH_RANGE]: () => Float32Array.of(1, 1),
    [GL.ALIASED_POINT_SIZE_RANGE]: () => Float32Array.of(1, LIMITS.pointSize),
    [GL.MAX_VIEWPORT_DIMS]: () => Int32Array.of(LIMITS.size, LIMITS.size),
    ...fixed({
      [GL.SUBPIXEL_BITS]: 8,
      [GL.MAX_VERTEX_ATTRIBS]: limit.attributeLocations,
      [GL.MAX_VERTEX_UNIFORM_VECTORS]: limit.vertexUniformVectors,
      [GL.MAX_FRAGMENT_UNIFORM_VECTORS]: limit.fragmentUniformVectors,
      [GL.MAX_VARYING_VECTORS]: limit.varyingVectors,
      [GL.MAX_VERTEX_TEXTURE_IMAGE_UNITS]: limit.vertexSamplers,
      [GL.MAX_TEXTURE_IMAGE_UNITS]: limit.fragmentSamplers,
      [GL.MAX_COMBINED_TEXTURE_IMAGE_UNITS]: limit.combinedSamplers,
    }),
  },
};

export const limits2: Feature = {
  version: 2,
  parameters: fixed({
    [GL.MAX_ELEMENT_INDEX]: 2 ** 31 - 1,
    [GL.MAX_ELEMENTS_INDICES]: LIMITS.elements,
    [GL.MAX_ELEMENTS_VERTICES]: LIMITS.elements,
    [GL.MAX_VERTEX_UNIFORM_COMPONENTS]: 4 * limit.vertexUniformVectors,
    [GL.MAX_FRAGMENT_UNIFORM_COMPONENTS]: 4 * limit.fragmentUniformVectors,
    [GL.MAX_COMBINED_VERTEX_UNIFORM_COMPONENTS]: 4 * limit.vertexUniformVectors + blockComponents,
    [GL.MAX_COMBINED_FRAGMENT_UNIFORM_COMPONENTS]: 4 * limit.fragmentUniformVectors + blockComponents,
    [GL.MAX_VARYING_COMPONENTS]: 4 * limit.varyingVectors,
    [GL.MAX_VERTEX_OUTPUT_COMPONENTS]: 4 * limit.varyingVectors,
    [GL.MAX_FRAGMENT_INPUT_COMPONENTS]: 4 * limit.varyingVectors,
    [GL.MAX_VERTEX_UNIFORM_BLOCKS]: limit.blocksPerStage,
    [GL.MAX_FRAGMENT_UNIFORM_BLOCKS]: limit.blocksPerStage,
    [GL.MAX_COMBINED_UNIFORM_BLOCKS]: limit.combinedBlocks,
    [GL.MAX_UNIFORM_BLOCK_SIZE]: limit.blockBytes,
    [GL.MIN_PROGRAM_TEXEL_OFFSET]: TEXEL_OFFSETS.least,
    [GL.MAX_PROGRAM_TEXEL_OFFSET]: TEXEL_OFFSETS.most,
    [GL.MAX_TRANSFORM_FEEDBACK_INTERLEAVED_COMPONENTS]: limit.interleavedComponents,
    [GL.MAX_TRANSFORM_FEEDBACK_SEPARATE_ATTRIBS]: limit.separateBuffers,
    [GL.MAX_TRANSFORM_FEEDBACK_SEPARATE_COMPONENTS]: limit.separateComponents,
  }),
};
