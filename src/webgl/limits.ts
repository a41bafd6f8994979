import type { ResourceLimits } from '../glsl/index.js';

/** What shaders are held to. WebGL 1 has one draw buffer until WEBGL_draw_buffers is enabled. */
export const RESOURCE_LIMITS: Readonly<ResourceLimits> = {
  attributeLocations: 16,
  drawBuffers: 8,
  vertexUniformVectors: 1024,
  fragmentUniformVectors: 1024,
  varyingVectors: 30,
  vertexSamplers: 16,
  fragmentSamplers: 16,
  combinedSamplers: 32,
  blocksPerStage: 12,
  combinedBlocks: 24,
  blockBytes: 65536,
  uniformComponents: 2 ** 19,
  interleavedComponents: 120,
  separateBuffers: 4,
  separateComponents: 4,
};

export const TEXTURE_UNITS = RESOURCE_LIMITS.combinedSamplers;
export const UNIFORM_BUFFER_BINDINGS = 72;
export const UNIFORM_BUFFER_ALIGNMENT = 16;
