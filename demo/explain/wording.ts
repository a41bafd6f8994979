// How the lessons put numbers and verdicts into words.
import type { LineStep, TriangleSample } from 'rastra/2d';

/** Like `toFixed`, but what rounds to zero has no sign. */
export function decimal(value: number, digits = 2): string {
  return Number(value.toFixed(digits)).toFixed(digits);
}

/** How the DDA got from its sum to its pixel. A sum that should end in a half may have drifted to either side of it. */
export function explainRounding({ x, y, unrounded = 0 }: LineStep, axis: 'x' | 'y'): string {
  const sum = decimal(unrounded);
  const pixel = `pixel (${x}, ${y})`;
  if (!sum.endsWith('.50')) return `${axis} = ${sum}\nRound it: ${pixel}`;
  return { x, y }[axis] > unrounded
    ? `${axis} = ${sum}\nA half rounds up: ${pixel}`
    : `${axis} drifted to just under ${sum}\nSo round down: ${pixel}`;
}

/** Whether a point is on the triangle's outline, where only the fill rule can say if it is inside. */
export function isOnOutline({ edgeValues }: TriangleSample): boolean {
  return Math.min(...edgeValues) === 0;
}
