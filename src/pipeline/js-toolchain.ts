// Imported on demand, so that users of the WASM back end never load it.

import { createJsBackend } from '../backend/js/index.js';
import { emitJs } from '../glsl/emit/js/index.js';
import { compileProgram } from '../glsl/index.js';
import type { Toolchain } from './device.js';
import { linkFunctions } from './functions/link.js';
import { areFunctions } from './functions/types.js';

export function createJsToolchain(): Toolchain {
  return {
    backend: createJsBackend(),
    compile(sources) {
      if (areFunctions(sources)) return linkFunctions(sources);
      const compiled = compileProgram(sources);
      return { layout: compiled.interface, code: emitJs(compiled) };
    },
  };
}
