import type { Builder } from './builder.js';
import type { ArithmeticOp, Value } from './types.js';

export const SMALLEST_NORMAL_FLOAT = 2 ** -126;

export type Operand = Value | number;

/** Formulas over IR values, in which a plain number stands for a constant. */
export class Maths {
  readonly build: Builder;

  constructor(build: Builder) {
    this.build = build;
  }

  /** An operation whose plain numbers are floats. */
  op(op: ArithmeticOp, ...operands: Operand[]): Value {
    return this.build.op(op, ...operands.map((x) => (typeof x === 'number' ? this.build.float(x) : x)));
  }

  /** An operation whose plain numbers are integers. */
  intOp(op: ArithmeticOp, ...operands: Operand[]): Value {
    return this.build.op(op, ...operands.map((x) => (typeof x === 'number' ? this.build.int(x) : x)));
  }

  add(a: Operand, b: Operand): Value {
    return this.op('add', a, b);
  }

  sub(a: Operand, b: Operand): Value {
    return this.op('sub', a, b);
  }

  mul(a: Operand, b: Operand): Value {
    return this.op('mul', a, b);
  }

  div(a: Operand, b: Operand): Value {
    return this.op('div', a, b);
  }

  less(a: Operand, b: Operand): Value {
    return this.op('lt', a, b);
  }

  select(condition: Value, ifTrue: Operand, ifFalse: Operand): Value {
    return this.op('select', condition, ifTrue, ifFalse);
  }

  negateIf(condition: Value, x: Value): Value {
    return this.select(condition, this.op('neg', x), x);
  }

  clamp(x: Value, low: Operand, high: Operand): Value {
    return this.op('min', this.op('max', x, low), high);
  }

  /** Exactly `from` at 0 and `to` at 1. */
  mix(from: Value, to: Value, share: Value): Value {
    return this.add(this.mul(from, this.sub(1, share)), this.mul(to, share));
  }

  /** By Horner's rule; the constant term comes first. */
  polynomial(x: Value, coefficients: number[]): Value {
    return coefficients.reduceRight((sum, term) => this.add(this.mul(sum, x), term), this.build.float(0));
  }

  /** Combines values from left to right. */
  reduce(op: ArithmeticOp, values: Value[]): Value {
    return values.reduce((result, value) => this.build.op(op, result, value));
  }

  dot(a: Value[], b: Value[]): Value {
    return a.reduce((sum, x, i) => this.add(sum, this.mul(x, b[i])), this.build.float(0));
  }

  scale(vector: Value[], factor: Operand): Value[] {
    return vector.map((x) => this.mul(x, factor));
  }
}
