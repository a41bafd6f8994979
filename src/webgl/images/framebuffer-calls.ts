// Framebuffers as objects: binding, attaching, and the choice of draw and read buffers.

import { MAX_COLOR_ATTACHMENTS } from '../../core/backend/index.js';
import { GL } from '../constants.js';
import { below, invalidEnum, invalidOperation, invalidValue, notNegative } from '../errors.js';
import type { Feature, Parameters } from '../feature.js';
import type { Context } from '../rendering-context.js';
import { type Attachment, FramebufferObject, Incomplete } from './framebuffer.js';
import { MAX_LAYERS } from './limits.js';
import { checkRenderbufferTarget, type Renderbuffer } from './renderbuffer.js';
import type { Texture } from './texture.js';
import { checkLevel, faceOf } from './texture-targets.js';

type N = number;

/** GL has so many enums for colour attachments, however many it supports. */
const COLOR_ATTACHMENT_ENUMS = 32;

const isColorPoint = (point: number, count = COLOR_ATTACHMENT_ENUMS) =>
  point >= GL.COLOR_ATTACHMENT0 && point < GL.COLOR_ATTACHMENT0 + count;
const isDepthOrStencilPoint = (point: number) =>
  point === GL.DEPTH_ATTACHMENT || point === GL.STENCIL_ATTACHMENT || point === GL.DEPTH_STENCIL_ATTACHMENT;

/** Null for the drawing buffer. */
export function boundFramebuffer({ version, images }: Context, target: number): FramebufferObject | null {
  if (target === GL.FRAMEBUFFER || (version === 2 && target === GL.DRAW_FRAMEBUFFER)) return images.drawFramebuffer;
  if (version === 2 && target === GL.READ_FRAMEBUFFER) return images.readFramebuffer;
  throw invalidEnum('framebuffer target', target);
}

export function checkPoint(context: Context, point: number): void {
  const colors = context.version === 2 || context.has('WEBGL_draw_buffers') ? MAX_COLOR_ATTACHMENTS : 1;
  if (!isColorPoint(point, colors) && !isDepthOrStencilPoint(point)) throw invalidEnum('attachment point', point);
}

function attach(context: Context, target: number, point: number, attachment: Attachment | undefined): void {
  const framebuffer = boundFramebuffer(context, target);
  if (!framebuffer) throw invalidOperation('no framebuffer is bound');
  const isBoth = context.version === 2 && point === GL.DEPTH_STENCIL_ATTACHMENT;
  for (const each of isBoth ? [GL.DEPTH_ATTACHMENT, GL.STENCIL_ATTACHMENT] : [point])
    framebuffer.attach(each, attachment);
}

function checkAttaching(context: Context, target: number, point: number, object: Texture | Renderbuffer | null): void {
  boundFramebuffer(context, target);
  checkPoint(context, point);
  context.checkLive(object);
}

function framebufferRenderbuffer(
  context: Context,
  target: N,
  point: N,
  objectTarget: N,
  object: Renderbuffer | null,
): void {
  checkRenderbufferTarget(objectTarget);
  checkAttaching(context, target, point, object);
  if (object && !object.wasBound) throw invalidOperation('the renderbuffer has never been bound');
  attach(context, target, point, object ? { object, level: 0, face: 0, layer: 0 } : undefined);
}

function framebufferTexture2D(
  context: Context,
  target: N,
  point: N,
  imageTarget: N,
  object: Texture | null,
  level: N,
): void {
  checkAttaching(context, target, point, object);
  const { kind, face } = faceOf(imageTarget);
  if (object) {
    if (level !== 0 && context.version === 1 && !context.has('OES_fbo_render_mipmap')) {
      throw invalidValue('level must be 0 unless OES_fbo_render_mipmap is enabled');
    }
    checkLevel(kind, level);
    if (object.chain?.kind !== kind) throw invalidOperation('the texture is of another kind, or has never been bound');
  }
  attach(context, target, point, object ? { object, level, face, layer: 0 } : undefined);
}

function framebufferTextureLayer(
  context: Context,
  target: N,
  point: N,
  object: Texture | null,
  level: N,
  layer: N,
): void {
  checkAttaching(context, target, point, object);
  if (object) {
    const kind = object.chain?.kind;
    if (kind !== '3d' && kind !== 'array') throw invalidOperation('the texture is neither 3D nor an array');
    checkLevel(kind, level);
    notNegative('layer', layer);
    below('layer', layer, MAX_LAYERS);
  }
  attach(context, target, point, object ? { object, level, face: 0, layer } : undefined);
}

export function drawBuffers({ images }: Context, buffers: number[]): void {
  const framebuffer = images.drawFramebuffer;
  if (buffers.length > MAX_COLOR_ATTACHMENTS)
    throw invalidValue(`there are only ${MAX_COLOR_ATTACHMENTS} draw buffers`);
  for (const buffer of buffers) {
    if (buffer !== GL.NONE && buffer !== GL.BACK && !isColorPoint(buffer)) throw invalidEnum('draw buffer', buffer);
  }
  if (!framebuffer && (buffers.length !== 1 || isColorPoint(buffers[0]))) {
    throw invalidOperation('the drawing buffer takes [BACK] or [NONE]');
  }
  if (framebuffer && buffers.some((buffer, at) => buffer !== GL.NONE && buffer !== GL.COLOR_ATTACHMENT0 + at)) {
    throw invalidOperation('draw buffer n must be NONE or COLOR_ATTACHMENTn');
  }
  const frame = framebuffer ?? images.drawingBuffer;
  frame.drawBuffers = buffers;
  frame.selectionChanged();
}

