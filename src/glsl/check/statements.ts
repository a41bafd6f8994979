import { evaluateConstant } from '../lower/constant.js';
import type * as syntax from '../parse/syntax.js';
import type { Token } from '../preprocess/lexer.js';
import { fail } from '../source.js';
import { BOOL, elementOf, VOID } from '../types.js';
import type { CheckContext, FunctionFacts } from './context.js';
import { checkCondition, checkExpression, expectConstant, expectInteger, expectType } from './expressions.js';
import { checkDefaultPrecision } from './specifiers.js';
import type { Expression, Statement, SwitchClause } from './tree.js';
import { checkVariables } from './variables.js';

/** In the current scope. */
export function checkStatements(context: CheckContext, nodes: syntax.Statement[]): Statement[] {
  return nodes.flatMap((node) => {
    context.descend(node.token);
    const statements = checkStatement(context, node);
    context.depth--;
    return statements;
  });
}

/** The body of an `if` or a loop, whose braces make no scope of their own. */
function checkBody(context: CheckContext, node?: syntax.Statement): Statement[] {
  return checkStatements(context, node?.kind === 'block' ? node.body : node ? [node] : []);
}

function checkStatement(context: CheckContext, node: syntax.Statement): Statement | Statement[] {
  const { scopes } = context;
  const position = node.token;
  switch (node.kind) {
    case 'variables':
      return checkVariables(context, node);
    case 'precision':
      checkDefaultPrecision(context, node);
      return [];
    case 'expression': {
      const expression = checkExpression(context, node.expression);
      if (context.rules.webgl && context.blocks.some(({ type }) => type === elementOf(expression.type)))
        fail(position, 'a uniform block is not a value');
      return { kind: 'expression', expression, position };
    }
    case 'block':
      return { kind: 'block', body: scopes.inside(() => checkStatements(context, node.body)), position };
    case 'if': {
      const condition = checkCondition(context, node.condition);
      const whenTrue = scopes.inside(() => checkBody(context, node.whenTrue));
      const whenFalse = scopes.inside(() => checkBody(context, node.whenFalse));
      return { kind: 'if', condition, whenTrue, whenFalse, position };
    }
    case 'loop':
      return scopes.inside(() => checkLoop(context, node));
    case 'switch':
      return scopes.inside(() => checkSwitch(context, node));
    case 'label':
      return fail(position, `"${position.text}" must stand directly inside a switch`);
    case 'return':
      return checkReturn(context, position, node.value);
    default:
      if (node.kind === 'break' && context.loops + context.switches === 0)
        fail(position, '"break" must be inside a loop or a switch');
      if (node.kind === 'continue' && context.loops === 0) fail(position, '"continue" must be inside a loop');
      if (node.kind === 'discard' && context.stage === 'vertex') fail(position, 'only a fragment shader can discard');
      return { kind: node.kind, position };
  }
}

function checkLoop(context: CheckContext, node: syntax.Loop): Statement {
  const testFirst = node.token.text !== 'do';
  const init = checkBody(context, node.init);
  const condition =
    node.condition?.kind === 'variables'
      ? checkDeclaredCondition(context, node.condition, init)
      : node.condition && checkCondition(context, node.condition);
  const step = node.step && checkExpression(context, node.step);
  const index = context.portability?.checkMinimalLoop({ init, condition, step, position: node.token });
  if (index) context.loopIndices.add(index);
  context.loops++;
  const body = checkBody(context, node.body);
  context.loops--;
  return { kind: 'loop', init, condition, step, body, testFirst, position: node.token };
}

/** `while (bool more = …)`: the variable is declared in `init`, and assigned by the condition. */
function checkDeclaredCondition(context: CheckContext, node: syntax.Variables, init: Statement[]): Expression {
  const [declaration] = checkVariables(context, node);
  const [{ name }] = node.declarators;
  const target = expectType(checkExpression(context, { kind: 'name', token: name }), BOOL, 'the condition');
  if (declaration?.kind !== 'declare' || !declaration.initializer) return target;
  init.push({ ...declaration, initializer: undefined });
  return { kind: 'assign', target, value: declaration.initializer, type: BOOL, constant: false, position: name };
}

function checkSwitch(context: CheckContext, node: syntax.Switch): Statement {
  const selector = expectInteger(checkExpression(context, node.selector), 'the value of a switch');
  const clauses: SwitchClause[] = [];
  const seen = new Set<number | undefined>();
  context.switches++;
  for (const [i, item] of node.body.entries()) {
    if (item.kind === 'label' && node.body[i - 1]?.kind !== 'label')
      clauses.push({ values: [], isDefault: false, body: [] });
    const clause = clauses.at(-1) ?? fail(item.token, 'a switch must start with "case" or "default"');
    if (item.kind !== 'label') {
      for (const statement of checkStatements(context, [item])) clause.body.push(statement);
      continue;
    }
    const value = item.value && checkLabel(context, item.value, selector);
    if (seen.has(value))
      fail(item.token, `this switch already has ${value === undefined ? 'a default' : `the case ${value}`}`);
    if (i === node.body.length - 1) fail(item.token, 'the last label of a switch needs a statement, such as "break;"');
    seen.add(value);
    if (value === undefined) clause.isDefault = true;
    else clause.values.push(value);
  }
  context.switches--;
  return { kind: 'switch', selector, clauses, position: node.token };
}

function checkLabel(context: CheckContext, node: syntax.Expression, selector: Expression): number {
  const label = expectType(checkExpression(context, node), selector.type, 'a case of this switch');
  return evaluateConstant(context, expectConstant(label, 'a case'))[0];
}

function checkReturn(context: CheckContext, position: Token, node?: syntax.Expression): Statement {
  const facts = context.current as FunctionFacts;
  const { name, returnType } = facts.function;
  facts.returns = true;
  if (returnType === VOID && node) fail(position, `${name}() is void, so it cannot return a value`);
  if (returnType !== VOID && !node) fail(position, `${name}() must return ${returnType.name}`);
  const value = node && expectType(checkExpression(context, node), returnType, `the result of ${name}()`);
  return { kind: 'return', value, position };
}
