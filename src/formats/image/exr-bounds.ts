// The bounds that three's EXR loader lacks: see `EXR_PATCHES` in vite.config.js.

import { inflateInto } from './inflate.js';
import { damaged } from './pixels.js';

/** Ours, for the call under way: room for the largest block that the file's header allows. */
export const room = { bytes: new Uint8Array() };

export function unzlibSync(source: Uint8Array): Uint8Array {
  return room.bytes.slice(0, inflateInto(source, room.bytes));
}

export function checkRoom(length: number): void {
  if (length > room.bytes.length) throw damaged();
}
