// copyTexImage and copyTexSubImage: section 3.8.5 of OpenGL ES 3.0.

import type { Rect } from '../../core/backend/index.js';
import { GL } from '../constants.js';
import { invalidEnum, invalidOperation } from '../errors.js';
import type { Feature } from '../feature.js';
import type { Context } from '../rendering-context.js';
import { findTextureFormat, type InternalFormat } from './formats.js';
import type { Level } from './mip-chain.js';
import { readRect } from './read-pixels.js';
import { boundsOf, intersect } from './store.js';
import { type AttachedImage, isSameSurface } from './target.js';
import { checkDefinition, checkInside, type Destination, destinationOf, levelToChange } from './texture-targets.js';
import { PICKS, writeLevel } from './write-texels.js';

type N = number;

function checkFormats({ version }: Context, from: InternalFormat, to: InternalFormat): void {
  const picks = PICKS[to.channels];
  if (!picks || to.codec) throw invalidOperation('depth and compressed images cannot be copied to');
  if (Math.max(...picks) >= from.info.bits.length)
    throw invalidOperation('the read buffer lacks a channel of the texture');
  const isUnsizedFloat = version === 1 && [from, to].some(({ info }) => info.kind === 'float');
  if ((from.info.kind !== to.info.kind && !isUnsizedFloat) || to.name === GL.RGB9_E5) {
    throw invalidOperation('the read buffer and the texture hold different kinds of number');
  }
}

function checkNoLoop({ surface }: AttachedImage, { texture, face, level }: Destination, layer: number): void {
  const image = texture.chain.faces[face][level];
  if (image?.store && isSameSurface(surface, image.store.surface(image.storeLevel, face + layer))) {
    throw invalidOperation('the image would be copied onto itself');
  }
}

/** What lies outside the read buffer is left as it is. */
function copy(context: Context, from: AttachedImage, rect: Rect, level: Level, x: N, y: N, layer: N): void {
  const fromRect = intersect(rect, boundsOf(from.surface));
  if (!fromRect || !level.store) return;
  const toRect = { ...fromRect, x: x + fromRect.x - rect.x, y: y + fromRect.y - rect.y };
  if (level.format.channels === level.format.info.channels) {
    const to = level.store.surface(level.storeLevel, layer);
    context.device.backend.blit({ from: from.surface, to, fromRect, toRect, filter: 'nearest', scissor: toRect });
    return;
  }
  // Luminance and alpha move between channels, which a blit cannot do.
  const data = new Float32Array(4 * toRect.width * toRect.height);
  const packing = { channels: 'rgba', type: 'float32' } as const;
  const span = { start: 0, rowPitch: 4 * toRect.width, layerPitch: 0, end: data.length };
  readRect(from, fromRect, packing, span, data);
  const hasLuminance = level.format.channels !== 'alpha';
  for (let at = 0; at < data.length; at += 4) data.fill(hasLuminance ? data[at] : 0, at, at + 3);
  writeLevel(level, { ...toRect, layer, layers: 1 }, { ...packing, ...span, data }, 'none');
}

function copyTexImage2D(
  context: Context,
  target: N,
  level: N,
  name: N,
  x: N,
  y: N,
  width: N,
  height: N,
  border: N,
): void {
  const to = destinationOf(context, 2, target, level);
  const named = findTextureFormat(context, (format) => format.name === name);
  if (!named && (name === GL.DEPTH_COMPONENT || name === GL.DEPTH_STENCIL))
    throw invalidOperation('depth cannot be copied');
  if (!named) throw invalidEnum('internal format', name);
  checkDefinition(context, to, { format: named, width, height, depth: 1 }, border);
  const from = context.images.readImage();
  const source = from.format.info;
  const isLikeSource = ({ info }: InternalFormat) => info.kind === source.kind && info.bits[0] === source.bits[0];
  const format =
    findTextureFormat(context, (format) => format.name === name && source.kind === 'float' && isLikeSource(format)) ??
    named;
  checkFormats(context, from.format, format);
  const isMismatch = format.isSized
    ? format.info.bits.some((bits, channel) => bits !== source.bits[channel])
    : source.kind === 'unorm' && source.bits[0] > 8;
  if (isMismatch) throw invalidOperation("the format's channels must have as many bits as the read buffer's");
  checkNoLoop(from, to, 0);
  const defined = to.texture.define(to.face, level, { format, width, height, depth: 1 }, false);
  copy(context, from, { x, y, width, height }, defined, 0, 0, to.face);
}

function copyTexSubImage(context: Context, dimensions: 2 | 3, ...values: N[]): void {
  const [target, level, toX, toY, z, x, y, width, height] = values;
  const to = destinationOf(context, dimensions, target, level);
  const region = { x: toX, y: toY, z, width, height, depth: 1 };
  const changed = levelToChange(to, region);
  checkInside(changed, region);
  const from = context.images.readImage();
  checkFormats(context, from.format, changed.format);
  checkNoLoop(from, to, z);
  copy(context, from, { x, y, width, height }, changed, toX, toY, to.face + z);
}

const PART = 'GLenum target, GLint level, GLint xoffset, GLint yoffset';
const RECT = 'GLint x, GLint y, GLsizei width, GLsizei height';

export const copies: Feature[] = [
  {
    calls: {
      [`copyTexImage2D(GLenum target, GLint level, GLenum internalformat, ${RECT}, GLint border)`]: copyTexImage2D,
      [`copyTexSubImage2D(${PART}, ${RECT})`]: (context, target: N, level: N, x: N, y: N, ...rect: N[]) =>
        copyTexSubImage(context, 2, target, level, x, y, 0, ...rect),
    },
  },
  {
    version: 2,
    calls: {
      [`copyTexSubImage3D(${PART}, GLint zoffset, ${RECT})`]: (context, ...values: N[]) =>
        copyTexSubImage(context, 3, ...values),
    },
  },
];
