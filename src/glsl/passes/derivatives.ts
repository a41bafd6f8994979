// Taking dFdx as a difference between pixels makes the rasterizer shade whole 2×2 quads, most of whose lanes are wasted
// on small triangles. It knows each varying's exact derivative, though, and calculus gives the rest.

import { MAX_GRADIENT_SLOTS } from '../../core/shader-abi.js';
import { projectOntoCube } from '../builtins/sampling.js';
import { isArithmetic } from '../ir/fold.js';
import { Maths, SMALLEST_NORMAL_FLOAT } from '../ir/maths.js';
import type { VaryingComponent } from '../ir/program.js';
import type { ArithmeticOp, Op, StageCode, Statement, Value } from '../ir/types.js';
import { Divergence } from './divergence.js';
import { Rewriter } from './rewrite.js';
import { isDerivative, operandsOf, valuesOf, walk } from './walk.js';

/** Beyond so many operations under one derivative, quads are cheaper. */
const MAX_DIFFERENTIATED = 120;

const CURVED = new Set<Op>(['mul', 'div', 'sqrt', 'abs', 'min', 'max', 'select', 'sin', 'cos', 'exp2', 'log2']);

interface Term {
  value: Value;
  sign: number;
}

/** Leaves out the steps from which a mipmap level is picked. */
function operandsBeyondLevels({ op, args }: Value): Value[] {
  if (op === 'sampleGradients') return args.toSpliced(4, 4);
  return op === 'textureLevel' ? args.slice(6) : op === 'shadowLevel' ? [] : args;
}

/** The statements that find shadow lookups' levels, which run only if their textures need them. */
export function shadowLevelCode({ body }: StageCode): Set<Statement> {
  const found = new Set<Statement>();
  walk(body, (statement) => {
    if (statement.kind !== 'if' || statement.condition.op !== 'textureNeedsLevel') return;
    for (const inner of statement.whenTrue) found.add(inner);
  });
  return found;
}

/** The values that affect the result other than by picking a mipmap level. */
export function valuesBeyondLevels(code: StageCode): Set<Value> {
  const observed = new Set<Value>();
  const forShadows = shadowLevelCode(code);
  walk(code.body, (statement) => {
    if (statement.kind === 'value' || forShadows.has(statement)) return;
    for (const operand of operandsOf(statement)) observed.add(operand);
  });
  // Iterating a Set also reaches what is added on the way.
  for (const value of observed) for (const arg of operandsBeyondLevels(value)) observed.add(arg);
  return observed;
}

/** Replaces every `shadowLevel`, and all derivatives if it can, with arithmetic on `gradientX` and `gradientY`. */
export function differentiate(code: StageCode, varyings: VaryingComponent[]): StageCode {
  const values = valuesOf(code.body);
  const derivatives = values.filter(isDerivative);
  const hasWork = derivatives.length > 0 || values.some(({ op }) => op === 'shadowLevel');
  return hasWork ? new Differentiator(code, varyings, derivatives).run() : code;
}

class Differentiator extends Rewriter {
  readonly #varyings: VaryingComponent[];
  /** Values that are the same all over a triangle. */
  readonly #steady = new Set<Value>();
  readonly #needsQuads: boolean;
  /** The varyings whose gradients are read. */
  #slots = new Set<number>();
  /** The shadow levels in scope, by sampler and coordinates. */
  #shadowLevels = new Map<string, Value>();

