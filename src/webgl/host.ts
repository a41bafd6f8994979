// What a context needs of its surroundings, and what it gives them. The context itself knows no DOM and no Node.

import type { Image } from '../core/image.js';
import type { DeviceOptions } from '../device/device.js';

export interface ContextOptions extends DeviceOptions {
  /** Seconds that the work between two pictures may take before the context is lost. */
  timeLimit: number;
}

/** The pixels of an image, a canvas, a video, an `ImageData` or an `ImageBitmap`, top row first. */
export interface SourcePixels extends Image {
  /** As they are. For an `ImageBitmap`, its own options have settled this and the order of rows. */
  premultiplied: boolean;
  /** If so, the context's UNPACK_FLIP_Y_WEBGL and UNPACK_PREMULTIPLY_ALPHA_WEBGL do not apply. */
  isBitmap: boolean;
}

export interface SourceWishes {
  /** Where the source can give either without loss, which is wanted. */
  premultiplied: boolean;
  /** False for UNPACK_COLORSPACE_CONVERSION_WEBGL of NONE. */
  convertsColors: boolean;
  colorSpace: 'srgb' | 'display-p3';
}

export interface CanvasHost {
  /** The context's `canvas`, whose `width` and `height` the drawing buffer starts with. */
  readonly canvas: { width: number; height: number };
  /** Called when the drawing buffer first changes after it was shown, so that it can be shown again. */
  changed(): void;
  /** Dispatches a `WebGLContextEvent` on the canvas, and tells whether its default was prevented. */
  dispatch(type: 'webglcontextlost' | 'webglcontextrestored', statusMessage: string): boolean;
  /** Runs something in a later task, without keeping a process alive. */
  later(task: () => void): void;
  warn(message: string): void;
  /** For overload resolution. */
  isImageSource(value: unknown): boolean;
  /** Undefined for a source that has no pixels yet or any more. It throws what the DOM does for a tainted one. */
  pixelsOf(source: object, wishes: SourceWishes): SourcePixels | undefined;
}

/** A context as its canvas holds it. */
export interface ContextHandle {
  /** The `WebGLRenderingContext` or `WebGL2RenderingContext`. */
  readonly gl: object;
  /** For when the canvas's width or height has changed. */
  resize(): void;
  /** The drawing buffer as it would be shown: top row first, straight alpha. It refills `image` if that is of its size. */
  readPicture(image?: Image): Image;
  /** Says that the picture has been composited: unless `preserveDrawingBuffer` is set, it is cleared before its next use. */
  markShown(): void;
  /** Says that the picture has been taken away: it is cleared before its next use, even if it is to be preserved. */
  markTaken(): void;
  /** Frees everything, and leaves the context lost for good with no event. */
  destroy(): void;
}

/** `attributes` are the caller's, not yet converted. It throws a `RastraError` if there is no memory or no WebAssembly. */
export type CreateContext = (
  version: 1 | 2,
  host: CanvasHost,
  attributes: unknown,
  options: ContextOptions,
) => ContextHandle;
