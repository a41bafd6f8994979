import { GL } from '../constants.js';
import { invalidEnum, invalidOperation, lookUp } from '../errors.js';
import type { Feature } from '../feature.js';
import type { Context } from '../rendering-context.js';
import { EQUATIONS, FACTORS } from '../state-names.js';
import { changing, colorOf, stateParameters } from './state.js';

function checkEquation(context: Context, equation: number): void {
  lookUp('blend equation', EQUATIONS, equation);
  const needsExtension = context.version === 1 && (equation === GL.MIN || equation === GL.MAX);
  if (needsExtension && !context.has('EXT_blend_minmax')) throw invalidEnum('blend equation', equation);
}

function setEquations(context: Context, rgb: number, alpha = rgb): void {
  checkEquation(context, rgb);
  checkEquation(context, alpha);
  const state = changing(context);
  state.blendEquationRgb = rgb;
  state.blendEquationAlpha = alpha;
}

function checkFactors({ version }: Context, source: number, destination: number): void {
  lookUp('source factor', FACTORS, source);
  lookUp('destination factor', FACTORS, destination);
  if (version === 1 && destination === GL.SRC_ALPHA_SATURATE) throw invalidEnum('destination factor', destination);
}

const isConstantColor = (factor: number) => factor === GL.CONSTANT_COLOR || factor === GL.ONE_MINUS_CONSTANT_COLOR;
const isConstantAlpha = (factor: number) => factor === GL.CONSTANT_ALPHA || factor === GL.ONE_MINUS_CONSTANT_ALPHA;

function setFactors(
  context: Context,
  source: number,
  destination: number,
  sourceAlpha = source,
  destinationAlpha = destination,
): void {
  checkFactors(context, source, destination);
  checkFactors(context, sourceAlpha, destinationAlpha);
  if (
    (isConstantColor(source) && isConstantAlpha(destination)) ||
    (isConstantAlpha(source) && isConstantColor(destination))
  ) {
    throw invalidOperation('the constant colour and the constant alpha cannot be used together');
  }
  const state = changing(context);
  state.blendSourceRgb = source;
  state.blendDestinationRgb = destination;
  state.blendSourceAlpha = sourceAlpha;
  state.blendDestinationAlpha = destinationAlpha;
}

export const blending: Feature = {
  calls: {
    'blendColor(GLclampf red, GLclampf green, GLclampf blue, GLclampf alpha)'(context, ...channels: number[]) {
      changing(context).blendColor = colorOf(context, ...channels);
    },
    'blendEquation(GLenum mode)': setEquations,
    'blendEquationSeparate(GLenum rgb, GLenum alpha)': setEquations,
    'blendFunc(GLenum source, GLenum destination)': setFactors,
    'blendFuncSeparate(GLenum sourceRgb, GLenum destinationRgb, GLenum sourceAlpha, GLenum destinationAlpha)':
      setFactors,
  },
  parameters: {
    ...stateParameters({
      [GL.BLEND_EQUATION_RGB]: 'blendEquationRgb',
      [GL.BLEND_EQUATION_ALPHA]: 'blendEquationAlpha',
      [GL.BLEND_SRC_RGB]: 'blendSourceRgb',
      [GL.BLEND_SRC_ALPHA]: 'blendSourceAlpha',
      [GL.BLEND_DST_RGB]: 'blendDestinationRgb',
      [GL.BLEND_DST_ALPHA]: 'blendDestinationAlpha',
    }),
    [GL.BLEND_COLOR]: ({ state }) => Float32Array.from(state.blendColor),
  },
};
