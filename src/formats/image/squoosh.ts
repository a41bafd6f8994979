// The JPEG and WebP decoders give their result as `new ImageData(new Uint8ClampedArray(view), width, height)`, with
// classes that they look up in the global scope. Node has no ImageData, and we choose where the pixels go, so both have
// stand-ins. These are there only during a call, when no other code can see them.

import type { Image } from '../../core/image.js';
import { emscriptenCodec, type Factory } from './emscripten.js';
import type { Allocate } from './pixels.js';

interface Decoded {
  buffer: ArrayBuffer;
  width: number;
  height: number;
}

/** That of the call under way. A codec keeps the stand-ins that it first finds, so they cannot be closures. */
let allocateNow: Allocate;

const STAND_INS = { Uint8ClampedArray: SameView, ImageData: CopiedImage };

function SameView(view: Uint8Array): Uint8Array {
  return view;
}

function CopiedImage(view: Uint8Array, width: number, height: number): Decoded {
  const buffer = allocateNow(view.length);
  new Uint8Array(buffer).set(view);
  return { buffer, width, height };
}

function withStandIns<Result>(call: () => Result): Result {
  const real = Object.keys(STAND_INS).map((name) => [name, Object.getOwnPropertyDescriptor(globalThis, name)] as const);
  Object.assign(globalThis, STAND_INS);
  try {
    return call();
  } finally {
    for (const [name, descriptor] of real) {
      if (descriptor) Object.defineProperty(globalThis, name, descriptor);
      else Reflect.deleteProperty(globalThis, name);
    }
  }
}

/** `decode` returns what the codec does, or throws. `messages` is what the codec prints meanwhile. */
export function squooshDecoder<Codec extends object>(
  factory: Factory,
  wasmUrl: string,
  decode: (codec: Codec, bytes: Uint8Array<ArrayBuffer>, messages: readonly string[]) => object,
): (bytes: Uint8Array, allocate: Allocate) => Promise<Image> {
  const withCodec = emscriptenCodec<Codec>((options) => withStandIns(() => factory(options)), wasmUrl);
  return (bytes, allocate) =>
    withCodec((codec, messages) => {
      allocateNow = allocate;
      const decoded = withStandIns(() => decode(codec, bytes as Uint8Array<ArrayBuffer>, messages));
      const { buffer, width, height } = decoded as Decoded;
      return { width, height, data: new Uint8ClampedArray(buffer, 0, buffer.byteLength) };
    });
}
