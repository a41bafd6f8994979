// Gives each expression its type, and finds whether it is constant.

import { NEEDS_300 } from '../dialect.js';
import { SHADER_LIMITS } from '../limits.js';
import { evaluateConstant } from '../lower/constant.js';
import type * as syntax from '../parse/syntax.js';
import type { Token } from '../preprocess/lexer.js';
import { fail, type Position } from '../source.js';
import { BOOL, INT, isInteger, sameType, type Type, UINT, vectorOf } from '../types.js';
import { checkCall } from './calls.js';
import type { CheckContext } from './context.js';
import { binaryType, conversionAdvice, isData, takesUnary } from './operators.js';
import { adviceFor } from './predeclared.js';
import { checkWholeValue } from './specifiers.js';
import { containsArray, containsSampler, fieldIndex } from './structs.js';
import type { ArithmeticOperator, BinaryOperator, Expression, UnaryOperator } from './tree.js';

export function checkExpression(context: CheckContext, node: syntax.Expression): Expression {
  context.descend(node.token);
  const expression = checkNode(context, node);
  context.depth--;
  if (expression.constant) context.constantScalars += expression.type.size;
  if (context.constantScalars > SHADER_LIMITS.constantScalars) {
    fail(node.token, `constant expressions handle more than the limit of ${SHADER_LIMITS.constantScalars} scalars`);
  }
  return expression;
}

/** `role` names the expression in the error: "the condition". */
export function expectType(expression: Expression, type: Type, role: string): Expression {
  if (!sameType(expression.type, type)) {
    const found = expression.type.name === type.name ? `another ${type.name}` : expression.type.name;
    fail(expression.position, `${role} must be ${type.name}, not ${found}${conversionAdvice(type, expression.type)}`);
  }
  return expression;
}

export function expectInteger(expression: Expression, role: string): Expression {
  return expression.type === UINT ? expression : expectType(expression, INT, role);
}

export function expectConstant(expression: Expression, role: string): Expression {
  if (!expression.constant)
    fail(expression.position, `${role} must be a constant expression, made of literals and const variables`);
  return expression;
}

export function checkCondition(context: CheckContext, node: syntax.Expression): Expression {
  return expectType(checkExpression(context, node), BOOL, 'the condition');
}

/** Notes that `target` is written to, which only some expressions can be. */
export function checkWrite(context: CheckContext, target: Expression): void {
  context.sideEffects++;
  let part = target;
  for (; 'base' in part; part = part.base) {
    if (part.kind === 'swizzle' && new Set(part.components).size < part.components.length) {
      fail(part.position, 'cannot write to a swizzle that repeats a component');
    }
  }
  if (part.kind !== 'variable') fail(target.position, 'cannot write to this: it is not a variable or a part of one');
  const { name, storage, readOnly } = part.variable;
  if (readOnly || storage === 'const' || storage === 'uniform' || storage === 'in') {
    fail(part.position, `cannot write to "${name}": "${readOnly ? 'const' : storage}" variables are read-only`);
  }
  if (context.loopIndices.has(part.variable))
    fail(part.position, `in WebGL, a loop's body cannot change its index "${name}"`);
  if (containsSampler(target.type)) fail(part.position, 'cannot write to a sampler');
}

function checkNode(context: CheckContext, node: syntax.Expression): Expression {
  const position = node.token;
  const { dialect } = context;
  if (dialect.reservedOperators.has(position.text))
    fail(position, `"${position.text}" is reserved in ${dialect.name}${NEEDS_300}`);
  switch (node.kind) {
    case 'literal':
      return literal(node.type, node.value, position);
    case 'name':
      return checkName(context, position);
    case 'prefix':
    case 'postfix':
      return checkUnary(context, position, checkExpression(context, node.operand), node.kind === 'prefix');
    case 'binary':
      return checkBinary(context, position, checkExpression(context, node.left), checkExpression(context, node.right));
    case 'assign':
      return checkAssignment(
        context,
        position,
        checkExpression(context, node.left),
        checkExpression(context, node.right),
      );
    case 'sequence': {
      const [left, right] = [node.left, node.right].map((operand) => checkExpression(context, operand));
      if (dialect.version === 300) for (const operand of [left, right]) checkPortableOperand(context, operand, ',');
      return {
        ...sequence(left, right, position),
        constant: dialect.constantSequences && left.constant && right.constant,
      };
    }
    case 'conditional': {
      const condition = checkCondition(context, node.condition);
      const whenTrue = checkExpression(context, node.whenTrue);
      const { type } = whenTrue;
      const whenFalse = expectType(
        checkExpression(context, node.whenFalse),
        type,
        'like the first, the second choice of "?:"',
      );
      if (containsSampler(type)) fail(position, '"?:" cannot choose between samplers');
      checkWholeValue(context, type, 'choose', position);
      checkPortableOperand(context, whenTrue, '?:');
      const constant = condition.constant && whenTrue.constant && whenFalse.constant;
      return { kind: 'conditional', condition, whenTrue, whenFalse, type, constant, position };
    }
    case 'index':
      return checkIndex(context, position, checkExpression(context, node.base), checkExpression(context, node.index));
    case 'member':
      return checkMember(position, checkExpression(context, node.base));
    case 'length':
      return checkLength(context, position, node.base);
    case 'call':
      return checkCall(context, position, node.array, node.args);
  }
}

function checkPortableOperand({ rules }: CheckContext, { type, position }: Expression, operator: string): void {
  if (rules.webgl && (type.kind === 'void' || containsArray(type)))
    fail(position, `in WebGL, "${operator}" does not work on void, arrays, or structs with arrays`);
}

function literal(type: Type, value: number, position: Position): Expression {
  return { kind: 'literal', value, type, constant: true, position };
}

