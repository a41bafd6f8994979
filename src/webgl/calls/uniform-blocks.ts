import type { BlockMember } from '../../core/program.js';
import type { ActiveUniform } from '../../glsl/index.js';
import { GL } from '../constants.js';
import { below, lookUp } from '../errors.js';
import type { Feature } from '../feature.js';
import { GLSL_TYPES } from '../glsl-types.js';
import { UNIFORM_BUFFER_BINDINGS } from '../limits.js';
import type { Executable } from '../objects/executable.js';
import type { ProgramObject } from '../objects/program.js';
import type { Context } from '../rendering-context.js';
import { checkName, linked } from './programs.js';
import { existing } from './shaders.js';

const memberOf = (uniform: ActiveUniform): BlockMember | undefined =>
  uniform.kind === 'member' ? uniform.member : undefined;

const UNIFORM_PARAMETERS: Record<number, (uniform: ActiveUniform) => unknown> = {
  [GL.UNIFORM_TYPE]: ({ type }) => GLSL_TYPES[type].code,
  [GL.UNIFORM_SIZE]: ({ elements }) => elements,
  [GL.UNIFORM_BLOCK_INDEX]: (uniform) => (uniform.kind === 'member' ? uniform.block : -1),
  [GL.UNIFORM_OFFSET]: (uniform) => memberOf(uniform)?.offset ?? -1,
  [GL.UNIFORM_ARRAY_STRIDE]: (uniform) => memberOf(uniform)?.arrayStride ?? -1,
  [GL.UNIFORM_MATRIX_STRIDE]: (uniform) => memberOf(uniform)?.matrixStride ?? -1,
  [GL.UNIFORM_IS_ROW_MAJOR]: (uniform) => memberOf(uniform)?.rowMajor ?? false,
};

const BLOCK_PARAMETERS: Record<number, (executable: Executable, block: number) => unknown> = {
  [GL.UNIFORM_BLOCK_BINDING]: ({ blockBindings }, block) => blockBindings[block],
  [GL.UNIFORM_BLOCK_DATA_SIZE]: (executable, block) => executable.blockBytes(block),
  [GL.UNIFORM_BLOCK_ACTIVE_UNIFORMS]: ({ reflection }, block) => reflection.blocks[block].uniforms.length,
  [GL.UNIFORM_BLOCK_ACTIVE_UNIFORM_INDICES]: ({ reflection }, block) =>
    Uint32Array.from(reflection.blocks[block].uniforms),
  [GL.UNIFORM_BLOCK_REFERENCED_BY_VERTEX_SHADER]: ({ reflection }, block) =>
    reflection.blocks[block].stages.includes('vertex'),
  [GL.UNIFORM_BLOCK_REFERENCED_BY_FRAGMENT_SHADER]: ({ reflection }, block) =>
    reflection.blocks[block].stages.includes('fragment'),
};

/** An array may be named with or without its `[0]`. */
function indexOf(list: readonly { name: string }[] | undefined, wanted: string): number {
  const index = list?.findIndex(({ name }) => name === wanted || name === `${wanted}[0]`) ?? -1;
  return index < 0 ? GL.INVALID_INDEX : index;
}

function withBlock(context: Context, program: ProgramObject, block: number): Executable {
  const executable = linked(context, program);
  below('the block index', block, executable.layout.blocks.length);
  return executable;
}

export const uniformBlocks: Feature = {
  version: 2,
  calls: {
    'getUniformIndices(WebGLProgram program, sequence<DOMString> names)'(
      context,
      program: ProgramObject,
      names: string[],
    ) {
      const { executable } = existing(context, program);
      for (const name of names) checkName(context, name);
      return names.map((name) => indexOf(executable?.reflection.uniforms, name));
    },
    'getActiveUniforms(WebGLProgram program, sequence<GLuint> indices, GLenum pname)'(
      context,
      program: ProgramObject,
      indices: number[],
      name: number,
    ) {
      const uniforms = existing(context, program).executable?.reflection.uniforms ?? [];
      const read = lookUp('parameter name', UNIFORM_PARAMETERS, name);
      for (const index of indices) below('an index', index, uniforms.length);
      return indices.map((index) => read(uniforms[index]));
    },
    'getUniformBlockIndex(WebGLProgram program, DOMString name) else 0'(context, program: ProgramObject, name: string) {
      const { executable } = existing(context, program);
      checkName(context, name);
      return indexOf(executable?.layout.blocks, name);
    },
    'getActiveUniformBlockParameter(WebGLProgram program, GLuint block, GLenum pname)'(
      context,
      program: ProgramObject,
      block: number,
      name: number,
    ) {
      const executable = withBlock(context, program, block);
      return lookUp('parameter name', BLOCK_PARAMETERS, name)(executable, block);
    },
    'getActiveUniformBlockName(WebGLProgram program, GLuint block)': (context, program: ProgramObject, block: number) =>
      withBlock(context, program, block).layout.blocks[block].name,
    'uniformBlockBinding(WebGLProgram program, GLuint block, GLuint binding)'(
      context,
      program: ProgramObject,
      block: number,
      binding: number,
    ) {
      const { blockBindings } = withBlock(context, program, block);
      below('the binding', binding, UNIFORM_BUFFER_BINDINGS);
      blockBindings[block] = binding;
    },
  },
};
