import type { Comparison, TexelFilter, TextureDescriptor, Wrap } from '../core/backend/index.js';
import { oneOf } from '../core/validate.js';

export type Filter = keyof typeof FILTERS;

/** How a texture is sampled. */
export interface SamplingOptions {
  /** Sets `magFilter`, `minFilter` and `mipFilter` at once. */
  filter?: Filter;
  magFilter?: TexelFilter;
  minFilter?: TexelFilter;
  /** Between mipmap levels. With `none`, the texture has no mipmaps. */
  mipFilter?: TexelFilter | 'none';
  /** Sets `wrapS` and `wrapT` at once. */
  wrap?: Wrap;
  wrapS?: Wrap;
  wrapT?: Wrap;
  /** A shadow sampler gives 1 where `reference <compare> texel`. Default `less-equal`. */
  compare?: Comparison;
}

export type TextureShape = Pick<TextureDescriptor, 'width' | 'height' | 'faces' | 'format'>;

export const SAMPLING_OPTIONS = ['filter', 'magFilter', 'minFilter', 'mipFilter', 'wrap', 'wrapS', 'wrapT', 'compare'];

export const COMPARISONS: readonly Comparison[] = [
  'never',
  'less',
  'equal',
  'less-equal',
  'greater',
  'not-equal',
  'greater-equal',
  'always',
];

const FILTERS = {
  nearest: { texel: 'nearest', mip: 'none' },
  bilinear: { texel: 'linear', mip: 'none' },
  trilinear: { texel: 'linear', mip: 'linear' },
} as const;
const TEXEL_FILTERS = ['nearest', 'linear'] as const;
const WRAPS = ['repeat', 'clamp', 'mirror'] as const;

/** Levels from the full size down to one texel. */
function fullLevels({ width, height }: TextureShape): number {
  return 32 - Math.clz32(Math.max(width, height));
}

export function describeTexture(
  shape: TextureShape,
  options: SamplingOptions,
  defaultFilter: Filter,
  defaultWrap: Wrap,
): TextureDescriptor {
  const { filter = defaultFilter, wrap = defaultWrap, compare = 'less-equal' } = options;
  const { texel, mip } = FILTERS[oneOf('filter', filter, Object.keys(FILTERS) as Filter[])];
  oneOf('wrap', wrap, WRAPS);
  const { magFilter = texel, minFilter = texel, mipFilter = mip, wrapS = wrap, wrapT = wrap } = options;
  oneOf('mipFilter', mipFilter, ['none', ...TEXEL_FILTERS]);
  return {
    ...shape,
    levels: mipFilter === 'none' || shape.format === 'depth' ? 1 : fullLevels(shape),
    magnify: oneOf('magFilter', magFilter, TEXEL_FILTERS),
    minify: oneOf('minFilter', minFilter, TEXEL_FILTERS),
    mipmap: mipFilter === 'none' ? 'nearest' : mipFilter,
    wrapS: oneOf('wrapS', wrapS, WRAPS),
    wrapT: oneOf('wrapT', wrapT, WRAPS),
    compare: oneOf('compare', compare, COMPARISONS),
  };
}
