import type { ShaderStage } from '../../core/errors.js';
import { GL } from '../constants.js';
import { invalidValue, lookUp } from '../errors.js';
import type { Feature } from '../feature.js';
import { WebGLShaderPrecisionFormat } from '../idl/interfaces.js';
import { wrap } from '../idl/wrappers.js';
import type { GLObject } from '../objects/object.js';
import { ShaderObject } from '../objects/shader.js';
import type { Context } from '../rendering-context.js';

const STAGES: Record<number, ShaderStage> = { [GL.VERTEX_SHADER]: 'vertex', [GL.FRAGMENT_SHADER]: 'fragment' };

/** Every precision has 32 bits. */
const FLOAT = { rangeMin: 127, rangeMax: 127, precision: 23 };
const INT = { rangeMin: 31, rangeMax: 30, precision: 0 };
const PRECISIONS = {
  [GL.LOW_FLOAT]: FLOAT,
  [GL.MEDIUM_FLOAT]: FLOAT,
  [GL.HIGH_FLOAT]: FLOAT,
  [GL.LOW_INT]: INT,
  [GL.MEDIUM_INT]: INT,
  [GL.HIGH_INT]: INT,
};

const SHADER_PARAMETERS: Record<number, (shader: ShaderObject) => unknown> = {
  [GL.SHADER_TYPE]: ({ stage }) => (stage === 'vertex' ? GL.VERTEX_SHADER : GL.FRAGMENT_SHADER),
  [GL.DELETE_STATUS]: ({ deleted }) => deleted,
  [GL.COMPILE_STATUS]: ({ checked }) => checked !== undefined,
};

/** Unlike other objects, a deleted shader or program can be used for as long as it is attached or current. */
export function existing<T extends GLObject>(context: Context, object: T): T {
  context.checkOwned(object);
  if (object.freed) throw invalidValue('the object has been deleted');
  return object;
}

export const exists = (context: Context, object: GLObject): boolean => context.owns(object) && !object.freed;

export function deleteObject(context: Context, object: GLObject | null): void {
  if (context.canDelete(object)) object.delete();
}

export const shaders: Feature = {
  calls: {
    'createShader(GLenum type)'(context, type: number) {
      const shader = context.create(ShaderObject);
      if (!context.lost) shader.stage = lookUp('shader type', STAGES, type);
      return shader;
    },
    'isShader(WebGLShader? shader)': exists,
    'deleteShader(WebGLShader? shader)': deleteObject,
    'shaderSource(WebGLShader shader, DOMString source)'(context, shader: ShaderObject, source: string) {
      existing(context, shader).source = source;
    },
    'compileShader(WebGLShader shader)': (context, shader: ShaderObject) => existing(context, shader).compile(context),
    'getShaderSource(WebGLShader shader)': (context, shader: ShaderObject) => existing(context, shader).source,
    'getShaderInfoLog(WebGLShader shader)': (context, shader: ShaderObject) => existing(context, shader).log,
    'getShaderParameter(WebGLShader shader, GLenum pname)'(context, shader: ShaderObject, name: number) {
      existing(context, shader);
      return lookUp('parameter name', SHADER_PARAMETERS, name)(shader);
    },
    'getShaderPrecisionFormat(GLenum shaderType, GLenum precisionType)'(_, stage: number, precision: number) {
      lookUp('shader type', STAGES, stage);
      return wrap(WebGLShaderPrecisionFormat, lookUp('precision type', PRECISIONS, precision));
    },
  },
};
