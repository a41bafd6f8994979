import type { Expression } from '../check/tree.js';
import { SHADER_LIMITS } from '../limits.js';
import { fail } from '../source.js';
import { LoweringContext } from './context.js';
import { lowerExpression } from './expression.js';
import { scalarsOf } from './scalars.js';

/**
 * The flattened scalars of a constant expression; a uint is never negative. Lowering one leaves only constants, so
 * operators and built-in functions mean here exactly what they mean at run time.
 */
export function evaluateConstant(spent: { constantOperations: number }, expression: Expression): number[] {
  if (expression.kind === 'literal') return [expression.value];
  const context = new LoweringContext([]);
  const values = lowerExpression(context, expression);
  spent.constantOperations += context.build.operations;
  const limit = SHADER_LIMITS.constantOperations;
  if (spent.constantOperations > limit)
    fail(expression.position, `constant expressions take more than the limit of ${limit} operations`);
  return scalarsOf(expression.type).map((scalar, i) =>
    scalar === 'uint' ? values[i].immediate >>> 0 : values[i].immediate,
  );
}
