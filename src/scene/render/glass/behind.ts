// Copies of a destination as it is before a layer of glass is drawn, for that layer to show.

import type { Rect, RenderTarget } from '../../../index.js';
import type { Uniforms } from '../../materials/material.js';
import { drawAllOver } from '../full-screen.js';
import type { RetainedState } from '../retained-state.js';
import blurSource from './blur.glsl?raw';
import type { GlassTargets } from './targets.js';
import uncoverSource from './uncover.glsl?raw';

export interface Scattering {
  /** The depths of the layer. */
  layer: RenderTarget;
  /** The pixels that the glass may cover, and whether any others have changed since the last copy. */
  scissor: Rect;
  isFirst: boolean;
}

const texelSizeOf = ({ width, height }: RenderTarget) => Float32Array.of(1 / width, 1 / height);

/** Makes what rays need that leave their own pixel, from `targets.copy`, and gives it as uniforms. */
export function prepareForScattering(retained: RetainedState, targets: GlassTargets, scattering: Scattering): Uniforms {
  const { copy, blurred, uncovered } = targets;
  const { scissor, isFirst } = scattering;
  const [blurredColors, blurredDepths] = blurred.colors;
  const shared = { depths: copy.depth, layer: scattering.layer.depth };

  const toBlur = { ...shared, colors: copy.color, texelSize: texelSizeOf(blurred) };
  drawAllOver(retained, blurSource, { uniforms: toBlur }, { target: blurred });
  retained.rasterizer.blit({
    from: { target: copy },
    to: { target: uncovered },
    scissor: isFirst ? undefined : scissor,
  });
  const toUncover = { ...shared, blurredColors, texelSize: texelSizeOf(copy) };
  drawAllOver(retained, uncoverSource, { uniforms: toUncover }, { target: uncovered, scissor });
  uncovered.color.generateMipmaps();
  return { behind: uncovered.color, behindDepths: copy.depth, blurredDepths };
}
