import type { JsShaderCode } from '../../../core/js-shader.js';
import type { CompiledProgram } from '../../ir/program.js';
import { emitStage } from './stage.js';

/**
 * Writes a program as JavaScript. The text holds only numbers and our own names: nothing from the shader's source.
 * With `exactFragments`, the fragment stage too rounds every step to 32 bits.
 */
export function emitJs(program: CompiledProgram, { exactFragments = false } = {}): JsShaderCode {
  return {
    vertex: emitStage(program.vertex, program.interface, true),
    fragment: emitStage(program.fragment, program.interface, exactFragments),
  };
}
