// A texture, and when it is complete: section 3.8.13 of OpenGL ES 3.0.

import type { ImageKind, TextureView } from '../../core/backend/index.js';
import type { ResourceSet } from '../../device/device.js';
import { baseTypeOf } from '../../device/formats.js';
import { GL } from '../constants.js';
import { WebGLTexture } from '../idl/interfaces.js';
import { GLObject } from '../objects/object.js';
import type { Context } from '../rendering-context.js';
import { isFilterable } from './formats.js';
import { type Level, type LevelShape, MipChain } from './mip-chain.js';
import { backendSampler, compares, DEFAULT_SAMPLER, filters, type SamplerState, usesMipmaps } from './sampler.js';
import type { Store } from './store.js';

/** What a shader gets from a complete texture. */
export interface Sampling {
  readonly view: TextureView;
  readonly base: 'float' | 'int' | 'uint';
  readonly shadow: boolean;
  /** The texture's levels that it may read. */
  readonly firstLevel: number;
  readonly lastLevel: number;
}

/** A texture forgets its views once it has been sampled in more ways than this. */
const MOST_VIEWS = 8;

export const isPowerOfTwo = ({ width, height }: Pick<LevelShape, 'width' | 'height'>): boolean =>
  (width & (width - 1)) === 0 && (height & (height - 1)) === 0;

function isAlike(level: Level | undefined, { format, width, height, depth }: LevelShape): boolean {
  if (level?.width !== width || level.height !== height || level.depth !== depth) return false;
  const other = level.format;
  return other.info === format.info && other.channels === format.channels && other.codec === format.codec;
}

export class Texture extends GLObject {
  /** Both are set when it is first bound. */
  target = 0;
  chain!: MipChain;
  sampler = DEFAULT_SAMPLER;
  baseLevel = 0;
  maxLevel = 1000;
  /** 0 unless `texStorage` has fixed its levels. */
  immutableLevels = 0;
  readonly #context: Context;
  /** Null where it is incomplete. */
  readonly #samplings = new Map<SamplerState, Sampling | null>();
  #extensionCount = 0;

  constructor(context: Context, resources: ResourceSet) {
    super(context, resources, WebGLTexture);
    this.#context = context;
  }

  setTarget(target: number, kind: ImageKind): void {
    this.target = target;
    this.chain = new MipChain(this.resources, kind, () => this.changed());
  }

  /** For when its levels, or which of them count, have changed. */
  changed(): void {
    this.#forgetViews();
    this.#context.images.revision++;
  }

  /** The base level in effect. */
  get firstLevel(): number {
    return this.immutableLevels ? Math.min(this.baseLevel, this.immutableLevels - 1) : this.baseLevel;
  }

  /** The last of a complete chain from the base level, which must be defined. */
  get lastLevel(): number {
    const { firstLevel, chain } = this;
    const last = Math.min(firstLevel + chain.lengthFrom(chain.faces[0][firstLevel] as Level) - 1, this.maxLevel);
    return this.immutableLevels ? Math.max(firstLevel, Math.min(last, this.immutableLevels - 1)) : last;
  }

  /** The base level, if it has texels and is the same on every face. */
  get base(): Level | undefined {
    const { firstLevel, chain } = this;
    const base = chain.faces[0][firstLevel];
    return base?.store && chain.faces.every((levels) => isAlike(levels[firstLevel], base)) ? base : undefined;
  }

  get isMipmapComplete(): boolean {
    const { base, firstLevel, chain } = this;
    if (!base || this.lastLevel < firstLevel) return false;
    for (let level = this.lastLevel; level > firstLevel; level--) {
      const shape = chain.reduce(base, level - firstLevel);
      if (!chain.faces.every((levels) => isAlike(levels[level], shape))) return false;
    }
    return true;
  }

  /** A base level gets room for its mipmaps, unless it seems that it will have none. */
  define(face: number, level: number, shape: LevelShape, willFill: boolean): Level {
    const mayHaveMipmaps = shape.format.info.kind !== 'depth' && (this.#context.version === 2 || isPowerOfTwo(shape));
    const startsChain = mayHaveMipmaps && usesMipmaps(this.sampler) && (level === 0 || level === this.baseLevel);
    return this.chain.define(face, level, shape, startsChain ? this.chain.lengthFrom(shape) : 1, willFill);
  }

  /** Puts all the levels that any sampler could read into one store, where they then stay. Gives the base level. */
  gather(): Level | undefined {
    return this.base && this.chain.gather(this.firstLevel, this.isMipmapComplete ? this.lastLevel : this.firstLevel);
  }

  /** Null if it is incomplete for that sampler. */
  sampling(sampler: SamplerState): Sampling | null {
    // An extension can make a format filterable.
    const { size } = this.#context.extensions;
    if (size !== this.#extensionCount) this.#forgetViews();
    this.#extensionCount = size;
    let sampling = this.#samplings.get(sampler);
    if (sampling === undefined) {
      if (this.#samplings.size >= MOST_VIEWS) this.#forgetUnboundViews();
      sampling = this.#isComplete(sampler) ? this.#createSampling(sampler) : null;
      this.#samplings.set(sampler, sampling);
    }
    return sampling;
  }

  #isComplete(sampler: SamplerState): boolean {
    const { base } = this;
    const context = this.#context;
    if (!base || (usesMipmaps(sampler) && !this.isMipmapComplete)) return false;
    if (context.version === 1 && !isPowerOfTwo(base)) {
      if (usesMipmaps(sampler) || sampler.wrapS !== GL.CLAMP_TO_EDGE || sampler.wrapT !== GL.CLAMP_TO_EDGE)
        return false;
    }
    if (!filters(sampler)) return true;
    return base.format.info.kind === 'depth'
      ? context.version === 1 || compares(sampler)
      : isFilterable(context, base.format);
  }

  #createSampling(sampler: SamplerState): Sampling {
    const { firstLevel } = this;
    const lastLevel = usesMipmaps(sampler) ? this.lastLevel : firstLevel;
    const { store, storeLevel, format } = this.gather() as Level;
    const options = {
      baseLevel: storeLevel,
      maxLevel: storeLevel + lastLevel - firstLevel,
      sampler: { ...backendSampler(sampler), unclampedReference: format.info.bits[0] === 32 },
    };
    const view = this.resources.add(this.resources.device.backend.createView((store as Store).images[0], options));
    const shadow = format.info.kind === 'depth' && compares(sampler);
    return { view, base: baseTypeOf(format.info), shadow, firstLevel, lastLevel };
  }

  #forgetViews(): void {
    for (const sampling of this.#samplings.values()) this.resources.release(sampling?.view);
    this.#samplings.clear();
  }

  /** The draw that is being prepared may hold the others. */
  #forgetUnboundViews(): void {
    const { units } = this.#context.images;
    for (const [state, sampling] of this.#samplings) {
      if (state === this.sampler || units.some(({ sampler }) => sampler?.state === state)) continue;
      this.resources.release(sampling?.view);
      this.#samplings.delete(state);
    }
  }
}
