import { inlineWasm } from './inline-wasm.js';

/** Runs a task, which must be synchronous, on an instance of a codec. */
export type WithCodec<Codec> = <Result>(task: (codec: Codec) => Result) => Promise<Result>;

/**
 * A model's images share one instance of a codec, so that they share one heap. It is held weakly, which gives the memory
 * back afterwards, and is dropped if a task throws, so that a file that stops it half way cannot affect the next.
 */
export function sharedInstance<Codec extends object>(
  wasmUrl: string,
  instantiate: (module: WebAssembly.Module) => Codec,
): WithCodec<Codec> {
  const compile = inlineWasm(wasmUrl);
  let idle: WeakRef<Codec> | undefined;
  return async (task) => {
    const module = compile();
    const codec = idle?.deref() ?? instantiate(module);
    idle = undefined;
    const result = task(codec);
    idle = new WeakRef(codec);
    return result;
  };
}
