// What the language leaves to its host: versions, extensions, limits, and whether WebGL's restrictions apply.

import { LIMITS } from '../core/limits.js';
import { MAX_OUTPUTS } from '../core/shader-abi.js';
import type { Portability } from './portability.js';

/** The first four exist only in GLSL ES 1.00. */
export const EXTENSIONS = [
  'GL_OES_standard_derivatives',
  'GL_EXT_shader_texture_lod',
  'GL_EXT_frag_depth',
  'GL_EXT_draw_buffers',
  'GL_ANGLE_multi_draw',
] as const;

export type Extension = (typeof EXTENSIONS)[number];

/** The gl_Max… constants, and what linking allows. Only `uniformComponents` may be above the pipeline's. */
export interface ResourceLimits {
  attributeLocations: number;
  drawBuffers: number;
  /** With `webgl`, the active variables must fit these three by the packing rules. */
  vertexUniformVectors: number;
  fragmentUniformVectors: number;
  varyingVectors: number;
  /** With `webgl`, active samplers count towards these three. Otherwise only those that are read do, towards the last. */
  vertexSamplers: number;
  fragmentSamplers: number;
  combinedSamplers: number;
  blocksPerStage: number;
  combinedBlocks: number;
  blockBytes: number;
  /** Scalars in all the uniforms and blocks that a program declares, active or not. */
  uniformComponents: number;
  /** Transform feedback: scalars in the one buffer; or else buffers, and scalars in each. */
  interleavedComponents: number;
  separateBuffers: number;
  separateComponents: number;
}

export interface ShaderRules {
  highestVersion: 100 | 300;
  /** Those that a shader may enable. */
  extensions: readonly Extension[];
  limits: Readonly<ResourceLimits>;
  /** Imposes what that version of the WebGL specification adds to the language. */
  webgl?: 1 | 2;
  /** Goes with `webgl`. */
  portability?: Portability;
}

/** With `webgl`, a sampler whose `maxLod` is below this stands for an incomplete texture. */
export const LEAST_LOD = -1000;

export const PIPELINE_RULES: Readonly<ShaderRules> = {
  highestVersion: 300,
  extensions: EXTENSIONS.filter((name) => name !== 'GL_ANGLE_multi_draw'),
  limits: {
    attributeLocations: LIMITS.attributeComponents,
    drawBuffers: MAX_OUTPUTS,
    vertexUniformVectors: LIMITS.uniformComponents / 8,
    fragmentUniformVectors: LIMITS.uniformComponents / 8,
    varyingVectors: LIMITS.varyingComponents / 4,
    vertexSamplers: LIMITS.samplers,
    fragmentSamplers: LIMITS.samplers,
    combinedSamplers: LIMITS.samplers,
    blocksPerStage: 1024,
    combinedBlocks: 2048,
    blockBytes: 2 ** 20,
    uniformComponents: LIMITS.uniformComponents,
    interleavedComponents: LIMITS.varyingComponents,
    separateBuffers: 4,
    separateComponents: LIMITS.varyingComponents,
  },
};
