// Users' rectangles count from the top left, and back ends' from the bottom left.

import type { Rect } from '../core/backend/index.js';
import { LIMITS } from '../core/limits.js';
import { amount, checkOptions, integer } from '../core/validate.js';

const OPTIONS = new Set(['x', 'y', 'width', 'height']);

export const emptyRect = (): Rect => ({ x: 0, y: 0, width: 0, height: 0 });

/** Sets `rect` to the one given for a target of some size, by default the whole. Its sides must be at least `least`. */
export function placeRect(
  rect: Rect,
  what: string,
  given: Rect | undefined,
  least: number,
  size: Pick<Rect, 'width' | 'height'>,
): Rect {
  if (given === undefined) return setRect(rect, 0, 0, size.width, size.height);
  checkOptions(what, given, OPTIONS);
  const x = integer(`${what}.x`, given.x, -LIMITS.size, LIMITS.size);
  const top = integer(`${what}.y`, given.y, -LIMITS.size, LIMITS.size);
  const width = amount(`${what}.width`, given.width, least, LIMITS.size);
  const height = amount(`${what}.height`, given.height, least, LIMITS.size);
  return setRect(rect, x, size.height - top - height, width, height);
}

/** The same for the pixels that may be written. An empty scissor is an ordinary result of clipping one box by another. */
export function placeScissor(rect: Rect, given: Rect | undefined, size: Pick<Rect, 'width' | 'height'>): Rect {
  placeRect(rect, 'scissor', given, 0, size);
  if (given !== undefined) intersect(rect, { x: 0, y: 0, width: size.width, height: size.height });
  return rect;
}

function setRect(rect: Rect, x: number, y: number, width: number, height: number): Rect {
  rect.x = x;
  rect.y = y;
  rect.width = width;
  rect.height = height;
  return rect;
}

/** Cuts `rect` down to what it shares with `other`. */
export function intersect(rect: Rect, other: Rect): void {
  const left = Math.max(rect.x, other.x);
  const bottom = Math.max(rect.y, other.y);
  const right = Math.min(rect.x + rect.width, other.x + other.width);
  const top = Math.min(rect.y + rect.height, other.y + other.height);
  setRect(rect, left, bottom, right - left, top - bottom);
}

export const isEmpty = ({ width, height }: Rect): boolean => width <= 0 || height <= 0;
