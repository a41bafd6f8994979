// The fixed-function state of a draw: from a caller's options to the fields of a back end's call.

import type { Blend, Comparison, DrawCall, Rect } from '../core/backend/index.js';
import { LIMITS } from '../core/limits.js';
import { amount, checkOptions, finite, flag, integer, invalid, isList, oneOf, withinLimit } from '../core/validate.js';
import { COMPARISONS } from './sampling.js';

export interface DrawState {
  /** Where clip space lands, in pixels from the top left. Default the whole target. */
  viewport?: Rect;
  /** The only pixels that may change, from the top left. */
  scissor?: Rect;
  /** Default `back`. */
  cull?: 'back' | 'front' | 'none';
  /** Default `ccw`. */
  frontFace?: 'ccw' | 'cw';
  /** True, the default, means `less`. False also turns depth writes off, as in GL: to keep them, use `always`. */
  depthTest?: boolean | Comparison;
  /** Default true. */
  depthWrite?: boolean;
  /** Pushes triangles back by `factor` × their depth slope + `units` × the smallest step of depth. */
  polygonOffset?: { factor?: number; units?: number };
  /** Default `none`. */
  blend?: Blend;
  /** Whether red, green, blue and alpha are written. */
  colorMask?: readonly [boolean, boolean, boolean, boolean];
  /** In pixels. Default 1. */
  lineWidth?: number;
}

export const STATE_OPTIONS: readonly (keyof DrawState)[] = [
  'viewport',
  'scissor',
  'cull',
  'frontFace',
  'depthTest',
  'depthWrite',
  'polygonOffset',
  'blend',
  'colorMask',
  'lineWidth',
];

/** A step that changes every 32-bit depth from 0 to 1. */
export const DEPTH_UNIT = 2 ** -23;

const CULLS = ['back', 'front', 'none'] as const;
const WINDINGS = ['ccw', 'cw'] as const;
const DEPTH_TESTS = [true, false, ...COMPARISONS];
const BLENDS = ['none', 'alpha', 'premultiplied', 'additive'] as const;
const OFFSET_OPTIONS = new Set(['factor', 'units']);
const RECT_OPTIONS = new Set(['x', 'y', 'width', 'height']);

/** Sets a call's state for a target of the given size. Returns whether that leaves any pixel to draw to. */
export function applyState(call: DrawCall, state: DrawState, width: number, height: number): boolean {
  const { cull = 'back', frontFace = 'ccw', depthTest = true, depthWrite = true, blend = 'none' } = state;
  const { viewport, scissor, polygonOffset, colorMask, lineWidth } = state;
  call.cull = oneOf('cull', cull, CULLS);
  call.frontFace = oneOf('frontFace', frontFace, WINDINGS);
  call.blend = oneOf('blend', blend, BLENDS);
  call.colorMask = colorMask === undefined ? 0b1111 : maskBits(colorMask);
  call.lineWidth = lineWidth === undefined ? 1 : checkLineWidth(lineWidth);

  oneOf('depthTest', depthTest, DEPTH_TESTS);
  call.depthCompare = depthTest === true ? 'less' : depthTest || 'always';
  call.depthWrite = flag('depthWrite', depthWrite) && depthTest !== false;
  if (polygonOffset !== undefined) checkOptions('polygonOffset', polygonOffset, OFFSET_OPTIONS);
  call.depthSlopeBias = finite('polygonOffset.factor', polygonOffset?.factor ?? 0);
  call.depthBias = finite('polygonOffset.units', polygonOffset?.units ?? 0) * DEPTH_UNIT;

  setRect(call.viewport, 0, 0, width, height);
  setRect(call.scissor, 0, 0, width, height);
  if (viewport !== undefined) {
    checkRect('viewport', viewport);
    setRect(call.viewport, viewport.x, viewport.y, viewport.width, viewport.height);
    intersect(call.scissor, viewport);
  }
  if (scissor !== undefined) {
    checkRect('scissor', scissor);
    intersect(call.scissor, scissor);
  }
  return call.scissor.width > 0 && call.scissor.height > 0;
}

function maskBits(mask: unknown): number {
  if (!isList(mask) || mask.length !== 4) throw invalid('colorMask', 'four booleans', mask);
  let bits = 0;
  for (let channel = 0; channel < 4; channel++) bits |= Number(flag('each of colorMask', mask[channel])) << channel;
  return bits;
}

function checkLineWidth(width: number): number {
  if (finite('lineWidth', width) <= 0) throw invalid('lineWidth', 'above 0', width);
  return withinLimit('lineWidth', width, LIMITS.lineWidth);
}

function checkRect(what: string, rect: Rect): void {
  checkOptions(what, rect, RECT_OPTIONS);
  // An empty scissor is an ordinary result of clipping one box by another; an empty viewport is a mistake.
  const least = what === 'viewport' ? 1 : 0;
  integer(`${what}.x`, rect.x, -LIMITS.size, LIMITS.size);
  integer(`${what}.y`, rect.y, -LIMITS.size, LIMITS.size);
  amount(`${what}.width`, rect.width, least, LIMITS.size);
  amount(`${what}.height`, rect.height, least, LIMITS.size);
}

function setRect(rect: Rect, x: number, y: number, width: number, height: number): void {
  rect.x = x;
  rect.y = y;
  rect.width = width;
  rect.height = height;
}

function intersect(rect: Rect, other: Rect): void {
  const left = Math.max(rect.x, other.x);
  const top = Math.max(rect.y, other.y);
  const right = Math.min(rect.x + rect.width, other.x + other.width);
  const bottom = Math.min(rect.y + rect.height, other.y + other.height);
  setRect(rect, left, top, right - left, bottom - top);
}
