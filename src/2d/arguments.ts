import { LimitError } from '../core/errors.js';
import { checkOptions, finite, invalid, isList } from '../core/validate.js';

/** Continuous coordinates, y down. */
export type Point = readonly [x: number, y: number];

export interface Observable<Step> {
  /** Called after each step of the algorithm has been painted, with a record that is the caller's to keep. */
  onStep?: (step: Step) => void;
}

/** Decision variables reach about four times this, and doubles hold every integer up to 2^53. */
const MAX_PIXEL_INDEX = 2 ** 50;

export function pixelIndex(what: string, value: number): void {
  if (!Number.isInteger(value)) throw invalid(what, 'a whole number of pixels', value);
  if (Math.abs(value) > MAX_PIXEL_INDEX) throw new LimitError(`${what} is ${value}, past the limit of ±2^50`);
}

export function checkPoints(what: string, points: readonly Point[]): void {
  if (!Array.isArray(points)) throw invalid(what, 'an array of [x, y] points', points);
  for (let i = 0; i < points.length; i++) {
    const point = points[i];
    if (!isList(point) || point.length !== 2) throw invalid(`${what}[${i}]`, 'a point, [x, y]', point);
    for (let axis = 0; axis < 2; axis++) {
      if (!Number.isFinite(point[axis])) finite(`${what}[${i}][${axis}]`, point[axis]);
    }
  }
}

export function checkObservable(owner: string, options: Observable<never>, known: ReadonlySet<string>): void {
  checkOptions(owner, options, known);
  const { onStep } = options;
  if (onStep !== undefined && typeof onStep !== 'function') throw invalid('onStep', 'a function', onStep);
}
