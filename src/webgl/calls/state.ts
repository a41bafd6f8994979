// The fixed-function state, but for blending and stencil.

import type { Rect } from '../../core/backend/index.js';
import { LIMITS } from '../../core/limits.js';
import { GL } from '../constants.js';
import { invalidEnum, invalidOperation, invalidValue, lookUp, notNegative } from '../errors.js';
import type { Feature, Parameters } from '../feature.js';
import type { Context } from '../rendering-context.js';
import type { State } from '../state.js';
import { COMPARISONS, FACES, WINDINGS } from '../state-names.js';

type Switch = { [Field in keyof State]: State[Field] extends boolean ? Field : never }[keyof State];

const WEBGL1_CAPABILITIES: Record<number, Switch> = {
  [GL.BLEND]: 'blend',
  [GL.CULL_FACE]: 'cullFace',
  [GL.DEPTH_TEST]: 'depthTest',
  [GL.DITHER]: 'dither',
  [GL.POLYGON_OFFSET_FILL]: 'polygonOffsetFill',
  [GL.SAMPLE_ALPHA_TO_COVERAGE]: 'sampleAlphaToCoverage',
  [GL.SAMPLE_COVERAGE]: 'sampleCoverage',
  [GL.SCISSOR_TEST]: 'scissorTest',
  [GL.STENCIL_TEST]: 'stencilTest',
};
const WEBGL2_CAPABILITIES: Record<number, Switch> = {
  ...WEBGL1_CAPABILITIES,
  [GL.RASTERIZER_DISCARD]: 'rasterizerDiscard',
};
const HINTS: number[] = [GL.DONT_CARE, GL.FASTEST, GL.NICEST];

/** The state, for a call that is about to change what draws do. */
export function changing({ state }: Context): State {
  state.dirty = true;
  return state;
}

/** Parameters that are fields of the state as they stand. */
export function stateParameters(fields: Record<number, keyof State>): Parameters {
  return Object.fromEntries(
    Object.entries(fields).map(([name, field]) => [name, ({ state }: Context) => state[field]]),
  );
}

const clamp = (value: number) => (value > 0 ? Math.min(value, 1) : 0);

/** Colours are clamped as they are set, unless the context can have colour buffers of floats. */
export function colorOf(context: Context, ...channels: number[]): [number, number, number, number] {
  const hasFloats =
    context.version === 2 || context.has('WEBGL_color_buffer_float') || context.has('EXT_color_buffer_half_float');
  return channels.map(hasFloats ? (value) => value || 0 : clamp) as [number, number, number, number];
}

function capability({ version }: Context, name: number): Switch {
  return lookUp('capability', version === 1 ? WEBGL1_CAPABILITIES : WEBGL2_CAPABILITIES, name);
}

function rectOf(x: number, y: number, width: number, height: number): Rect {
  notNegative('the width', width);
  notNegative('the height', height);
  return { x, y, width, height };
}

const rectArray = ({ x, y, width, height }: Rect) => Int32Array.of(x, y, width, height);

