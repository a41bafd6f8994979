// Colours as options give them.

import type { Color } from '../core/image.js';
import { invalid, rgba } from '../core/validate.js';
import type { Numbers, Vec3 } from './math.js';

/** sRGB with straight alpha, as four numbers or as `#rrggbb`. */
export type Background = Numbers | 'transparent' | 'environment' | (string & {});

export function backgroundOf(what: string, value: Background = 'transparent'): Color | 'environment' {
  if (value === 'environment') return 'environment';
  if (value === 'transparent') return [0, 0, 0, 0];
  if (typeof value !== 'string') return rgba(what, value);
  return [...parseHex(what, value, 'transparent, environment or a colour such as #ffffff'), 1];
}

export function parseHex(what: string, text: string, expected: string): Vec3 {
  if (!/^#[\da-f]{6}$/i.test(text)) throw invalid(what, expected, text);
  const channel = (at: number) => Number.parseInt(text.slice(at, at + 2), 16) / 255;
  return [channel(1), channel(3), channel(5)];
}
