// Textures as objects: binding, parameters, immutable storage and mipmaps.

import type { ImageKind } from '../../core/backend/index.js';
import { GL } from '../constants.js';
import { invalidEnum, invalidOperation, invalidValue, notNegative } from '../errors.js';
import type { Feature } from '../feature.js';
import { TEXTURE_UNITS } from '../limits.js';
import type { Context } from '../rendering-context.js';
import { checkWholeBlocks } from './compressed-uploads.js';
import { compressedFormats, isFilterable, isRenderable, SIZED_FORMATS } from './formats.js';
import { MAX_LAYERS, MAX_SIZES } from './limits.js';
import { samplerParameter, withParameter } from './sampler.js';
import type { Store } from './store.js';
import { isPowerOfTwo, Texture } from './texture.js';
import { boundTexture, checkKindHolds, checkSize, kindOf } from './texture-targets.js';

const MAX_LOD_BIAS = 16;

function bindTexture(context: Context, target: number, texture: Texture | null): void {
  context.checkLive(texture);
  const kind = kindOf(context, target);
  if (texture && !texture.target) texture.setTarget(target, kind);
  if (texture && texture.target !== target) throw invalidOperation('the texture was first bound to another target');
  context.images.unit[kind] = texture;
}

function deleteTexture(context: Context, texture: Texture | null): void {
  if (!context.canDelete(texture)) return;
  const kind: ImageKind | undefined = texture.chain?.kind;
  if (kind) for (const unit of context.images.units) if (unit[kind] === texture) unit[kind] = null;
  context.images.detach(texture);
  texture.delete();
}

function levelField(context: Context, name: number): 'baseLevel' | 'maxLevel' | undefined {
  if (context.version === 1) return undefined;
  return name === GL.TEXTURE_BASE_LEVEL ? 'baseLevel' : name === GL.TEXTURE_MAX_LEVEL ? 'maxLevel' : undefined;
}

function texParameter(context: Context, target: number, name: number, value: number): void {
  const texture = boundTexture(context, kindOf(context, target));
  const field = levelField(context, name);
  if (!field) {
    texture.sampler = withParameter(context, texture.sampler, name, value);
    return;
  }
  const level = Math.min(Math.round(value), 2 ** 31 - 1) || 0;
  notNegative('the level', level);
  if (texture[field] === level) return;
  texture[field] = level;
  texture.changed();
}

function getTexParameter(context: Context, target: number, name: number): unknown {
  const texture = boundTexture(context, kindOf(context, target));
  if (context.version === 2 && name === GL.TEXTURE_IMMUTABLE_FORMAT) return texture.immutableLevels > 0;
  if (context.version === 2 && name === GL.TEXTURE_IMMUTABLE_LEVELS) return texture.immutableLevels;
  const field = levelField(context, name);
  return field ? texture[field] : texture.sampler[samplerParameter(context, name).field];
}

function generateMipmap(context: Context, target: number): void {
  const texture = boundTexture(context, kindOf(context, target));
  const { base, firstLevel } = texture;
  if (!base) throw invalidOperation('the base level is empty, or differs between the faces of a cube');
  const { format } = base;
  const isDrawable = format.isSized ? isRenderable(context, format) : format.info.kind !== 'srgb';
  if (!isDrawable || !isFilterable(context, format)) {
    throw invalidOperation('the format must be one that can be both filtered and drawn to');
  }
  if (context.version === 1 && !isPowerOfTwo(base))
    throw invalidOperation('the sizes must be powers of two in WebGL 1');
  const { lastLevel } = texture;
  if (lastLevel <= firstLevel) return;
  const { store, storeLevel } = texture.chain.gather(firstLevel, lastLevel, firstLevel);
  store?.images[0].generateMipmaps(storeLevel, storeLevel + lastLevel - firstLevel);
}

