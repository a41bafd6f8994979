// blitFramebuffer: section 4.3.3 of OpenGL ES 3.0.

import type { Rect } from '../../core/backend/index.js';
import { baseTypeOf, isInteger } from '../../device/formats.js';
import { GL } from '../constants.js';
import { invalidEnum, invalidOperation, invalidValue } from '../errors.js';
import type { Feature } from '../feature.js';
import type { Context } from '../rendering-context.js';
import { checkBufferBits, scissored } from './clears.js';
import { boundsOf, intersect } from './store.js';
import { type AttachedImage, isSameSurface, type Target } from './target.js';

type Corners = [x0: number, y0: number, x1: number, y1: number];

/** The images to copy from and to. */
function pairsOf(
  source: Target,
  destination: Target,
  mask: number,
  isLinear: boolean,
): [AttachedImage, AttachedImage][] {
  const pairs: [AttachedImage, AttachedImage][] = [];
  function add(what: string, from: AttachedImage | undefined, to: AttachedImage | undefined): void {
    if (!to) return;
    if (!from) throw invalidOperation(`the read framebuffer has no ${what} to copy`);
    const { info } = from.format;
    if ((what !== 'colour' || source.samples > 1) && info !== to.format.info) {
      throw invalidOperation(`the two formats must be the same to copy ${source.samples > 1 ? 'samples' : what}`);
    }
    if (baseTypeOf(info) !== baseTypeOf(to.format.info))
      throw invalidOperation('the colours hold different kinds of number');
    if (isLinear && isInteger(info)) throw invalidOperation('integers cannot be filtered');
    if (isSameSurface(from.surface, to.surface)) throw invalidOperation(`the ${what} would be copied onto itself`);
    pairs.push([from, to]);
  }
  if (mask & GL.COLOR_BUFFER_BIT) for (const to of destination.drawn) add('colour', source.read, to);
  if (mask & GL.DEPTH_BUFFER_BIT) add('depth', source.depth, destination.depth);
  if (mask & GL.STENCIL_BUFFER_BIT) add('stencil', source.stencil, destination.stencil);
  return pairs;
}

/** Both are mirrored as need be, so that the destination runs forwards. */
function rectsOf(from: Corners, to: Corners): [Rect, Rect] {
  const [left, right] = to[0] <= to[2] ? [0, 2] : [2, 0];
  const [bottom, top] = to[1] <= to[3] ? [1, 3] : [3, 1];
  const rectOf = (at: Corners) => ({
    x: at[left],
    y: at[bottom],
    width: at[right] - at[left],
    height: at[top] - at[bottom],
  });
  return [rectOf(from), rectOf(to)];
}

function blitFramebuffer(context: Context, ...values: number[]): void {
  const [mask, filter] = values.slice(8);
  const [from, to] = [values.slice(0, 4), values.slice(4, 8)] as Corners[];
  const [fromRect, toRect] = rectsOf(from, to);
  checkBufferBits(mask);
  if (filter !== GL.NEAREST && filter !== GL.LINEAR) throw invalidEnum('filter', filter);
  const isLinear = filter === GL.LINEAR;
  if (isLinear && mask & ~GL.COLOR_BUFFER_BIT) throw invalidOperation('depth and stencil cannot be filtered');
  if ([fromRect, toRect].some(({ width, height }) => Math.max(Math.abs(width), Math.abs(height)) >= 2 ** 31)) {
    throw invalidValue("a rectangle's size does not fit in 32 bits");
  }
  const { images, device } = context;
  const source = images.readTarget();
  const destination = images.drawTarget();
  if (destination.samples > 1) throw invalidOperation('the draw framebuffer has several samples');
  if (source.samples > 1 && from.some((corner, at) => corner !== to[at])) {
    throw invalidOperation('the two rectangles must be the same to copy samples');
  }
  for (const [{ surface: from }, { surface: to }] of pairsOf(source, destination, mask, isLinear)) {
    const inside = intersect(toRect, boundsOf(to));
    const scissor = inside && scissored(context, inside);
    if (!scissor || fromRect.width === 0 || fromRect.height === 0) return;
    images.willDraw();
    device.backend.blit({ from, to, fromRect, toRect, filter: isLinear ? 'linear' : 'nearest', scissor });
  }
}

export const blit: Feature = {
  version: 2,
  calls: {
    'blitFramebuffer(GLint srcX0, GLint srcY0, GLint srcX1, GLint srcY1, GLint dstX0, GLint dstY0, GLint dstX1, GLint dstY1, GLbitfield mask, GLenum filter)':
      blitFramebuffer,
  },
};
