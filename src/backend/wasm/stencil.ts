import { COMPARISONS, type StencilFace as Face, type StencilOperation } from '../../core/backend/index.js';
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

const packed = (name: StencilOperation, reference: number): number =>
  OPERATIONS[name] | (name === 'replace' ? reference << 8 : 0);

/** Tells whether it can change the stencil. */
export function writeStencilFace(ints: Int32Array, at: number, face: Face): boolean {
  const { reference, readMask, fail, depthFail, pass } = face;
  const writeMask = fail === 'keep' && depthFail === 'keep' && pass === 'keep' ? 0 : face.writeMask;
  ints[at + StencilFace.compare] = COMPARISONS[face.compare];
  ints[at + StencilFace.reference] = reference & readMask;
  ints[at + StencilFace.readMask] = readMask;
  ints[at + StencilFace.writeMask] = writeMask;
  ints[at + StencilFace.fail] = packed(fail, reference);
  ints[at + StencilFace.depthFail] = packed(depthFail, reference);
  ints[at + StencilFace.pass] = packed(pass, reference);
  return writeMask !== 0;
}
