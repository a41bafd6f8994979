// Shows a drawing buffer through its canvas's own 2d context, and composites it when a browser would.

import type { Image } from '../../../core/image.js';
import type { ContextHandle } from '../../host.js';
import { compositeAfterFrame } from './frames.js';

export type PageCanvas = HTMLCanvasElement | OffscreenCanvas;

/** Canvases whose picture goes nowhere unless it is asked for: an `OffscreenCanvas` that stands for no element. */
export const standalone = new WeakSet<object>();
/** Elements that are watched although they may be outside the document. */
export const captured = new WeakSet<object>();

const displays = new WeakMap<object, Display>();
export const displayOf = (canvas: unknown): Display | undefined => displays.get(canvas as object);

function canvasOf({ width, height, data }: Image): OffscreenCanvas {
  const canvas = new OffscreenCanvas(width, height);
  canvas.getContext('2d')?.putImageData(new ImageData(data, width), 0, 0);
  return canvas;
}

export class Display {
  readonly #canvas: PageCanvas;
  readonly #surface: OffscreenCanvasRenderingContext2D;
  readonly #handle: ContextHandle;
  #staging: ImageData | undefined;
  /** Whether the drawing buffer may differ from what the surface holds. */
  #stale = false;
  #arrival: IntersectionObserver | undefined;

  constructor(canvas: PageCanvas, surface: OffscreenCanvasRenderingContext2D, handle: ContextHandle) {
    this.#canvas = canvas;
    this.#surface = surface;
    this.#handle = handle;
    displays.set(canvas, this);
    this.changed();
  }

  changed(): void {
    this.#stale = true;
    if (!standalone.has(this.#canvas)) compositeAfterFrame(this);
  }

  resized(): void {
    this.#handle.resize();
    this.changed();
    // The surface has just been emptied, and the page may be painted before the next task.
    if ('isConnected' in this.#canvas && this.#canvas.isConnected) queueMicrotask(() => this.present());
  }

  /** What to read in place of the canvas. Once composited, it goes on showing a picture that the drawing buffer may have lost. */
  imageSource(): PageCanvas {
    const { width, height } = this.#canvas;
    this.present();
    if (this.#stale || width === 0 || height === 0) return this.#canvas;
    return canvasOf(this.#handle.readPicture());
  }

  /** Brings the surface up to date. */
  present(): void {
    const { width, height } = this.#canvas;
    if (!this.#stale || width === 0 || height === 0) return;
    const picture = this.#handle.readPicture(this.#staging);
    if (picture.data !== this.#staging?.data) this.#staging = new ImageData(picture.data, picture.width);
    if (picture.width === width && picture.height === height) {
      this.#surface.putImageData(this.#staging, 0, 0);
      return;
    }
    // A canvas past the largest drawing buffer shows a smaller one, stretched.
    this.#surface.globalCompositeOperation = 'copy';
    this.#surface.drawImage(canvasOf(picture), 0, 0, width, height);
  }

  /** An element outside the document is not composited, and so keeps its drawing buffer until it is seen. */
  composite(): void {
    const canvas = this.#canvas;
    if ('isConnected' in canvas && !canvas.isConnected && !captured.has(canvas)) {
      this.#arrival ??= new IntersectionObserver(() => canvas.isConnected && this.composite());
      this.#arrival.observe(canvas);
      return;
    }
    this.#arrival?.disconnect();
    this.present();
    this.#stale = false;
    this.#handle.markShown();
  }
}
