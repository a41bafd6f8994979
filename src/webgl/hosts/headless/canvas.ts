import { ArgumentError, RastraError } from '../../../core/errors.js';
import type { Image } from '../../../core/image.js';
import { quote } from '../../../core/quote.js';
import { writePng } from '../../../formats/image/png-writer.js';
import { isNode, reasonOf } from '../../../platform/node.js';
import type { ContextOptions } from '../../host.js';
import { attachContext, existingContext, handleOf, type ImageSources, pictureOf, versionOf } from '../attach.js';
import { isBrowser } from '../browser/install.js';
import { browserSources } from '../browser/sources.js';
import { type CanvasOptions, contextOptions, installed } from '../options.js';
import { pngBlob, pngDataUrl } from '../png.js';
import type { ContextAttributes, WebGL1, WebGL2 } from '../types.js';
import { HeadlessElement } from './element.js';
import { headlessSources } from './images.js';

const sourcesOf = (value: unknown): ImageSources =>
  isBrowser() && browserSources.isImageSource(value) ? browserSources : headlessSources;

const SOURCES: ImageSources = {
  isImageSource: (value) => sourcesOf(value).isImageSource(value),
  pixelsOf: (source, wishes) => sourcesOf(source).pixelsOf(source, wishes),
};

const DEFAULT_SIZE = { width: 300, height: 150 };

/** A canvas that needs no DOM. Nothing composites it, so its drawing buffer is kept until it is cleared or resized. */
export class HeadlessCanvas extends HeadlessElement {
  readonly #size = { ...DEFAULT_SIZE };
  readonly #options: ContextOptions;

  constructor(options: CanvasOptions = {}) {
    super('canvas');
    const { threads = installed.options.threads, timeLimit = installed.options.timeLimit } = options;
    this.#options = contextOptions({ threads, timeLimit });
  }

  get width(): number {
    return this.#size.width;
  }

  set width(value: number) {
    this.#resize('width', value);
  }

  get height(): number {
    return this.#size.height;
  }

  set height(value: number) {
    this.#resize('height', value);
  }

  override setAttribute(name: string, value: unknown): void {
    super.setAttribute(name, value);
    if (name === 'width' || name === 'height') this.#resize(name, Number.parseInt(String(value), 10));
  }

  getContext(contextId: 'webgl2', attributes?: ContextAttributes): WebGL2 | null;
  getContext(contextId: 'webgl' | 'experimental-webgl', attributes?: ContextAttributes): WebGL1 | null;
  getContext(contextId: string, attributes?: unknown): object | null;
  getContext(contextId: string, attributes?: unknown): object | null {
    const version = versionOf(contextId);
    if (!version || handleOf(this)) return existingContext(this, contextId);
    return attachContext(this, version, attributes, this.#options, SOURCES);
  }

  /** The picture as it would be shown: top row first, straight alpha. */
  readPixels(): Image {
    return pictureOf(this);
  }

  /** Writes the picture to a PNG file, in Node. */
  savePng(path: string | URL): void {
    if (!isNode()) throw new ArgumentError('files can be saved only in Node; use toBlob or toDataURL');
    const file = this.toBuffer();
    try {
      process.getBuiltinModule('node:fs').writeFileSync(path, file);
    } catch (cause) {
      throw new RastraError('FILE_ACCESS', `cannot write ${quote(String(path))}: ${reasonOf(cause)}`, { cause });
    }
  }

  /** The bytes of a PNG file. In Node they are a `Buffer`. */
  toBuffer(): Uint8Array {
    if (this.#isEmpty) throw new ArgumentError(`a canvas of ${this.width}×${this.height} has no picture`);
    const file = writePng(this.readPixels());
    return isNode() ? process.getBuiltinModule('node:buffer').Buffer.from(file.buffer) : file;
  }

  /** Always a PNG, which is what a browser gives for a type that it cannot write. */
  toDataURL(_type?: string): string {
    return this.#isEmpty ? 'data:,' : pngDataUrl(this.readPixels());
  }

  toBlob(callback: (blob: Blob | null) => void, _type?: string): void {
    setTimeout(callback, 0, this.#isEmpty ? null : pngBlob(this.readPixels()));
  }

  get #isEmpty(): boolean {
    return this.width === 0 || this.height === 0;
  }

  /** As in HTML, a size is truncated, and one that is negative stands for the default. */
  #resize(side: 'width' | 'height', value: number): void {
    this.#size[side] = (value | 0) < 0 ? DEFAULT_SIZE[side] : value | 0;
    handleOf(this)?.resize();
  }
}

export function createCanvas(width = 300, height = 150, options?: CanvasOptions): HeadlessCanvas {
  if (![width, height].every((side) => typeof side === 'number' && side >= 0 && side < 2 ** 31)) {
    throw new ArgumentError(`a canvas's width and height must be numbers of pixels, not ${width} and ${height}`);
  }
  return Object.assign(new HeadlessCanvas(options), { width, height });
}
