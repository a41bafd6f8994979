/** Clamps to 0..1. NaN gives 0. */
export const saturate = (value: number): number => (value > 0 ? Math.min(value, 1) : 0);

export const clamp = (value: number, low: number, high: number): number => Math.max(low, Math.min(value, high));

/** Doubles of this size have no fraction, so adding it rounds. */
const NO_FRACTION = 1.5 * 2 ** 52;

/** The nearest integer, with halves going to the even one. */
export const roundToEven = (value: number): number => value + NO_FRACTION - NO_FRACTION;

/** `orderings` is one of the COMPARISONS. */
export const passes = (orderings: number, value: number, stored: number): boolean =>
  (orderings & (value < stored ? 1 : value === stored ? 2 : 4)) !== 0;
