// The least that GLSL ES 1.00 asks of a GPU (its Appendix A, sections 4 and 5), which is all that WebGL allows.

import { children } from '../lower/survey.js';
import { fail } from '../source.js';
import { FLOAT, INT } from '../types.js';
import type { CheckContext } from './context.js';
import { containsSampler } from './structs.js';
import type { Expression, Statement, Variable } from './tree.js';

const COMPARISONS = ['<', '<=', '>', '>=', '==', '!='];

/** Gives the loop's index. */
export function checkMinimalLoop({
  init,
  condition,
  step,
  position,
}: Omit<Extract<Statement, { kind: 'loop' }>, 'kind' | 'body' | 'testFirst'>): Variable {
  const [first] = init;
  if (
    init.length !== 1 ||
    first.kind !== 'declare' ||
    !first.initializer?.constant ||
    (first.variable.type !== INT && first.variable.type !== FLOAT)
  )
    fail(
      position,
      'in WebGL, a loop of GLSL ES 1.00 must be a "for" that declares one int or float, set to a constant',
    );
  const { variable } = first;
  const isIndex = (node: Expression): boolean => node.kind === 'variable' && node.variable === variable;
  if (
    !(
      condition?.kind === 'binary' &&
      COMPARISONS.includes(condition.operator) &&
      isIndex(condition.left) &&
      condition.right.constant
    )
  )
    fail(
      condition?.position ?? position,
      `in WebGL, this loop's condition must compare "${variable.name}" with a constant`,
    );
  const addsConstant =
    step?.kind === 'assign' && (step.operator === '+' || step.operator === '-') && step.value.constant;
  if (!((step?.kind === 'update' || addsConstant) && isIndex(step.target)))
    fail(
      step?.position ?? position,
      `in WebGL, this loop must step "${variable.name}" by a constant, with ++, --, += or -=`,
    );
  return variable;
}

export function checkMinimalIndex({ stage, loopIndices }: CheckContext, base: Expression, index: Expression): void {
  let root = base;
  while ('base' in root) root = root.base;
  const isUniform = root.kind === 'variable' && root.variable.storage === 'uniform';
  if (stage === 'vertex' && isUniform && !containsSampler(base.type)) return;
  const isAllowed = (node: Expression): boolean =>
    node.constant ||
    (node.kind === 'variable'
      ? loopIndices.has(node.variable)
      : node.kind !== 'call' && (children(node) as Expression[]).every(isAllowed));
  if (!isAllowed(index))
    fail(index.position, 'in WebGL, this index of GLSL ES 1.00 must be made of constants and loop indices');
}
