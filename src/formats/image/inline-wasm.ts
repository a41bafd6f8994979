import { compileWasm } from '../../core/compile.js';
import { fromBase64 } from '../base64.js';

/**
 * Compiles a module that the build has inlined as a base64 data URL, once, when it is first asked for. Engines compile
 * functions lazily, so this is quick; in Node the asynchronous form would wait for all background optimisation to end.
 */
export function inlineWasm(dataUrl: string, decoder = 'its decoder'): () => WebAssembly.Module {
  let module: WebAssembly.Module | undefined;
  return () => {
    module ??= compileWasm(decoder, fromBase64(dataUrl.slice(dataUrl.indexOf(',') + 1)));
    return module;
  };
}
