// WebGL's interfaces, but for the two contexts.

import { defineInterface, defineRecord } from './wrappers.js';

export const WebGLObject = defineInterface('WebGLObject');
export const WebGLBuffer = defineInterface('WebGLBuffer', WebGLObject);
export const WebGLFramebuffer = defineInterface('WebGLFramebuffer', WebGLObject);
export const WebGLProgram = defineInterface('WebGLProgram', WebGLObject);
export const WebGLQuery = defineInterface('WebGLQuery', WebGLObject);
export const WebGLRenderbuffer = defineInterface('WebGLRenderbuffer', WebGLObject);
export const WebGLSampler = defineInterface('WebGLSampler', WebGLObject);
export const WebGLShader = defineInterface('WebGLShader', WebGLObject);
export const WebGLSync = defineInterface('WebGLSync', WebGLObject);
export const WebGLTexture = defineInterface('WebGLTexture', WebGLObject);
export const WebGLTransformFeedback = defineInterface('WebGLTransformFeedback', WebGLObject);
export const WebGLVertexArrayObject = defineInterface('WebGLVertexArrayObject', WebGLObject);
export const WebGLVertexArrayObjectOES = defineInterface('WebGLVertexArrayObjectOES', WebGLObject);
export const WebGLUniformLocation = defineInterface('WebGLUniformLocation');
export const WebGLActiveInfo = defineRecord('WebGLActiveInfo', ['size', 'type', 'name']);
export const WebGLShaderPrecisionFormat = defineRecord('WebGLShaderPrecisionFormat', [
  'rangeMin',
  'rangeMax',
  'precision',
]);
