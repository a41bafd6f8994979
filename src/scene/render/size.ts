import type { Size } from '../../core/image.js';

/** The same size, or the same shape with about so many pixels if it has more. */
export function shrunkTo(pixels: number, { width, height }: Size): Size {
  const scale = Math.min(1, Math.sqrt(pixels / (width * height)));
  return { width: Math.ceil(width * scale), height: Math.ceil(height * scale) };
}
