import type { TextureView } from '../../core/backend/index.js';
import type { SamplerInfo } from '../../core/program.js';
import type { Device } from '../../device/device.js';
import { FORMATS } from '../../device/formats.js';
import { LEAST_LOD } from '../../glsl/index.js';
import { backendSampler, DEFAULT_SAMPLER } from './sampler.js';

/** What samplers read where there is no complete texture: (0, 0, 0, 1), or 0 for a shadow. */
export class BlankViews {
  readonly #device: Device;
  /** By the sampler's type. */
  readonly #views = new Map<string, TextureView>();

  constructor(device: Device) {
    this.#device = device;
  }

  get({ type, kind, base, shadow }: SamplerInfo): TextureView {
    const known = this.#views.get(type);
    if (known) return known;
    const { backend } = this.#device;
    const { storage } = shadow ? FORMATS.depth : base === 'float' ? FORMATS.rgb8 : FORMATS.rgb32i;
    const size = { width: 1, height: 1, layers: kind === 'cube' ? 6 : 1, levels: 1 };
    const image = backend.createImage({ kind, ...size, samples: 1, format: storage, sampled: true });
    const sampler = {
      ...backendSampler(DEFAULT_SAMPLER),
      magnify: 'nearest',
      mipmap: 'nearest',
      maxLod: LEAST_LOD - 1,
      compare: 'never',
    } as const;
    const view = backend.createView(image, { baseLevel: 0, maxLevel: 0, sampler });
    this.#views.set(type, view);
    return view;
  }
}
