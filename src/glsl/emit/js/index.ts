import type { JsShaderCode } from '../../../core/js-shader.js';
import type { CompiledProgram } from '../../ir/program.js';
import { emitStage } from './stage.js';

/** Writes a program as JavaScript. The text holds only numbers and our own names: nothing from the shader's source. */
export function emitJs(program: CompiledProgram): JsShaderCode {
  return {
    vertex: emitStage(program.vertex, program.interface),
    fragment: emitStage(program.fragment, program.interface),
  };
}
