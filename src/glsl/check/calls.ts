// Calls of constructors, of the shader's functions and of built-in ones.

import { findBuiltin, isBuiltinName } from '../builtins/index.js';
import { limitParameters, TEXEL_OFFSETS } from '../limits.js';
import { evaluateConstant } from '../lower/constant.js';
import type * as syntax from '../parse/syntax.js';
import type { Token } from '../preprocess/lexer.js';
import { fail } from '../source.js';
import { type BasicType, isBasic, sameType, type Type } from '../types.js';
import type { CheckContext } from './context.js';
import { checkExpression, checkWrite, expectConstant, expectType } from './expressions.js';
import { isData } from './operators.js';
import { adviceFor } from './predeclared.js';
import { checkWholeValue, findType, withDimension } from './specifiers.js';
import type { Expression, UserFunction } from './tree.js';

/** The types of arguments or parameters: `vec3, float`. */
export function typeList(items: { type: Type }[]): string {
  return items.map(({ type }) => type.name).join(', ');
}

export function checkCall(
  context: CheckContext,
  name: Token,
  array: syntax.ArraySuffix | undefined,
  nodes: syntax.Expression[],
): Expression {
  const args = nodes.map((node) => checkExpression(context, node));
  const meaning = context.scopes.find(name.text);
  if (array || meaning?.kind === 'struct' || context.dialect.types.has(name.text)) {
    const type = withDimension(context, findType(context, name), array, args.length);
    if (array) checkWholeValue(context, type, 'construct', name);
    return checkConstructor(name, type, args);
  }
  limitParameters(args.length, name);
  if (meaning?.kind === 'function') {
    const isOwn = meaning.overloads.has(typeList(args)) || !isBuiltinName(name.text, context);
    if (isOwn) return checkUserCall(context, name, meaning.overloads, args);
  } else if (meaning) fail(name, `"${name.text}" is a ${meaning.kind} here, not a function`);
  return checkBuiltinCall(context, name, args);
}

function checkConstructor(position: Token, type: Type, args: Expression[]): Expression {
  if (!isData(type)) fail(position, `${type.name} has no constructor`);
  if (isBasic(type)) checkComponents(position, type, args);
  if (type.kind === 'array' || type.kind === 'struct') {
    const count = type.kind === 'array' ? type.length : type.fields.length;
    if (args.length !== count) fail(position, `${type.name}() takes ${count} argument(s), not ${args.length}`);
    for (const [i, arg] of args.entries()) {
      expectType(
        arg,
        type.kind === 'array' ? type.element : type.fields[i].type,
        `argument ${i + 1} of ${type.name}()`,
      );
    }
  }
  return { kind: 'construct', args, type, constant: args.every((arg) => arg.constant), position };
}

function checkComponents(name: Token, type: BasicType, args: Expression[]): void {
  let components = 0;
  for (const arg of args) {
    if (!isBasic(arg.type)) fail(arg.position, `${type.name} cannot be made from ${arg.type.name}`);
    if (components >= type.size)
      fail(arg.position, `too many arguments: ${type.name} has only ${type.size} component(s)`);
    if (type.kind === 'matrix' && arg.type.kind === 'matrix') {
      if (args.length > 1) fail(arg.position, 'a matrix made from a matrix takes no other argument');
      return;
    }
    components += arg.type.size;
  }
  if (components !== 1 && components < type.size) {
    fail(name, `${type.name} needs ${type.size} component(s), but is given ${components}`);
  }
}

function checkUserCall(
  context: CheckContext,
  position: Token,
  overloads: Map<string, UserFunction>,
  args: Expression[],
): Expression {
  const callee = overloads.get(typeList(args));
  // A local struct may share its name with the one that the function takes.
  if (!callee?.parameters.every(({ type }, i) => sameType(type, args[i].type))) {
    fail(position, `${position.text}() takes (${[...overloads.keys()].join(') or (')}), not (${typeList(args)})`);
  }
  for (const [i, { direction }] of callee.parameters.entries()) {
    if (direction !== 'in') checkWrite(context, args[i]);
  }
  context.sideEffects++;
  context.current?.calls.push({ callee, depth: context.depth, position });
  return { kind: 'call', callee, args, type: callee.returnType, constant: false, position };
}

function checkBuiltinCall(context: CheckContext, position: Token, args: Expression[]): Expression {
  const name = position.text;
  if (!isBuiltinName(name, context))
    fail(position, `no function "${name}" is declared above this call${adviceFor(name, context)}`);
  const types = args.map((arg) => arg.type);
  const builtin = findBuiltin(name, types, context);
  if (!builtin) {
    const call = `${name}(${typeList(args)})`;
    const stage = context.stage === 'vertex' ? 'fragment' : 'vertex';
    if (findBuiltin(name, types, { ...context, stage })) fail(position, `only a ${stage} shader can call ${call}`);
    fail(position, `there is no built-in function ${call}`);
  }
  for (const i of builtin.outParameters) checkWrite(context, args[i]);
  for (const i of builtin.constantParameters) checkTexelOffset(context, args[i], `argument ${i + 1} of ${name}()`);
  const constant = builtin.foldable && args.every((arg) => arg.constant);
  return { kind: 'builtin', name, builtin, args, type: builtin.returnType, constant, position };
}

function checkTexelOffset(context: CheckContext, offset: Expression, role: string): void {
  const { least, most } = TEXEL_OFFSETS;
  const outside = evaluateConstant(context, expectConstant(offset, role)).find(
    (texels) => texels < least || texels > most,
  );
  if (outside !== undefined) fail(offset.position, `a texel offset must be from ${least} to ${most}, not ${outside}`);
}
