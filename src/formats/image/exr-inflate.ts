// What three's EXR loader gets in place of its own inflater, which has no bound: see `exrLoader` in vite.config.js.

import { inflateInto } from './inflate.js';

/** Ours, for the call under way: room for the largest block that the file's header allows. */
export const room = { bytes: new Uint8Array() };

export function unzlibSync(source: Uint8Array): Uint8Array {
  return room.bytes.slice(0, inflateInto(source, room.bytes));
}
