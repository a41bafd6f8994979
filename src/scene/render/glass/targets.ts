// The render targets that glass needs. Each is made when it is first used, and kept while size and format stay the same.

import type { Size } from '../../../core/image.js';
import { remember } from '../../../core/remember.js';
import type { Rasterizer, RenderTarget, RenderTargetOptions, Texture, TextureFormat } from '../../../index.js';
import type { Destination } from '../passes.js';
import type { RetainedState } from '../retained-state.js';
import { shrunkTo } from '../size.js';

/** The most that an overview has. */
const OVERVIEW_PIXELS = 2 ** 22;
const BLURRED_TEXELS = 80 ** 2;

/** A ray may be bent out of a band. And for a very large frame, what bent rays need would take too much memory. */
export function needsOverview({ target, viewport }: Destination): boolean {
  return viewport.height !== target.height || target.width * target.height > 2 * OVERVIEW_PIXELS;
}

/** Those that go with one destination. */
export class GlassTargets {
  readonly #rasterizer: Rasterizer;
  readonly #made = new Map<string, RenderTarget | Texture>();
  #size: Size = { width: 0, height: 0 };
  /** Of the colours. */
  #format: TextureFormat = 'rgba8';

  constructor(rasterizer: Rasterizer) {
    this.#rasterizer = rasterizer;
  }

  fit({ width, height }: Size, format: TextureFormat): this {
    if (width !== this.#size.width || height !== this.#size.height || format !== this.#format) this.dispose();
    this.#format = format;
    this.#size = { width, height };
    return this;
  }

  /** The depths of a layer, from 0 at the front. */
  layer(index: number): RenderTarget {
    return this.target(`layer ${index}`, { color: false });
  }

  get farWalls(): RenderTarget {
    return this.target('far walls', { color: { format: 'rgba32f', filter: 'nearest' } });
  }

  get copy(): RenderTarget {
    return this.target('copy', { color: { format: this.#format } });
  }

  /** The colours of the copy, with room for mipmaps. */
  get uncovered(): RenderTarget {
    const levels = 32 - Math.clz32(Math.max(this.#size.width, this.#size.height));
    const create = () => this.#rasterizer.createTexture({ ...this.#size, format: this.#format, levels, wrap: 'clamp' });
    const texture = remember(this.#made, 'mipmaps', create) as Texture;
    return this.target('uncovered', { color: { texture }, depth: false });
  }

  /** Colours and depths, both as colour buffers. */
  get blurred(): RenderTarget {
    const size = shrunkTo(BLURRED_TEXELS, this.#size);
    return this.target('blurred', { ...size, color: [{ format: this.#format }, { format: 'r32f' }], depth: false });
  }

  target(name: string, options: RenderTargetOptions): RenderTarget {
    const create = () => this.#rasterizer.createRenderTarget({ ...this.#size, ...options });
    return remember(this.#made, name, create) as RenderTarget;
  }

  dispose(): void {
    for (const each of [...this.#made.values()].reverse()) each.dispose();
    this.#made.clear();
  }
}

export class GlassState {
  readonly #ofFrame: GlassTargets;
  readonly #ofOverview: GlassTargets;

  constructor({ rasterizer }: RetainedState) {
    this.#ofFrame = new GlassTargets(rasterizer);
    this.#ofOverview = new GlassTargets(rasterizer);
  }

  /** Where the whole picture is drawn beside the frame, smaller if it is large. */
  overviewOf({ target: { color, samples }, viewport, pixelRatio }: Destination): Destination {
    const size = shrunkTo(OVERVIEW_PIXELS, viewport);
    const { format } = color;
    const target = this.#ofOverview.fit(size, format).target(`overview ${samples}`, { samples, color: { format } });
    return { target, viewport: { x: 0, y: 0, ...size }, pixelRatio: (pixelRatio * size.height) / viewport.height };
  }

  targetsOf({ target }: Destination, isOverview: boolean): GlassTargets {
    return (isOverview ? this.#ofOverview : this.#ofFrame).fit(target, target.color.format);
  }

  release(): void {
    this.dispose();
  }

  dispose(): void {
    this.#ofFrame.dispose();
    this.#ofOverview.dispose();
  }
}
