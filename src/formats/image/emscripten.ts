import { sharedInstance } from './shared-instance.js';

/** Adds a codec's exports to its argument at once. Its promise only repeats an error that is thrown as well. */
export type Factory = (options: object) => Promise<unknown>;

/** Gives a function that runs a task on a codec built with Emscripten. `messages` is what the codec prints meanwhile. */
export function emscriptenCodec<Codec extends object>(
  factory: Factory,
  wasmUrl: string,
): <Result>(task: (codec: Codec, messages: readonly string[]) => Result) => Promise<Result> {
  const messages: string[] = [];
  const print = (message: string) => messages.push(message);
  const withCodec = sharedInstance(wasmUrl, (module) => {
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
    return codec as Codec;
  });
  return (task) =>
    withCodec((codec) => {
      messages.length = 0;
      return task(codec, messages);
    });
}
