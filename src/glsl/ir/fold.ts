// What each arithmetic operation means, as a function on numbers: a float32, a signed 32-bit integer, or 0 or 1.

import type { ArithmeticOp, ScalarType } from './types.js';

type Evaluate = (a: number, b: number, c: number) => number;

const floatView = new Float32Array(1);
const intView = new Int32Array(floatView.buffer);

export function floatBits(value: number): number {
  floatView[0] = value;
  return intView[0];
}

function bitsToFloat(bits: number): number {
  intView[0] = bits;
  return floatView[0];
}

function roundHalfToEven(value: number): number {
  const up = Math.round(value);
  return up - value === 0.5 && up % 2 !== 0 ? up - 1 : up;
}

/** A double has more than twice the bits of a float32, so rounding its result gives the correctly rounded float32. */
const FLOAT_OPS = {
  add: (a, b) => a + b,
  sub: (a, b) => a - b,
  mul: (a, b) => a * b,
  div: (a, b) => a / b,
  min: (a, b) => (a < b || Number.isNaN(b) ? a : b),
  max: (a, b) => (a > b || Number.isNaN(b) ? a : b),
  neg: (a) => -a,
  abs: Math.abs,
  sqrt: Math.sqrt,
  floor: Math.floor,
  ceil: Math.ceil,
  trunc: Math.trunc,
  round: roundHalfToEven,
  sin: Math.sin,
  cos: Math.cos,
  exp2: (a) => 2 ** a,
  log2: Math.log2,
  intToFloat: (a) => a,
  uintToFloat: (a) => a >>> 0,
  bitsToFloat,
  dFdx: () => 0,
  dFdy: () => 0,
} satisfies Record<string, Evaluate>;

/** Results are wrapped to 32 bits, which also truncates quotients and turns division by zero into 0. */
const INT_OPS = {
  iadd: (a, b) => a + b,
  isub: (a, b) => a - b,
  imul: Math.imul,
  idiv: (a, b) => a / b,
  irem: (a, b) => a % b,
  udiv: (a, b) => (a >>> 0) / (b >>> 0),
  urem: (a, b) => (a >>> 0) % (b >>> 0),
  imin: (a, b) => Math.min(a, b),
  imax: (a, b) => Math.max(a, b),
  umin: (a, b) => Math.min(a >>> 0, b >>> 0),
  umax: (a, b) => Math.max(a >>> 0, b >>> 0),
  iand: (a, b) => a & b,
  ior: (a, b) => a | b,
  ixor: (a, b) => a ^ b,
  shl: (a, b) => a << b,
  ishr: (a, b) => a >> b,
  ushr: (a, b) => a >>> b,
  floatToInt: (a) => Math.max(-(2 ** 31), Math.min(a, 2 ** 31 - 1)),
  floatToUint: (a) => Math.max(0, Math.min(a, 2 ** 32 - 1)),
  floatBits,
} satisfies Record<string, Evaluate>;

const BOOL_OPS = {
  eq: (a, b) => +(a === b),
  ne: (a, b) => +(a !== b),
  lt: (a, b) => +(a < b),
  le: (a, b) => +(a <= b),
  ieq: (a, b) => +(a === b),
  ine: (a, b) => +(a !== b),
  ilt: (a, b) => +(a < b),
  ile: (a, b) => +(a <= b),
  ult: (a, b) => +(a >>> 0 < b >>> 0),
  ule: (a, b) => +(a >>> 0 <= b >>> 0),
  and: (a, b) => a & b,
  or: (a, b) => a | b,
  xor: (a, b) => a ^ b,
  not: (a) => a ^ 1,
} satisfies Record<string, Evaluate>;

const EVALUATE: Record<ArithmeticOp, Evaluate> = {
  ...FLOAT_OPS,
  ...INT_OPS,
  ...BOOL_OPS,
  select: (condition, ifTrue, ifFalse) => (condition ? ifTrue : ifFalse),
};

export function isArithmetic(op: string): op is ArithmeticOp {
  return op in EVALUATE;
}

/** Undefined for `select`, which has the type of its choices. */
export function resultType(op: ArithmeticOp): ScalarType | undefined {
  if (op === 'select') return undefined;
  return op in FLOAT_OPS ? 'float' : op in INT_OPS ? 'int' : 'bool';
}

/** The result of an operation on constant operands. */
export function fold(op: ArithmeticOp, a: number, b = 0, c = 0): number {
  const exact = EVALUATE[op](a, b, c);
  if (op === 'select') return exact;
  return op in FLOAT_OPS ? Math.fround(exact) : exact | 0;
}
