import { setDivisor } from '../calls/attributes.js';
import { drawArrays, drawElements } from '../calls/draws.js';
import { GL } from '../constants.js';
import type { Extension } from '../feature.js';

export const instancedArrays: Extension = {
  name: 'ANGLE_instanced_arrays',
  version: 1,
  constants: { VERTEX_ATTRIB_ARRAY_DIVISOR_ANGLE: GL.VERTEX_ATTRIB_ARRAY_DIVISOR },
  calls: {
    'drawArraysInstancedANGLE(GLenum mode, GLint first, GLsizei count, GLsizei instances)': drawArrays,
    'drawElementsInstancedANGLE(GLenum mode, GLsizei count, GLenum type, GLintptr offset, GLsizei instances)':
      drawElements,
    'vertexAttribDivisorANGLE(GLuint index, GLuint divisor)': setDivisor,
  },
};
