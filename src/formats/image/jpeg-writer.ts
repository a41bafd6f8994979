import createEncoder, { type MozJPEGModule } from '@jsquash/jpeg/codec/enc/mozjpeg_enc.js';
import wasmUrl from '@jsquash/jpeg/codec/enc/mozjpeg_enc.wasm?url&inline';
import { defaultOptions } from '@jsquash/jpeg/meta.js';
import type { Image } from '../../core/image.js';
import { emscriptenCodec } from './emscripten.js';

const withEncoder = emscriptenCodec<MozJPEGModule>(createEncoder, wasmUrl, 'its encoder');

/** Baseline, since the search for the best progressive scans takes several times as long. */
export function writeJpeg({ width, height, data }: Image, quality: number): Promise<Uint8Array> {
  const options = { ...defaultOptions, quality, baseline: true, progressive: false };
  return withEncoder((encoder) => encoder.encode(data as BufferSource, width, height, options));
}