function texStorage(dimensions: 2 | 3) {
  return (context: Context, target: number, levels: number, name: number, width: number, height: number, depth = 1) => {
    const kind = kindOf(context, target);
    if ((kind === '3d' || kind === 'array') !== (dimensions === 3)) throw invalidEnum('target', target);
    const texture = boundTexture(context, kind);
    const format = SIZED_FORMATS.get(name) ?? compressedFormats(context).find((format) => format.name === name);
    if (!format || format.info.kind === 'stencil') throw invalidEnum('sized internal format', name);
    if (Math.min(levels, width, height, depth) < 1) throw invalidValue('the levels and the sizes must be at least 1');
    const shape = { format, width, height, depth };
    checkSize(context, kind, 0, shape);
    checkKindHolds(kind, format);
    if (format.codec) checkWholeBlocks(0, shape);
    if (levels > texture.chain.lengthFrom(shape)) throw invalidOperation(`this size does not have ${levels} levels`);
    if (texture.immutableLevels) throw invalidOperation('the texture already has immutable storage');
    texture.chain.dispose();
    texture.changed();
    texture.chain.define(0, 0, shape, levels, false);
    const store = texture.chain.gather(0, levels - 1, 0).store as Store;
    for (let level = 0; level < levels && format.codec?.opaqueZeros; level++) {
      for (let layer = 0; layer < store.shape.layers; layer++) store.erase(level, layer, 1);
    }
    texture.immutableLevels = levels;
  };
}

export const textures: Feature = {
  calls: {
    'createTexture()': (context) => context.create(Texture),
    'deleteTexture(WebGLTexture? texture)': deleteTexture,
    'isTexture(WebGLTexture? texture)': (context, texture: Texture | null) =>
      context.isLive(texture) && texture?.target !== 0,
    'bindTexture(GLenum target, WebGLTexture? texture)': bindTexture,
    'activeTexture(GLenum texture)'({ images }, unit: number) {
      if (unit < GL.TEXTURE0 || unit >= GL.TEXTURE0 + TEXTURE_UNITS) throw invalidEnum('texture unit', unit);
      images.unit = images.units[unit - GL.TEXTURE0];
    },
    'texParameteri(GLenum target, GLenum pname, GLint param)': texParameter,
    'texParameterf(GLenum target, GLenum pname, GLfloat param)': texParameter,
    'getTexParameter(GLenum target, GLenum pname)': getTexParameter,
    'generateMipmap(GLenum target)': generateMipmap,
  },
  parameters: {
    [GL.ACTIVE_TEXTURE]: ({ images }) => GL.TEXTURE0 + images.units.indexOf(images.unit),
    [GL.TEXTURE_BINDING_2D]: ({ images }) => images.unit['2d'],
    [GL.TEXTURE_BINDING_CUBE_MAP]: ({ images }) => images.unit.cube,
    [GL.MAX_TEXTURE_SIZE]: () => MAX_SIZES['2d'],
    [GL.MAX_CUBE_MAP_TEXTURE_SIZE]: () => MAX_SIZES.cube,
    [GL.COMPRESSED_TEXTURE_FORMATS]: (context) => Uint32Array.from(compressedFormats(context), ({ name }) => name),
  },
};

export const textures2: Feature = {
  version: 2,
  calls: {
    'texStorage2D(GLenum target, GLsizei levels, GLenum internalformat, GLsizei width, GLsizei height)': texStorage(2),
    'texStorage3D(GLenum target, GLsizei levels, GLenum internalformat, GLsizei width, GLsizei height, GLsizei depth)':
      texStorage(3),
  },
  parameters: {
    [GL.TEXTURE_BINDING_3D]: ({ images }) => images.unit['3d'],
    [GL.TEXTURE_BINDING_2D_ARRAY]: ({ images }) => images.unit.array,
    [GL.MAX_3D_TEXTURE_SIZE]: () => MAX_SIZES['3d'],
    [GL.MAX_ARRAY_TEXTURE_LAYERS]: () => MAX_LAYERS,
    [GL.MAX_TEXTURE_LOD_BIAS]: () => MAX_LOD_BIAS,
  },
};
