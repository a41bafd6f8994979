// Taking dFdx as a difference between pixels makes the rasterizer shade whole 2×2 quads, most of whose lanes are wasted
// on small triangles. It knows each varying's exact derivative, though, and calculus gives the rest.

import { MAX_GRADIENT_SLOTS } from '../../core/shader-abi.js';
import { isArithmetic } from '../ir/fold.js';
import { SMALLEST_NORMAL_FLOAT } from '../ir/maths.js';
import type { VaryingComponent } from '../ir/program.js';
import type { ArithmeticOp, Op, StageCode, Value } from '../ir/types.js';
import { Divergence } from './divergence.js';
import { Rewriter } from './rewrite.js';
import { isDerivative, operandsOf, valuesOf, walk } from './walk.js';

/** Beyond so many operations under one derivative, quads are cheaper. */
const MAX_DIFFERENTIATED = 120;

const CURVED = new Set<Op>(['mul', 'div', 'sqrt', 'abs', 'min', 'max', 'select', 'sin', 'cos', 'exp2', 'log2']);

/** The values that affect the result other than as the steps from which a mipmap level is picked. */
export function valuesBeyondLevels(code: StageCode): Set<Value> {
  const observed = new Set<Value>();
  walk(code.body, (statement) => {
    if (statement.kind !== 'value') for (const operand of operandsOf(statement)) observed.add(operand);
  });
  // Iterating a Set also reaches what is added on the way.
  for (const { op, args } of observed)
    for (const arg of op === 'textureLevel' ? args.slice(4) : args) observed.add(arg);
  return observed;
}

/** Replaces the derivatives that it can with arithmetic on `gradientX` and `gradientY`. */
export function differentiate(code: StageCode, varyings: VaryingComponent[]): StageCode {
  const derivatives = valuesOf(code.body).filter(isDerivative);
  return derivatives.length > 0 ? new Differentiator(code, varyings, derivatives).run() : code;
}

class Differentiator extends Rewriter {
  private readonly varyings: VaryingComponent[];
  /** Values that are the same all over a triangle. */
  private readonly steady = new Set<Value>();
  private readonly chosen: Set<Value>;

  constructor(code: StageCode, varyings: VaryingComponent[], derivatives: Value[]) {
    super(code);
    this.varyings = varyings;
    const divergence = new Divergence(code);
    for (const value of valuesOf(code.body)) {
      const isSteady =
        divergence.isUniform(value) ||
        value.op === 'frontFacing' ||
        (value.op === 'varying' && varyings[value.immediate].interpolation === 'flat') ||
        (isArithmetic(value.op) && value.args.every((arg) => this.isSteady(arg)));
      if (isSteady) this.steady.add(value);
    }

    // A curved function's derivative is not quite its difference, which only picking a level does not mind. The chain
    // rule also costs more than a difference, so it is worth it only if no quads are needed at all then.
    const observed = valuesBeyondLevels(code);
    const withCurved = this.choose(derivatives, (derivative) => !observed.has(derivative));
    this.chosen = withCurved.size === derivatives.length ? withCurved : this.choose(derivatives, () => false);
  }

  protected override value(old: Value, args: Value[]): Value {
    return this.chosen.has(old)
      ? this.slope(old.args[0], old.op === 'dFdx' ? 0 : 1, new Map())
      : super.value(old, args);
  }

  private isSteady(value: Value): boolean {
    return value.op === 'constant' || this.steady.has(value);
  }

  private choose(derivatives: Value[], mayCurve: (derivative: Value) => boolean): Set<Value> {
    let slots = new Set<number>();
    const fits = (derivative: Value): boolean => {
      const needed = this.slotsUnder(derivative.args[0], mayCurve(derivative));
      const together = needed && new Set([...slots, ...needed]);
      if (!together || together.size > MAX_GRADIENT_SLOTS) return false;
      slots = together;
      return true;
    };
    return new Set(derivatives.filter(fits));
  }

