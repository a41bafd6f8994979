// GL's enums for fixed-function state, in the back ends' words.

import type { BlendEquation, BlendFactor, Comparison, DrawState, StencilOperation } from '../core/backend/index.js';
import { GL } from './constants.js';

export const COMPARISONS: Record<number, Comparison> = {
  [GL.NEVER]: 'never',
  [GL.LESS]: 'less',
  [GL.EQUAL]: 'equal',
  [GL.LEQUAL]: 'less-equal',
  [GL.GREATER]: 'greater',
  [GL.NOTEQUAL]: 'not-equal',
  [GL.GEQUAL]: 'greater-equal',
  [GL.ALWAYS]: 'always',
};

export const EQUATIONS: Record<number, BlendEquation> = {
  [GL.FUNC_ADD]: 'add',
  [GL.FUNC_SUBTRACT]: 'subtract',
  [GL.FUNC_REVERSE_SUBTRACT]: 'reverse-subtract',
  [GL.MIN]: 'min',
  [GL.MAX]: 'max',
};

export const FACTORS: Record<number, BlendFactor> = {
  [GL.ZERO]: 'zero',
  [GL.ONE]: 'one',
  [GL.SRC_COLOR]: 'source-color',
  [GL.ONE_MINUS_SRC_COLOR]: 'one-minus-source-color',
  [GL.SRC_ALPHA]: 'source-alpha',
  [GL.ONE_MINUS_SRC_ALPHA]: 'one-minus-source-alpha',
  [GL.DST_COLOR]: 'destination-color',
  [GL.ONE_MINUS_DST_COLOR]: 'one-minus-destination-color',
  [GL.DST_ALPHA]: 'destination-alpha',
  [GL.ONE_MINUS_DST_ALPHA]: 'one-minus-destination-alpha',
  [GL.CONSTANT_COLOR]: 'constant-color',
  [GL.ONE_MINUS_CONSTANT_COLOR]: 'one-minus-constant-color',
  [GL.CONSTANT_ALPHA]: 'constant-alpha',
  [GL.ONE_MINUS_CONSTANT_ALPHA]: 'one-minus-constant-alpha',
  [GL.SRC_ALPHA_SATURATE]: 'source-alpha-saturate',
};

export const STENCIL_OPERATIONS: Record<number, StencilOperation> = {
  [GL.KEEP]: 'keep',
  [GL.ZERO]: 'zero',
  [GL.REPLACE]: 'replace',
  [GL.INCR]: 'increment',
  [GL.DECR]: 'decrement',
  [GL.INVERT]: 'invert',
  [GL.INCR_WRAP]: 'increment-wrap',
  [GL.DECR_WRAP]: 'decrement-wrap',
};

export const FACES: Record<number, DrawState['cull']> = {
  [GL.FRONT]: 'front',
  [GL.BACK]: 'back',
  [GL.FRONT_AND_BACK]: 'both',
};
export const WINDINGS: Record<number, DrawState['frontFace']> = { [GL.CW]: 'cw', [GL.CCW]: 'ccw' };
