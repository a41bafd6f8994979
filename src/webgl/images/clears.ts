import type { Clear, Rect } from '../../core/backend/index.js';
import { MAX_COLOR_ATTACHMENTS } from '../../core/backend/index.js';
import { GL } from '../constants.js';
import { invalidEnum, invalidOperation, invalidValue } from '../errors.js';
import type { Feature } from '../feature.js';
import type { Context } from '../rendering-context.js';
import { intersect } from './store.js';
import type { Target } from './target.js';

interface Values {
  colors?: Clear['colors'];
  depth?: number;
  stencil?: number;
}

/** Repeats four bits for every colour. */
const EACH_COLOR = 0x11111111;

export function checkBufferBits(mask: number): void {
  if (mask & ~(GL.COLOR_BUFFER_BIT | GL.DEPTH_BUFFER_BIT | GL.STENCIL_BUFFER_BIT)) {
    throw invalidValue('the mask has bits other than those for colour, depth and stencil');
  }
}

/** What the scissor test leaves of a rectangle. */
export const scissored = ({ state }: Context, rect: Rect): Rect | undefined =>
  state.scissorTest ? intersect(rect, state.scissor) : rect;

function clearTo(context: Context, { framebuffer }: Target, { colors = [], depth, stencil }: Values): void {
  const { state } = context;
  if (!framebuffer || state.rasterizerDiscard) return;
  const scissor = scissored(context, { x: 0, y: 0, width: framebuffer.width, height: framebuffer.height });
  if (!scissor) return;
  context.images.willDraw();
  context.device.backend.clear({
    framebuffer,
    scissor,
    colors,
    colorMasks: Math.imul(state.colorMask, EACH_COLOR),
    depth: depth !== undefined && state.depthMask ? Math.max(0, Math.min(depth, 1)) || 0 : undefined,
    stencil: (stencil ?? 0) & 255,
    stencilMask: stencil === undefined ? 0 : state.stencilFront.writeMask & 255,
  });
}

function clear(context: Context, mask: number): void {
  checkBufferBits(mask);
  const target = context.images.drawTarget();
  const { clearColor, clearDepth, clearStencil, colorMask } = context.state;
  const clearsColor = mask & GL.COLOR_BUFFER_BIT && colorMask;
  if (clearsColor && target.kinds.some((kind) => kind && kind !== 'float')) {
    throw invalidOperation('a buffer of integers must be cleared with clearBufferiv or clearBufferuiv');
  }
  clearTo(context, target, {
    colors: clearsColor ? target.kinds.map((kind) => kind && clearColor) : [],
    depth: mask & GL.DEPTH_BUFFER_BIT ? clearDepth : undefined,
    stencil: mask & GL.STENCIL_BUFFER_BIT ? clearStencil : undefined,
  });
}

function checkIndex(buffer: number, index: number): void {
  const count = buffer === GL.COLOR ? MAX_COLOR_ATTACHMENTS : 1;
  if (index < 0 || index >= count) throw invalidValue(`drawbuffer is ${index}, and must be from 0 to ${count - 1}`);
}

/** `other` is the buffer besides COLOR that takes this kind of number. */
function clearBuffer(kind: 'float' | 'int' | 'uint', other?: number) {
  return (context: Context, buffer: number, index: number, values: number[], offset: number): void => {
    if (buffer !== GL.COLOR && buffer !== other) throw invalidEnum('buffer for this kind of value', buffer);
    const count = buffer === GL.COLOR ? 4 : 1;
    if (offset + count > values.length) throw invalidValue(`${count} values are needed from the offset on`);
    checkIndex(buffer, index);
    const target = context.images.drawTarget();
    if (buffer !== GL.COLOR) {
      clearTo(context, target, buffer === GL.DEPTH ? { depth: values[offset] } : { stencil: values[offset] });
      return;
    }
    const held = target.kinds[index] ?? kind;
    if (held !== kind) throw invalidOperation(`draw buffer ${index} holds ${held} values`);
    const color = values.slice(offset, offset + 4);
    clearTo(context, target, { colors: target.kinds.map((kind, at) => (kind && at === index ? color : undefined)) });
  };
}

export const clears: Feature = { calls: { 'clear(GLbitfield mask)': clear } };

export const clears2: Feature = {
  version: 2,
  calls: {
    'clearBufferfv(GLenum buffer, GLint drawbuffer, Float32List values, GLuint64 srcOffset = 0)': clearBuffer(
      'float',
      GL.DEPTH,
    ),
    'clearBufferiv(GLenum buffer, GLint drawbuffer, Int32List values, GLuint64 srcOffset = 0)': clearBuffer(
      'int',
      GL.STENCIL,
    ),
    'clearBufferuiv(GLenum buffer, GLint drawbuffer, Uint32List values, GLuint64 srcOffset = 0)': clearBuffer('uint'),
    'clearBufferfi(GLenum buffer, GLint drawbuffer, GLfloat depth, GLint stencil)'(
      context,
      buffer: number,
      index: number,
      depth: number,
      stencil: number,
    ) {
      if (buffer !== GL.DEPTH_STENCIL) throw invalidEnum('buffer for depth with stencil', buffer);
      checkIndex(buffer, index);
      clearTo(context, context.images.drawTarget(), { depth, stencil });
    },
  },
};
