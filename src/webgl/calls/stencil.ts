import { GL } from '../constants.js';
import { lookUp } from '../errors.js';
import type { Feature, Parameters } from '../feature.js';
import type { Context } from '../rendering-context.js';
import type { StencilSide } from '../state.js';
import { COMPARISONS, FACES, STENCIL_OPERATIONS } from '../state-names.js';
import { changing } from './state.js';

function change(context: Context, face: number, fields: Partial<StencilSide>): void {
  const sides = lookUp('face', FACES, face);
  const { stencilFront, stencilBack } = changing(context);
  if (sides !== 'back') Object.assign(stencilFront, fields);
  if (sides !== 'front') Object.assign(stencilBack, fields);
}

function setFunc(context: Context, face: number, func: number, reference: number, valueMask: number): void {
  lookUp('comparison', COMPARISONS, func);
  change(context, face, { func, reference, valueMask });
}

function setOperations(context: Context, face: number, fail: number, depthFail: number, pass: number): void {
  for (const operation of [fail, depthFail, pass]) lookUp('stencil operation', STENCIL_OPERATIONS, operation);
  change(context, face, { fail, depthFail, pass });
}

const NAMES: Record<keyof StencilSide, [front: number, back: number]> = {
  func: [GL.STENCIL_FUNC, GL.STENCIL_BACK_FUNC],
  reference: [GL.STENCIL_REF, GL.STENCIL_BACK_REF],
  valueMask: [GL.STENCIL_VALUE_MASK, GL.STENCIL_BACK_VALUE_MASK],
  writeMask: [GL.STENCIL_WRITEMASK, GL.STENCIL_BACK_WRITEMASK],
  fail: [GL.STENCIL_FAIL, GL.STENCIL_BACK_FAIL],
  depthFail: [GL.STENCIL_PASS_DEPTH_FAIL, GL.STENCIL_BACK_PASS_DEPTH_FAIL],
  pass: [GL.STENCIL_PASS_DEPTH_PASS, GL.STENCIL_BACK_PASS_DEPTH_PASS],
};
const parameters: Parameters = {};
for (const field of Object.keys(NAMES) as (keyof StencilSide)[]) {
  const [front, back] = NAMES[field];
  parameters[front] = ({ state }) => state.stencilFront[field];
  parameters[back] = ({ state }) => state.stencilBack[field];
}

export const stencil: Feature = {
  calls: {
    'stencilFunc(GLenum func, GLint reference, GLuint mask)': (
      context,
      func: number,
      reference: number,
      mask: number,
    ) => setFunc(context, GL.FRONT_AND_BACK, func, reference, mask),
    'stencilFuncSeparate(GLenum face, GLenum func, GLint reference, GLuint mask)': setFunc,
    'stencilOp(GLenum fail, GLenum depthFail, GLenum pass)': (context, fail: number, depthFail: number, pass: number) =>
      setOperations(context, GL.FRONT_AND_BACK, fail, depthFail, pass),
    'stencilOpSeparate(GLenum face, GLenum fail, GLenum depthFail, GLenum pass)': setOperations,
    'stencilMask(GLuint mask)': (context, writeMask: number) => change(context, GL.FRONT_AND_BACK, { writeMask }),
    'stencilMaskSeparate(GLenum face, GLuint mask)': (context, face: number, writeMask: number) =>
      change(context, face, { writeMask }),
  },
  parameters,
};
