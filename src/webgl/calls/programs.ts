import type { ActiveVariable } from '../../glsl/index.js';
import { SHADER_LIMITS } from '../../glsl/limits.js';
import { GL } from '../constants.js';
import { below, invalidOperation, invalidValue, lookUp } from '../errors.js';
import type { Feature } from '../feature.js';
import { GLSL_TYPES } from '../glsl-types.js';
import { WebGLActiveInfo } from '../idl/interfaces.js';
import { wrap } from '../idl/wrappers.js';
import { RESOURCE_LIMITS } from '../limits.js';
import { type Executable, splitSubscript } from '../objects/executable.js';
import { exchange } from '../objects/object.js';
import { ProgramObject } from '../objects/program.js';
import type { ShaderObject } from '../objects/shader.js';
import type { Context } from '../rendering-context.js';
import { deleteObject, existing, exists } from './shaders.js';

const OUTSIDE_GLSL = /[^\t-\r -~]|["$'@\\`]/;
const RESERVED_PREFIX = /^(gl|_?webgl)_/;

export function checkName({ version }: Context, name: string): void {
  const most = SHADER_LIMITS[version === 1 ? 'webgl1TokenLength' : 'tokenLength'];
  if (name.length > most) throw invalidValue(`a name has at most ${most} characters`);
  if (OUTSIDE_GLSL.test(name)) throw invalidValue('the name has a character that GLSL lacks');
}

export function linked(context: Context, program: ProgramObject): Executable {
  const { executable } = existing(context, program);
  if (!executable) throw invalidOperation('the program has not been linked successfully');
  return executable;
}

/** `getActiveUniform`, or its like for another of a program's lists. */
export function activeInfo(list: 'attributes' | 'uniforms' | 'captured') {
  return (context: Context, program: ProgramObject, index: number): object => {
    const variables: ActiveVariable[] = existing(context, program).executable?.reflection[list] ?? [];
    below('the index', index, variables.length);
    const { name, type, elements } = variables[index];
    return wrap(WebGLActiveInfo, { name, type: GLSL_TYPES[type].code, size: elements });
  };
}

type ProgramParameters = Record<number, (program: ProgramObject) => unknown>;

const WEBGL1_PARAMETERS: ProgramParameters = {
  [GL.DELETE_STATUS]: ({ deleted }) => deleted,
  [GL.LINK_STATUS]: ({ executable }) => executable !== undefined,
  [GL.VALIDATE_STATUS]: ({ validated }) => validated,
  [GL.ATTACHED_SHADERS]: ({ attached }) => attached.length,
  [GL.ACTIVE_ATTRIBUTES]: ({ executable }) => executable?.reflection.attributes.length ?? 0,
  [GL.ACTIVE_UNIFORMS]: ({ executable }) => executable?.reflection.uniforms.length ?? 0,
};
const WEBGL2_PARAMETERS: ProgramParameters = {
  ...WEBGL1_PARAMETERS,
  [GL.ACTIVE_UNIFORM_BLOCKS]: ({ executable }) => executable?.reflection.blocks.length ?? 0,
  [GL.TRANSFORM_FEEDBACK_VARYINGS]: ({ executable }) => executable?.reflection.captured.length ?? 0,
  [GL.TRANSFORM_FEEDBACK_BUFFER_MODE]: ({ executable }) =>
    executable?.separatesFeedback ? GL.SEPARATE_ATTRIBS : GL.INTERLEAVED_ATTRIBS,
};

export const programs: Feature = {
  calls: {
    'createProgram()': (context) => context.create(ProgramObject),
    'isProgram(WebGLProgram? program)': exists,
    'deleteProgram(WebGLProgram? program)': deleteObject,
    'attachShader(WebGLProgram program, WebGLShader shader)'(context, program: ProgramObject, shader: ShaderObject) {
      const { shaders } = existing(context, program);
      const { stage } = existing(context, shader);
      if (shaders[stage]) throw invalidOperation(`the program already has a ${stage} shader`);
      shaders[stage] = exchange(null, shader);
    },
    'detachShader(WebGLProgram program, WebGLShader shader)'(context, program: ProgramObject, shader: ShaderObject) {
      const { shaders } = existing(context, program);
      const { stage } = existing(context, shader);
      if (shaders[stage] !== shader) throw invalidOperation('the shader is not attached to the program');
      shaders[stage] = exchange(shader, null);
    },
    'getAttachedShaders(WebGLProgram program)': (context, program: ProgramObject) =>
      existing(context, program).attached.map(({ wrapper }) => wrapper),
    'bindAttribLocation(WebGLProgram program, GLuint index, DOMString name)'(
      context,
      program: ProgramObject,
      index: number,
      name: string,
    ) {
      existing(context, program);
      checkName(context, name);
      below('the index', index, RESOURCE_LIMITS.attributeLocations);
      if (RESERVED_PREFIX.test(name)) throw invalidOperation('the name starts with a reserved prefix');
      program.attributeLocations[name] = index;
    },
    'linkProgram(WebGLProgram program)'(context, program: ProgramObject) {
      if (existing(context, program).captures > 0) throw invalidOperation('transform feedback is active with it');
      program.link();
    },
    'validateProgram(WebGLProgram program)'(context, program: ProgramObject) {
      const { executable } = existing(context, program);
      program.validated = executable?.samplerClash === '';
      if (executable) program.log = executable.samplerClash;
    },
    'useProgram(WebGLProgram? program)'(context, program: ProgramObject | null) {
      context.checkLive(program);
      if (program) linked(context, program);
      if (context.buffers.feedback.capturing) throw invalidOperation('transform feedback is active and not paused');
      context.program = exchange(context.program, program);
    },
    'getProgramInfoLog(WebGLProgram program)': (context, program: ProgramObject) => existing(context, program).log,
    'getProgramParameter(WebGLProgram program, GLenum pname)'(context, program: ProgramObject, name: number) {
      existing(context, program);
      return lookUp('parameter name', context.version === 1 ? WEBGL1_PARAMETERS : WEBGL2_PARAMETERS, name)(program);
    },
    'getActiveAttrib(WebGLProgram program, GLuint index)': activeInfo('attributes'),
    'getActiveUniform(WebGLProgram program, GLuint index)': activeInfo('uniforms'),
    'getAttribLocation(WebGLProgram program, DOMString name) else -1'(context, program: ProgramObject, name: string) {
      existing(context, program);
      checkName(context, name);
      return linked(context, program).reflection.attributes.find((found) => found.name === name)?.location ?? -1;
    },
  },
  parameters: { [GL.CURRENT_PROGRAM]: ({ program }) => program },
};

export const programs2: Feature = {
  version: 2,
  calls: {
    'getFragDataLocation(WebGLProgram program, DOMString name) else -1'(context, program: ProgramObject, name: string) {
      existing(context, program);
      checkName(context, name);
      const [base, element] = splitSubscript(name);
      const output = linked(context, program).reflection.outputs.find(
        (found) => found.name === name || found.name === `${base}[0]`,
      );
      return output && element < output.elements && !RESERVED_PREFIX.test(name) ? output.location + element : -1;
    },
  },
};
