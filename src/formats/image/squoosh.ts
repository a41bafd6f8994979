import type { Image } from '../../core/image.js';
import { emscriptenCodec, type Factory } from './emscripten.js';
import type { Allocate } from './pixels.js';
import { globals } from './squoosh-globals.js';

/** `decode` returns what the codec does, or throws. `messages` is what the codec prints meanwhile. */
export function squooshDecoder<Codec extends object>(
  factory: Factory,
  wasmUrl: string,
  decode: (codec: Codec, bytes: Uint8Array<ArrayBuffer>, messages: readonly string[]) => object,
  heapLimitOf?: (bytes: Uint8Array) => number,
): (bytes: Uint8Array, allocate: Allocate) => Promise<Image> {
  const withCodec = emscriptenCodec<Codec>(factory, wasmUrl);
  return (bytes, allocate) =>
    withCodec((codec, messages) => {
      globals.allocate = allocate;
      return decode(codec, bytes as Uint8Array<ArrayBuffer>, messages) as Image;
    }, heapLimitOf?.(bytes));
}
