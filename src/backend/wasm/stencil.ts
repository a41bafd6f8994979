import type { StencilFace as Face, StencilOperation } from '../../core/backend/index.js';
import { StencilFace } from './layout.generated.js';

export const STENCIL_FACE_WORDS = StencilFace.BYTES / 4;

const operation = (kept: number, flipped: number, step = 0, stops = false): number =>
  kept | (flipped << 8) | ((step & 255) << 16) | (stops ? 1 << 31 : 0);

/** In the kernel's form. `replace` flips in the bits of the reference. */
const OPERATIONS: Record<StencilOperation, number> = {
  keep: operation(255, 0),
  zero: operation(0, 0),
  replace: operation(0, 0),
  invert: operation(255, 255),
  increment: operation(255, 0, 1, true),
  decrement: operation(255, 0, -1, true),
  'increment-wrap': operation(255, 0, 1),
  'decrement-wrap': operation(255, 0, -1),
};

/** The first and last stencil that passes. No stencil is -1 or 256, so no range is empty; that of `not-equal` wraps round. */
const PASSING: Record<Face['compare'], (reference: number) => [number, number]> = {
  never: () => [-1, -1],
  less: (reference) => [reference + 1, 256],
  equal: (reference) => [reference, reference],
  'less-equal': (reference) => [reference, 256],
  greater: (reference) => [-1, reference - 1],
  'not-equal': (reference) => [reference + 1, reference - 1],
  'greater-equal': (reference) => [-1, reference],
  always: () => [-1, 256],
};

const packed = (name: StencilOperation, reference: number): number =>
  OPERATIONS[name] | (name === 'replace' ? reference << 8 : 0);

/** Tells whether it can change the stencil. */
export function writeStencilFace(ints: Int32Array, at: number, face: Face): boolean {
  const { reference, readMask, fail, depthFail, pass } = face;
  const writeMask = fail === 'keep' && depthFail === 'keep' && pass === 'keep' ? 0 : face.writeMask;
  const [lowest, highest] = PASSING[face.compare](reference & readMask);
  ints[at + StencilFace.lowest] = lowest;
  ints[at + StencilFace.span] = highest - lowest;
  ints[at + StencilFace.readMask] = readMask;
  ints[at + StencilFace.writeMask] = writeMask;
  ints[at + StencilFace.fail] = packed(fail, reference);
  ints[at + StencilFace.depthFail] = packed(depthFail, reference);
  ints[at + StencilFace.pass] = packed(pass, reference);
  ints[at + StencilFace.replacement] = fail === 'keep' && depthFail === 'keep' && pass === 'replace' ? reference : -1;
  return writeMask !== 0;
}
