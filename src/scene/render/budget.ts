// A few bytes can name the same frame-filling triangle again and again, and each time costs a frame's worth of pixels.

import { LIMITS } from '../../core/limits.js';
import type { Budget } from '../../index.js';

/** A smaller target may have as much work as one of this many pixels. */
const LEAST_PIXELS = 512 ** 2;
/** Every fragment pays for every light: beyond this many, the limit falls in proportion. */
const FREE_LIGHTS = 8;

/** For drawing a scene once into a target of some size. */
export function coverageBudget({ width, height }: { width: number; height: number }, lights = 0): Budget {
  const times = Math.floor(LIMITS.modelCoverage / Math.max(1, lights / FREE_LIGHTS));
  const excess = `they would cover the frame more than ${times} times, which is the limit`;
  const condition = lights > FREE_LIGHTS ? ` under ${lights} lights` : '';
  return {
    pixels: times * Math.max(width * height, LEAST_PIXELS),
    refusal: `the scene's triangles, lines and points overlap too much: ${excess}${condition}`,
  };
}