function readBuffer({ images }: Context, buffer: number): void {
  const framebuffer = images.readFramebuffer;
  if (buffer !== GL.NONE && buffer !== GL.BACK && !isColorPoint(buffer)) throw invalidEnum('read buffer', buffer);
  if (buffer !== GL.NONE && !(framebuffer ? isColorPoint(buffer, MAX_COLOR_ATTACHMENTS) : buffer === GL.BACK)) {
    throw invalidOperation('the drawing buffer is read as BACK, and a framebuffer as one of its colour attachments');
  }
  const frame = framebuffer ?? images.drawingBuffer;
  frame.readBuffer = buffer;
  frame.selectionChanged();
}

/** A hint that contents are no longer needed. Keeping them is always right. */
function invalidate(context: Context, target: N, points: N[], _x = 0, _y = 0, width = 0, height = 0): void {
  const framebuffer = boundFramebuffer(context, target);
  notNegative('a size', Math.min(width, height));
  for (const point of points) {
    if (!framebuffer) {
      if (point !== GL.COLOR && point !== GL.DEPTH && point !== GL.STENCIL) throw invalidEnum('buffer', point);
    } else if (isColorPoint(point) && !isColorPoint(point, MAX_COLOR_ATTACHMENTS)) {
      throw invalidOperation(`there are only ${MAX_COLOR_ATTACHMENTS} colour attachments`);
    } else checkPoint(context, point);
  }
}

export const DRAW_BUFFER_PARAMETERS: Parameters = {
  [GL.MAX_COLOR_ATTACHMENTS]: () => MAX_COLOR_ATTACHMENTS,
  [GL.MAX_DRAW_BUFFERS]: () => MAX_COLOR_ATTACHMENTS,
};
for (let at = 0; at < MAX_COLOR_ATTACHMENTS; at++) {
  DRAW_BUFFER_PARAMETERS[GL.DRAW_BUFFER0 + at] = ({ images }) =>
    (images.drawFramebuffer ?? images.drawingBuffer).drawBuffers[at] ?? GL.NONE;
}

export const framebuffers: Feature = {
  calls: {
    'createFramebuffer()': (context) => context.create(FramebufferObject),
    'isFramebuffer(WebGLFramebuffer? framebuffer)': (context, framebuffer: FramebufferObject | null) =>
      context.isLive(framebuffer) && framebuffer?.wasBound,
    'deleteFramebuffer(WebGLFramebuffer? framebuffer)'(context, framebuffer: FramebufferObject | null) {
      if (!context.canDelete(framebuffer)) return;
      const { images } = context;
      if (images.drawFramebuffer === framebuffer) images.drawFramebuffer = null;
      if (images.readFramebuffer === framebuffer) images.readFramebuffer = null;
      framebuffer.delete();
    },
    'bindFramebuffer(GLenum target, WebGLFramebuffer? framebuffer)'(
      context,
      target: N,
      framebuffer: FramebufferObject | null,
    ) {
      context.checkLive(framebuffer);
      boundFramebuffer(context, target);
      if (framebuffer) framebuffer.wasBound = true;
      if (target !== GL.READ_FRAMEBUFFER) context.images.drawFramebuffer = framebuffer;
      if (target !== GL.DRAW_FRAMEBUFFER) context.images.readFramebuffer = framebuffer;
    },
    '[WhileLost] checkFramebufferStatus(GLenum target) else 0'(context, target: number) {
      if (context.lost) return GL.FRAMEBUFFER_UNSUPPORTED;
      const checked = boundFramebuffer(context, target)?.target();
      return checked instanceof Incomplete ? checked.status : GL.FRAMEBUFFER_COMPLETE;
    },
    'framebufferRenderbuffer(GLenum target, GLenum attachment, GLenum renderbuffertarget, WebGLRenderbuffer? renderbuffer)':
      framebufferRenderbuffer,
    'framebufferTexture2D(GLenum target, GLenum attachment, GLenum textarget, WebGLTexture? texture, GLint level)':
      framebufferTexture2D,
  },
  parameters: { [GL.FRAMEBUFFER_BINDING]: ({ images }) => images.drawFramebuffer },
};

export const framebuffers2: Feature = {
  version: 2,
  calls: {
    'framebufferTextureLayer(GLenum target, GLenum attachment, WebGLTexture? texture, GLint level, GLint layer)':
      framebufferTextureLayer,
    'drawBuffers(sequence<GLenum> buffers)': drawBuffers,
    'readBuffer(GLenum src)': readBuffer,
    'invalidateFramebuffer(GLenum target, sequence<GLenum> attachments)': invalidate,
    'invalidateSubFramebuffer(GLenum target, sequence<GLenum> attachments, GLint x, GLint y, GLsizei width, GLsizei height)':
      invalidate,
  },
  parameters: {
    ...DRAW_BUFFER_PARAMETERS,
    [GL.READ_FRAMEBUFFER_BINDING]: ({ images }) => images.readFramebuffer,
    [GL.READ_BUFFER]: ({ images }) => (images.readFramebuffer ?? images.drawingBuffer).readBuffer,
  },
};
