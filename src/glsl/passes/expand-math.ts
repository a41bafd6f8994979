// Spells out, in IEEE operations, what the IR leaves to the back end. After this any back end on any CPU gives the same
// bits. The coefficients are minimax fits, lowest power first.

import { Maths, type Operand, SMALLEST_NORMAL_FLOAT } from '../ir/maths.js';
import type { Op, StageCode, Value } from '../ir/types.js';
import { Rewriter } from './rewrite.js';

/** (sin r − r) / r³ and (cos r − 1) / r², in r², for |r| ≤ π/2. In float32 both results peak at exactly 1. */
const SINE = [-0.166666538, 0.00833295472, -0.000198021924, 0.00000259030935];
const COSINE = [-0.499999285, 0.0416639, -0.00138551951, 0.0000231768172];
/** 2^f for f from 0 to 1. */
const EXP2 = [1, 0.693151295, 0.240164503, 0.055799704, 0.00901732501, 0.00186699058];
/** log2((1 + s) / (1 − s)) / s, in s², for |s| ≤ 0.172. */
const LOG2 = [2.88539124, 0.961470902, 0.598971188];

/** The first two have so few bits that their products with a whole number up to 2^16 are exact. */
const PI_PARTS = [201 / 2 ** 6, 127 / 2 ** 17, Math.PI - 201 / 2 ** 6 - 127 / 2 ** 17];
/** Adding this rounds a float to a whole number, which is then found in the low bits of the sum. */
const ROUNDER = 1.5 * 2 ** 23;
const MANTISSA_BITS = 23;
const EXPONENT_BIAS = 127;
const SQRT_HALF_BITS = 0x3f3504f3;
const INFINITY = Number.POSITIVE_INFINITY;

/** The operations that the IR leaves to the back end, in terms of those that it does not. */
export class Formulas extends Maths {
  /** `fallback` if either is NaN. */
  min(fallback: Operand, other: Operand): Value {
    return this.op('select', this.op('lt', other, fallback), other, fallback);
  }

  /** `fallback` if either is NaN. */
  max(fallback: Operand, other: Operand): Value {
    return this.op('select', this.op('lt', fallback, other), other, fallback);
  }

  /** Off by under 3e-7 up to |x| = 200,000, and beyond that by about the spacing of floats there. */
  sinOrCos(op: 'sin' | 'cos', x: Value): Value {
    const rounded = this.op('add', this.op('mul', x, 1 / Math.PI), ROUNDER);
    const halfTurns = this.op('sub', rounded, ROUNDER);
    const rest = PI_PARTS.reduce<Value>((left, part) => this.op('sub', left, this.op('mul', halfTurns, part)), x);
    // For an x in the millions the rest is too coarse to stay in range.
    const angle = this.op('select', this.op('lt', 2, this.op('abs', rest)), 0, rest);
    const square = this.op('mul', angle, angle);
    const result =
      op === 'sin'
        ? this.op('add', angle, this.op('mul', this.op('mul', angle, square), this.polynomial(square, SINE)))
        : this.polynomial(square, [1, ...COSINE]);
    const signIfOdd = this.op('shl', this.op('floatBits', rounded), this.build.int(31));
    return this.op('bitsToFloat', this.op('ixor', this.op('floatBits', result), signIfOdd));
  }

  /** Exact for whole numbers. The ends of the clamp have the exponent fields of 0 and of infinity. */
  exp2(x: Value): Value {
    const clamped = this.min(this.max(x, -EXPONENT_BIAS), EXPONENT_BIAS + 1);
    const whole = this.op('floor', clamped);
    const exponent = this.op('floatBits', this.op('add', whole, ROUNDER + EXPONENT_BIAS));
    const power = this.op('bitsToFloat', this.op('shl', exponent, this.build.int(MANTISSA_BITS)));
    return this.op('mul', this.polynomial(this.op('sub', clamped, whole), EXP2), power);
  }

  /** Exact for powers of two. Denormal numbers count as 0, as on a GPU. */
  log2(x: Value): Value {
    const bits = this.op('floatBits', x);
    const shift = this.build.int(MANTISSA_BITS);
    const exponent = this.op('ishr', this.op('isub', bits, this.build.int(SQRT_HALF_BITS)), shift);
    const nearOne = this.op('bitsToFloat', this.op('isub', bits, this.op('shl', exponent, shift)));
    const ratio = this.op('div', this.op('sub', nearOne, 1), this.op('add', nearOne, 1));
    const fraction = this.op('mul', ratio, this.polynomial(this.op('mul', ratio, ratio), LOG2));
    const usual = this.op('add', this.op('intToFloat', exponent), fraction);
    const ifTiny = this.op('select', this.op('lt', x, 0), Number.NaN, -INFINITY);
    return this.op(
      'select',
      this.op('lt', x, SMALLEST_NORMAL_FLOAT),
      ifTiny,
      this.op('select', this.op('lt', x, INFINITY), usual, x),
    );
  }
}

const EXPANDED = new Set<Op>(['sin', 'cos', 'exp2', 'log2', 'min', 'max']);

export class MathExpander extends Rewriter {
  protected readonly formulas = new Formulas(this.build);

  protected override value(old: Value, args: Value[]): Value {
    const { op } = old;
    if (!EXPANDED.has(op)) return super.value(old, args);
    if (op === 'sin' || op === 'cos') return this.formulas.sinOrCos(op, args[0]);
    if (op === 'exp2' || op === 'log2') return this.formulas[op](args[0]);
    // A constant comes second. It wins over NaN, as on a GPU: shaders rely on `max(x, 0.0)` to get rid of one.
    return op === 'min' ? this.formulas.min(args[1], args[0]) : this.formulas.max(args[1], args[0]);
  }
}

/** The result has no `sin`, `cos`, `exp2`, `log2`, `min` or `max`. */
export function expandMath(code: StageCode): StageCode {
  return new MathExpander(code).run();
}
