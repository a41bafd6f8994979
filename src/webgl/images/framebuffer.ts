// A framebuffer, and when it is complete: section 4.4.4 of OpenGL ES 3.0, with WebGL's further rules.

import { MAX_COLOR_ATTACHMENTS } from '../../core/backend/index.js';
import type { ResourceSet } from '../../device/device.js';
import { hasStencil, isColor } from '../../device/formats.js';
import { GL } from '../constants.js';
import { WebGLFramebuffer } from '../idl/interfaces.js';
import { exchange, GLObject } from '../objects/object.js';
import type { Context } from '../rendering-context.js';
import { type InternalFormat, isRenderable } from './formats.js';
import { Renderbuffer } from './renderbuffer.js';
import { boundsOf } from './store.js';
import { type AttachedImage, createTarget, isSameSurface, type Selection, type Target } from './target.js';
import type { Texture } from './texture.js';

/** A renderbuffer's level, face and layer are 0. */
export interface Attachment {
  readonly object: Texture | Renderbuffer;
  readonly level: number;
  readonly face: number;
  readonly layer: number;
}

export class Incomplete {
  readonly status: number;
  readonly reason: string;

  constructor(status: number, reason: string) {
    this.status = status;
    this.reason = reason;
  }
}

export function formatOfAttachment({ object, face, level }: Attachment): InternalFormat | undefined {
  return object instanceof Renderbuffer ? object.format : object.chain.faces[face][level]?.format;
}

const isSameAttachment = (a: Attachment | undefined, b: Attachment | undefined): boolean =>
  a?.object === b?.object && a?.level === b?.level && a?.face === b?.face && a?.layer === b?.layer;

/** In WebGL 1, each of the three points for depth and stencil takes only what its name says. */
function fits(context: Context, point: number, format: InternalFormat): boolean {
  const { info } = format;
  if (point === GL.DEPTH_STENCIL_ATTACHMENT) return info.channels === 'depth-stencil';
  if (point === GL.DEPTH_ATTACHMENT) return context.version === 1 ? info.channels === 'depth' : info.kind === 'depth';
  if (point === GL.STENCIL_ATTACHMENT) return context.version === 1 ? info.kind === 'stencil' : hasStencil(info);
  return isColor(info) && isRenderable(context, format);
}

function isLevelDrawable(texture: Texture, level: number): boolean {
  if (texture.immutableLevels) return true;
  if (level === texture.firstLevel) return texture.base !== undefined && level <= texture.maxLevel;
  return level > texture.firstLevel && texture.isMipmapComplete && level <= texture.lastLevel;
}

/** The attached image, or why it cannot be used. */
function imageOf(attachment: Attachment, asStencil: boolean): AttachedImage | string {
  const { object, level, face, layer } = attachment;
  const image =
    object instanceof Renderbuffer ? { ...object, storeLevel: 0, depth: 1 } : object.chain.faces[face][level];
  if (!image?.store || !image.format) return 'an attachment has no pixels';
  if (layer >= image.depth) return "an attachment's layer is past the texture's last";
  if (!(object instanceof Renderbuffer || isLevelDrawable(object, level))) {
    return 'an attached level is not part of a complete cube or chain of mipmaps';
  }
  const { store, storeLevel, format } = image;
  const stencil = asStencil ? store.stencilSurface(storeLevel, face + layer) : undefined;
  return { format, surface: stencil ?? store.surface(storeLevel, face + layer) };
}

export class FramebufferObject extends GLObject implements Selection {
  wasBound = false;
  /** By attachment point. Only WebGL 1 has DEPTH_STENCIL_ATTACHMENT as a point of its own. */
  readonly attachments = new Map<number, Attachment>();
  drawBuffers: readonly number[] = [GL.COLOR_ATTACHMENT0];
  readBuffer: number = GL.COLOR_ATTACHMENT0;
  readonly #context: Context;
  #target: Target | Incomplete | undefined;
  #revision = -1;

