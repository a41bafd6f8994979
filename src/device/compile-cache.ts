// The last programs that were compiled, for any device: a server makes a rasterizer for each picture, and compiling its
// shaders again would take longer than drawing a small one.

import type { JsShaderCode } from '../core/js-shader.js';
import type { LinkOptions, ProgramInterface, ShaderSources } from '../core/program.js';
import { emitJs } from '../glsl/emit/js/index.js';
import { emitWasm } from '../glsl/emit/wasm/index.js';
import { compileProgram } from '../glsl/index.js';

export const EMITTERS = { js: emitJs, wasm: emitWasm };

interface Compiled {
  layout: ProgramInterface;
  code: Uint8Array | JsShaderCode;
}

const MOST_PROGRAMS = 32;
/** By the back end, the sources and their options; the one that was used longest ago comes first. */
const recent = new Map<string, Compiled>();

export function compileFor(backend: keyof typeof EMITTERS, sources: ShaderSources & LinkOptions): Compiled {
  const key = backend + JSON.stringify(sources);
  let compiled = recent.get(key);
  if (!compiled) {
    const program = compileProgram(sources, sources);
    compiled = { layout: program.interface, code: EMITTERS[backend](program) };
  }
  recent.delete(key);
  recent.set(key, compiled);
  if (recent.size > MOST_PROGRAMS) recent.delete(recent.keys().next().value as string);
  return compiled;
}
