// The classes that a browser has as globals.

import { FEATURES } from './calls/index.js';
import { WEBGL1_CONSTANTS, WEBGL2_CONSTANTS } from './constants.js';
import { invalidEnum } from './errors.js';
import type { Calls, Parameters, Property } from './feature.js';
import { defineMethods } from './idl/methods.js';
import { defineConstants, defineInterface, type Interface, unwrapThis } from './idl/wrappers.js';
import type { Context } from './rendering-context.js';

export {
  WebGLActiveInfo,
  WebGLBuffer,
  WebGLFramebuffer,
  WebGLObject,
  WebGLProgram,
  WebGLQuery,
  WebGLRenderbuffer,
  WebGLSampler,
  WebGLShader,
  WebGLShaderPrecisionFormat,
  WebGLSync,
  WebGLTexture,
  WebGLTransformFeedback,
  WebGLUniformLocation,
  WebGLVertexArrayObject,
} from './idl/interfaces.js';

function parameterCalls(parameters: Parameters): Calls {
  return {
    'getParameter(GLenum pname)'(context, name: number) {
      let read = parameters[name] as Parameters[number] | undefined;
      if (!read) for (const { extension } of context.extensions.values()) read ??= extension.parameters?.[name];
      if (!read) throw invalidEnum('parameter name, or its extension is not enabled', name);
      return read(context);
    },
  };
}

function defineProperty(type: Interface, name: string, { get, set }: Property): void {
  function setter(this: unknown, value: unknown): void {
    const context = unwrapThis<Context>(type, this);
    try {
      set?.(context, value);
    } catch (error) {
      context.report(name, error);
    }
  }
  Object.defineProperty(type.prototype, name, {
    get() {
      return get(unwrapThis(type, this));
    },
    set: set && setter,
    enumerable: true,
    configurable: true,
  });
}

function defineContext(name: string, version: 1 | 2, constants: object): Interface {
  const type = defineInterface(name);
  const features = FEATURES.filter((feature) => (feature.version ?? version) === version);
  const parameters: Parameters = Object.assign({}, ...features.map((feature) => feature.parameters));
  for (const { properties = {} } of features) {
    for (const [name, property] of Object.entries(properties)) defineProperty(type, name, property);
  }
  defineConstants(type, constants);
  defineConstants(type.prototype, constants);
  const tables = [parameterCalls(parameters), ...features.map(({ calls }) => calls)];
  defineMethods(type.prototype, tables, (self) => unwrapThis(type, self));
  return type;
}

export const WebGLRenderingContext = defineContext('WebGLRenderingContext', 1, WEBGL1_CONSTANTS);
export const WebGL2RenderingContext = defineContext('WebGL2RenderingContext', 2, {
  ...WEBGL1_CONSTANTS,
  ...WEBGL2_CONSTANTS,
});
