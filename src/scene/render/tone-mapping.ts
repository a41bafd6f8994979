import type { Defines } from '../materials/material.js';
import type { TONE_MAPPINGS } from './options.js';

/** The macros that choose a curve in display.glsl. */
export const TONE_DEFINES: Record<(typeof TONE_MAPPINGS)[number], Defines> = {
  neutral: { NEUTRAL_TONE: true },
  aces: { ACES_TONE: true },
  none: {},
};
