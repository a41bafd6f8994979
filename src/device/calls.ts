// For clients that fill one DrawCall again and again.

import { ALL_CHANNELS, type DrawCall } from '../core/backend/index.js';

/** A step that changes every 32-bit depth from 0 to 1. */
export const DEPTH_UNIT = 2 ** -23;
/** Elements times instances. Each is limited by itself, but their product could still take years. */
export const MOST_INSTANCED_ELEMENTS = 2 ** 32;

/** With every field in place, so that the engine knows it by one shape. */
export function blankDrawCall(): DrawCall {
  return {
    framebuffer: undefined,
    program: { dispose() {} },
    uniforms: new Int32Array(),
    blocks: [],
    textures: [],
    inputs: [],
    primitive: 'triangles',
    indices: undefined,
    primitiveCount: 0,
    firstVertex: 0,
    vertexCount: 0,
    instances: 0,
    viewport: { x: 0, y: 0, width: 0, height: 0 },
    scissor: { x: 0, y: 0, width: 0, height: 0 },
    cull: 'none',
    frontFace: 'ccw',
    lineWidth: 1,
    depthNear: 0,
    depthFar: 1,
    depthCompare: 'always',
    depthWrite: false,
    depthSlopeBias: 0,
    depthBias: 0,
    stencil: undefined,
    sampleMask: 0b1111,
    alphaToCoverage: false,
    blend: undefined,
    colorMasks: ALL_CHANNELS,
    group: undefined,
    feedback: undefined,
    query: undefined,
    budget: undefined,
  };
}

/** The `sampleMask` for GL's sample coverage: that share of the four samples, or the others. */
export function sampleMaskOf(value: number, invert: boolean): number {
  const mask = (1 << Math.round(4 * value)) - 1;
  return invert ? mask ^ 0b1111 : mask;
}
