// Angles, trigonometry and exponentials, on top of the IR's sin, cos, exp2, log2 and sqrt.

import { isConstant } from '../ir/builder.js';
import { type Maths, SMALLEST_NORMAL_FLOAT } from '../ir/maths.js';
import type { Value } from '../ir/types.js';
import { componentwise, either, type Overloads, unary } from './signature.js';

/** atan(t) / t as a polynomial in t², within 2e-8 on 0..1 (Abramowitz and Stegun, 4.4.49). */
const ARCTANGENT = [
  1, -0.3333314528, 0.1999355085, -0.1420889944, 0.1065626393, -0.07528964, 0.0429096138, -0.0161657367, 0.0028662257,
];
/** Up to here, squaring and multiplying is cheaper than a logarithm and an exponential. */
const MAX_MULTIPLIED_EXPONENT = 256;

/** Finds the angle in the first octant, then mirrors it into the right one. */
function atan2(m: Maths, y: Value, x: Value): Value {
  const [rise, run] = [m.op('abs', y), m.op('abs', x)];
  const slope = m.div(m.op('min', rise, run), m.op('max', m.op('max', rise, run), SMALLEST_NORMAL_FLOAT));
  const inOctant = m.mul(slope, m.polynomial(m.mul(slope, slope), ARCTANGENT));
  const inQuadrant = m.select(m.less(run, rise), m.sub(Math.PI / 2, inOctant), inOctant);
  return m.negateIf(m.less(y, 0), m.select(m.less(x, 0), m.sub(Math.PI, inQuadrant), inQuadrant));
}

/** sqrt(1 - x²). It is 0 beyond ±1, where a rounded dot product of unit vectors often lands. */
function otherLeg(m: Maths, x: Value): Value {
  return m.op('sqrt', m.op('max', m.mul(m.sub(1, x), m.add(1, x)), 0));
}

const exp = (m: Maths, x: Value): Value => m.op('exp2', m.mul(x, Math.LOG2E));
const log = (m: Maths, x: Value): Value => m.mul(m.op('log2', x), Math.LN2);

/** The formulas of the odd hyperbolic functions cancel near 0, where the series x + a x³ + b x⁵ takes over. */
function withSeries(a: number, b: number, formula: (m: Maths, x: Value) => Value): Overloads {
  return unary((m, x) => {
    const series = m.mul(x, m.polynomial(m.mul(x, x), [1, a, b]));
    return m.select(m.less(m.op('abs', x), 0.125), series, formula(m, x));
  });
}

/** log(x + sqrt(radicand)), where the radicand is x² ± 1. For a large x, whose square may overflow, that is log(2x). */
function logWithRoot(m: Maths, x: Value, radicand: Value): Value {
  const isLarge = m.less(2 ** 12, x);
  const sum = m.select(isLarge, x, m.add(x, m.op('sqrt', radicand)));
  return m.add(log(m, sum), m.select(isLarge, Math.LN2, 0));
}

function integerPower(m: Maths, x: Value, exponent: number): Value {
  if (exponent === 0) return m.build.float(1);
  const root = integerPower(m, x, exponent >> 1);
  return m.mul(m.mul(root, root), exponent & 1 ? x : 1);
}

function pow(m: Maths, x: Value, y: Value): Value {
  const exponent = isConstant(y) ? y.immediate : Number.NaN;
  if (exponent === 0.5) return m.op('sqrt', m.op('max', x, 0));
  if (Number.isInteger(exponent) && Math.abs(exponent) <= MAX_MULTIPLIED_EXPONENT) {
    return integerPower(m, exponent < 0 ? m.div(1, x) : x, Math.abs(exponent));
  }
  const withoutLogarithm = m.select(m.op('eq', y, 0), 1, 0);
  return m.select(m.op('le', x, 0), withoutLogarithm, m.op('exp2', m.mul(m.op('log2', x), y)));
}

export const TRANSCENDENTAL: Record<string, Overloads> = {
  radians: unary((m, x) => m.mul(x, Math.PI / 180)),
  degrees: unary((m, x) => m.mul(x, 180 / Math.PI)),
  sin: unary((m, x) => m.op('sin', x)),
  cos: unary((m, x) => m.op('cos', x)),
  tan: unary((m, x) => m.div(m.op('sin', x), m.op('cos', x))),
  asin: unary((m, x) => atan2(m, x, otherLeg(m, x))),
  acos: unary((m, x) => atan2(m, otherLeg(m, x), x)),
  atan: either(
    componentwise('T(T T)', atan2),
    unary((m, x) => atan2(m, x, m.build.float(1))),
  ),
  sinh: withSeries(1 / 6, 1 / 120, (m, x) => m.mul(m.sub(exp(m, x), exp(m, m.op('neg', x))), 0.5)),
  cosh: unary((m, x) => m.mul(m.add(exp(m, x), exp(m, m.op('neg', x))), 0.5)),
  tanh: withSeries(-1 / 3, 2 / 15, (m, x) => m.sub(1, m.div(2, m.add(exp(m, m.add(x, x)), 1)))),
  asinh: withSeries(-1 / 6, 3 / 40, (m, x) =>
    m.negateIf(m.less(x, 0), logWithRoot(m, m.op('abs', x), m.add(m.mul(x, x), 1))),
  ),
  acosh: unary((m, x) => logWithRoot(m, x, m.mul(m.sub(x, 1), m.add(x, 1)))),
  atanh: withSeries(1 / 3, 1 / 5, (m, x) => m.mul(log(m, m.div(m.add(1, x), m.sub(1, x))), 0.5)),
  pow: componentwise('T(T T)', pow),
  exp: unary(exp),
  log: unary(log),
  exp2: unary((m, x) => m.op('exp2', x)),
  log2: unary((m, x) => m.op('log2', x)),
  sqrt: unary((m, x) => m.op('sqrt', x)),
  inversesqrt: unary((m, x) => m.div(1, m.op('sqrt', x))),
};