function sequence(left: Expression, right: Expression, position: Position): Expression {
  return { kind: 'sequence', left, right, type: right.type, constant: false, position };
}

function checkName(context: CheckContext, name: Token): Expression {
  const meaning =
    context.scopes.find(name.text) ?? fail(name, `"${name.text}" is not declared${adviceFor(name.text, context)}`);
  if (meaning.kind !== 'variable') fail(name, `"${name.text}" is a ${meaning.kind}, not a variable`);
  const { variable } = meaning;
  variable.used = true;
  if (context.current) context.current.variables.add(variable);
  else variable.active = true;
  return { kind: 'variable', variable, type: variable.type, constant: variable.storage === 'const', position: name };
}

function checkUnary(context: CheckContext, position: Token, operand: Expression, prefix: boolean): Expression {
  const { text } = position;
  const { type, constant } = operand;
  if (!takesUnary(text, type)) fail(position, `"${text}" does not work on ${type.name}`);
  if (text.length === 1) return { kind: 'unary', operator: text as UnaryOperator, operand, type, constant, position };
  checkWrite(context, operand);
  return {
    kind: 'update',
    operator: text === '++' ? '+' : '-',
    prefix,
    target: operand,
    type,
    constant: false,
    position,
  };
}

function resultType(token: Token, operator: BinaryOperator, left: Type, right: Type): Type {
  const type = binaryType(operator, left, right);
  if (type) return type;
  const advice =
    conversionAdvice(left, right) || (operator === '%' && !isInteger(left) ? '; for floats, use mod()' : '');
  return fail(token, `"${token.text}" does not work on ${left.name} and ${right.name}${advice}`);
}

function checkBinary(context: CheckContext, position: Token, left: Expression, right: Expression): Expression {
  const operator = position.text as BinaryOperator;
  const type = resultType(position, operator, left.type, right.type);
  checkWholeValue(context, left.type, 'compare', position);
  return { kind: 'binary', operator, left, right, type, constant: left.constant && right.constant, position };
}

function checkAssignment(context: CheckContext, position: Token, target: Expression, value: Expression): Expression {
  checkWrite(context, target);
  const { type } = target;
  checkWholeValue(context, type, 'assign', position);
  const operator = (position.text.slice(0, -1) || undefined) as ArithmeticOperator | undefined;
  const result = operator ? resultType(position, operator, type, value.type) : value.type;
  if (!sameType(result, type) || !isData(type)) {
    fail(position, `cannot assign ${result.name} to ${type.name}${conversionAdvice(type, result)}`);
  }
  return { kind: 'assign', operator, target, value, type, constant: false, position };
}

function checkIndex(context: CheckContext, position: Token, base: Expression, index: Expression): Expression {
  const [type, length] = elementsOf(base.type) ?? fail(position, `${base.type.name} cannot be indexed`);
  expectInteger(index, 'an index');
  context.portability?.checkMinimalIndex(context, base, index);
  const isEs300 = context.dialect.version === 300;
  if (isEs300 && containsSampler(type)) expectConstant(index, 'an index into samplers');
  if (base.kind === 'variable' && base.variable.block?.instance) expectConstant(index, 'an index into uniform blocks');
  if (
    (isEs300 || context.rules.webgl === 2) &&
    base.kind === 'variable' &&
    base.variable.storage === 'out' &&
    base.type.kind === 'array' &&
    !base.variable.interpolation
  ) {
    expectConstant(index, 'an index into fragment outputs');
  }
  if (!index.constant) return { kind: 'index', base, index, type, constant: false, position };
  const [value] = evaluateConstant(context, index);
  if (value < 0 || value >= length)
    fail(index.position, `the index ${value} is outside ${base.type.name}, which has 0 to ${length - 1}`);
  return {
    kind: 'index',
    base,
    index: literal(index.type, value, index.position),
    type,
    constant: base.constant,
    position,
  };
}

function elementsOf(type: Type): [element: Type, length: number] | undefined {
  if (type.kind === 'array') return [type.element, type.length];
  if (type.kind === 'matrix') return [vectorOf('float', type.rows), type.columns];
  return type.kind === 'vector' ? [vectorOf(type.scalar, 1), type.rows] : undefined;
}

function checkMember(position: Token, base: Expression): Expression {
  const { text } = position;
  const { type, constant } = base;
  if (type.kind === 'struct') {
    const field = fieldIndex(type, text);
    if (field === undefined) {
      fail(position, `${type.name} has no field "${text}" (it has: ${type.fields.map(({ name }) => name).join(', ')})`);
    }
    return { kind: 'field', base, field, type: type.fields[field].type, constant, position };
  }
  if (type.kind !== 'vector')
    fail(position, `${type.name} has no ".${text}": only structs and vectors have named parts`);
  const sets = ['xyzw', 'rgba', 'stpq'].map((letters) => letters.slice(0, type.rows));
  const letters = sets.find((set) => set.includes(text[0])) ?? '';
  const components = Array.from(text, (letter) => letters.indexOf(letter));
  if (components.length > 4 || components.includes(-1)) {
    fail(position, `${type.name} has no ".${text}": a swizzle is up to four letters from one of ${sets.join(', ')}`);
  }
  return { kind: 'swizzle', base, components, type: vectorOf(type.scalar, components.length), constant, position };
}

function checkLength(context: CheckContext, position: Token, node: syntax.Expression): Expression {
  const { sideEffects } = context;
  const array = checkExpression(context, node);
  if (array.type.kind !== 'array') fail(position, `only arrays have .length(), and this is ${array.type.name}`);
  checkWholeValue(context, array.type, 'take the length of', position);
  const length = literal(INT, array.type.length, position);
  return context.sideEffects === sideEffects ? length : sequence(array, length, position);
}
