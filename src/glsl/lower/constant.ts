import type { Expression } from '../check/tree.js';
import { Context } from './context.js';
import { lowerExpression } from './expression.js';
import { scalarsOf } from './scalars.js';

/**
 * The flattened scalars of a constant expression; a uint is never negative. Lowering one leaves only constants, so
 * operators and built-in functions mean here exactly what they mean at run time.
 */
export function evaluateConstant(expression: Expression): number[] {
  if (expression.kind === 'literal') return [expression.value];
  const values = lowerExpression(new Context([]), expression);
  return scalarsOf(expression.type).map((scalar, i) =>
    scalar === 'uint' ? values[i].immediate >>> 0 : values[i].immediate,
  );
}
