import createDecoder, { type WebPModule } from '@jsquash/webp/codec/dec/webp_dec.js';
import wasmUrl from '@jsquash/webp/codec/dec/webp_dec.wasm?url&inline';
import { squooshDecoder } from './squoosh.js';

export const decode = squooshDecoder<WebPModule>(createDecoder, wasmUrl, (decoder, bytes) => {
  const image = decoder.decode(bytes);
  if (!image) throw new Error('its data is damaged or truncated');
  return image;
});
