import { ModelError } from '../../core/errors.js';
import { fromBase64 } from '../base64.js';

/**
 * Compiles a module that the build has inlined as a base64 data URL, once, when it is first asked for. Engines compile
 * functions lazily, so this is quick; in Node the asynchronous form would wait for all background optimisation to end.
 */
export function inlineWasm(dataUrl: string, decoder = 'its decoder'): () => WebAssembly.Module {
  let module: WebAssembly.Module | undefined;
  return () => {
    try {
      module ??= new WebAssembly.Module(fromBase64(dataUrl.slice(dataUrl.indexOf(',') + 1)));
      return module;
    } catch (cause) {
      throw compileFailure(decoder, cause);
    }
  };
}

/** The engine's own message tells a Content Security Policy from a host that never compiles. */
export function compileFailure(decoder: string, cause?: unknown): ModelError {
  const reason =
    typeof WebAssembly === 'undefined' ? 'does not have' : `refuses to compile (${(cause as Error).message})`;
  return new ModelError(`${decoder} needs WebAssembly, which this host ${reason}`, 'MODEL_INVALID', { cause });
}
