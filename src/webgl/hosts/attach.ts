// Gives a canvas of any kind its context.

import { RastraError } from '../../core/errors.js';
import type { Image } from '../../core/image.js';
import { createContextHandle } from '../context.js';
import type { CanvasHost, ContextHandle, ContextOptions } from '../host.js';
import { WebGLContextEvent } from './events.js';

export type AnyCanvas = EventTarget & { width: number; height: number };
export type ImageSources = Pick<CanvasHost, 'isImageSource' | 'pixelsOf'>;
export type Version = 1 | 2;

const VERSIONS = new Map<string, Version>([
  ['webgl', 1],
  ['experimental-webgl', 1],
  ['webgl2', 2],
]);

export const versionOf = (contextId: unknown): Version | undefined => VERSIONS.get(String(contextId));

const attached = new WeakMap<object, { version: Version; handle: ContextHandle }>();

export const handleOf = (canvas: unknown): ContextHandle | undefined => attached.get(canvas as object)?.handle;

/** What `getContext` gives once a canvas has a context: the same again, and null for any other kind. */
export function existingContext(canvas: object, contextId: unknown): object | null {
  const entry = attached.get(canvas);
  return entry && entry.version === versionOf(contextId) ? entry.handle.gl : null;
}

/** Without the memory for a context, it dispatches `webglcontextcreationerror` and gives null. */
export function attachContext(
  canvas: AnyCanvas,
  version: Version,
  attributes: unknown,
  options: ContextOptions,
  surroundings: ImageSources & Partial<Pick<CanvasHost, 'changed'>>,
): object | null {
  const dispatch = (type: string, statusMessage: string) =>
    !canvas.dispatchEvent(new WebGLContextEvent(type, { statusMessage, cancelable: true }));
  const host: CanvasHost = {
    canvas,
    changed() {},
    dispatch,
    later: (task) => void setTimeout(task),
    warn: (message) => console.warn(message),
    ...surroundings,
  };
  try {
    const handle = createContextHandle(version, host, attributes, options);
    attached.set(canvas, { version, handle: ignoringSameSize(handle, canvas) });
    return handle.gl;
  } catch (error) {
    if (!(error instanceof RastraError)) throw error;
    host.warn(`WebGL: cannot create a context: ${error.message}`);
    dispatch('webglcontextcreationerror', error.message);
    return null;
  }
}

/** Unlike a 2d canvas, a drawing buffer keeps its picture when it is given the size that it has. */
function ignoringSameSize(handle: ContextHandle, canvas: AnyCanvas): ContextHandle {
  let { width, height } = canvas;
  return {
    ...handle,
    resize() {
      if (width === canvas.width && height === canvas.height) return;
      ({ width, height } = canvas);
      handle.resize();
    },
  };
}

/** A canvas with no context is transparent black. */
export function pictureOf(canvas: { width: number; height: number }): Image {
  const { width, height } = canvas;
  return handleOf(canvas)?.readPicture() ?? { width, height, data: new Uint8ClampedArray(4 * width * height) };
}
