// A context as its canvas holds it.

import type { Image } from '../core/image.js';
import { WebGL2RenderingContext, WebGLRenderingContext } from './classes.js';
import { convertAttributes } from './context-attributes.js';
import type { CreateContext } from './host.js';
import { wrap } from './idl/wrappers.js';
import { Context } from './rendering-context.js';

/** What a lost context shows. */
function blankPicture({ images: { width, height } }: Context): Image {
  return { width, height, data: new Uint8ClampedArray(4 * width * height) };
}

export const createContextHandle: CreateContext = (version, host, attributes, options) => {
  const context = new Context(version, host, convertAttributes(attributes), options);

  function attempt<T>(what: string, action: () => T): T | undefined {
    try {
      return context.lost ? undefined : action();
    } catch (error) {
      context.report(what, error);
      return undefined;
    }
  }

  function readPicture(image?: Image): Image {
    const picture = context.images.readPicture(image);
    context.device.backend.endFrame();
    return picture;
  }

  return {
    gl: wrap(version === 1 ? WebGLRenderingContext : WebGL2RenderingContext, context),
    resize: () => attempt('resizing the canvas', () => context.images.resize()),
    readPicture: (image) => attempt('showing the canvas', () => readPicture(image)) ?? blankPicture(context),
    markShown: () => attempt('showing the canvas', () => context.images.markShown()),
    markTaken: () => attempt('emptying the canvas', () => context.images.drawingBuffer.markTaken()),
    destroy: () => context.destroy(),
  };
};
