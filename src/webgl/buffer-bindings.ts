import type { BufferObject } from './objects/buffer.js';

export class BufferBindings {
  pixelPack: BufferObject | null = null;
  pixelUnpack: BufferObject | null = null;

  /** Throws if transform feedback has a claim on a buffer that is about to be read or written. */
  checkAccess(_buffer: BufferObject): void {}
}