  constructor(context: Context, resources: ResourceSet) {
    super(context, resources, WebGLFramebuffer);
    this.#context = context;
  }

  attach(point: number, attachment: Attachment | undefined): void {
    const old = this.attachments.get(point);
    if (isSameAttachment(old, attachment)) return;
    if (attachment) this.attachments.set(point, attachment);
    else this.attachments.delete(point);
    exchange(old?.object ?? null, attachment?.object ?? null);
    this.selectionChanged();
  }

  detach(object: GLObject): void {
    for (const [point, attachment] of this.attachments) if (attachment.object === object) this.attach(point, undefined);
  }

  selectionChanged(): void {
    this.#target = undefined;
  }

  target(): Target | Incomplete {
    const { images } = this.#context;
    if (this.#target && this.#revision === images.revision) return this.#target;
    // A draw that samples other levels of an attached texture must not move the attached one.
    for (const { object } of this.attachments.values()) if (!(object instanceof Renderbuffer)) object.gather();
    this.#target = this.#check();
    this.#revision = images.revision;
    return this.#target;
  }

  protected override free(): void {
    for (const point of this.attachments.keys()) this.attach(point, undefined);
    super.free();
  }

  #check(): Target | Incomplete {
    const { attachments } = this;
    const images = new Map<number, AttachedImage>();
    for (const [point, attachment] of attachments) {
      const image = imageOf(attachment, point === GL.STENCIL_ATTACHMENT);
      if (typeof image === 'string') return new Incomplete(GL.FRAMEBUFFER_INCOMPLETE_ATTACHMENT, image);
      if (!fits(this.#context, point, image.format)) {
        return new Incomplete(GL.FRAMEBUFFER_INCOMPLETE_ATTACHMENT, "an attachment's format cannot be drawn to there");
      }
      images.set(point, image);
    }
    if (images.size === 0) return new Incomplete(GL.FRAMEBUFFER_INCOMPLETE_MISSING_ATTACHMENT, 'nothing is attached');

    const surfaces = [...images.values()].map(({ surface }) => surface);
    const { width, height } = boundsOf(surfaces[0]);
    if (surfaces.map(boundsOf).some((bounds) => bounds.width !== width || bounds.height !== height)) {
      return new Incomplete(GL.FRAMEBUFFER_INCOMPLETE_DIMENSIONS, 'the attachments differ in size');
    }
    if (surfaces.some(({ image }) => image.shape.samples !== surfaces[0].image.shape.samples)) {
      return new Incomplete(GL.FRAMEBUFFER_INCOMPLETE_MULTISAMPLE, 'the attachments differ in their samples');
    }
    const [depth, stencil, both] = [GL.DEPTH_ATTACHMENT, GL.STENCIL_ATTACHMENT, GL.DEPTH_STENCIL_ATTACHMENT].map(
      (point) => attachments.get(point),
    );
    if (both ? depth || stencil : depth && stencil && !isSameAttachment(depth, stencil)) {
      return new Incomplete(GL.FRAMEBUFFER_UNSUPPORTED, 'depth and stencil are attached as separate images');
    }
    if (surfaces.some((surface, at) => surfaces.slice(0, at).some((other) => isSameSurface(surface, other)))) {
      return new Incomplete(GL.FRAMEBUFFER_UNSUPPORTED, 'one image is attached as two colours');
    }
    const attached = {
      colors: Array.from({ length: MAX_COLOR_ATTACHMENTS }, (_, index) => images.get(GL.COLOR_ATTACHMENT0 + index)),
      depth: images.get(both ? GL.DEPTH_STENCIL_ATTACHMENT : GL.DEPTH_ATTACHMENT),
      stencil: both ? (imageOf(both, true) as AttachedImage) : images.get(GL.STENCIL_ATTACHMENT),
    };
    return createTarget(attached, this);
  }
}