export const fixedState: Feature = {
  calls: {
    'enable(GLenum capability)'(context, name: number) {
      changing(context)[capability(context, name)] = true;
    },
    'disable(GLenum capability)'(context, name: number) {
      changing(context)[capability(context, name)] = false;
    },
    'isEnabled(GLenum capability)': (context, name: number) => context.state[capability(context, name)],
    'viewport(GLint x, GLint y, GLsizei width, GLsizei height)'(
      context,
      x: number,
      y: number,
      width: number,
      height: number,
    ) {
      changing(context).viewport = rectOf(x, y, Math.min(width, LIMITS.size), Math.min(height, LIMITS.size));
    },
    'scissor(GLint x, GLint y, GLsizei width, GLsizei height)'(
      context,
      x: number,
      y: number,
      width: number,
      height: number,
    ) {
      changing(context).scissor = rectOf(x, y, width, height);
    },
    'colorMask(GLboolean red, GLboolean green, GLboolean blue, GLboolean alpha)'(context, ...channels: boolean[]) {
      changing(context).colorMask = channels.reduce((mask, isOn, bit) => mask | (Number(isOn) << bit), 0);
    },
    'clearColor(GLclampf red, GLclampf green, GLclampf blue, GLclampf alpha)'(context, ...channels: number[]) {
      context.state.clearColor = colorOf(context, ...channels);
    },
    'clearDepth(GLclampf depth)'({ state }, depth: number) {
      state.clearDepth = clamp(depth);
    },
    'clearStencil(GLint value)'({ state }, value: number) {
      state.clearStencil = value;
    },
    'depthMask(GLboolean flag)'(context, flag: boolean) {
      changing(context).depthMask = flag;
    },
    'depthFunc(GLenum func)'(context, func: number) {
      lookUp('comparison', COMPARISONS, func);
      changing(context).depthFunc = func;
    },
    'depthRange(GLclampf near, GLclampf far)'(context, near: number, far: number) {
      if (near > far) throw invalidOperation('near is greater than far');
      Object.assign(changing(context), { depthNear: clamp(near), depthFar: clamp(far) });
    },
    'cullFace(GLenum mode)'(context, mode: number) {
      lookUp('face', FACES, mode);
      changing(context).cullFaceMode = mode;
    },
    'frontFace(GLenum mode)'(context, mode: number) {
      lookUp('winding', WINDINGS, mode);
      changing(context).frontFace = mode;
    },
    'lineWidth(GLfloat width)'(context, width: number) {
      if (!(width > 0)) throw invalidValue(`the width is ${width}, and must be positive`);
      changing(context).lineWidth = width;
    },
    'polygonOffset(GLfloat factor, GLfloat units)'(context, factor: number, units: number) {
      Object.assign(changing(context), { polygonOffsetFactor: factor, polygonOffsetUnits: units });
    },
    'sampleCoverage(GLclampf value, GLboolean invert)'(context, value: number, invert: boolean) {
      Object.assign(changing(context), { sampleCoverageValue: clamp(value), sampleCoverageInvert: invert });
    },
    'hint(GLenum target, GLenum mode)'(context, target: number, mode: number) {
      const hasDerivatives = context.version === 2 || context.has('OES_standard_derivatives');
      const isDerivative = hasDerivatives && target === GL.FRAGMENT_SHADER_DERIVATIVE_HINT;
      if (!isDerivative && target !== GL.GENERATE_MIPMAP_HINT) throw invalidEnum('hint', target);
      if (!HINTS.includes(mode)) throw invalidEnum('mode', mode);
      context.state[isDerivative ? 'derivativeHint' : 'mipmapHint'] = mode;
    },
  },
  parameters: {
    ...stateParameters({
      ...WEBGL1_CAPABILITIES,
      [GL.CULL_FACE_MODE]: 'cullFaceMode',
      [GL.DEPTH_CLEAR_VALUE]: 'clearDepth',
      [GL.DEPTH_FUNC]: 'depthFunc',
      [GL.DEPTH_WRITEMASK]: 'depthMask',
      [GL.FRONT_FACE]: 'frontFace',
      [GL.GENERATE_MIPMAP_HINT]: 'mipmapHint',
      [GL.LINE_WIDTH]: 'lineWidth',
      [GL.POLYGON_OFFSET_FACTOR]: 'polygonOffsetFactor',
      [GL.POLYGON_OFFSET_UNITS]: 'polygonOffsetUnits',
      [GL.SAMPLE_COVERAGE_INVERT]: 'sampleCoverageInvert',
      [GL.SAMPLE_COVERAGE_VALUE]: 'sampleCoverageValue',
      [GL.STENCIL_CLEAR_VALUE]: 'clearStencil',
    }),
    [GL.COLOR_CLEAR_VALUE]: ({ state }) => Float32Array.from(state.clearColor),
    [GL.COLOR_WRITEMASK]: ({ state }) => [1, 2, 4, 8].map((bit) => (state.colorMask & bit) !== 0),
    [GL.DEPTH_RANGE]: ({ state }) => Float32Array.of(state.depthNear, state.depthFar),
    [GL.SCISSOR_BOX]: ({ state }) => rectArray(state.scissor),
    [GL.VIEWPORT]: ({ state }) => rectArray(state.viewport),
  },
};

export const fixedState2: Feature = {
  version: 2,
  parameters: stateParameters({
    [GL.RASTERIZER_DISCARD]: 'rasterizerDiscard',
    [GL.FRAGMENT_SHADER_DERIVATIVE_HINT]: 'derivativeHint',
  }),
};
