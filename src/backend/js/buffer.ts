import type { BackendBuffer } from '../../core/backend/index.js';
import { allocate } from '../../core/validate.js';

export class JsBuffer implements BackendBuffer {
  readonly byteLength: number;
  revision = 0;
  #bytes: Uint8Array;

  constructor(byteLength: number) {
    this.byteLength = byteLength;
    this.#bytes = allocate('a buffer', Uint8Array, byteLength);
  }

  write(offset: number, bytes: Uint8Array): void {
    this.#bytes.set(bytes, offset);
    this.revision++;
  }

  read(): Uint8Array {
    return this.#bytes;
  }

  dispose(): void {
    this.#bytes = new Uint8Array(0);
  }
}

/** Ways to read the memory that a buffer's bytes lie in, each from that memory's start. */
export interface MemoryViews {
  words: Int32Array;
  shorts: Uint16Array;
  any: DataView;
}

const knownViews = new WeakMap<ArrayBufferLike, MemoryViews>();

/** Making views for every draw would cost a small draw more than its triangles do. */
export function viewsOf({ buffer }: Uint8Array): MemoryViews {
  let views = knownViews.get(buffer);
  if (!views) {
    views = {
      words: new Int32Array(buffer, 0, Math.floor(buffer.byteLength / 4)),
      shorts: new Uint16Array(buffer, 0, Math.floor(buffer.byteLength / 2)),
      any: new DataView(buffer),
    };
    knownViews.set(buffer, views);
  }
  return views;
}
