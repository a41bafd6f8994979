// The texels behind a texture or a render target's buffer, and the work on them that is put off until they are read.

import {
  type BackendImage,
  type Blit,
  type ImageShape,
  layersAt,
  type Rect,
  type Surface,
  sizeAt,
} from '../core/backend/index.js';
import type { ResourceSet } from '../device/device.js';
import { FORMATS, type FormatInfo, type FormatName, hasStencil, isColor, isInteger } from '../device/formats.js';

export type Extent = Pick<ImageShape, 'kind' | 'width' | 'height' | 'layers' | 'levels'>;

/** Levels from the full size down to one texel. */
export function fullLevels({ kind, width, height, layers }: Omit<Extent, 'levels'>): number {
  return 32 - Math.clz32(Math.max(width, height, kind === '3d' ? layers : 1));
}

export function rectOf({ width, height }: Extent, level: number): Rect {
  return { x: 0, y: 0, width: sizeAt(width, level), height: sizeAt(height, level) };
}

export function wholeBlit(from: Surface, to: Surface): Blit {
  const rect = rectOf(from.image.shape, from.level);
  return { from, to, fromRect: rect, toRect: rect, scissor: rect, filter: 'nearest' };
}

export const canGenerateMipmaps = (format: FormatInfo): boolean => isColor(format) && !isInteger(format);

export class Storage {
  readonly formatName: FormatName;
  readonly format: FormatInfo;
  /** For a format of depth with stencil. */
  readonly stencil: Storage | undefined;
  /** Whether the other levels follow level 0. */
  readonly generatesMipmaps: boolean;
  extent: Extent;
  /** Grows whenever `image` becomes another. */
  version = 0;
  /** Blends the sorted draws that wait for the target that it belongs to. */
  endGroup: (() => void) | undefined;
  /** Each brings a surface up to date with the multisampled image that is drawn in its place; the latest comes last. */
  readonly #resolves = new Set<() => void>();
  readonly #resources: ResourceSet;
  /** A depth buffer that no shader reads is quicker to draw into, so it starts out as one. */
  #isSampled: boolean;
  #image: BackendImage | undefined;
  #copy: BackendImage | undefined;
  #mipmapsAreStale = false;

  constructor(
    resources: ResourceSet,
    format: FormatName,
    extent: Extent,
    { sampled = true, generatesMipmaps = false },
  ) {
    this.#resources = resources;
    this.formatName = format;
    this.format = FORMATS[format];
    this.extent = extent;
    this.generatesMipmaps = generatesMipmaps;
    this.#isSampled = sampled || generatesMipmaps || extent.kind !== '2d' || extent.levels > 1;
    const hasTwoImages = hasStencil(this.format) && format !== 'stencil8';
    this.stencil = hasTwoImages ? new Storage(resources, 'stencil8', extent, { sampled: false }) : undefined;
  }

  get isDisposed(): boolean {
    return this.#resources.disposed || this.#resources.device.disposed;
  }

  /** To draw into. It takes no memory until it is first asked for. */
  get image(): BackendImage {
    this.#image ??= this.createImage(this.extent);
    return this.#image;
  }

  createImage(extent: Extent): BackendImage {
    const shape = { ...extent, samples: 1, format: this.format.storage, sampled: this.#isSampled } as const;
    return this.#resources.add(this.#resources.device.backend.createImage(shape));
  }

  /** Drops its texels for those of `image`, or else for zeros. */
  replace(extent: Extent, image: BackendImage | undefined): void {
    for (const old of [this.#image, this.#copy]) this.#resources.release(old);
    this.extent = extent;
    this.#image = image;
    this.#copy = undefined;
    this.#resolves.clear();
    this.version++;
  }

  /** Puts a resolve off until the texels are next used. */
  resolveLater(resolve: () => void): void {
    this.#resolves.delete(resolve);
    this.#resolves.add(resolve);
  }

  markChanged(): void {
    this.#mipmapsAreStale = this.generatesMipmaps;
  }

  /** With all that has been drawn or written, in the levels up to `lastLevel`. */
  upToDate(lastLevel = 0): BackendImage {
    this.endGroup?.();
    if (this.#resolves.size > 0) {
      for (const resolve of this.#resolves) resolve();
      this.#resolves.clear();
      this.markChanged();
    }
    if (this.#mipmapsAreStale && lastLevel > 0) {
      this.image.generateMipmaps(0, this.extent.levels - 1);
      this.#mipmapsAreStale = false;
    }
    return this.image;
  }

  forSampling(): BackendImage {
    if (!this.#isSampled) {
      const unsampled = this.#image && this.upToDate();
      this.#isSampled = true;
      if (unsampled) this.replace(this.extent, this.#copyInto(this.createImage(this.extent)));
    }
    return this.upToDate(this.extent.levels - 1);
  }

  /** Another image with the texels as they are now, for a draw that samples its own target. */
  snapshot(): BackendImage {
    this.#copy ??= this.createImage(this.extent);
    return this.#copyInto(this.#copy);
  }

  #copyInto(copy: BackendImage): BackendImage {
    const { image, extent } = this;
    for (let level = 0; level < extent.levels; level++) {
      for (let layer = 0; layer < layersAt(extent, level); layer++) {
        this.#resources.device.backend.blit(wholeBlit({ image, level, layer }, { image: copy, level, layer }));
      }
    }
    return copy;
  }
}
