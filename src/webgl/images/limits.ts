import type { ImageKind } from '../../core/backend/index.js';
import { LIMITS } from '../../core/limits.js';

/** Of a renderbuffer and the drawing buffer, and of textures by kind. A larger cube would not fit in memory. */
export const MAX_SIZE = LIMITS.size;
export const MAX_SIZES: Record<ImageKind, number> = {
  '2d': MAX_SIZE,
  array: MAX_SIZE,
  cube: 4096,
  '3d': LIMITS.layers,
};
export const MAX_LAYERS = LIMITS.layers;
export const MAX_ANISOTROPY = 16;
export const SAMPLES = 4;

export const levelCount = (kind: ImageKind): number => 32 - Math.clz32(MAX_SIZES[kind]);