  /** The varyings whose gradients give the value's derivative, or undefined if none can. */
  private slotsUnder(root: Value, mayCurve: boolean): number[] | undefined {
    const slots: number[] = [];
    const reached = new Set([root]);
    for (const value of reached) {
      const { op, args, immediate } = value;
      if (this.isSteady(value) || (op === 'fragCoord' && immediate < 2)) continue;
      if (op === 'varying') {
        const { interpolation } = this.varyings[immediate];
        if (interpolation === 'centroid') return undefined;
        slots.push(...(interpolation === 'pointCoord' ? pointCoordSlots(this.varyings) : [immediate]));
      } else if (reached.size <= MAX_DIFFERENTIATED && (this.isAffine(value) || (mayCurve && CURVED.has(op)))) {
        for (const arg of op === 'select' ? args.slice(1) : args) reached.add(arg);
      } else {
        return undefined;
      }
    }
    return slots;
  }

  private isAffine({ op, args }: Value): boolean {
    if (op === 'mul') return args.some((arg) => this.isSteady(arg));
    if (op === 'div') return this.isSteady(args[1]);
    if (op === 'select') return this.isSteady(args[0]);
    return op === 'add' || op === 'sub' || op === 'neg';
  }

  /** The derivative of an old value along x (axis 0) or y, in the new code. */
  private slope(old: Value, axis: number, slopes: Map<Value, Value>): Value {
    const slope = slopes.get(old) ?? this.applyRule(old, axis, (arg) => this.slope(old.args[arg], axis, slopes));
    slopes.set(old, slope);
    return slope;
  }

  private applyRule(old: Value, axis: number, slopeOfArg: (arg: number) => Value): Value {
    const { build } = this;
    if (this.isSteady(old)) return build.float(0);
    const op = (name: ArithmeticOp, ...args: Value[]) => build.op(name, ...args);
    // Roots and logarithms are infinitely steep at 0, and an argument that stands still there must not give 0 × ∞.
    const aboveZero = (divisor: Value) => op('max', divisor, build.float(SMALLEST_NORMAL_FLOAT));
    const result = this.copyOf(old);
    const [a, b] = old.args.map((arg) => this.copyOf(arg));
    switch (old.op) {
      case 'varying':
        return build.value(axis === 0 ? 'gradientX' : 'gradientY', 'float', [], old.immediate);
      case 'fragCoord':
        return build.float(old.immediate === axis ? 1 : 0);
      case 'add':
      case 'sub':
        return op(old.op, slopeOfArg(0), slopeOfArg(1));
      case 'neg':
        return op('neg', slopeOfArg(0));
      case 'mul':
        return op('add', op('mul', slopeOfArg(0), b), op('mul', slopeOfArg(1), a));
      case 'div':
        return op('mul', op('sub', slopeOfArg(0), op('mul', slopeOfArg(1), result)), op('div', build.float(1), b));
      case 'sqrt':
        return op('mul', slopeOfArg(0), op('div', build.float(0.5), aboveZero(result)));
      case 'abs':
        return op('select', op('lt', a, build.float(0)), op('neg', slopeOfArg(0)), slopeOfArg(0));
      // Like their values, these two follow b where a is NaN.
      case 'min':
        return op('select', op('lt', a, b), slopeOfArg(0), slopeOfArg(1));
      case 'max':
        return op('select', op('lt', b, a), slopeOfArg(0), slopeOfArg(1));
      case 'select':
        return op('select', a, slopeOfArg(1), slopeOfArg(2));
      case 'sin':
        return op('mul', slopeOfArg(0), op('cos', a));
      case 'cos':
        return op('mul', slopeOfArg(0), op('neg', op('sin', a)));
      case 'exp2':
        return op('mul', slopeOfArg(0), op('mul', result, build.float(Math.LN2)));
      default:
        return op('mul', slopeOfArg(0), op('div', build.float(Math.LOG2E), aboveZero(a)));
    }
  }
}

/** The two stay side by side, so what one needs the other gets too. */
export function pointCoordSlots(varyings: VaryingComponent[]): number[] {
  return [...varyings.keys()].filter((slot) => varyings[slot].interpolation === 'pointCoord');
}
