// What a context draws to when no framebuffer is bound. It takes its memory when it is first used.

import type { Surface } from '../../core/backend/index.js';
import type { Image } from '../../core/image.js';
import { ResourceSet } from '../../device/device.js';
import { readTexels } from '../../device/texels.js';
import { GL } from '../constants.js';
import { invalidEnum, invalidOperation } from '../errors.js';
import type { Feature, Property } from '../feature.js';
import type { Context } from '../rendering-context.js';
import { type ColorSpace, displayP3ToSrgb, isColorSpace } from './color-space.js';
import { type InternalFormat, renderbufferFormat, sizedFormat } from './formats.js';
import { MAX_SIZE, SAMPLES } from './limits.js';
import { checkFrameSize } from './renderbuffer.js';
import { copySurface, Store } from './store.js';
import { createTarget, type Selection, type Target } from './target.js';
import { changeAlpha } from './write-texels.js';

/** With depth and stencil, this many take 1.5 GiB. A larger canvas gets a smaller buffer, as WebGL allows. */
const MOST_SAMPLES = 2 ** 27;

interface Stores {
  color: Store;
  depthStencil: Store | undefined;
  /** With four samples, their means. */
  resolved: Store | undefined;
}

export class DrawingBuffer implements Selection {
  width = 1;
  height = 1;
  format: InternalFormat;
  readonly depthStencilFormat: InternalFormat | undefined;
  colorSpace: ColorSpace = 'srgb';
  drawBuffers: readonly number[] = [GL.BACK];
  readBuffer: number = GL.BACK;
  readonly #context: Context;
  #resources: ResourceSet | undefined;
  #stores: Stores | undefined;
  #target: Target | undefined;
  #isResolved = false;
  #needsErasing = false;
  /** Whether the canvas has been told of a change that it has not yet looked at. */
  #hasToldHost = false;

  constructor(context: Context) {
    const { alpha, depth, stencil } = context.attributes;
    this.#context = context;
    this.format = sizedFormat(alpha ? GL.RGBA8 : GL.RGB8);
    if (depth) this.depthStencilFormat = sizedFormat(stencil ? GL.DEPTH24_STENCIL8 : GL.DEPTH_COMPONENT24);
    else if (stencil) this.depthStencilFormat = sizedFormat(GL.STENCIL_INDEX8);
    this.#fit(context.host.canvas.width, context.host.canvas.height);
  }

  /** Leaves it blank. */
  resize(width: number, height: number): void {
    this.#fit(width, height);
    this.#resources?.dispose();
    this.#stores = this.#target = undefined;
    this.#tellHost();
  }

  selectionChanged(): void {
    this.#target = undefined;
  }

