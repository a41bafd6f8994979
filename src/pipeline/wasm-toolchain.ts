import { createWasmBackend } from '../backend/wasm/index.js';
import { emitWasm } from '../glsl/emit/wasm/index.js';
import { compileProgram } from '../glsl/index.js';
import type { Toolchain } from './device.js';

export async function createWasmToolchain(threads: number | 'auto'): Promise<Toolchain> {
  return {
    backend: await createWasmBackend({ threads }),
    compile(sources) {
      const compiled = compileProgram(sources);
      return { layout: compiled.interface, code: emitWasm(compiled) };
    },
  };
}
