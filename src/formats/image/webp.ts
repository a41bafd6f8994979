import createDecoder, { type WebPModule } from '@jsquash/webp/codec/dec/webp_dec.js';
import wasmUrl from '@jsquash/webp/codec/dec/webp_dec.wasm?url&inline';
import { damaged } from './pixels.js';
import { squooshDecoder } from './squoosh.js';

export const decode = squooshDecoder<WebPModule>(createDecoder, wasmUrl, (decoder, bytes) => {
  const image = decoder.decode(bytes);
  if (!image) throw damaged();
  return image;
});
