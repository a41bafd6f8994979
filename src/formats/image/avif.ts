import createDecoder, { type AVIFModule } from '@jsquash/avif/codec/dec/avif_dec.js';
import wasmUrl from '@jsquash/avif/codec/dec/avif_dec.wasm?url&inline';
import type { Size } from '../../core/image.js';
import { avifSize, viewOf } from './headers.js';
import { damaged } from './pixels.js';
import { squooshDecoder } from './squoosh.js';

/** Several times what the planes of colour and alpha at 16 bits, their copies, and the result take. */
const HEAP = { base: 2 ** 26, perPixel: 64 };

function pixelsOf(bytes: Uint8Array): number {
  const { width, height } = avifSize(viewOf(bytes)) as Size;
  return width * height;
}

/** The AV1 stream inside states a size of its own, so the decoder gets only the memory that the checked size needs. */
const heapLimitOf = (bytes: Uint8Array) => HEAP.base + bytes.length + HEAP.perPixel * pixelsOf(bytes);

export const decode = squooshDecoder<AVIFModule>(
  createDecoder,
  wasmUrl,
  (decoder, bytes) => {
    const image = decoder.decode(bytes, 8);
    if (!image || image.width * image.height > pixelsOf(bytes)) throw damaged();
    return image;
  },
  heapLimitOf,
);
