// The fixed-function state of a draw: from a caller's options to the fields of a back end's call.

import {
  ALL_CHANNELS,
  type Comparison,
  type DrawCall,
  MAX_COLOR_ATTACHMENTS,
  type Rect,
} from '../core/backend/index.js';
import { ArgumentError } from '../core/errors.js';
import { LIMITS } from '../core/limits.js';
import { checkOptions, finite, flag, invalid, isFraction, isList, oneOf, withinLimit } from '../core/validate.js';
import { DEPTH_UNIT, sampleMaskOf } from '../device/calls.js';
import { isInteger } from '../device/formats.js';
import { type Blend, blendStateOf, canBeSorted } from './blend.js';
import { intersect, isEmpty, placeRect, placeScissor } from './rects.js';
import type { RenderTarget } from './render-target.js';
import { COMPARISON_NAMES } from './sampling.js';
import { type StencilOptions, stencilStateOf } from './stencil.js';

type ChannelMask = readonly [boolean, boolean, boolean, boolean];
/** Whether red, green, blue and alpha are written: to every colour buffer, or to each. */
export type ColorMask = ChannelMask | readonly ChannelMask[];

export interface DrawState {
  /** Where clip space lands, in pixels from the top left. Default the whole target. */
  viewport?: Rect;
  /** The only pixels that may change, from the top left. */
  scissor?: Rect;
  /** Default `back`. */
  cull?: 'back' | 'front' | 'both' | 'none';
  /** Default `ccw`. */
  frontFace?: 'ccw' | 'cw';
  /** True, the default, means `less`. False also turns depth writes off, as in GL: to keep them, use `always`. */
  depthTest?: boolean | Comparison;
  /** Default true, unless the draw is sorted. */
  depthWrite?: boolean;
  /** The depths of the near and the far plane. Default 0 and 1. */
  depthRange?: readonly [number, number];
  /** Pushes triangles back by `factor` × their depth slope + `units` × the smallest step of depth. */
  polygonOffset?: { factor?: number; units?: number };
  stencil?: StencilOptions;
  /** Default `none`. */
  blend?: Blend;
  /**
   * Consecutive sorted draws to a target are blended from far to near at every sample, whatever their order. It needs a
   * `blend` of `alpha`, `premultiplied` or `additive`. Default false.
   */
  sorted?: boolean;
  colorMask?: ColorMask;
  /** With four samples, a fragment covers as many as its alpha says. Default false. */
  alphaToCoverage?: boolean;
  /** With four samples, only this share of them can be covered; or with `invert`, only the others. */
  sampleCoverage?: { value: number; invert?: boolean };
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
  'depthRange',
  'polygonOffset',
  'stencil',
  'blend',
  'sorted',
  'colorMask',
  'alphaToCoverage',
  'sampleCoverage',
  'lineWidth',
];

const CULLS = ['back', 'front', 'both', 'none'] as const;
const WINDINGS = ['ccw', 'cw'] as const;
const DEPTH_TESTS = [true, false, ...COMPARISON_NAMES];
const OFFSET_OPTIONS = new Set(['factor', 'units']);
const COVERAGE_OPTIONS = new Set(['value', 'invert']);

/** Sets a call's state for a target. Returns whether that leaves any pixel to draw to. */
export function applyState(call: DrawCall, state: DrawState, target: RenderTarget): boolean {
  const {
    cull = 'back',
    frontFace = 'ccw',
    blend,
    stencil,
    alphaToCoverage = false,
    sampleCoverage,
    lineWidth,
  } = state;
  call.cull = oneOf('cull', cull, CULLS);
  call.frontFace = oneOf('frontFace', frontFace, WINDINGS);
  call.lineWidth = lineWidth === undefined ? 1 : checkLineWidth(lineWidth);
  applyDepthState(call, state, target.attachments.depth !== undefined);
  call.stencil = stencil === undefined ? undefined : target.attachment('stencil') && stencilStateOf(stencil);
  call.blend = blend === undefined ? undefined : blendStateOf(blend);
  call.colorMasks = colorMasksOf(state.colorMask);
  if (state.sorted !== undefined && flag('sorted', state.sorted)) checkSorted(call, state, target);
  const sampleMask = sampleCoverage === undefined ? 0b1111 : checkCoverage(sampleCoverage);
  call.sampleMask = target.samples > 1 ? sampleMask : 0b1111;
  call.alphaToCoverage = flag('alphaToCoverage', alphaToCoverage) && target.samples > 1;

  const { size } = target.attachments;
  placeRect(call.viewport, 'viewport', state.viewport, 1, size);
  placeScissor(call.scissor, state.scissor, size);
  if (state.viewport !== undefined) intersect(call.scissor, call.viewport);
  return !isEmpty(call.scissor);
}

