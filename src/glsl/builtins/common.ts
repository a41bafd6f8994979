// The common, relational and derivative functions.

import type { Maths } from '../ir/maths.js';
import type { ArithmeticOp, Value } from '../ir/types.js';
import type { Scalar } from '../types.js';
import { amended, componentwise, either, generic, type Overloads, unary, zip } from './signature.js';

const NUMBERS: Scalar[] = ['float', 'int', 'uint'];

export type Comparison = '<' | '<=' | '>' | '>=' | '==' | '!=';

export function compare(m: Maths, comparison: Comparison, scalar: Scalar, a: Value, b: Value): Value {
  switch (comparison) {
    case '<':
      return m.op(typed('lt', scalar), a, b);
    case '<=':
      return m.op(typed('le', scalar), a, b);
    case '>':
      return compare(m, '<', scalar, b, a);
    case '>=':
      return compare(m, '<=', scalar, b, a);
    case '==':
      return a.type === 'bool' ? m.op('not', m.op('xor', a, b)) : m.op(a.type === 'float' ? 'eq' : 'ieq', a, b);
    case '!=':
      return m.op(a.type === 'bool' ? 'xor' : a.type === 'float' ? 'ne' : 'ine', a, b);
  }
}

/** The IR's variant of an operation for floats, signed or unsigned integers. */
export function typed(op: 'min' | 'max' | 'lt' | 'le' | 'div', scalar: Scalar): ArithmeticOp {
  return scalar === 'float' ? op : scalar === 'int' ? `i${op}` : `u${op}`;
}

function extreme(op: 'min' | 'max'): Overloads {
  return generic('T(T T)|T(T t)', (m, args, scalar) => zip(args, (a, b) => m.op(typed(op, scalar), a, b)), NUMBERS);
}

function relational(comparison: Comparison, scalars = NUMBERS): Overloads {
  return generic('B(V V)', (m, args, scalar) => zip(args, (a, b) => compare(m, comparison, scalar, a, b)), scalars);
}

function direct(op: ArithmeticOp, signature = 'T(T)', scalars?: Scalar[]): Overloads {
  return componentwise(signature, (m, x) => m.op(op, x), scalars);
}

function derivative(lower: (m: Maths, x: Value) => Value): Overloads {
  const overloads = amended(unary(lower), { foldable: false });
  return (types, stage) => (stage === 'fragment' ? overloads(types, stage) : undefined);
}

export const COMMON: Record<string, Overloads> = {
  abs: either(
    direct('abs'),
    componentwise('T(T)', (m, x) => m.op('imax', x, m.intOp('isub', 0, x)), ['int']),
  ),
  sign: either(
    unary((m, x) => m.select(m.less(0, x), 1, m.select(m.less(x, 0), -1, 0))),
    componentwise('T(T)', (m, x) => m.intOp('imin', m.intOp('imax', x, -1), 1), ['int']),
  ),
  floor: direct('floor'),
  trunc: direct('trunc'),
  round: direct('round'),
  roundEven: direct('round'),
  ceil: direct('ceil'),
  fract: unary((m, x) => m.sub(x, m.op('floor', x))),
  mod: componentwise('T(T T)|T(T t)', (m, x, y) => m.sub(x, m.mul(y, m.op('floor', m.div(x, y))))),
  modf: amended(
    generic('T(T T)', (m, [x]) => {
      const whole = x.map((component) => m.op('trunc', component));
      return [...zip([x, whole], (a, b) => m.sub(a, b)), ...whole];
    }),
    { outParameters: [1], foldable: false },
  ),
  min: extreme('min'),
  max: extreme('max'),
  clamp: generic(
    'T(T T T)|T(T t t)',
    (m, args, scalar) =>
      zip(args, (x, low, high) => m.op(typed('min', scalar), m.op(typed('max', scalar), x, low), high)),
    NUMBERS,
  ),
  mix: either(
    componentwise('T(T T T)|T(T T t)', (m, from, to, share) => m.mix(from, to, share)),
    componentwise('T(T T B)', (m, from, to, pick) => m.select(pick, to, from)),
  ),
  step: componentwise('T(T T)|T(t T)', (m, edge, x) => m.select(m.less(x, edge), 0, 1)),
  smoothstep: componentwise('T(T T T)|T(t t T)', (m, low, high, x) => {
    const t = m.clamp(m.div(m.sub(x, low), m.sub(high, low)), 0, 1);
    return m.mul(m.mul(t, t), m.sub(3, m.add(t, t)));
  }),
  isnan: componentwise('B(T)', (m, x) => m.op('ne', x, x)),
  isinf: componentwise('B(T)', (m, x) => m.op('eq', m.op('abs', x), Number.POSITIVE_INFINITY)),
  floatBitsToInt: direct('floatBits', 'I(T)'),
  floatBitsToUint: direct('floatBits', 'U(T)'),
  intBitsToFloat: direct('bitsToFloat', 'F(T)', ['int']),
  uintBitsToFloat: direct('bitsToFloat', 'F(T)', ['uint']),

  lessThan: relational('<'),
  lessThanEqual: relational('<='),
  greaterThan: relational('>'),
  greaterThanEqual: relational('>='),
  equal: relational('==', [...NUMBERS, 'bool']),
  notEqual: relational('!=', [...NUMBERS, 'bool']),
  any: generic('t(V)', (m, [x]) => [m.reduce('or', x)], ['bool']),
  all: generic('t(V)', (m, [x]) => [m.reduce('and', x)], ['bool']),
  not: direct('not', 'V(V)', ['bool']),

  dFdx: derivative((m, x) => m.op('dFdx', x)),
  dFdy: derivative((m, x) => m.op('dFdy', x)),
  fwidth: derivative((m, x) => m.add(m.op('abs', m.op('dFdx', x)), m.op('abs', m.op('dFdy', x)))),
};
