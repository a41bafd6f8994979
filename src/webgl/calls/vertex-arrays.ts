import { GL } from '../constants.js';
import type { Feature } from '../feature.js';
import { VertexArrayObject } from '../objects/vertex-array.js';

/** WebGL 1's extension has the same calls as WebGL 2, with a suffix on their names. */
export function vertexArrayFeature(version: 1 | 2, suffix: string): Feature {
  const argument = `WebGLVertexArrayObject${suffix}? array`;
  return {
    version,
    calls: {
      [`createVertexArray${suffix}()`]: (context) => context.create(VertexArrayObject),
      [`isVertexArray${suffix}(${argument})`]: (context, array: VertexArrayObject) =>
        context.isLive(array) && array.wasBound,
      [`deleteVertexArray${suffix}(${argument})`](context, array: VertexArrayObject | null) {
        const { buffers } = context;
        if (!context.canDelete(array)) return;
        if (buffers.vertexArray === array) buffers.vertexArray = buffers.defaultVertexArray;
        array.delete();
      },
      [`bindVertexArray${suffix}(${argument})`](context, array: VertexArrayObject | null) {
        const { buffers } = context;
        context.checkLive(array);
        buffers.vertexArray = array ?? buffers.defaultVertexArray;
        buffers.vertexArray.wasBound = true;
      },
    },
    parameters: {
      [GL.VERTEX_ARRAY_BINDING]: ({ buffers: { vertexArray, defaultVertexArray } }) =>
        vertexArray === defaultVertexArray ? null : vertexArray,
    },
  };
}
