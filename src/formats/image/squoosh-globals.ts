// What the JPEG, WebP and AVIF decoders see as `globalThis`: see `emscriptenScripts` in vite.config.js. They give their result as
// `new ImageData(new Uint8ClampedArray(view), width, height)`, where `view` is of memory that they free before returning.

import type { Image } from '../../core/image.js';
import { type Allocate, allocateLasting } from './pixels.js';

export const globals = {
  /** Ours, for the call under way. */
  allocate: allocateLasting as Allocate,
  Uint8ClampedArray: SameView,
  ImageData: CopiedImage,
};

function SameView(view: Uint8Array): Uint8Array {
  return view;
}

function CopiedImage(view: Uint8Array, width: number, height: number): Image {
  const data = new Uint8ClampedArray(globals.allocate(view.length), 0, view.length);
  data.set(view);
  return { width, height, data };
}
