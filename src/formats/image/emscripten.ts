import { inlineWasm } from './inline-wasm.js';

/** Adds a codec's exports to its argument at once. Its promise only repeats an error that is thrown as well. */
type Factory = (options: object) => Promise<unknown>;

/** `messages` is what the codec prints during the call. */
type Task<Codec, Result> = (codec: Codec, messages: readonly string[]) => Result;

/**
 * Gives a function that runs a task on a codec built with Emscripten.
 *
 * A model's images share one instance, so that they share one heap. It is held weakly, which gives the memory back
 * afterwards, and is dropped if a task throws, so that a file that stops it half way cannot affect the next.
 */
export function emscriptenCodec<Codec extends object>(
  factory: Factory,
  wasmUrl: string,
): <Result>(task: Task<Codec, Result>) => Promise<Result> {
  const compile = inlineWasm(wasmUrl);
  const messages: string[] = [];
  let idle: WeakRef<Codec> | undefined;
  return async (task) => {
    const module = await compile();
    // From here on all is synchronous, so no other code sees the global ImageData class that a codec may need in Node.
    const hadImageData = 'ImageData' in globalThis;
    if (!hadImageData) Object.assign(globalThis, { ImageData: PlainImageData });
    try {
      const codec = idle?.deref() ?? (instantiate(factory, module, (message) => messages.push(message)) as Codec);
      idle = undefined;
      const result = task(codec, messages);
      idle = new WeakRef(codec);
      return result;
    } finally {
      messages.length = 0;
      if (!hadImageData) Reflect.deleteProperty(globalThis, 'ImageData');
    }
  };
}

function instantiate(factory: Factory, module: WebAssembly.Module, print: (message: string) => void): object {
  const codec = {
    print,
    printErr: print,
    locateFile: (name: string) => name,
    instantiateWasm(imports: WebAssembly.Imports, receive: (instance: WebAssembly.Instance) => void) {
      const instance = new WebAssembly.Instance(module, imports);
      receive(instance);
      return instance.exports;
    },
  };
  factory(codec).catch(() => {});
  return codec;
}

class PlainImageData {
  readonly data: Uint8ClampedArray;
  readonly width: number;
  readonly height: number;

  constructor(data: Uint8ClampedArray, width: number, height: number) {
    this.data = data;
    this.width = width;
    this.height = height;
  }
}
