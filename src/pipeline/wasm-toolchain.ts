import { createWasmBackend } from '../backend/wasm/index.js';
import { ArgumentError } from '../core/errors.js';
import { emitWasm } from '../glsl/emit/wasm/index.js';
import { compileProgram } from '../glsl/index.js';
import { workerHost } from '../platform/workers.js';
import type { Toolchain } from './device.js';
import { areFunctions } from './functions/types.js';

export async function createWasmToolchain(threads: number | 'auto'): Promise<Toolchain> {
  return {
    backend: await createWasmBackend({ threads, host: workerHost() }),
    compile(sources) {
      if (areFunctions(sources)) {
        throw new ArgumentError(
          "the wasm back end runs only GLSL: for shader functions, create the rasterizer with backend: 'js'",
        );
      }
      const compiled = compileProgram(sources);
      return { layout: compiled.interface, code: emitWasm(compiled) };
    },
  };
}
