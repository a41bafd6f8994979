// A complete framebuffer or the drawing buffer, as draws, clears, blits and reads see it.

import type { Framebuffer, Surface } from '../../core/backend/index.js';
import { baseTypeOf } from '../../device/formats.js';
import { GL } from '../constants.js';
import { bitsOf, type InternalFormat } from './formats.js';
import { boundsOf } from './store.js';

export interface AttachedImage {
  readonly format: InternalFormat;
  /** At the stencil's attachment point, the stencil. */
  readonly surface: Surface;
}

/** Of one size and one count of samples; at least one. */
export interface AttachedImages {
  readonly colors: readonly (AttachedImage | undefined)[];
  readonly depth: AttachedImage | undefined;
  readonly stencil: AttachedImage | undefined;
}

/** Which colours are written and read. */
export interface Selection {
  drawBuffers: readonly number[];
  readBuffer: number;
}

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

export interface Target extends DrawTarget, AttachedImages {
  readonly samples: 1 | 4;
  /** By location, the colours that the draw buffers select. */
  readonly drawn: readonly (AttachedImage | undefined)[];
  readonly read: AttachedImage | undefined;
}

export function createTarget(images: AttachedImages, { drawBuffers, readBuffer }: Selection): Target {
  const { colors, depth, stencil } = images;
  const colorAt = (buffer: number) => colors[buffer === GL.BACK ? 0 : buffer - GL.COLOR_ATTACHMENT0];
  const drawn = drawBuffers.map(colorAt);
  while (drawn.length > 0 && !drawn.at(-1)) drawn.pop();
  const { surface } = (colors.find(Boolean) ?? depth ?? stencil) as AttachedImage;
  const { width, height } = boundsOf(surface);
  const { samples } = surface.image.shape;
  const surfaces = { colors: drawn.map((color) => color?.surface), depth: depth?.surface, stencil: stencil?.surface };
  return {
    ...images,
    samples,
    drawn,
    read: colorAt(readBuffer),
    framebuffer: drawn.length > 0 || depth || stencil ? { width, height, samples, ...surfaces } : undefined,
    kinds: drawn.map((color) => color && baseTypeOf(color.format.info)),
    hasFloat32: drawn.some((color) => color?.format.info.types[0] === 'float32'),
    depthBits: bitsOf(depth?.format)[4],
    stencilBits: bitsOf(stencil?.format)[5],
  };
}

export const isSameSurface = (a: Surface, b: Surface): boolean =>
  a.image === b.image && a.level === b.level && a.layer === b.layer;
