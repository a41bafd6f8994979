import { concatenate } from './concatenate.js';

/** "RIFF" and the length of the rest. */
const HEADER_BYTES = 8;

/** Ends a WebP file with one more chunk, given whole: its tag, length and content, in an even number of bytes. */
export function appendWebpChunk(file: Uint8Array, chunk: Uint8Array): Uint8Array<ArrayBuffer> {
  const longer = concatenate([file, chunk]);
  new DataView(longer.buffer).setUint32(4, longer.length - HEADER_BYTES, true);
  return longer;
}
