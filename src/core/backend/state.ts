// The fixed-function state of a draw.

import type { Resource } from './resource.js';

/** Each comparison as the set of orderings that pass it: 1 for less, 2 for equal and 4 for greater. */
export const COMPARISONS = {
  never: 0,
  less: 1,
  equal: 2,
  'less-equal': 3,
  greater: 4,
  'not-equal': 5,
  'greater-equal': 6,
  always: 7,
} as const;

export type Comparison = keyof typeof COMPARISONS;

export const BLEND_EQUATIONS = ['add', 'subtract', 'reverse-subtract', 'min', 'max'] as const;
export const BLEND_FACTORS = [
  'zero',
  'one',
  'source-color',
  'one-minus-source-color',
  'source-alpha',
  'one-minus-source-alpha',
  'destination-color',
  'one-minus-destination-color',
  'destination-alpha',
  'one-minus-destination-alpha',
  'constant-color',
  'one-minus-constant-color',
  'constant-alpha',
  'one-minus-constant-alpha',
  'source-alpha-saturate',
] as const;

export type BlendEquation = (typeof BLEND_EQUATIONS)[number];
export type BlendFactor = (typeof BLEND_FACTORS)[number];

/** `min` and `max` ignore the factors. */
export interface BlendFunction {
  readonly equation: BlendEquation;
  readonly source: BlendFactor;
  readonly destination: BlendFactor;
}

/**
 * As in GL. Into `byte4` and `short4`, the fragment, the constant and the result are clamped to 0..1; into `float4` nothing
 * is; `word4` is not blended. It is never changed, so a back end may remember what it has worked out from one.
 */
export interface BlendState {
  readonly color: BlendFunction;
  readonly alpha: BlendFunction;
  readonly constant: readonly [number, number, number, number];
}

/** `increment` and `decrement` stop at 255 and 0. */
export const STENCIL_OPERATIONS = [
  'keep',
  'zero',
  'replace',
  'increment',
  'decrement',
  'invert',
  'increment-wrap',
  'decrement-wrap',
] as const;

export type StencilOperation = (typeof STENCIL_OPERATIONS)[number];

/** A sample passes if `(reference & readMask) <compare> (stored & readMask)`. The numbers are from 0 to 255. */
export interface StencilFace {
  readonly compare: Comparison;
  readonly reference: number;
  readonly readMask: number;
  readonly writeMask: number;
  /** For a sample that fails this test, one that then fails the depth test, and one that passes both. */
  readonly fail: StencilOperation;
  readonly depthFail: StencilOperation;
  readonly pass: StencilOperation;
}

/** Lines and points face the front. */
export interface StencilState {
  readonly front: StencilFace;
  readonly back: StencilFace;
}

/** Sample n stays covered if the first output's alpha is at least n + 1 times this. */
export const ALPHA_PER_SAMPLE = 0.2;

/**
 * Draws whose fragments are blended from far to near at each sample, and ties in the order of drawing. Far is the greater
 * depth, unless the depth test is `greater` or `greater-equal`. Until the group is finished or disposed, nothing else draws
 * into or reads its colour surface. See sorted.ts for how many layers it keeps.
 */
export interface SortedGroup extends Resource {
  /** Blends its fragments. It needs no disposing after that. */
  finish(): void;
}

export interface DrawState {
  cull: 'none' | 'back' | 'front' | 'both';
  frontFace: 'ccw' | 'cw';
  lineWidth: number;

  /** From 0 to 1, in either order: the depths of the near and the far plane. */
  depthNear: number;
  depthFar: number;
  /** With no depth test or no depth surface, this is `always` and depth is not written. */
  depthCompare: Comparison;
  depthWrite: boolean;
  /** Depth gains `depthSlopeBias` × its steeper slope per pixel + `depthBias`, and is then clamped to 0..1. */
  depthSlopeBias: number;
  depthBias: number;
  /** Only with a stencil surface. */
  stencil: StencilState | undefined;

  /** Only with four samples: a bit for each that may be covered, and otherwise 15. Both come before the stencil test. */
  sampleMask: number;
  alphaToCoverage: boolean;

  blend: BlendState | undefined;
  /** Bit 4n lets red be written to colour n, and the next three green, blue and alpha. */
  colorMasks: number;
  /**
   * Only with one colour surface, not of integers, and no depth write or colour mask. The blend adds the fragment's colour,
   * times its alpha or not, to the destination times 1 - alpha; or times its alpha, to the destination. Alpha is added whole.
   */
  group: SortedGroup | undefined;
}

/** Four bits for every colour. */
export const ALL_CHANNELS = -1;
