// The globals that libraries expect, in Node. There is no `window`, which would tell them that all of a browser is here.

import { defineGlobal, defineMissingGlobals } from '../patch.js';
import { letFetchReadAssets } from './addresses.js';
import { HeadlessCanvas } from './canvas.js';
import { ImageBitmap, ImageData } from './images.js';
import { createImageBitmap, HTMLImageElement } from './loading.js';
import { installInSimulatedDom } from './simulated-dom.js';

const FRAME_MS = 1000 / 60;

class HeadlessDocument extends EventTarget {
  createElement(name: string): HeadlessCanvas | HTMLImageElement {
    const tag = String(name).toLowerCase();
    if (tag === 'canvas') return new HeadlessCanvas();
    if (tag === 'img') return new HTMLImageElement();
    throw new DOMException(`rastra's document makes only canvas and img elements, not ${tag}`, 'NotSupportedError');
  }

  createElementNS(_namespace: string, name: string): HeadlessCanvas | HTMLImageElement {
    return this.createElement(name);
  }
}

class ProgressEvent extends Event {
  readonly lengthComputable: boolean;
  readonly loaded: number;
  readonly total: number;

  constructor(type: string, { lengthComputable = false, loaded = 0, total = 0 } = {}) {
    super(type);
    this.lengthComputable = lengthComputable;
    this.loaded = loaded;
    this.total = total;
  }
}

export function installInNode(): void {
  if (typeof HTMLCanvasElement === 'function') {
    installInSimulatedDom();
    // happy-dom has these two, but with no pixels.
    defineGlobal('createImageBitmap', createImageBitmap);
    defineGlobal('ImageBitmap', ImageBitmap);
  }
  defineMissingGlobals({
    self: globalThis,
    navigator: { userAgent: `Node.js/${Number.parseInt(process.versions.node, 10)}`, platform: process.platform },
    document: new HeadlessDocument(),
    requestAnimationFrame: (callback: FrameRequestCallback) => +setTimeout(() => callback(performance.now()), FRAME_MS),
    cancelAnimationFrame: (id: number) => clearTimeout(id),
    Image: HTMLImageElement,
    HTMLImageElement,
    ImageData,
    ImageBitmap,
    createImageBitmap,
    ProgressEvent,
  });
  letFetchReadAssets();
}