  constructor(code: StageCode, varyings: VaryingComponent[], derivatives: Value[]) {
    super(code);
    this.#varyings = varyings;
    const divergence = new Divergence(code);
    for (const value of valuesOf(code.body)) {
      const isSteady =
        divergence.isUniform(value) ||
        value.op === 'frontFacing' ||
        (value.op === 'varying' && varyings[value.immediate].interpolation === 'flat') ||
        (isArithmetic(value.op) && value.args.every((arg) => this.#isSteady(arg)));
      if (isSteady) this.#steady.add(value);
    }

    // A curved function's derivative is not quite its difference, which only picking a level does not mind.
    // Calculus also costs more than a difference, so it is worth it only if no quads are needed at all then.
    const observed = valuesBeyondLevels(code);
    this.#needsQuads = !derivatives.every((value) => this.#reserveSlots(value.args[0], !observed.has(value)));
    if (this.#needsQuads) this.#slots.clear();
  }

  protected override value(old: Value, args: Value[]): Value {
    if (old.op === 'shadowLevel') return this.#shadowLevel(old);
    return isDerivative(old) && !this.#needsQuads
      ? this.#slope(old.args[0], old.op === 'dFdx' ? 0 : 1, new Map())
      : super.value(old, args);
  }

  protected override list(list: Statement[]): void {
    const outer = this.#shadowLevels;
    this.#shadowLevels = new Map(outer);
    super.list(list);
    this.#shadowLevels = outer;
  }

  #isSteady(value: Value): boolean {
    return value.op === 'constant' || this.#steady.has(value);
  }

  /** Whether calculus can give the value's derivative, from gradients that there is room for. */
  #reserveSlots(value: Value, mayCurve: boolean): boolean {
    const needed = this.#slotsUnder(value, mayCurve);
    const together = needed && new Set([...this.#slots, ...needed]);
    if (!together || together.size > MAX_GRADIENT_SLOTS) return false;
    this.#slots = together;
    return true;
  }

  /**
   * Few shadow maps have mipmaps, so their levels are found only if they do, and never by shading quads: the terms of a
   * coordinate that calculus cannot follow, such as a filter's jitter, count as standing still.
   */
  #shadowLevel({ args, immediate: sampler }: Value): Value {
    const { build } = this;
    const terms = args.map((coordinate) => this.#smoothTerms(coordinate));
    const key = `${sampler} ${terms.map((sum) => sum.map(({ value, sign }) => `${sign}*${value.id}`)).join(' ')}`;
    const known = this.#shadowLevels.get(key);
    if (known) return known;

    const m = new Maths(build);
    const variable = build.variable('float');
    build.branch(build.value('textureNeedsLevel', 'bool', [], sampler), () => {
      const cube =
        args.length === 3 &&
        projectOntoCube(
          m,
          args.map((arg) => this.copyOf(arg)),
        );
      const size = (['textureWidth', 'textureHeight'] as const).map((op) =>
        m.op('intToFloat', build.value(op, 'int', [], sampler)),
      );
      const [alongX, alongY] = [0, 1].map((axis) => {
        const slopes = new Map<Value, Value>();
        const add = (sum: Value, { value, sign }: Term) => m.add(sum, m.mul(this.#slope(value, axis, slopes), sign));
        const gradient = terms.map((sum) => sum.reduce(add, build.float(0)));
        const texels = (cube ? cube.differentiate(gradient) : gradient).map((x, i) => m.mul(x, size[i]));
        return m.dot(texels, texels);
      });
      build.store(variable, m.mul(m.op('log2', m.op('max', alongX, alongY)), 0.5));
    });
    const level = build.load(variable);
    this.#shadowLevels.set(key, level);
    return level;
  }

  /** The terms of a sum that change across a triangle, and can be differentiated. */
  #smoothTerms(sum: Value): Term[] {
    const pending: Term[] = [{ value: sum, sign: 1 }];
    const terms: Term[] = [];
    for (const { value, sign } of pending) {
      const { op, args } = value;
      if (this.#isSteady(value)) continue;
      if ((op === 'add' || op === 'sub') && pending.length < MAX_DIFFERENTIATED) {
        pending.push({ value: args[0], sign }, { value: args[1], sign: op === 'sub' ? -sign : sign });
      } else if (this.#reserveSlots(value, true)) {
        terms.push({ value, sign });
      }
    }
    return terms;
  }

  /** The varyings whose gradients give the value's derivative, or undefined if none can. */
  #slotsUnder(root: Value, mayCurve: boolean): number[] | undefined {
    const slots: number[] = [];
    const reached = new Set([root]);
    for (const value of reached) {
      const { op, args, immediate } = value;
      if (this.#isSteady(value) || (op === 'fragCoord' && immediate < 2)) continue;
      if (op === 'varying') {
        const { interpolation } = this.#varyings[immediate];
        if (interpolation === 'centroid') return undefined;
        slots.push(...(interpolation === 'pointCoord' ? pointCoordSlots(this.#varyings) : [immediate]));
      } else if (reached.size <= MAX_DIFFERENTIATED && (this.#isAffine(value) || (mayCurve && CURVED.has(op)))) {
        for (const arg of op === 'select' ? args.slice(1) : args) reached.add(arg);
      } else {
        return undefined;
      }
    }
    return slots;
  }

  #isAffine({ op, args }: Value): boolean {
    if (op === 'mul') return args.some((arg) => this.#isSteady(arg));
    if (op === 'div') return this.#isSteady(args[1]);
    if (op === 'select') return this.#isSteady(args[0]);
    return op === 'add' || op === 'sub' || op === 'neg';
  }

  /** The derivative of an old value along x (axis 0) or y, in the new code. */
  #slope(old: Value, axis: number, slopes: Map<Value, Value>): Value {
    const slope = slopes.get(old) ?? this.#applyRule(old, axis, (arg) => this.#slope(old.args[arg], axis, slopes));
    slopes.set(old, slope);
    return slope;
  }

  #applyRule(old: Value, axis: number, slopeOfArg: (arg: number) => Value): Value {
    const { build } = this;
    if (this.#isSteady(old)) return build.float(0);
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
