// Textures, samplers, renderbuffers, framebuffers and the drawing buffer, as the rest of a context sees them.
//
// `context.images` is made when the context is, and again when it is restored. A loss disposes of the whole device, so
// nothing here needs tearing down, and nothing here is called on a lost context but properties and `[WhileLost]` calls.

import type { ImageKind, TextureView } from '../../core/backend/index.js';
import type { Image } from '../../core/image.js';
import type { SamplerInfo } from '../../core/program.js';
import { invalidFramebuffer, invalidOperation } from '../errors.js';
import type { Feature } from '../feature.js';
import { TEXTURE_UNITS } from '../limits.js';
import type { GLObject } from '../objects/object.js';
import type { Context } from '../rendering-context.js';
import { BlankViews } from './blank-views.js';
import { blit } from './blit.js';
import { clears, clears2 } from './clears.js';
import { compressedUploads } from './compressed-uploads.js';
import { copies } from './copies.js';
import { DrawingBuffer, drawingBuffer } from './drawing-buffer.js';
import { type FramebufferObject, Incomplete } from './framebuffer.js';
import { framebuffers, framebuffers2 } from './framebuffer-calls.js';
import { framebufferQueries } from './framebuffer-queries.js';
import { PixelStore, pixelStores, UnpackStore } from './pixel-store.js';
import { reading } from './read-pixels.js';
import { type Renderbuffer, renderbuffers, renderbuffers2 } from './renderbuffer.js';
import { type SamplerObject, samplers } from './sampler.js';
import type { AttachedImage, Target } from './target.js';
import type { Sampling, Texture } from './texture.js';
import { textures, textures2 } from './texture-calls.js';
import { uploads, uploads2 } from './uploads.js';

export { IMAGE_EXTENSIONS } from './extensions.js';
export type { DrawTarget } from './target.js';

type Unit = Record<ImageKind, Texture | null> & { sampler: SamplerObject | null };

const emptyUnit = (): Unit => ({ '2d': null, cube: null, '3d': null, array: null, sampler: null });

export class Images {
  readonly units = Array.from({ length: TEXTURE_UNITS }, emptyUnit);
  /** The active one. */
  unit = this.units[0];
  renderbuffer: Renderbuffer | null = null;
  drawFramebuffer: FramebufferObject | null = null;
  readFramebuffer: FramebufferObject | null = null;
  readonly drawingBuffer: DrawingBuffer;
  readonly pack = new PixelStore();
  readonly unpack = new UnpackStore();
  /** Grows whenever an image that could be attached changes its shape or its place. */
  revision = 0;
  readonly #context: Context;
  readonly #blankViews: BlankViews;

  constructor(context: Context) {
    this.#context = context;
    this.#blankViews = new BlankViews(context.device);
    this.drawingBuffer = new DrawingBuffer(context);
  }

  /** The drawing buffer's. */
  get width(): number {
    return this.drawingBuffer.width;
  }

  get height(): number {
    return this.drawingBuffer.height;
  }

  /** These three are ContextHandle's. */
  resize(): void {
    const { width, height } = this.#context.host.canvas;
    this.drawingBuffer.resize(width, height);
  }

  readPicture(image?: Image): Image {
    return this.drawingBuffer.readPicture(image);
  }

  markShown(): void {
    this.drawingBuffer.markShown();
  }

  /** Called first in every draw. Throws INVALID_FRAMEBUFFER_OPERATION if the draw framebuffer is incomplete. */
  drawTarget(): Target {
    return this.#targetOf(this.drawFramebuffer);
  }

  readTarget(): Target {
    return this.#targetOf(this.readFramebuffer);
  }

  /** The colours that readPixels and copies to textures read. */
  readImage(): AttachedImage {
    const { read, samples } = this.readTarget();
    if (!read) throw invalidOperation('the read buffer is NONE, or has nothing attached');
    if (!this.readFramebuffer) return { format: read.format, surface: this.drawingBuffer.resolve() };
    if (samples > 1) throw invalidOperation('the read framebuffer has several samples: blit it to one that has not');
    return read;
  }

  /**
   * Called next. Sets `views[n]` for each n in `active`, from texture unit `units[n]` and for `samplers[n]`; an incomplete
   * texture reads as (0, 0, 0, 1). Throws INVALID_OPERATION for a feedback loop, or a texture that does not fit its sampler.
   */
  selectViews(
    samplers: readonly SamplerInfo[],
    active: readonly number[],
    units: Int32Array,
    views: (TextureView | undefined)[],
  ): void {
    for (const index of active) {
      const info = samplers[index];
      const unit = this.units[units[index]];
      const texture = unit[info.kind];
      const sampling = texture?.sampling(unit.sampler?.state ?? texture.sampler);
      if (texture && sampling) {
        if (sampling.base !== info.base || sampling.shadow !== info.shadow) {
          throw invalidOperation(`the texture's format or compare mode does not fit ${info.type} ${info.name}`);
        }
        this.#checkNoLoop(texture, sampling);
      }
      views[index] = sampling?.view ?? this.#blankViews.get(info);
    }
  }

  /** Called last, just before a draw that has passed every check is handed to the back end. */
  willDraw(): void {
    if (!this.drawFramebuffer) this.drawingBuffer.willChange();
  }

  /** For an object that is being deleted. Framebuffers that are not bound keep it. */
  detach(object: GLObject): void {
    this.drawFramebuffer?.detach(object);
    this.readFramebuffer?.detach(object);
  }

  #targetOf(framebuffer: FramebufferObject | null): Target {
    const target = (framebuffer ?? this.drawingBuffer).target();
    if (target instanceof Incomplete) throw invalidFramebuffer(`the framebuffer is incomplete: ${target.reason}`);
    return target;
  }

  #checkNoLoop(texture: Texture, { firstLevel, lastLevel }: Sampling): void {
    if (!this.drawFramebuffer) return;
    for (const { object, level } of this.drawFramebuffer.attachments.values()) {
      if (object === texture && level >= firstLevel && level <= lastLevel) {
        throw invalidOperation('a texture that the draw samples is also attached to its framebuffer');
      }
    }
  }
}

export const IMAGE_FEATURES: readonly Feature[] = [
  drawingBuffer,
  textures,
  textures2,
  samplers,
  ...pixelStores,
  uploads,
  uploads2,
  ...compressedUploads,
  ...copies,
  renderbuffers,
  renderbuffers2,
  framebuffers,
  framebuffers2,
  framebufferQueries,
  clears,
  clears2,
  blit,
  ...reading,
];
