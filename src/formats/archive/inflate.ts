import { Z_NO_FLUSH, Z_OK, Z_STREAM_END, ZStream, zlibInflate, zlibInflateInit2, zlibInflateReset } from 'pako';
import { ModelError } from '../../core/errors.js';
import type { UnpackBudget } from './budget.js';
import { isGzip } from './signatures.js';

export const CHUNK_BYTES = 2 ** 16;
/** zlib tells the wrappers apart by the window size that it is given. */
const WINDOW_BITS = { raw: -15, gzip: 31 };

/** Inflates only as much as is asked for. Each chunk is overwritten by the next. */
export function* inflate(input: Uint8Array, wrapper: keyof typeof WINDOW_BITS): Generator<Uint8Array> {
  const stream = Object.assign(new ZStream(), { input, next_in: 0, avail_in: input.length });
  zlibInflateInit2(stream, WINDOW_BITS[wrapper]);
  const output = new Uint8Array(CHUNK_BYTES);
  for (;;) {
    Object.assign(stream, { output, next_out: 0, avail_out: output.length });
    const status = zlibInflate(stream, Z_NO_FLUSH);
    if (status !== Z_OK && status !== Z_STREAM_END) {
      throw new ModelError(`the packed data is ${stream.msg ? `damaged: ${stream.msg}` : 'truncated'}`);
    }
    yield output.subarray(0, stream.next_out);
    if (status === Z_OK) continue;
    // A gzip file may be several, end to end.
    if (wrapper === 'raw' || !isGzip(input.subarray(stream.next_in))) return;
    zlibInflateReset(stream);
  }
}

/** Copies what fits of the chunks, and gives their length. It stops early once that is past `most`. */
export function gather(chunks: Iterable<Uint8Array>, target: Uint8Array, most = target.length): number {
  let length = 0;
  for (const chunk of chunks) {
    if (length + chunk.length <= target.length) target.set(chunk, length);
    length += chunk.length;
    if (length > most) break;
  }
  return length;
}

/** The length at the end of the file may be false or that of a part. Then a first pass only measures, and keeps nothing. */
export function gunzip(file: Uint8Array, budget: UnpackBudget): Uint8Array {
  const stated = file.subarray(-4).reduceRight((sum, byte) => 256 * sum + byte, 0);
  let bytes = new Uint8Array(stated <= budget.left ? stated : 0);
  const length = gather(inflate(file, 'gzip'), bytes, budget.left);
  budget.spend(length);
  if (length !== bytes.length) {
    bytes = new Uint8Array(length);
    gather(inflate(file, 'gzip'), bytes);
  }
  return budget.trace(bytes, file, file.length);
}
