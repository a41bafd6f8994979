/// <reference path="./three.d.ts" />
import createTranscoder from 'three/examples/jsm/libs/basis/basis_transcoder.js';
import wasmUrl from 'three/examples/jsm/libs/basis/basis_transcoder.wasm?url&inline';
import { compileJs } from '../../core/compile.js';
import type { Image } from '../../core/image.js';
import { emscriptenCodec } from './emscripten.js';
import type { Allocate } from './pixels.js';

interface Transcoder {
  initializeBasis(): void;
  KTX2File: new (bytes: Uint8Array) => Ktx2File;
}

interface Ktx2File {
  isValid(): boolean;
  getWidth(): number;
  getHeight(): number;
  startTranscoding(): boolean;
  /** After the target: level, layer, face, format, and three options for formats of fewer channels. */
  transcodeImage(target: Uint8Array, ...options: number[]): boolean;
  close(): void;
  delete(): void;
}

const RGBA32 = 13;

const withTranscoder = emscriptenCodec<Transcoder>(createTranscoder, wasmUrl);

/** Gives the largest level of the first layer and face. */
export function decode(bytes: Uint8Array, allocate: Allocate): Promise<Image> {
  // The transcoder generates its bindings. Trying that first gives an error that names the cause.
  compileJs('its decoder', [], '');
  return withTranscoder((transcoder) => {
    transcoder.initializeBasis();
    // The transcoder calls its argument's constructor, and Buffer's is deprecated.
    const file = new transcoder.KTX2File(new Uint8Array(bytes.buffer, bytes.byteOffset, bytes.length));
    if (!file.isValid() || !file.startTranscoding()) throw new Error('its header is damaged, or it is truncated');
    const [width, height] = [file.getWidth(), file.getHeight()];
    const pixels = new Uint8Array(allocate(4 * width * height));
    if (!file.transcodeImage(pixels, 0, 0, 0, RGBA32, 0, -1, -1)) throw new Error('its data is damaged');
    file.close();
    file.delete();
    return { width, height, data: new Uint8ClampedArray(pixels.buffer, 0, pixels.length) };
  });
}
