// Which image of which texture a call means, and the checks that all calls on images share.

import type { Box, ImageKind } from '../../core/backend/index.js';
import { GL } from '../constants.js';
import { below, invalidEnum, invalidOperation, invalidValue, notNegative } from '../errors.js';
import type { Context } from '../rendering-context.js';
import type { InternalFormat } from './formats.js';
import { levelCount, MAX_LAYERS, MAX_SIZES } from './limits.js';
import type { Level, LevelShape } from './mip-chain.js';
import { isPowerOfTwo, type Texture } from './texture.js';

export type LevelSize = Omit<LevelShape, 'format'>;

/** A part of one image. */
export interface LevelRegion extends LevelSize {
  x: number;
  y: number;
  z: number;
}

export interface Destination {
  texture: Texture;
  kind: ImageKind;
  face: number;
  level: number;
}

export function kindOf({ version }: Context, target: number): ImageKind {
  if (target === GL.TEXTURE_2D) return '2d';
  if (target === GL.TEXTURE_CUBE_MAP) return 'cube';
  if (target === GL.TEXTURE_3D && version === 2) return '3d';
  if (target === GL.TEXTURE_2D_ARRAY && version === 2) return 'array';
  throw invalidEnum('texture target', target);
}

/** For the target of a two-dimensional image. */
export function faceOf(target: number): { kind: ImageKind; face: number } {
  if (target === GL.TEXTURE_2D) return { kind: '2d', face: 0 };
  const face = target - GL.TEXTURE_CUBE_MAP_POSITIVE_X;
  if (face < 0 || face > 5) throw invalidEnum('target for a 2D image', target);
  return { kind: 'cube', face };
}

export function boundTexture({ images }: Context, kind: ImageKind): Texture {
  const texture = images.unit[kind];
  if (!texture) throw invalidOperation('no texture is bound to the target');
  return texture;
}

export function checkLevel(kind: ImageKind, level: number): void {
  notNegative('level', level);
  below('level', level, levelCount(kind));
}

export function destinationOf(context: Context, dimensions: 2 | 3, target: number, level: number): Destination {
  if (dimensions === 3 && target !== GL.TEXTURE_3D && target !== GL.TEXTURE_2D_ARRAY) {
    throw invalidEnum('target for a 3D image', target);
  }
  const { kind, face } = dimensions === 2 ? faceOf(target) : { kind: kindOf(context, target), face: 0 };
  const texture = boundTexture(context, kind);
  checkLevel(kind, level);
  return { texture, kind, face, level };
}

export function checkSize({ version }: Context, kind: ImageKind, level: number, size: LevelSize): void {
  const { width, height, depth } = size;
  const most = MAX_SIZES[kind] >> level;
  notNegative('a size', Math.min(width, height, depth));
  if (Math.max(width, height) > most || depth > (kind === '3d' ? most : MAX_LAYERS)) {
    throw invalidValue(`${width}×${height}×${depth} is too large for level ${level}`);
  }
  if (kind === 'cube' && width !== height) throw invalidValue("a cube's faces must be square");
  if (version === 1 && level > 0 && !isPowerOfTwo(size)) throw invalidValue("a mipmap's sizes must be powers of two");
}

export function checkKindHolds(kind: ImageKind, { info, codec }: InternalFormat): void {
  if (kind === '3d' && (codec || info.kind === 'depth')) {
    throw invalidOperation('a 3D texture cannot hold depth or compressed texels');
  }
}

/** For a call that defines an image. */
export function checkDefinition(context: Context, to: Destination, shape: LevelShape, border: number): void {
  checkSize(context, to.kind, to.level, shape);
  if (border !== 0) throw invalidValue('border must be 0');
  checkKindHolds(to.kind, shape.format);
  if (to.texture.immutableLevels) throw invalidOperation('the texture has immutable storage');
}

/** For a call that changes part of an image: gives that image. */
export function levelToChange({ texture, face, level }: Destination, region: LevelRegion): Level {
  const { x, y, z, width, height, depth } = region;
  notNegative('an offset or a size', Math.min(x, y, z, width, height, depth));
  const image = texture.chain.faces[face][level];
  if (!image) throw invalidOperation(`level ${level} has not been defined`);
  return image;
}

export function checkInside(image: LevelSize, { x, y, z, width, height, depth }: LevelRegion): void {
  if (x + width > image.width || y + height > image.height || z + depth > image.depth) {
    throw invalidValue(`the region reaches outside the image, which is ${image.width}×${image.height}×${image.depth}`);
  }
}

/** Undefined if it is empty. */
export function boxOf({ face }: Destination, { x, y, z, width, height, depth }: LevelRegion): Box | undefined {
  return width * height * depth > 0 ? { x, y, width, height, layer: face + z, layers: depth } : undefined;
}
