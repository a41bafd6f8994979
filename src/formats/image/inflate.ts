import { Z_FINISH, ZStream, zlibInflate, zlibInflateInit2 } from 'pako';

export const WINDOW_BITS = 15;

/** Inflates a zlib stream until it ends, fails or fills `target`. Gives the number of bytes written. */
export function inflateInto(source: Uint8Array, target: Uint8Array): number {
  const stream = new ZStream();
  zlibInflateInit2(stream, WINDOW_BITS);
  Object.assign(stream, { input: source, next_in: 0, avail_in: source.length });
  Object.assign(stream, { output: target, next_out: 0, avail_out: target.length });
  zlibInflate(stream, Z_FINISH);
  return stream.next_out;
}
