import { inlineWasm } from './inline-wasm.js';

/** Adds a codec's exports to its argument at once. Its promise only repeats an error that is thrown as well. */
export type Factory = (options: object) => Promise<unknown>;

/**
 * Gives a function that runs a synchronous task on a codec built with Emscripten. `messages` is what it prints meanwhile.
 *
 * A model's images share one instance, so that they share one heap. It is held weakly, which gives the memory back
 * afterwards, and is dropped if a task throws, so that a file that stops it half way cannot affect the next. Past
 * `heapLimit` bytes, the codec's allocations fail.
 */
export function emscriptenCodec<Codec extends object>(
  factory: Factory,
  wasmUrl: string,
  role?: string,
): <Result>(task: (codec: Codec, messages: readonly string[]) => Result, heapLimit?: number) => Promise<Result> {
  const compile = inlineWasm(wasmUrl, role);
  const messages: string[] = [];
  const print = (message: string) => messages.push(message);
  let limit = Infinity;
  let idle: WeakRef<Codec> | undefined;

  function instantiate(module: WebAssembly.Module): Codec {
    const codec = {
      print,
      printErr: print,
      locateFile: (name: string) => name,
      instantiateWasm(imports: WebAssembly.Imports, receive: (instance: WebAssembly.Instance) => void) {
        const instance = new WebAssembly.Instance(module, imports);
        limitGrowth(instance, () => limit);
        receive(instance);
        return instance.exports;
      },
    };
    factory(codec).catch(() => {});
    return codec as Codec;
  }

  return async (task, heapLimit = Infinity) => {
    limit = heapLimit;
    const codec = idle?.deref() ?? instantiate(compile());
    idle = undefined;
    messages.length = 0;
    const result = task(codec, messages);
    idle = new WeakRef(codec);
    return result;
  };
}

const PAGE_BYTES = 65536;

/** Emscripten's script grows the memory for its codec, and takes an error as a refusal. */
function limitGrowth({ exports }: WebAssembly.Instance, limit: () => number): void {
  for (const memory of Object.values(exports).filter((value) => value instanceof WebAssembly.Memory)) {
    memory.grow = (pages) => {
      if (memory.buffer.byteLength + pages * PAGE_BYTES > limit()) throw new RangeError('past the limit');
      return WebAssembly.Memory.prototype.grow.call(memory, pages);
    };
  }
}
