import type { Clear, Rect } from '../core/backend/index.js';
import type { Color } from '../core/image.js';
import {
  checkOptions,
  fourNumbers,
  integer,
  invalid,
  isFraction,
  isList,
  rgba,
  withinLimit,
} from '../core/validate.js';
import type { FormatInfo } from '../device/formats.js';
import { type Destination, targetOf } from './draw.js';
import { type ColorMask, colorMasksOf } from './draw-state.js';
import { emptyRect, isEmpty, placeScissor } from './rects.js';
import type { RenderTarget } from './render-target.js';

export interface ClearOptions extends Destination {
  /** For every colour buffer, or for each. Default opaque black. False keeps the colours. */
  color?: Color | false | readonly (Color | false)[];
  /** Default 1. False keeps the depths. */
  depth?: number | false;
  /** Default 0. False keeps the stencil. */
  stencil?: number | false;
  /** The only pixels to clear, from the top left. */
  scissor?: Rect;
  colorMask?: ColorMask;
  /** The bits of the stencil to clear. Default 255. */
  stencilMask?: number;
}

const OPTIONS = new Set<keyof ClearOptions>([
  'color',
  'depth',
  'stencil',
  'scissor',
  'colorMask',
  'stencilMask',
  'target',
  'face',
]);

export function clear(frame: RenderTarget, options: ClearOptions): void {
  checkOptions('clear', options, OPTIONS);
  const { color = [0, 0, 0, 1], depth = 1, stencil = 0, stencilMask = 255, face = 0 } = options;
  if (depth !== false && !isFraction(depth)) throw invalid('depth', 'from 0 to 1, or false', depth);
  const target = targetOf(frame, options.target);
  const formats = target.attachments.colors.map(({ storage }) => storage.format);
  const isEach = isList(color) && (color[0] === false || isList(color[0]));
  if (isEach) withinLimit('the number of colours to clear to', color.length, formats.length);
  const colors = formats.map((format, index) => checkColor(isEach ? (color[index] ?? false) : color, format));
  const call: Clear = {
    framebuffer: target.framebuffer(target.checkFace(face)),
    scissor: placeScissor(emptyRect(), options.scissor, target),
    colors,
    colorMasks: colorMasksOf(options.colorMask),
    depth: depth === false ? undefined : depth,
    stencil: stencil === false ? 0 : integer('stencil', stencil, 0, 255),
    stencilMask: stencil === false ? 0 : integer('stencilMask', stencilMask, 0, 255),
  };
  if (isEmpty(call.scissor)) return;
  const { observer, backend } = frame.device;
  target.willChange(face);
  observer?.clear(call);
  backend.clear(call);
}

function checkColor(color: unknown, { kind }: FormatInfo): Color | undefined {
  if (color === false) return undefined;
  if (kind === 'unorm' || kind === 'srgb') return rgba('color', color);
  const numbers = fourNumbers('color', color);
  const least = kind === 'int' ? -(2 ** 31) : 0;
  if (kind !== 'float') for (const number of numbers) integer('each of color', number, least, least + 2 ** 32 - 1);
  return numbers;
}