  target(): Target {
    if (this.#target && !this.#needsErasing) return this.#target;
    const { color, depthStencil } = this.#use();
    const format = this.depthStencilFormat as InternalFormat;
    const stencil = depthStencil?.stencilSurface();
    const images = {
      colors: [{ format: this.format, surface: color.surface() }],
      depth: depthStencil?.info.kind === 'depth' ? { format, surface: depthStencil.surface() } : undefined,
      stencil: stencil && { format, surface: stencil },
    };
    this.#target ??= createTarget(images, this);
    return this.#target;
  }

  willChange(): void {
    this.#isResolved = false;
    this.#tellHost();
  }

  /** Its colours, with one sample. */
  resolve(): Surface {
    const { color, resolved } = this.#use();
    if (resolved && !this.#isResolved) copySurface(this.#context.device.backend, color.surface(), resolved.surface());
    this.#isResolved = true;
    return (resolved ?? color).surface();
  }

  readPicture(reused: Image | undefined): Image {
    const { width, height } = this;
    const { alpha, premultipliedAlpha } = this.#context.attributes;
    const fits = reused?.width === width && reused.height === height;
    const picture = fits ? reused : { width, height, data: new Uint8ClampedArray(4 * width * height) };
    const data = new Uint8Array(picture.data.buffer, picture.data.byteOffset, picture.data.length);
    const rows = { data, start: 4 * width * (height - 1), rowPitch: -4 * width, layerPitch: 0 };
    const box = { x: 0, y: 0, width, height, layer: 0, layers: 1 };
    this.#hasToldHost = false;
    readTexels(this.resolve().image, this.format.info, 0, box, { channels: 'rgba', type: 'uint8', ...rows });
    if (alpha && premultipliedAlpha) changeAlpha(data, 'divide');
    if (this.colorSpace === 'display-p3') displayP3ToSrgb(picture.data);
    return picture;
  }

  markShown(): void {
    this.#hasToldHost = false;
    this.#needsErasing ||= !this.#context.attributes.preserveDrawingBuffer;
  }

  markTaken(): void {
    this.#needsErasing = true;
  }

  #tellHost(): void {
    if (this.#hasToldHost) return;
    this.#hasToldHost = true;
    this.#context.host.changed();
  }

  get #samples(): 1 | 4 {
    return this.#context.attributes.antialias ? SAMPLES : 1;
  }

  #fit(wantedWidth: number, wantedHeight: number): void {
    const [width, height] = [wantedWidth, wantedHeight].map((size) => Math.max(1, Math.min(size, MAX_SIZE)));
    const scale = Math.min(1, Math.sqrt(MOST_SAMPLES / (width * height * this.#samples)));
    this.width = Math.floor(width * scale);
    this.height = Math.floor(height * scale);
  }

  #use(): Stores {
    if (this.#stores && this.#needsErasing) {
      this.#stores.color.erase();
      this.#stores.depthStencil?.erase();
      this.#isResolved = false;
    }
    this.#needsErasing = false;
    this.#stores ??= this.#allocate();
    return this.#stores;
  }

  #allocate(): Stores {
    this.#resources?.dispose();
    const resources = new ResourceSet(this.#context.device);
    this.#resources = resources;
    this.#isResolved = false;
    const frame = ({ info }: InternalFormat, samples: 1 | 4) =>
      Store.frame(resources, info, this.width, this.height, samples);
    return {
      color: frame(this.format, this.#samples),
      depthStencil: this.depthStencilFormat && frame(this.depthStencilFormat, this.#samples),
      resolved: this.#samples > 1 ? frame(this.format, 1) : undefined,
    };
  }
}

function drawingBufferStorage(context: Context, name: number, width: number, height: number): void {
  if (!context.attributes.alpha) throw invalidOperation('the context must have been made with alpha');
  const isOffered = name === GL.SRGB8_ALPHA8 || name === GL.RGBA16F;
  const format = name === GL.RGBA8 ? sizedFormat(name) : isOffered && renderbufferFormat(context, name);
  if (!format) throw invalidEnum('format for the drawing buffer, or its extension is not enabled', name);
  checkFrameSize(width, height);
  const { drawingBuffer } = context.images;
  drawingBuffer.format = format;
  drawingBuffer.resize(width, height);
}

/** As for any WebIDL enum, a value that it lacks is passed over. */
function colorSpaceProperty(
  holder: (context: Context) => { colorSpace: ColorSpace },
  changed?: (context: Context) => void,
): Property {
  return {
    get: (context) => holder(context).colorSpace,
    set(context, value) {
      const name = `${value}`;
      if (!isColorSpace(name) || name === holder(context).colorSpace) return;
      holder(context).colorSpace = name;
      if (!context.lost) changed?.(context);
    },
  };
}

export const drawingBuffer: Feature = {
  calls: { 'drawingBufferStorage(GLenum sizedFormat, GLuint width, GLuint height)': drawingBufferStorage },
  properties: {
    drawingBufferWidth: { get: ({ lost, images }) => (lost ? 0 : images.width) },
    drawingBufferHeight: { get: ({ lost, images }) => (lost ? 0 : images.height) },
    drawingBufferFormat: { get: ({ images }) => images.drawingBuffer.format.name },
    drawingBufferColorSpace: colorSpaceProperty(
      ({ images }) => images.drawingBuffer,
      ({ images }) => images.drawingBuffer.resize(images.width, images.height),
    ),
    unpackColorSpace: colorSpaceProperty(({ images }) => images.unpack),
  },
};
