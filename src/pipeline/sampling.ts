import { COMPARISONS, type Comparison, type TexelFilter, type ViewOptions, type Wrap } from '../core/backend/index.js';
import { ArgumentError } from '../core/errors.js';
import { finite, integer, oneOf } from '../core/validate.js';
import { FORMATS, type FormatName, isInteger } from '../device/formats.js';

export type Filter = keyof typeof FILTERS;

/** How a texture is sampled. */
export interface SamplingOptions {
  /** Sets `magFilter`, `minFilter` and `mipFilter` at once. */
  filter?: Filter;
  magFilter?: TexelFilter;
  minFilter?: TexelFilter;
  /** Between mipmap levels. With `none`, only the base level is read. */
  mipFilter?: TexelFilter | 'none';
  /** Sets `wrapS`, `wrapT` and `wrapR` at once. */
  wrap?: Wrap;
  wrapS?: Wrap;
  wrapT?: Wrap;
  wrapR?: Wrap;
  /** A shadow sampler gives 1 where `reference <compare> texel`. Default `less-equal`. */
  compare?: Comparison;
  /** The first and the last level that shaders see. Default all. */
  baseLevel?: number;
  maxLevel?: number;
  /** Bounds on the level of detail, counted from `baseLevel`. Default none. */
  minLod?: number;
  maxLod?: number;
  /** The most samples, 1 to 16, along a surface that is seen at a slant. Default 1. */
  anisotropy?: number;
}

/** With everything settled. */
export type Sampling = Required<Omit<SamplingOptions, 'filter' | 'wrap'>>;

const FILTERS = {
  nearest: { magFilter: 'nearest', minFilter: 'nearest', mipFilter: 'none' },
  bilinear: { magFilter: 'linear', minFilter: 'linear', mipFilter: 'none' },
  trilinear: { magFilter: 'linear', minFilter: 'linear', mipFilter: 'linear' },
} as const;
const TEXEL_FILTERS = ['nearest', 'linear'] as const;
const WRAPS = ['repeat', 'clamp', 'mirror'] as const;
/** As in GL: beyond any level. */
const FAR_LEVEL = 1000;

export const COMPARISON_NAMES = Object.keys(COMPARISONS) as Comparison[];

const allAxes = (wrap: Wrap) => ({ wrapS: wrap, wrapT: wrap, wrapR: wrap });

export function defaultSampling(filter: Filter, wrap: Wrap): Sampling {
  const levels = { baseLevel: 0, maxLevel: FAR_LEVEL, minLod: -FAR_LEVEL, maxLod: FAR_LEVEL };
  return { ...FILTERS[filter], ...allAxes(wrap), ...levels, compare: 'less-equal', anisotropy: 1 };
}

export const SAMPLING_OPTIONS = ['filter', 'wrap', ...Object.keys(defaultSampling('nearest', 'clamp'))];

/** What `options` leaves out comes from `defaults`. */
export function settleSampling(options: SamplingOptions, defaults: Sampling, format: FormatName): Sampling {
  const { filter, wrap } = options;
  const base = {
    ...defaults,
    ...(filter !== undefined && FILTERS[oneOf('filter', filter, Object.keys(FILTERS) as Filter[])]),
    ...(wrap !== undefined && allAxes(oneOf('wrap', wrap, WRAPS))),
  };
  const given = <Name extends keyof Sampling>(name: Name) => (options[name] === undefined ? base[name] : options[name]);
  const baseLevel = integer('baseLevel', given('baseLevel'), 0, FAR_LEVEL);
  const sampling: Sampling = {
    magFilter: oneOf('magFilter', given('magFilter'), TEXEL_FILTERS),
    minFilter: oneOf('minFilter', given('minFilter'), TEXEL_FILTERS),
    mipFilter: oneOf('mipFilter', given('mipFilter'), ['none', ...TEXEL_FILTERS]),
    wrapS: oneOf('wrapS', given('wrapS'), WRAPS),
    wrapT: oneOf('wrapT', given('wrapT'), WRAPS),
    wrapR: oneOf('wrapR', given('wrapR'), WRAPS),
    compare: oneOf('compare', given('compare'), COMPARISON_NAMES),
    baseLevel,
    maxLevel: integer('maxLevel', given('maxLevel'), baseLevel, FAR_LEVEL),
    minLod: finite('minLod', given('minLod')),
    maxLod: finite('maxLod', given('maxLod')),
    anisotropy: integer('anisotropy', given('anisotropy'), 1, 16),
  };
  if (sampling.minLod > sampling.maxLod) {
    throw new ArgumentError(`minLod is ${sampling.minLod}, which is above maxLod, ${sampling.maxLod}`);
  }
  if (isInteger(FORMATS[format]) && [sampling.magFilter, sampling.minFilter, sampling.mipFilter].includes('linear')) {
    throw new ArgumentError(`a texture of format "${format}" holds integers, so its filters must be "nearest"`);
  }
  return sampling;
}

export function viewOptionsOf(sampling: Sampling, levels: number): ViewOptions {
  const { magFilter: magnify, minFilter: minify, mipFilter, baseLevel, maxLevel, ...rest } = sampling;
  const base = Math.min(baseLevel, levels - 1);
  return {
    baseLevel: base,
    maxLevel: mipFilter === 'none' ? base : Math.min(maxLevel, levels - 1),
    sampler: { magnify, minify, mipmap: mipFilter === 'none' ? 'nearest' : mipFilter, ...rest },
  };
}
