import type { ArithmeticOp, Op, ScalarType } from '../../ir/types.js';

type Template = (a: string, b: string, c: string) => string;

const infix =
  (operator: string): Template =>
  (a, b) =>
    `(${a} ${operator} ${b})`;
const wrapping =
  (operator: string): Template =>
  (a, b) =>
    `(${a} ${operator} ${b} | 0)`;
const call1 =
  (name: string): Template =>
  (a) =>
    `${name}(${a})`;
const call2 =
  (name: string): Template =>
  (a, b) =>
    `${name}(${a}, ${b})`;
const unsigned =
  (template: Template): Template =>
  (a, b, c) =>
    template(`(${a} >>> 0)`, `(${b} >>> 0)`, c);

/** Floats are doubles, ints are signed 32-bit numbers and bools are booleans. No template repeats an operand. */
const TEMPLATES: Record<Exclude<ArithmeticOp, 'dFdx' | 'dFdy'>, Template> = {
  add: infix('+'),
  sub: infix('-'),
  mul: infix('*'),
  div: infix('/'),
  // A constant comes second, and these let it win over NaN, which Math's do not.
  min: call2('lesser'),
  max: call2('greater'),
  neg: (a) => `(-${a})`,
  abs: call1('abs'),
  sqrt: call1('sqrt'),
  floor: call1('floor'),
  ceil: call1('ceil'),
  trunc: call1('trunc'),
  round: call1('roundToEven'),
  sin: call1('sin'),
  cos: call1('cos'),
  // Far quicker than a power, and once rounded as exact for whole exponents.
  exp2: (a) => `fround(exp(${a} * ${Math.LN2}))`,
  log2: call1('log2'),

  eq: infix('==='),
  ne: infix('!=='),
  lt: infix('<'),
  le: infix('<='),

  // Dividing by zero gives an infinity or NaN, which `| 0` turns into 0.
  iadd: wrapping('+'),
  isub: wrapping('-'),
  imul: call2('imul'),
  idiv: wrapping('/'),
  irem: wrapping('%'),
  udiv: unsigned(wrapping('/')),
  urem: unsigned(wrapping('%')),
  imin: call2('min'),
  imax: call2('max'),
  umin: unsigned((a, b) => `(min(${a}, ${b}) | 0)`),
  umax: unsigned((a, b) => `(max(${a}, ${b}) | 0)`),
  iand: infix('&'),
  ior: infix('|'),
  ixor: infix('^'),
  shl: infix('<<'),
  ishr: infix('>>'),
  ushr: wrapping('>>>'),

  ieq: infix('==='),
  ine: infix('!=='),
  ilt: infix('<'),
  ile: infix('<='),
  ult: unsigned(infix('<')),
  ule: unsigned(infix('<=')),

  and: infix('&&'),
  or: infix('||'),
  xor: infix('!=='),
  not: (a) => `(!${a})`,

  intToFloat: call1('fround'),
  uintToFloat: (a) => `fround(${a} >>> 0)`,
  floatToInt: (a) => `(max(min(${a}, 2147483647), -2147483648) | 0)`,
  floatToUint: (a) => `(max(min(${a}, 4294967295), 0) | 0)`,
  floatBits: (a) => `(asFloat[0] = ${a}, asBits[0])`,
  bitsToFloat: (a) => `(asBits[0] = ${a}, asFloat[0])`,
  select: (condition, ifTrue, ifFalse) => `(${condition} ? ${ifTrue} : ${ifFalse})`,
};

/** What the templates call. `roughLog2` picks mipmap levels: it is exact at powers of two, and within 0.001 between. */
export const ARITHMETIC_PRELUDE = `
const { abs, ceil, cos, exp, floor, fround, imul, log2, max, min, round, sin, sqrt, trunc } = Math;
const lesser = (a, b) => (a < b ? a : b), greater = (a, b) => (a > b ? a : b);
const roundToEven = (x) => (abs(x % 1) === 0.5 ? 2 * round(x / 2) : round(x));
const asBits = new Int32Array(1), asFloat = new Float32Array(asBits.buffer);
const roughLog2 = (x) => {
  asFloat[0] = x;
  const bits = asBits[0], m = (bits & 0x7fffff) * ${2 ** -23};
  return ((bits >> 23) & 255) - 127 + m + m * (1 - m) * (0.42286 - 0.15922 * m);
};`;

/** These can give a double that is no float32. */
const INEXACT = new Set<Op>(['add', 'sub', 'mul', 'div', 'sqrt', 'sin', 'cos', 'log2']);

/** These jump, so the last bits of a double could change their result altogether: `int(0.7 * 10.0)` must be 7. */
const JUMPING = new Set<Op>(['floor', 'ceil', 'trunc', 'round', 'eq', 'ne', 'lt', 'le', 'floatToInt', 'floatToUint']);

export const jumps = (op: Op): boolean => JUMPING.has(op);

/** With `rounded`, the result is the float32 that the operation gives on float32 operands. */
export function arithmetic(op: Op, [a, b, c]: string[], rounded: boolean): string {
  const expression = TEMPLATES[op as keyof typeof TEMPLATES](a, b, c);
  return rounded && INEXACT.has(op) ? `fround(${expression})` : expression;
}

export function literal(type: ScalarType | 'texel', value: number): string {
  if (type === 'bool') return value ? 'true' : 'false';
  if (Object.is(value, -0)) return type === 'float' ? '(-0)' : '0';
  return value < 0 ? `(${value})` : `${value}`;
}
