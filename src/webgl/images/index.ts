// Textures, samplers, renderbuffers, framebuffers and the drawing buffer, as the rest of a context sees them.
//
// `context.images` is made when the context is, and again when it is restored. A loss disposes of the whole device, so
// nothing here needs tearing down, and nothing here is called on a lost context but properties and `[WhileLost]` calls.

import type { Framebuffer, TextureView } from '../../core/backend/index.js';
import type { Image } from '../../core/image.js';
import type { SamplerInfo } from '../../core/program.js';
import type { Extension, Feature } from '../feature.js';
import type { Context } from '../rendering-context.js';

/** Where draws go. It is never changed: a draw works out its state again only when it gets another. */
export interface DrawTarget {
  /** Its `colors` are only those that the draw buffers select. Undefined if that leaves it no surface at all. */
  readonly framebuffer: Framebuffer | undefined;
  /** By location, the kind of number in each of those colours. */
  readonly kinds: readonly ('float' | 'int' | 'uint' | undefined)[];
  /** Whether one of them has 32-bit floats, which only EXT_float_blend blends. */
  readonly hasFloat32: boolean;
  /** 0 where the framebuffer has no such surface. */
  readonly depthBits: number;
  readonly stencilBits: number;
}

export class Images {
  /** The drawing buffer's. */
  width: number;
  height: number;

  constructor(context: Context) {
    this.width = context.host.canvas.width;
    this.height = context.host.canvas.height;
  }

  /** These three are ContextHandle's. */
  resize(): void {}

  readPicture(_image?: Image): Image {
    return { width: this.width, height: this.height, data: new Uint8ClampedArray(4 * this.width * this.height) };
  }

  markShown(): void {}

  /** Called first in every draw. Throws INVALID_FRAMEBUFFER_OPERATION if the draw framebuffer is incomplete. */
  drawTarget(): DrawTarget {
    return { framebuffer: undefined, kinds: [], hasFloat32: false, depthBits: 0, stencilBits: 0 };
  }

  /**
   * Called next. Sets `views[n]` for each n in `active`, from texture unit `units[n]` and for `samplers[n]`; an incomplete
   * texture reads as (0, 0, 0, 1). Throws INVALID_OPERATION for a feedback loop, or a texture that does not fit its sampler.
   */
  selectViews(
    _samplers: readonly SamplerInfo[],
    _active: readonly number[],
    _units: Int32Array,
    _views: (TextureView | undefined)[],
  ): void {}

  /** Called last, just before a draw that has passed every check is handed to the back end. */
  willDraw(): void {}
}

export const IMAGE_FEATURES: readonly Feature[] = [];
export const IMAGE_EXTENSIONS: readonly Extension[] = [];
