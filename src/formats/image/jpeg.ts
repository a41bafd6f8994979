import createDecoder, { type MozJPEGModule } from '@jsquash/jpeg/codec/dec/mozjpeg_dec.js';
import wasmUrl from '@jsquash/jpeg/codec/dec/mozjpeg_dec.wasm?url&inline';
import type { Image } from '../../core/image.js';
import { inlineWasm } from './inline-wasm.js';

const compile = inlineWasm(wasmUrl);

const END_MARKER = [0xff, 0xd9];

export async function decode(bytes: Uint8Array): Promise<Image> {
  const module = await compile();
  // A missing end marker does no harm. With one added, the decoder complains only if pixels are missing too.
  const file = new Uint8Array(bytes.length + END_MARKER.length);
  file.set(bytes);
  file.set(END_MARKER, bytes.length);

  const messages: string[] = [];
  const image = run(module, file, (message) => messages.push(message));
  if (!image) throw new Error(messages.at(-1) ?? 'its data is damaged');
  if (messages.some((message) => /premature end/i.test(message))) throw new Error('its data is damaged or truncated');
  return { width: image.width, height: image.height, data: image.data };
}

/** Synchronous, so that no other code sees the global ImageData class that the decoder defines in Node. */
function run(
  module: WebAssembly.Module,
  file: Uint8Array<ArrayBuffer>,
  print: (message: string) => void,
): Image | null {
  const hadImageData = 'ImageData' in globalThis;
  const decoder = {
    print,
    printErr: print,
    locateFile: (name: string) => name,
    instantiateWasm(imports: WebAssembly.Imports, receive: (instance: WebAssembly.Instance) => void) {
      const instance = new WebAssembly.Instance(module, imports);
      receive(instance);
      return instance.exports;
    },
  };
  try {
    // This adds the exports to its argument at once. The promise only repeats an error that is thrown as well.
    createDecoder(decoder).catch(() => {});
    return (decoder as unknown as MozJPEGModule).decode(file, false);
  } catch {
    return null;
  } finally {
    if (!hadImageData) Reflect.deleteProperty(globalThis, 'ImageData');
  }
}