function checkSorted(call: DrawCall, state: DrawState, { attachments: { colors } }: RenderTarget): void {
  if (!canBeSorted(call.blend))
    throw invalid('the blend of a sorted draw', '"alpha", "premultiplied" or "additive"', state.blend ?? 'none');
  if (state.depthWrite) throw new ArgumentError('a sorted draw cannot write depth: leave depthWrite out');
  if ((call.colorMasks & 15) !== 15) throw new ArgumentError('a sorted draw cannot have a colorMask');
  if (colors.length !== 1 || isInteger(colors[0].storage.format))
    throw new ArgumentError('a sorted draw needs a target with one colour buffer, and not one of integers');
}

const isDepthRange = (range: unknown): boolean =>
  isList(range) && range.length === 2 && isFraction(range[0]) && isFraction(range[1]);

function applyDepthState(call: DrawCall, state: DrawState, hasDepth: boolean): void {
  const { depthTest = true, depthWrite = !state.sorted, depthRange, polygonOffset } = state;
  const test = oneOf('depthTest', depthTest, DEPTH_TESTS) && hasDepth ? depthTest : false;
  call.depthCompare = test === true ? 'less' : test || 'always';
  call.depthWrite = flag('depthWrite', depthWrite) && test !== false;
  if (depthRange !== undefined && !isDepthRange(depthRange)) {
    throw invalid('depthRange', '[near, far], each from 0 to 1', depthRange);
  }
  call.depthNear = depthRange ? depthRange[0] : 0;
  call.depthFar = depthRange ? depthRange[1] : 1;
  if (polygonOffset !== undefined) checkOptions('polygonOffset', polygonOffset, OFFSET_OPTIONS);
  call.depthSlopeBias = finite('polygonOffset.factor', polygonOffset?.factor ?? 0);
  call.depthBias = finite('polygonOffset.units', polygonOffset?.units ?? 0) * DEPTH_UNIT;
}

/** In a list, the buffers past its end are written whole. */
export function colorMasksOf(mask: ColorMask | undefined): number {
  if (mask === undefined) return ALL_CHANNELS;
  if (!isList(mask) || !isList(mask[0])) return Math.imul(channelBits(mask), 0x11111111);
  withinLimit('the number of colour masks', mask.length, MAX_COLOR_ATTACHMENTS);
  return Array.from(mask as ArrayLike<unknown>).reduce<number>(
    (bits, each, index) => bits ^ ((15 ^ channelBits(each)) << (4 * index)),
    ALL_CHANNELS,
  );
}

function channelBits(mask: unknown): number {
  if (!isList(mask) || mask.length !== 4) throw invalid('colorMask', 'four booleans', mask);
  let bits = 0;
  for (let channel = 0; channel < 4; channel++) bits |= Number(flag('each of colorMask', mask[channel])) << channel;
  return bits;
}

function checkCoverage(coverage: NonNullable<DrawState['sampleCoverage']>): number {
  checkOptions('sampleCoverage', coverage, COVERAGE_OPTIONS);
  const { value, invert = false } = coverage;
  if (!isFraction(value)) throw invalid('sampleCoverage.value', 'from 0 to 1', value);
  return sampleMaskOf(value, flag('sampleCoverage.invert', invert));
}

function checkLineWidth(width: number): number {
  if (finite('lineWidth', width) <= 0) throw invalid('lineWidth', 'above 0', width);
  return withinLimit('lineWidth', width, LIMITS.lineWidth);
}
