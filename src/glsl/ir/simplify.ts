// Algebraic identities. As on a GPU, they ignore the sign of zero, and `x * 0` is 0 even for an infinite x.

import type { Builder } from './builder.js';
import type { ArithmeticOp, Value } from './types.js';

/** The value of a constant, and NaN for anything else. */
function known(value: Value | undefined): number {
  return value?.op === 'constant' ? value.immediate : Number.NaN;
}

function isPowerOfTwo(value: number): boolean {
  return value > 0 && (value & (value - 1)) === 0;
}

/**
 * Whether multiplying by the reciprocal can stand for dividing. Shaders rely on `floor(21.0 / 7.0)` being 3, so a round
 * divisor needs a reciprocal within half a last place; multiples of 0.1 or of pi are not exact in the first place.
 */
function hasUsableReciprocal(divisor: number): boolean {
  const error = Math.abs(Math.fround(1 / divisor) * divisor - 1);
  return error < (Number.isInteger(divisor * 1024) ? 2 ** -25 : 2 ** -23);
}

const NEGATED_COMPARISON: Partial<Record<string, ArithmeticOp>> = {
  eq: 'ne',
  ne: 'eq',
  ieq: 'ine',
  ine: 'ieq',
  ilt: 'ile',
  ile: 'ilt',
  ult: 'ule',
  ule: 'ult',
};

/** A cheaper value equal to the operation's, if there is one. A commutative operation has any constant second. */
export function simplify(build: Builder, op: ArithmeticOp, a: Value, b: Value, c: Value): Value | undefined {
  const right = known(b);
  switch (op) {
    case 'add':
      if (right === 0) return a;
      if (b.op === 'neg') return build.op('sub', a, b.args[0]);
      return a.op === 'neg' ? build.op('sub', b, a.args[0]) : undefined;
    case 'sub':
      if (right === 0) return a;
      if (known(a) === 0) return build.op('neg', b);
      return b.op === 'neg' ? build.op('add', a, b.args[0]) : undefined;
    case 'mul':
      if (right === 0) return b;
      if (right === -1) return build.op('neg', a);
      return right === 1 ? a : undefined;
    case 'div':
      return hasUsableReciprocal(right) ? build.op('mul', a, build.float(1 / right)) : undefined;
    case 'exp2':
      return simplifyPower(build, a);
    case 'neg':
      return a.op === 'neg' ? a.args[0] : undefined;
    case 'abs':
      return a.op === 'neg' || a.op === 'abs' ? build.op('abs', a.args[0]) : undefined;
    case 'floor':
    case 'ceil':
    case 'trunc':
    case 'round':
      return a.op === 'floor' || a.op === 'intToFloat' ? a : undefined;
    case 'min':
    case 'max':
    case 'imin':
    case 'imax':
    case 'umin':
    case 'umax':
      return a === b || (a.op === op && a.args[1] === b) ? a : undefined;
    case 'iadd':
    case 'isub':
    case 'ior':
    case 'ixor':
    case 'shl':
    case 'ishr':
    case 'ushr':
      return right === 0 ? a : undefined;
    case 'iand':
      return right === 0 ? b : right === -1 ? a : undefined;
    case 'imul':
      if (right === 0) return b;
      return isPowerOfTwo(right) ? build.op('shl', a, build.int(Math.log2(right))) : undefined;
    case 'idiv':
      return right === 1 ? a : undefined;
    case 'udiv':
      return isPowerOfTwo(right) ? build.op('ushr', a, build.int(Math.log2(right))) : undefined;
    case 'urem':
      return isPowerOfTwo(right) ? build.op('iand', a, build.int(right - 1)) : undefined;
    case 'and':
      return right === 0 ? b : right === 1 || a === b ? a : undefined;
    case 'or':
      return right === 1 ? b : right === 0 || a === b ? a : undefined;
    case 'xor':
      return right === 0 ? a : right === 1 ? build.op('not', a) : undefined;
    case 'not': {
      const negated = NEGATED_COMPARISON[a.op];
      if (negated) return build.op(negated, a.args[1], a.args[0]);
      return a.op === 'not' ? a.args[0] : undefined;
    }
    case 'floatBits':
      return a.op === 'bitsToFloat' ? a.args[0] : undefined;
    case 'bitsToFloat':
      return a.op === 'floatBits' ? a.args[0] : undefined;
    case 'select':
      return simplifySelect(build, a, b, c);
  }
}

/** The constant that an operation multiplies its first operand by, or NaN. */
function factorOf({ op, args }: Value): number {
  return op === 'neg' ? -1 : op === 'mul' ? known(args[1]) : op === 'div' ? 1 / known(args[1]) : Number.NaN;
}

/** Joins the factors in `exp(-x / 3.0)`. Elsewhere their roundings could matter, but this exponent is inexact already. */
function simplifyPower(build: Builder, exponent: Value): Value | undefined {
  const factor = exponent.op === 'mul' ? factorOf(exponent) * factorOf(exponent.args[0]) : Number.NaN;
  if (!(Math.abs(Math.log2(Math.abs(factor))) < 100)) return undefined;
  return build.op('exp2', build.op('mul', exponent.args[0].args[0], build.float(factor)));
}

function simplifySelect(build: Builder, condition: Value, ifTrue: Value, ifFalse: Value): Value | undefined {
  if (known(condition) === 1 || ifTrue === ifFalse) return ifTrue;
  if (known(condition) === 0) return ifFalse;
  if (condition.op === 'not') return build.op('select', condition.args[0], ifFalse, ifTrue);
  if (ifTrue.type !== 'bool') return undefined;
  if (known(ifTrue) === 1) return build.op('or', condition, ifFalse);
  return known(ifFalse) === 0 ? build.op('and', condition, ifTrue) : undefined;
}
