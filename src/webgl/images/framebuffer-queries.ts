// What can be asked about the images of a framebuffer or of the drawing buffer.

import type { NumberKind } from '../../device/formats.js';
import { GL } from '../constants.js';
import { invalidEnum, invalidOperation } from '../errors.js';
import type { Feature, Parameters } from '../feature.js';
import type { Context } from '../rendering-context.js';
import { bitsOf, type InternalFormat } from './formats.js';
import { type FramebufferObject, formatOfAttachment, Incomplete } from './framebuffer.js';
import { boundFramebuffer, checkPoint } from './framebuffer-calls.js';
import { SAMPLES } from './limits.js';
import { Renderbuffer } from './renderbuffer.js';

const COMPONENT_TYPES: Record<NumberKind, number> = {
  unorm: GL.UNSIGNED_NORMALIZED,
  srgb: GL.UNSIGNED_NORMALIZED,
  depth: GL.UNSIGNED_NORMALIZED,
  snorm: GL.SIGNED_NORMALIZED,
  float: GL.FLOAT,
  int: GL.INT,
  uint: GL.UNSIGNED_INT,
  stencil: GL.UNSIGNED_INT,
};

/** Both in the order of `bitsOf`. */
const SIZE_NAMES: number[] = [
  GL.FRAMEBUFFER_ATTACHMENT_RED_SIZE,
  GL.FRAMEBUFFER_ATTACHMENT_GREEN_SIZE,
  GL.FRAMEBUFFER_ATTACHMENT_BLUE_SIZE,
  GL.FRAMEBUFFER_ATTACHMENT_ALPHA_SIZE,
  GL.FRAMEBUFFER_ATTACHMENT_DEPTH_SIZE,
  GL.FRAMEBUFFER_ATTACHMENT_STENCIL_SIZE,
];
const BITS_NAMES = [GL.RED_BITS, GL.GREEN_BITS, GL.BLUE_BITS, GL.ALPHA_BITS, GL.DEPTH_BITS, GL.STENCIL_BITS];

function formatParameter(context: Context, format: InternalFormat | undefined, point: number, name: number): number {
  const isWebgl2 = context.version === 2;
  if (isWebgl2 && SIZE_NAMES.includes(name)) return bitsOf(format)[SIZE_NAMES.indexOf(name)];
  if (name === GL.FRAMEBUFFER_ATTACHMENT_COLOR_ENCODING && (isWebgl2 || context.has('EXT_sRGB'))) {
    return format?.info.kind === 'srgb' ? GL.SRGB : GL.LINEAR;
  }
  const hasTypes = isWebgl2 || context.has('WEBGL_color_buffer_float') || context.has('EXT_color_buffer_half_float');
  if (name !== GL.FRAMEBUFFER_ATTACHMENT_COMPONENT_TYPE || !hasTypes) throw invalidEnum('parameter name here', name);
  if (point === GL.DEPTH_STENCIL_ATTACHMENT) throw invalidOperation('depth and stencil have no one component type');
  if (!format) return GL.NONE;
  return format.info.kind === 'depth' && format.info.bits[0] === 32 ? GL.FLOAT : COMPONENT_TYPES[format.info.kind];
}

function parameterOfNothing({ version }: Context, name: number): number | null {
  if (name === GL.FRAMEBUFFER_ATTACHMENT_OBJECT_TYPE) return GL.NONE;
  if (version === 1) throw invalidEnum('parameter name where nothing is attached', name);
  if (name === GL.FRAMEBUFFER_ATTACHMENT_OBJECT_NAME) return null;
  throw invalidOperation('nothing is attached there');
}

function drawingBufferParameter(context: Context, buffer: number, name: number): number | null {
  if (context.version === 1) throw invalidOperation('no framebuffer is bound');
  if (buffer !== GL.BACK && buffer !== GL.DEPTH && buffer !== GL.STENCIL) throw invalidEnum('buffer', buffer);
  const { depth, stencil } = context.attributes;
  if (buffer !== GL.BACK && !(buffer === GL.DEPTH ? depth : stencil)) return parameterOfNothing(context, name);
  if (name === GL.FRAMEBUFFER_ATTACHMENT_OBJECT_TYPE) return GL.FRAMEBUFFER_DEFAULT;
  const { format, depthStencilFormat } = context.images.drawingBuffer;
  return formatParameter(context, buffer === GL.BACK ? format : depthStencilFormat, buffer, name);
}

function attachmentParameter(
  context: Context,
  { attachments }: FramebufferObject,
  point: number,
  name: number,
): unknown {
  checkPoint(context, point);
  const isBoth = context.version === 2 && point === GL.DEPTH_STENCIL_ATTACHMENT;
  const attachment = attachments.get(isBoth ? GL.DEPTH_ATTACHMENT : point);
  if (isBoth && attachment?.object !== attachments.get(GL.STENCIL_ATTACHMENT)?.object) {
    throw invalidOperation('different images are attached as depth and as stencil');
  }
  if (!attachment) return parameterOfNothing(context, name);
  const { object, level, face, layer } = attachment;
  if (name === GL.FRAMEBUFFER_ATTACHMENT_OBJECT_TYPE)
    return object instanceof Renderbuffer ? GL.RENDERBUFFER : GL.TEXTURE;
  if (name === GL.FRAMEBUFFER_ATTACHMENT_OBJECT_NAME) return object;
  if (!(object instanceof Renderbuffer)) {
    if (name === GL.FRAMEBUFFER_ATTACHMENT_TEXTURE_LEVEL) return level;
    if (name === GL.FRAMEBUFFER_ATTACHMENT_TEXTURE_LAYER && context.version === 2) return layer;
    if (name === GL.FRAMEBUFFER_ATTACHMENT_TEXTURE_CUBE_MAP_FACE) {
      return object.chain.kind === 'cube' ? GL.TEXTURE_CUBE_MAP_POSITIVE_X + face : 0;
    }
  }
  return formatParameter(context, formatOfAttachment(attachment), point, name);
}

/** The bits of the draw framebuffer's first colour, its depth and its stencil, and whether it has four samples. */
function describeDrawn({ images: { drawFramebuffer, drawingBuffer }, attributes }: Context) {
  if (!drawFramebuffer) {
    const bits = [...bitsOf(drawingBuffer.format).slice(0, 4), ...bitsOf(drawingBuffer.depthStencilFormat).slice(4)];
    return { bits, isMultisampled: attributes.antialias };
  }
  const target = drawFramebuffer.target();
  if (target instanceof Incomplete) return { bits: bitsOf(undefined), isMultisampled: false };
  const bits = [...bitsOf(target.colors.find(Boolean)?.format).slice(0, 4), target.depthBits, target.stencilBits];
  return { bits, isMultisampled: target.samples > 1 };
}

const parameters: Parameters = {
  [GL.SAMPLES]: (context) => (describeDrawn(context).isMultisampled ? SAMPLES : 0),
  [GL.SAMPLE_BUFFERS]: (context) => Number(describeDrawn(context).isMultisampled),
};
for (const [at, name] of BITS_NAMES.entries()) parameters[name] = (context) => describeDrawn(context).bits[at];

export const framebufferQueries: Feature = {
  parameters,
  calls: {
    'getFramebufferAttachmentParameter(GLenum target, GLenum attachment, GLenum pname)'(
      context,
      target: number,
      point: number,
      name: number,
    ) {
      const framebuffer = boundFramebuffer(context, target);
      return framebuffer
        ? attachmentParameter(context, framebuffer, point, name)
        : drawingBufferParameter(context, point, name);
    },
  },
};
