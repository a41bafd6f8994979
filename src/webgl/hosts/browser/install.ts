// Makes the canvases of a page or a worker give rastra's contexts.

import { attachContext, existingContext, handleOf, versionOf } from '../attach.js';
import { installed } from '../options.js';
import { defineGlobal, watchSetter, wrapMethod } from '../patch.js';
import { pngBlob, pngDataUrl } from '../png.js';
import { watchElementSizes } from '../size.js';
import { captured, Display, displayOf, type PageCanvas, standalone } from './display.js';
import { watchFrames } from './frames.js';
import { browserSources, keepStraightPixels } from './sources.js';

/** The test is for a class that simulated DOMs lack. */
export const isBrowser = (): boolean => typeof OffscreenCanvasRenderingContext2D === 'function';

export function installInBrowser(): void {
  const resized = (canvas: PageCanvas) => displayOf(canvas)?.resized();
  if (typeof HTMLCanvasElement === 'function') {
    patchGetContext(HTMLCanvasElement.prototype, watchElementSizes(resized));
    patchElementReaders(HTMLCanvasElement.prototype);
  }
  patchGetContext(OffscreenCanvas.prototype);
  for (const side of ['width', 'height']) watchSetter(OffscreenCanvas.prototype, side, resized);
  patchOffscreenReaders(OffscreenCanvas.prototype);
  patchConsumers();
  watchFrames();
  watchConstructor('OffscreenCanvas', { after: (canvas) => standalone.add(canvas) });
}

function patchGetContext<Canvas extends PageCanvas>(prototype: Canvas, watchSize?: (canvas: Canvas) => void): void {
  /** Those with a context of the browser's. */
  const taken = new WeakSet<Canvas>();
  wrapMethod(prototype, 'getContext', (native) => (canvas, ...args) => {
    const [contextId, attributes] = args;
    if (handleOf(canvas)) return existingContext(canvas, contextId);
    const version = versionOf(contextId);
    if (!version || !installed.force || taken.has(canvas)) {
      // A page that hears the browser's refusal would give up, although it is about to get a context.
      const hush = (event: Event) => event.stopImmediatePropagation();
      if (version && !taken.has(canvas)) canvas.addEventListener('webglcontextcreationerror', hush, true);
      try {
        const context = native(canvas, ...args);
        if (context) taken.add(canvas);
        if (!version || taken.has(canvas)) return context;
      } finally {
        canvas.removeEventListener('webglcontextcreationerror', hush, true);
      }
    }
    const surface = native(canvas, '2d');
    if (!surface) return null;
    const changed = () => displayOf(canvas)?.changed();
    const gl = attachContext(canvas, version, attributes, installed.options, { ...browserSources, changed });
    const handle = handleOf(canvas);
    if (handle) {
      new Display(canvas, surface, handle);
      watchSize?.(canvas);
    }
    return gl;
  });
}

/** A PNG is written from the drawing buffer, since the 2d surface has lost the colour of translucent pixels. */
function exactPicture(canvas: PageCanvas, type: unknown = 'image/png') {
  const picture = String(type).toLowerCase() === 'image/png' ? handleOf(canvas)?.readPicture() : undefined;
  if (picture && picture.width === canvas.width && picture.height === canvas.height) return picture;
  displayOf(canvas)?.present();
  return undefined;
}

function patchElementReaders(prototype: HTMLCanvasElement): void {
  wrapMethod(prototype, 'toDataURL', (native) => (canvas, ...args) => {
    const picture = exactPicture(canvas, args[0]);
    return picture ? pngDataUrl(picture) : native(canvas, ...args);
  });
  wrapMethod(prototype, 'toBlob', (native) => (canvas, ...args) => {
    const picture = typeof args[0] === 'function' && exactPicture(canvas, args[1]);
    if (picture) setTimeout(() => args[0](pngBlob(picture)));
    else native(canvas, ...args);
  });
  wrapMethod(prototype, 'captureStream', (native) => (canvas, ...args) => {
    captured.add(canvas);
    displayOf(canvas)?.changed();
    return native(canvas, ...args);
  });
}

function patchOffscreenReaders(prototype: OffscreenCanvas): void {
  wrapMethod(prototype, 'convertToBlob', (native) => async (canvas, ...args) => {
    const picture = exactPicture(canvas, args[0]?.type);
    return picture ? pngBlob(picture) : native(canvas, ...args);
  });
  wrapMethod(prototype, 'transferToImageBitmap', (native) => (canvas) => {
    const display = displayOf(canvas);
    display?.present();
    const bitmap = native(canvas);
    handleOf(canvas)?.markTaken();
    display?.changed();
    return bitmap;
  });
}

function substituteSource(args: unknown[]): void {
  const display = displayOf(args[0]);
  if (display) args[0] = display.imageSource();
}

/** Whatever takes a canvas as an image must get what is in its drawing buffer. */
function patchConsumers(): void {
  for (const context of [globalThis.CanvasRenderingContext2D, OffscreenCanvasRenderingContext2D]) {
    for (const name of ['drawImage', 'createPattern']) {
      wrapMethod<object>(context?.prototype, name, (native) => (self, ...args) => {
        substituteSource(args);
        return native(self, ...args);
      });
    }
  }
  watchConstructor('VideoFrame', { before: substituteSource });
  wrapMethod(globalThis, 'createImageBitmap', (native) => async (_, ...args) => {
    const isStraight = args[args.length > 2 ? 5 : 1]?.premultiplyAlpha === 'none';
    const picture = isStraight && exactPicture(args[0]);
    if (picture) args[0] = new ImageData(picture.data, picture.width);
    else substituteSource(args);
    const bitmap = await native(globalThis, ...args);
    if (isStraight) await keepStraightPixels(bitmap);
    return bitmap;
  });
}

function watchConstructor(name: string, watch: { before?(args: unknown[]): void; after?(made: object): void }): void {
  const native: { prototype: object } & (new (...args: unknown[]) => object) = Reflect.get(globalThis, name);
  if (!native) return;
  const watched = new Proxy(native, {
    construct(target, args, newTarget) {
      watch.before?.(args);
      const made = Reflect.construct(target, args, newTarget);
      watch.after?.(made);
      return made;
    },
  });
  native.prototype.constructor = watched;
  defineGlobal(name, watched);
}
