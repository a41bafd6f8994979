import type { WebPModule } from '@jsquash/webp/codec/enc/webp_enc.js';
import createEncoder from '@jsquash/webp/codec/enc/webp_enc_simd.js';
import wasmUrl from '@jsquash/webp/codec/enc/webp_enc_simd.wasm?url&inline';
import { defaultOptions } from '@jsquash/webp/meta.js';
import type { Image } from '../../core/image.js';
import { emscriptenCodec } from './emscripten.js';

/** Here `quality` is effort. More takes several times as long to save a few percent. */
const LOSSLESS = { lossless: 1, exact: 1, method: 2, quality: 25 };

const withEncoder = emscriptenCodec<WebPModule>(createEncoder, wasmUrl, 'its encoder');

export function writeWebp({ width, height, data }: Image, quality: number): Promise<Uint8Array> {
  const options = { ...defaultOptions, ...(quality === 100 ? LOSSLESS : { quality }) };
  return withEncoder((encoder) => {
    const file = encoder.encode(data as BufferSource, width, height, options);
    if (!file) throw new Error('it is too large for the encoder');
    return file;
  });
}
