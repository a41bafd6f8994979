import { blit } from '../backend/js/blit.js';
import { JsImage } from '../backend/js/image.js';
import type { Framebuffer, Rect, Surface } from '../core/backend/index.js';
import type { Color } from '../core/image.js';
import type { PixelState } from './types.js';

const ONE_PIXEL: Rect = { x: 0, y: 0, width: 1, height: 1 };

export const surfacesOf = ({ colors, depth, stencil }: Framebuffer): Surface[] =>
  [...colors, depth, stencil].filter((surface) => surface !== undefined);

/** A copy of one pixel of a framebuffer, which the TypeScript back end can draw into. */
export class Pixel {
  /** Rows count from the bottom. */
  readonly rect: Rect;
  /** Of the real one's size, but only `rect` of it is there. */
  readonly framebuffer: Framebuffer;
  /** By location, whether the colour's integers have no sign. */
  readonly #unsigned: boolean[];

  constructor(real: Framebuffer, x: number, y: number, unsigned: boolean[]) {
    const copy = (surface: Surface | undefined) => surface && onePixelLike(surface, real.samples, { x, y });
    this.rect = { ...ONE_PIXEL, x, y };
    this.framebuffer = { ...real, colors: real.colors.map(copy), depth: copy(real.depth), stencil: copy(real.stencil) };
    this.#unsigned = unsigned;
  }

  isIn({ x, y, width, height }: Rect): boolean {
    const { rect } = this;
    return rect.x >= x && rect.x < x + width && rect.y >= y && rect.y < y + height;
  }

  /** Takes every sample from the real framebuffer. */
  load(real: Framebuffer): void {
    const copies = surfacesOf(this.framebuffer);
    for (const [index, { image, level, layer }] of surfacesOf(real).entries()) {
      const { data } = levelOf(copies[index]);
      image.read(level, { ...this.rect, layer, layers: 1 }, { data, start: 0, rowPitch: data.length, layerPitch: 0 });
    }
  }

  /** Gives a function that puts the first colour's samples back as they are now. */
  saveColor(): () => void {
    const { data } = levelOf(this.framebuffer.colors[0] as Surface);
    const saved = data.slice();
    return () => data.set(saved);
  }

  state(): PixelState {
    const { depth, stencil } = this.framebuffer;
    const colors = this.framebuffer.colors.map((surface, location) =>
      resolve(surface as Surface, this.#unsigned[location]),
    );
    return {
      color: colors[0] ?? [0, 0, 0, 0],
      colors,
      depths: depth ? Array.from(levelOf(depth).data) : [],
      stencils: stencil ? Array.from(levelOf(stencil).data) : [],
    };
  }
}

const levelOf = ({ image }: Surface) => (image as JsImage).levels[0];

function onePixelLike({ image }: Surface, samples: 1 | 4, origin?: { x: number; y: number }): Surface {
  const shape = { kind: '2d', width: 1, height: 1, layers: 1, levels: 1, samples, sampled: false } as const;
  return { image: new JsImage({ ...shape, format: image.shape.format }, origin), level: 0, layer: 0 };
}

function resolve(from: Surface, unsigned: boolean): Color {
  const to = onePixelLike(from, 1);
  blit({ from, to, fromRect: ONE_PIXEL, toRect: ONE_PIXEL, scissor: ONE_PIXEL, filter: 'nearest' });
  const { data, one } = levelOf(to);
  return Array.from(data, (stored) => (unsigned ? stored >>> 0 : stored / one)) as unknown as Color;
}
