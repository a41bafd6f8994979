// A pixel's values, as text.

import type { Assignment, LastAssignment } from 'rastra/debug';
import { h } from '../shared/dom.js';

const MOST_SCALARS = 16;

/** Three decimals, or three significant digits where that is more. */
function shorten(scalar: number | boolean): number | boolean {
  if (typeof scalar === 'boolean') return scalar;
  return Number(Math.abs(scalar) < 1 ? scalar.toPrecision(3) : scalar.toFixed(3));
}

export function formatValue({ type, values }: Pick<Assignment, 'type' | 'values'>): string {
  const scalars = values.slice(0, MOST_SCALARS).map(shorten);
  if (values.length === 1) return String(scalars[0]);
  return `${type}(${scalars.join(', ')}${values.length > MOST_SCALARS ? ', …' : ''})`;
}

export function swatch([red, green, blue]: readonly number[]): HTMLElement {
  const element = h('span', { class: 'swatch' });
  element.style.background = `rgb(${255 * red} ${255 * green} ${255 * blue})`;
  return element;
}

/** For each line, the last value of each name that it sets, and how often it set it. */
export function summariseLines(lastAssignments: LastAssignment[]): Map<number, string> {
  const lines = new Map<number, string>();
  for (const last of lastAssignments) {
    const note = `${last.name} = ${formatValue(last)}${last.count > 1 ? ` (last of ${last.count})` : ''}`;
    lines.set(last.line, lines.has(last.line) ? `${lines.get(last.line)}; ${note}` : note);
  }
  return lines;
}
