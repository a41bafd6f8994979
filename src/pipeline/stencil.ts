import { STENCIL_OPERATIONS, type StencilFace, type StencilState } from '../core/backend/index.js';
import { checkOptions, integer, oneOf } from '../core/validate.js';
import { COMPARISON_NAMES } from './sampling.js';

/** By default every sample passes, and keeps its value. */
export interface StencilOptions extends Partial<StencilFace> {
  /** For back faces. What it leaves out is as for front faces. */
  back?: Partial<StencilFace>;
}

const PASS_ALL: StencilFace = {
  compare: 'always',
  reference: 0,
  readMask: 255,
  writeMask: 255,
  fail: 'keep',
  depthFail: 'keep',
  pass: 'keep',
};
const FACE_OPTIONS = new Set(Object.keys(PASS_ALL));
const OPTIONS = new Set([...FACE_OPTIONS, 'back']);

function faceOf(options: Partial<StencilFace>, defaults: StencilFace): StencilFace {
  return {
    compare: oneOf('stencil.compare', options.compare ?? defaults.compare, COMPARISON_NAMES),
    reference: integer('stencil.reference', options.reference ?? defaults.reference, 0, 255),
    readMask: integer('stencil.readMask', options.readMask ?? defaults.readMask, 0, 255),
    writeMask: integer('stencil.writeMask', options.writeMask ?? defaults.writeMask, 0, 255),
    fail: oneOf('stencil.fail', options.fail ?? defaults.fail, STENCIL_OPERATIONS),
    depthFail: oneOf('stencil.depthFail', options.depthFail ?? defaults.depthFail, STENCIL_OPERATIONS),
    pass: oneOf('stencil.pass', options.pass ?? defaults.pass, STENCIL_OPERATIONS),
  };
}

export function stencilStateOf(options: StencilOptions): StencilState {
  checkOptions('stencil', options, OPTIONS);
  const front = faceOf(options, PASS_ALL);
  if (options.back === undefined) return { front, back: front };
  checkOptions('stencil.back', options.back, FACE_OPTIONS);
  return { front, back: faceOf(options.back, front) };
}
