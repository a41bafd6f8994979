import type { Wrap } from '../../core/backend/index.js';
import { ArgumentError } from '../../core/errors.js';
import type { Image } from '../../core/image.js';
import { invalid, oneOf } from '../../core/validate.js';
import type { Texture } from '../../index.js';
import { checkNumbers, type Numbers, type Vec3 } from '../math.js';

const FILTERS = ['nearest', 'bilinear', 'trilinear'] as const;
const ANISOTROPY = 8;

/** An image, and how it is laid on a surface. Maps may share an image, which is read once, and again after `markChanged`. */
export interface TextureMap {
  image: Image;
  /** By default `trilinear`. */
  filter?: (typeof FILTERS)[number];
  /** By default `repeat`. */
  wrapS?: Wrap;
  wrapT?: Wrap;
  /** Each overrides its part of `filter`, as in `createTexture`. */
  magFilter?: 'nearest' | 'linear';
  minFilter?: 'nearest' | 'linear';
  mipFilter?: 'none' | 'nearest' | 'linear';
  /** From 1 to 16: the most samples along a surface that is seen at a slant. By default 8 for a map with smooth mipmaps. */
  anisotropy?: number;
  /** 0, the default, for a shape's `uvs`, and 1 for its `uvs1`. */
  uvSet?: number;
  /** The coordinates are scaled, then turned by `rotation` degrees as in KHR_texture_transform, then offset. */
  transform?: { scale?: Numbers; offset?: Numbers; rotation?: number };
}

/** The uses of an image that are of one kind share a texture. Spelling out a default must not cost a second one. */
export function textureKindOf(map: TextureMap, srgb: boolean): string {
  return [srgb, ...Object.values(samplingOf(map))].join();
}

/** A map's options for `createTexture`, with their defaults. */
export function samplingOf(map: TextureMap) {
  const { filter = 'trilinear', wrapS = 'repeat', wrapT = 'repeat' } = map;
  const within = oneOf('filter', filter, FILTERS) === 'nearest' ? 'nearest' : 'linear';
  const { magFilter = within, minFilter = within, mipFilter = filter === 'trilinear' ? 'linear' : 'none' } = map;
  const { anisotropy = minFilter === 'linear' && mipFilter !== 'none' ? ANISOTROPY : 1 } = map;
  return { magFilter, minFilter, mipFilter, wrapS, wrapT, anisotropy } as const;
}

/** Each is a macro of the shaders. `false` leaves it undefined. */
export type Defines = Record<string, number | boolean | string>;
export type Uniforms = Record<string, number | Float32Array | Texture>;

/** A map as the shader knows it: the sampler `colorMap` goes with the macro `COLOR_MAP`, the index of its uv varying. */
export interface MapSlot {
  sampler: string;
  define: string;
  map: TextureMap | undefined;
  srgb: boolean;
}

/** What a kind of material adds to the shaders that all share. */
export interface Shading {
  /** GLSL that defines `vec3 shade(vec3 color, vec3 normal)`: the linear light that a lit surface reflects. */
  source: string;
  defines: Defines;
  uniforms: Uniforms;
  maps: MapSlot[];
}

export type MaterialOptions<Kind> = Partial<Omit<Kind, 'shading' | 'check' | 'color'>> & { color?: Numbers };

const COLORS = new Set(['color', 'emissive', 'specular', 'specularColor']);

/** What materials of every kind have. Colours are linear, and each map multiplies the factor of the same name. */
export abstract class Material {
  name = '';
  color: Vec3 = [1, 1, 1];
  /** sRGB. Its alpha multiplies the opacity. */
  colorMap: TextureMap | undefined;
  opacity = 1;
  /** Its red channel, linear. */
  opacityMap: TextureMap | undefined;
  /** Left undefined, it is `blend` if `opacity` is below 1 or there is an `opacityMap`, and otherwise `opaque`. */
  alphaMode: 'opaque' | 'mask' | 'blend' | undefined;
  /** For `mask`: less opaque fragments are dropped. */
  alphaCutoff = 0.5;
  emissive: Numbers = [0, 0, 0];
  /** sRGB. */
  emissiveMap: TextureMap | undefined;
  /** Linear. In tangent space, red points along +u and green up the image. */
  normalMap: TextureMap | undefined;
  normalSpace: 'tangent' | 'object' = 'tangent';
  /** Multiplies a tangent-space normal's x and y. */
  normalScale = 1;
  doubleSided = false;
  /** Shown in its exact colour. */
  unlit = false;
  /** In pixels. `auto` is the size at which a cloud's points just close up into a surface. */
  pointSize: number | 'auto' = 3;

  /** @internal */
  abstract shading(): Shading;

  /** @internal Refuses what would otherwise draw as black or as nothing. */
  check(): void {
    for (const [key, value] of Object.entries(this)) {
      const what = `the ${key} of material "${this.name}"`;
      if (COLORS.has(key)) checkNumbers(what, value, 3);
      else if (key.endsWith('Map') && value) checkMap(what, value);
      else if (key === 'pointSize' && value !== 'auto' && !(value > 0))
        throw invalid(what, 'above 0, or "auto"', value);
      else if (typeof value === 'number' && !Number.isFinite(value))
        throw new ArgumentError(`${what} must be finite, not ${value}`);
    }
  }

  /** For the end of a subclass's constructor, when all defaults are in place. */
  protected assign(options: object): void {
    for (const [key, value] of Object.entries(options)) {
      if (!Object.hasOwn(this, key)) {
        throw new ArgumentError(`a material has no option "${key}" (it has: ${Object.keys(this).join(', ')})`);
      }
      if (value !== undefined) Object.assign(this, { [key]: value });
    }
  }
}

function checkMap(what: string, { image, uvSet = 0, transform = {} }: TextureMap): void {
  if (!image) throw new ArgumentError(`${what} must be an object with an image`);
  if (uvSet !== 0 && uvSet !== 1) throw invalid(`the uvSet of ${what}`, '0 or 1', uvSet);
  const { scale = [1, 1], offset = [0, 0], rotation = 0 } = transform;
  checkNumbers(`the scale, offset and rotation of ${what}`, [...Array.from(scale), ...Array.from(offset), rotation], 5);
}

export function alphaModeOf(material: Material): 'opaque' | 'mask' | 'blend' {
  const mode = material.alphaMode ?? (material.opacity < 1 || material.opacityMap ? 'blend' : 'opaque');
  if (mode === 'opaque' || mode === 'mask' || mode === 'blend') return mode;
  throw new ArgumentError(`alphaMode must be "opaque", "mask" or "blend", not "${mode}"`);
}
