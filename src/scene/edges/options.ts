import { LIMITS } from '../../core/limits.js';
import { checkOptions, invalid } from '../../core/validate.js';
import { checkBetween, checkNumbers, type Numbers } from '../math.js';

export interface EdgeOptions {
  /** In pixels. By default it grows slowly with the picture: 1.25 at 512 pixels, and 2.5 at 2048. */
  width?: number;
  /** Linear RGB. By default nearly black. */
  color?: Numbers;
  /** In degrees: a surface that bends by more has a crease. By default 32. */
  creaseAngle?: number;
}

export type EdgeSettings = EdgeOptions & Required<Omit<EdgeOptions, 'width'>>;

const OPTIONS = new Set<keyof EdgeOptions>(['width', 'color', 'creaseAngle']);
/** A round part of twelve sides has no creases, and a chamfer has. */
const CREASE_ANGLE = 32;

export function edgeSettingsOf(what: string, edges: boolean | EdgeOptions = false): EdgeSettings | undefined {
  if (edges === false) return undefined;
  if (edges === true) return edgeSettingsOf(what, {});
  if (typeof edges !== 'object') throw invalid(what, 'true, false or { width, color, creaseAngle }', edges);
  checkOptions(what, edges, OPTIONS);
  const { width, color = [0.005, 0.006, 0.008], creaseAngle = CREASE_ANGLE } = edges;
  if (width !== undefined) checkBetween(`the width of ${what}`, width, 0, LIMITS.lineWidth);
  checkNumbers(`the color of ${what}`, color, 3);
  checkBetween(`the creaseAngle of ${what}`, creaseAngle, 0, 180);
  return { width, color, creaseAngle };
}
