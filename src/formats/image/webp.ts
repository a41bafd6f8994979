import createDecoder, { type WebPModule } from '@jsquash/webp/codec/dec/webp_dec.js';
import wasmUrl from '@jsquash/webp/codec/dec/webp_dec.wasm?url&inline';
import type { Image } from '../../core/image.js';
import { emscriptenCodec } from './emscripten.js';

const withDecoder = emscriptenCodec<WebPModule>(createDecoder, wasmUrl);

export function decode(bytes: Uint8Array): Promise<Image> {
  return withDecoder((decoder) => {
    const image = decoder.decode(bytes as Uint8Array<ArrayBuffer>);
    if (!image) throw new Error('its data is damaged or truncated');
    return { width: image.width, height: image.height, data: image.data };
  });
}
