import type { Comparison } from '../../core/backend/index.js';
import type { Color } from '../../core/image.js';

/** Clamps to 0..1. NaN gives 0. */
export const saturate = (value: number): number => (value > 0 ? Math.min(value, 1) : 0);

export const clamp = (value: number, low: number, high: number): number => Math.max(low, Math.min(value, high));

/** Saturates and rounds. */
export const toByte = (value: number): number => (value >= 1 ? 255 : value > 0 ? (value * 255 + 0.5) | 0 : 0);

/** RGBA8, with red in the low byte. */
export const packColor = (color: Float64Array): number =>
  toByte(color[0]) | (toByte(color[1]) << 8) | (toByte(color[2]) << 16) | (toByte(color[3]) << 24);

export const unpackColor = (word: number): Color => [
  (word & 255) / 255,
  ((word >> 8) & 255) / 255,
  ((word >> 16) & 255) / 255,
  (word >>> 24) / 255,
];

/** Doubles of this size have no fraction, so adding it rounds. */
const NO_FRACTION = 1.5 * 2 ** 52;

/** The nearest integer, with halves going to the even one. */
export const roundToEven = (value: number): number => value + NO_FRACTION - NO_FRACTION;

/** Each comparison as the outcomes that it accepts: 1 for less, 2 for equal and 4 for greater. */
export const OUTCOMES: Record<Comparison, number> = {
  never: 0,
  less: 1,
  equal: 2,
  'less-equal': 3,
  greater: 4,
  'not-equal': 5,
  'greater-equal': 6,
  always: 7,
};

export const passes = (outcomes: number, value: number, stored: number): boolean =>
  (outcomes & (value < stored ? 1 : value === stored ? 2 : 4)) !== 0;
