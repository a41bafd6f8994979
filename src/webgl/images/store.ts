import {
  ALL_CHANNELS,
  type Backend,
  type BackendImage,
  type Framebuffer,
  type ImageShape,
  layersAt,
  type Rect,
  type Surface,
  sizeAt,
} from '../../core/backend/index.js';
import type { ResourceSet } from '../../device/device.js';
import { FORMATS, type FormatInfo, hasStencil, isColor } from '../../device/formats.js';

export type StoreShape = Omit<ImageShape, 'format'>;

/** The back end's memory for some levels of one format: one image, or two for depth with stencil. */
export class Store {
  readonly info: FormatInfo;
  readonly images: BackendImage[] = [];
  readonly #resources: ResourceSet;

  constructor(resources: ResourceSet, info: FormatInfo, shape: StoreShape) {
    this.info = info;
    this.#resources = resources;
    const formats = info.channels === 'depth-stencil' ? [info, FORMATS.stencil8] : [info];
    try {
      for (const { storage } of formats) {
        this.images.push(resources.add(resources.device.backend.createImage({ ...shape, format: storage })));
      }
    } catch (error) {
      this.dispose();
      throw error;
    }
  }

  /** For what is drawn to and never sampled. */
  static frame(resources: ResourceSet, info: FormatInfo, width: number, height: number, samples: 1 | 4): Store {
    return new Store(resources, info, { kind: '2d', width, height, layers: 1, levels: 1, samples, sampled: false });
  }

  get shape(): Readonly<ImageShape> {
    return this.images[0].shape;
  }

  /** Its colour or depth. */
  surface(level = 0, layer = 0): Surface {
    return { image: this.images[0], level, layer };
  }

  stencilSurface(level = 0, layer = 0): Surface | undefined {
    return hasStencil(this.info) ? { image: this.images[this.images.length - 1], level, layer } : undefined;
  }

  /** The layers of a level that make one of a texture's images: a cube's face, or else all. */
  layersOf(level: number, face: number): number[] {
    return this.shape.kind === 'cube' ? [face] : [...Array(layersAt(this.shape, level)).keys()];
  }

  /** Makes a layer as it was when new, or else black with some alpha. */
  erase(level = 0, layer = 0, alpha = 0): void {
    const surface = this.surface(level, layer);
    const scissor = boundsOf(surface);
    const framebuffer: Framebuffer = {
      width: scissor.width,
      height: scissor.height,
      samples: this.shape.samples,
      colors: isColor(this.info) ? [surface] : [],
      depth: this.info.kind === 'depth' ? surface : undefined,
      stencil: this.stencilSurface(level, layer),
    };
    this.#resources.device.backend.clear({
      framebuffer,
      scissor,
      colors: [[0, 0, 0, alpha]],
      colorMasks: ALL_CHANNELS,
      depth: 1,
      stencil: 0,
      stencilMask: 255,
    });
  }

  dispose(): void {
    for (const image of this.images) this.#resources.release(image);
  }
}

export function boundsOf({ image: { shape }, level }: Surface): Rect {
  return { x: 0, y: 0, width: sizeAt(shape.width, level), height: sizeAt(shape.height, level) };
}

/** Undefined if they share no pixel. */
export function intersect(a: Rect, b: Rect): Rect | undefined {
  const x = Math.max(a.x, b.x);
  const y = Math.max(a.y, b.y);
  const width = Math.min(a.x + a.width, b.x + b.width) - x;
  const height = Math.min(a.y + a.height, b.y + b.height) - y;
  return width > 0 && height > 0 ? { x, y, width, height } : undefined;
}

/** Between surfaces of one size. It resolves samples. */
export function copySurface(backend: Backend, from: Surface, to: Surface): void {
  const all = boundsOf(from);
  backend.blit({ from, to, fromRect: all, toRect: all, filter: 'nearest', scissor: all });
}
