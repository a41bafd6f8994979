// For files that jpeg.ts stops at. Its decoder cannot say why; this one can, which tells a harmless flaw from lost pixels.

import createDecoder, { type MozJPEGModule } from '@jsquash/jpeg/codec/dec/mozjpeg_dec.js';
import wasmUrl from '@jsquash/jpeg/codec/dec/mozjpeg_dec.wasm?url&inline';
import { damaged } from './pixels.js';
import { squooshDecoder } from './squoosh.js';

const END_MARKER = [0xff, 0xd9];

export const decode = squooshDecoder<MozJPEGModule>(createDecoder, wasmUrl, (decoder, bytes, messages) => {
  // A missing end marker does no harm. With one added, the decoder complains only if pixels are missing too.
  const file = new Uint8Array(bytes.length + END_MARKER.length);
  file.set(bytes);
  file.set(END_MARKER, bytes.length);

  let image: object | null = null;
  try {
    image = decoder.decode(file, false);
  } catch {
    // It has printed the reason.
  }
  // It cannot read CMYK, which comes here only with a flaw.
  if (messages.some((message) => /premature end|color conversion/i.test(message))) throw damaged();
  if (!image) throw new Error(messages.at(-1) ?? 'its data is damaged');
  return image;
});
