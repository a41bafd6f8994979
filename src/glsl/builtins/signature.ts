import type { ShaderStage } from '../../core/errors.js';
import type { Maths } from '../ir/maths.js';
import type { Value } from '../ir/types.js';
import { type BasicType, BUILTIN_TYPES, type Scalar, type Type, vectorOf } from '../types.js';

/** One overload of a built-in function. */
export interface Builtin {
  returnType: Type;
  /** The indices of its `out` parameters. */
  outParameters: number[];
  /** The indices of the parameters whose arguments must be constant expressions: texel offsets. */
  constantParameters: number[];
  /** Whether a call with constant arguments is a constant expression. */
  foldable: boolean;
  /** From flattened arguments to the flattened result, followed by the `out` parameters. A sampler is its index. */
  lower(m: Maths, args: Value[][]): Value[];
}

/** All the overloads of one name: gives the one that takes these argument types. */
export type Overloads = (types: readonly Type[], stage: ShaderStage, isWebgl?: boolean) => Builtin | undefined;

export function pure(returnType: Type, lower: Builtin['lower']): Builtin {
  return { returnType, outParameters: [], constantParameters: [], foldable: true, lower };
}

const SAME_SIZE: Partial<Record<string, Scalar>> = { F: 'float', I: 'int', U: 'uint', B: 'bool' };

function resolve(name: string, generic: BasicType): Type | undefined {
  if (name === 'T') return generic;
  if (name === 'V') return generic.kind === 'vector' ? generic : undefined;
  if (name === 't') return vectorOf(generic.scalar, 1);
  const scalar = SAME_SIZE[name];
  return scalar ? vectorOf(scalar, generic.rows) : BUILTIN_TYPES.get(name);
}

function parseSignature(signature: string): { result: string; parameters: string[] } {
  const [result, ...parameters] = signature.slice(0, -1).split(/[( ]/);
  return { result, parameters };
}

/**
 * Overloads from signatures such as `T(T t)|T(T T)`. `T` is a scalar or vector of one of `scalars`, `V` a vector only,
 * and `t` its component; `F`, `I`, `U` and `B` are floats, ints, uints and bools of its size.
 */
export function generic(
  signatures: string,
  lower: (m: Maths, args: Value[][], scalar: Scalar) => Value[],
  scalars: Scalar[] = ['float'],
): Overloads {
  let parsed: { result: string; parameters: string[] }[] | undefined;
  return (types) => {
    parsed ??= signatures.split('|').map(parseSignature);
    for (const { result, parameters } of parsed) {
      const type = types[Math.max(0, parameters.indexOf('T'))];
      if (parameters.length !== types.length || (type.kind !== 'scalar' && type.kind !== 'vector')) continue;
      if (scalars.includes(type.scalar) && parameters.every((name, i) => resolve(name, type) === types[i])) {
        return pure(resolve(result, type) as Type, (m, args) => lower(m, args, type.scalar));
      }
    }
  };
}

/** Applies a function to each component in turn, repeating any argument that is a scalar. */
export function zip(args: Value[][], apply: (...components: Value[]) => Value): Value[] {
  const longest = args.reduce((a, b) => (b.length > a.length ? b : a));
  return longest.map((_, i) => apply(...args.map((arg) => arg[i] ?? arg[0])));
}

export function componentwise(
  signatures: string,
  lower: (m: Maths, ...components: Value[]) => Value,
  scalars?: Scalar[],
): Overloads {
  return generic(signatures, (m, args) => zip(args, (...components) => lower(m, ...components)), scalars);
}

/** A function of one float, applied to each component. */
export function unary(lower: (m: Maths, x: Value) => Value): Overloads {
  return componentwise('T(T)', lower);
}

export function either(first: Overloads, second: Overloads): Overloads {
  return (types, stage) => first(types, stage) ?? second(types, stage);
}

/** The same overloads with some of their properties replaced. */
export function amended(overloads: Overloads, changes: Partial<Builtin>): Overloads {
  return (types, stage) => {
    const builtin = overloads(types, stage);
    return builtin && { ...builtin, ...changes };
  };
}
