// Scanners write a failed reading as a point at zero or very far off. One such point would shrink the rest to a speck.

import type { Warnings } from '../warnings.js';
import { sampledPoint } from './sample.js';

/** Along each axis, the bulk of a cloud is all but this share of its points at either end. */
const FRINGE = 0.01;
/** A stray lies this many times the bulk's size away from it. */
const FAR = 10;
const SAMPLES = 4096;

/** Gives NaN for x to the stray points of a cloud. */
export function leaveOutStrays(positions: Float64Array, warnings: Warnings): void {
  const sample = sampleOffsets(positions);
  const fringe = Math.floor(sample.length * FRINGE);
  if (fringe === 0) return;
  const bulk = [0, 1, 2].map((axis) => {
    const values = Float64Array.from(sample, (at) => positions[at + axis]).sort();
    return { low: values[fringe], high: values[values.length - 1 - fringe] };
  });
  const reach = FAR * Math.max(...bulk.map(({ low, high }) => high - low));
  if (reach === 0) return;

  let strays = 0;
  for (const [axis, { low, high }] of bulk.entries()) {
    for (let at = 0; at < positions.length; at += 3) {
      const value = positions[at + axis];
      if (Number.isNaN(positions[at]) || (value >= low - reach && value <= high + reach)) continue;
      positions[at] = Number.NaN;
      strays++;
    }
  }
  if (strays > 0) warnings.add(`stray points far from the rest are not drawn: ${strays} in all`);
}

function sampleOffsets(positions: Float64Array): number[] {
  const count = positions.length / 3;
  const offsets = Array.from({ length: Math.min(count, SAMPLES) }, (_, nth) => 3 * sampledPoint(nth, SAMPLES, count));
  return offsets.filter((at) => !Number.isNaN(positions[at]));
}
