// What a picture's target holds. Shaders write sRGB into bytes, and linear light into any other: see display.glsl.

import { ArgumentError } from '../../core/errors.js';
import type { Color } from '../../core/image.js';
import { srgbToLinear } from '../../core/srgb.js';
import { invalid, oneOf } from '../../core/validate.js';
import type { RenderTarget } from '../../index.js';

/** Glass and backgrounds need an alpha. */
const FORMATS = ['rgba8', 'srgba8', 'rgba16f', 'rgba32f'] as const;

export function checkTarget(target: RenderTarget): void {
  if (!Array.isArray(target?.colors)) throw invalid('target', 'made by createRenderTarget()', target);
  if (target.colors.length !== 1 || !target.attachments.depth || target.attachments.size.kind === 'cube') {
    throw new ArgumentError('target must have one colour buffer and a depth buffer, and must not be a cube');
  }
  oneOf('the format of target', target.color.format, FORMATS);
}

export const isLinear = (target: RenderTarget): boolean => target.color.format !== 'rgba8';
export const isFloat = (target: RenderTarget): boolean => target.color.format.endsWith('f');

/** An sRGB colour as it is given to a target. */
export function colorFor(target: RenderTarget, color: Color): Color {
  const [red, green, blue, alpha] = color;
  return isLinear(target) ? [srgbToLinear(red), srgbToLinear(green), srgbToLinear(blue), alpha] : color;
}
