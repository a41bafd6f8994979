// How a texture is sampled: the parameters that textures and sampler objects both have.

import type { Sampler, TexelFilter, Wrap } from '../../core/backend/index.js';
import type { ResourceSet } from '../../device/device.js';
import { LEAST_LOD } from '../../glsl/index.js';
import { GL } from '../constants.js';
import { below, invalidEnum, invalidValue, lookUp } from '../errors.js';
import type { Feature } from '../feature.js';
import { WebGLSampler } from '../idl/interfaces.js';
import { TEXTURE_UNITS } from '../limits.js';
import { GLObject } from '../objects/object.js';
import type { Context } from '../rendering-context.js';
import { COMPARISONS } from '../state-names.js';
import { MAX_ANISOTROPY } from './limits.js';

export const TEXTURE_MAX_ANISOTROPY_EXT = 0x84fe;

const FILTERS: Record<number, TexelFilter> = { [GL.NEAREST]: 'nearest', [GL.LINEAR]: 'linear' };
/** Within a level, and between levels. */
const MIN_FILTERS: Record<number, [TexelFilter, TexelFilter?]> = {
  [GL.NEAREST]: ['nearest'],
  [GL.LINEAR]: ['linear'],
  [GL.NEAREST_MIPMAP_NEAREST]: ['nearest', 'nearest'],
  [GL.LINEAR_MIPMAP_NEAREST]: ['linear', 'nearest'],
  [GL.NEAREST_MIPMAP_LINEAR]: ['nearest', 'linear'],
  [GL.LINEAR_MIPMAP_LINEAR]: ['linear', 'linear'],
};
const WRAPS: Record<number, Wrap> = {
  [GL.REPEAT]: 'repeat',
  [GL.CLAMP_TO_EDGE]: 'clamp',
  [GL.MIRRORED_REPEAT]: 'mirror',
};
const COMPARE_MODES: Record<number, boolean> = { [GL.NONE]: false, [GL.COMPARE_REF_TO_TEXTURE]: true };

const DEFAULTS = {
  minFilter: GL.NEAREST_MIPMAP_LINEAR as number,
  magFilter: GL.LINEAR as number,
  wrapS: GL.REPEAT as number,
  wrapT: GL.REPEAT as number,
  wrapR: GL.REPEAT as number,
  minLod: -1000,
  maxLod: 1000,
  compareMode: GL.NONE as number,
  compareFunction: GL.LEQUAL as number,
  anisotropy: 1,
};

/** It is replaced and never changed, so a texture can keep a view for each. */
export type SamplerState = Readonly<typeof DEFAULTS>;
export const DEFAULT_SAMPLER: SamplerState = DEFAULTS;

interface Parameter {
  field: keyof SamplerState;
  /** For an enum. */
  choices?: Record<number, unknown>;
  isWebgl2?: boolean;
}

const PARAMETERS: Record<number, Parameter> = {
  [GL.TEXTURE_MIN_FILTER]: { field: 'minFilter', choices: MIN_FILTERS },
  [GL.TEXTURE_MAG_FILTER]: { field: 'magFilter', choices: FILTERS },
  [GL.TEXTURE_WRAP_S]: { field: 'wrapS', choices: WRAPS },
  [GL.TEXTURE_WRAP_T]: { field: 'wrapT', choices: WRAPS },
  [GL.TEXTURE_WRAP_R]: { field: 'wrapR', choices: WRAPS, isWebgl2: true },
  [GL.TEXTURE_MIN_LOD]: { field: 'minLod', isWebgl2: true },
  [GL.TEXTURE_MAX_LOD]: { field: 'maxLod', isWebgl2: true },
  [GL.TEXTURE_COMPARE_MODE]: { field: 'compareMode', choices: COMPARE_MODES, isWebgl2: true },
  [GL.TEXTURE_COMPARE_FUNC]: { field: 'compareFunction', choices: COMPARISONS, isWebgl2: true },
  [TEXTURE_MAX_ANISOTROPY_EXT]: { field: 'anisotropy' },
};

export function samplerParameter(context: Context, name: number): Parameter {
  const parameter = lookUp('parameter name', PARAMETERS, name);
  const isOff = name === TEXTURE_MAX_ANISOTROPY_EXT && !context.has('EXT_texture_filter_anisotropic');
  if (isOff || (parameter.isWebgl2 && context.version === 1)) throw invalidEnum('parameter name', name);
  return parameter;
}

export function withParameter(context: Context, state: SamplerState, name: number, given: number): SamplerState {
  const { field, choices } = samplerParameter(context, name);
  const value = choices ? Math.round(given) : given;
  if (choices) lookUp('value for this parameter', choices, value);
  if (field === 'anisotropy' && !(value >= 1)) throw invalidValue(`the anisotropy is ${value}, and must be at least 1`);
  return state[field] === value ? state : { ...state, [field]: value };
}

export const usesMipmaps = ({ minFilter }: SamplerState): boolean => MIN_FILTERS[minFilter].length > 1;
export const compares = ({ compareMode }: SamplerState): boolean => COMPARE_MODES[compareMode];
export const filters = ({ minFilter, magFilter }: SamplerState): boolean =>
  magFilter === GL.LINEAR || MIN_FILTERS[minFilter].includes('linear');

export function backendSampler(state: SamplerState): Sampler {
  const [minify, mipmap = 'nearest'] = MIN_FILTERS[state.minFilter];
  return {
    magnify: FILTERS[state.magFilter],
    minify,
    mipmap,
    wrapS: WRAPS[state.wrapS],
    wrapT: WRAPS[state.wrapT],
    wrapR: WRAPS[state.wrapR],
    minLod: state.minLod || 0,
    // Every negative level of detail samples alike.
    maxLod: Math.max(state.maxLod || 0, LEAST_LOD),
    compare: COMPARISONS[state.compareFunction],
    anisotropy: Math.min(Math.floor(state.anisotropy), MAX_ANISOTROPY),
  };
}

export class SamplerObject extends GLObject {
  state = DEFAULT_SAMPLER;

  constructor(context: Context, resources: ResourceSet) {
    super(context, resources, WebGLSampler);
  }
}

function setParameter(context: Context, sampler: SamplerObject, name: number, value: number): void {
  context.checkLive(sampler);
  sampler.state = withParameter(context, sampler.state, name, value);
}

export const samplers: Feature = {
  version: 2,
  calls: {
    'createSampler()': (context) => context.create(SamplerObject),
    'isSampler(WebGLSampler? sampler)': (context, sampler: SamplerObject | null) => context.isLive(sampler),
    'deleteSampler(WebGLSampler? sampler)'(context, sampler: SamplerObject | null) {
      if (!context.canDelete(sampler)) return;
      for (const unit of context.images.units) if (unit.sampler === sampler) unit.sampler = null;
      sampler.delete();
    },
    'bindSampler(GLuint unit, WebGLSampler? sampler)'(context, unit: number, sampler: SamplerObject | null) {
      context.checkLive(sampler);
      below('unit', unit, TEXTURE_UNITS);
      context.images.units[unit].sampler = sampler;
    },
    'samplerParameteri(WebGLSampler sampler, GLenum pname, GLint param)': setParameter,
    'samplerParameterf(WebGLSampler sampler, GLenum pname, GLfloat param)': setParameter,
    'getSamplerParameter(WebGLSampler sampler, GLenum pname)'(context, sampler: SamplerObject, name: number) {
      context.checkLive(sampler);
      return sampler.state[samplerParameter(context, name).field];
    },
  },
  parameters: { [GL.SAMPLER_BINDING]: ({ images }) => images.unit.sampler },
};
