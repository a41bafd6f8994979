// Expressions, evaluated from left to right.

import type { Expression, UserFunction, Variable } from '../check/tree.js';
import { isConstant } from '../ir/builder.js';
import type { ScalarType, Value } from '../ir/types.js';
import { fail } from '../source.js';
import { FLOAT, type StructType, type Type } from '../types.js';
import type { LoweringContext } from './context.js';
import { binaryOperation, construct, type TypedValues, unaryOperation } from './operators.js';
import { fieldOffset, irType, scalarsOf } from './scalars.js';
import { inline } from './statement.js';
import { choose, type Place, read, type Storage, valueStorage, whole, write } from './storage.js';
import { trace } from './trace.js';

type Of<Kind> = Extract<Expression, { kind: Kind }>;

export function lowerExpression(context: LoweringContext, expression: Expression): Value[] {
  context.enter(expression.position);
  const values = compute(context, expression);
  context.leave();
  return values;
}

function operand(context: LoweringContext, expression: Expression): TypedValues {
  return { type: expression.type, values: lowerExpression(context, expression) };
}

function compute(context: LoweringContext, node: Expression): Value[] {
  const { m, build } = context;
  switch (node.kind) {
    case 'literal':
      return [build.constant(irType(scalarsOf(node.type)[0]), node.value)];
    case 'variable':
    case 'index':
    case 'field':
    case 'swizzle':
      return read(context, locate(context, node), node.type);
    case 'unary':
      return lowerExpression(context, node.operand).map((x) => unaryOperation(m, node.operator, x));
    case 'binary': {
      const left = operand(context, node.left);
      const right = (): Value[] => lowerExpression(context, node.right);
      if (node.operator === '&&') return pick(context, node.type, left.values[0], right, () => [build.bool(false)]);
      if (node.operator === '||') return pick(context, node.type, left.values[0], () => [build.bool(true)], right);
      return binaryOperation(m, node.operator, left, operand(context, node.right));
    }
    case 'assign':
      return assign(context, node);
    case 'update':
      return update(context, node);
    case 'conditional':
      return pick(
        context,
        node.type,
        lowerExpression(context, node.condition)[0],
        () => lowerExpression(context, node.whenTrue),
        () => lowerExpression(context, node.whenFalse),
      );
    case 'sequence':
      lowerExpression(context, node.left);
      return lowerExpression(context, node.right);
    case 'construct':
      return construct(
        m,
        node.type,
        node.args.map((arg) => operand(context, arg)),
      );
    case 'call':
      return call(context, node.callee, node.args);
    case 'builtin':
      return callBuiltin(context, node);
  }
}

/** Evaluates only the side that the condition picks, as far as the shader can tell. */
function pick(
  context: LoweringContext,
  type: Type,
  condition: Value,
  ifTrue: () => Value[],
  ifFalse: () => Value[],
): Value[] {
  const { flow } = context;
  const result = context.zeros(type).map((zero) => flow.cell(zero));
  const assigning = (side: () => Value[]) => (): void => {
    for (const [i, value] of side().entries()) flow.assign(result[i], value);
  };
  flow.branch(condition, assigning(ifTrue), assigning(ifFalse));
  return result.map((cell) => cell.value);
}

function assign(context: LoweringContext, { operator, target, value, type }: Of<'assign'>): Value[] {
  const place = locate(context, target);
  const right = operand(context, value);
  const values = operator
    ? binaryOperation(context.m, operator, { type, values: read(context, place, type) }, right)
    : right.values;
  write(context, place, values);
  trace(context, target.position, target, values);
  return values;
}

function update(context: LoweringContext, { operator, prefix, target, type }: Of<'update'>): Value[] {
  const place = locate(context, target);
  const before = read(context, place, type);
  const one = { type: FLOAT, values: [context.build.constant(before[0].type as ScalarType, 1)] };
  const after = binaryOperation(context.m, operator, { type, values: before }, one);
  write(context, place, after);
  trace(context, target.position, target, after);
  return prefix ? after : before;
}

/** Arguments are copied in once all are evaluated, and copied out after the call. */
function call(context: LoweringContext, callee: UserFunction, args: Expression[]): Value[] {
  const passed = callee.parameters.map((parameter, i) => {
    const place = locate(context, args[i]);
    const values = parameter.direction === 'out' ? undefined : read(context, place, parameter.type);
    return { parameter, arg: args[i], place, values };
  });
  for (const { parameter, values } of passed) {
    context.declare(parameter, values);
    if (values) trace(context, parameter.position, parameter, values);
  }
  const result = inline(context, callee);
  for (const { parameter, arg, place } of passed) {
    if (!parameter.direction?.endsWith('out')) continue;
    const values = readVariable(context, parameter);
    write(context, place, values);
    trace(context, arg.position, arg, values);
  }
  return result;
}

function callBuiltin(context: LoweringContext, { builtin, args, type }: Of<'builtin'>): Value[] {
  const outputs: { place: Place; arg: Expression }[] = [];
  const inputs = args.map((arg, i) => {
    if (builtin.outParameters.includes(i)) {
      outputs.push({ place: locate(context, arg), arg });
      return [];
    }
    return lowerExpression(context, arg);
  });
  const withSampler = (choices: number[]): Value[] => {
    const index = context.build.int(choices[0]);
    const lookUp = () => builtin.lower(context.m, inputs.with(0, [index]));
    if (choices.length === 1) return lookUp();
    const half = choices.length >> 1;
    context.spend(choices.length);
    const inFirstHalf = context.m.intOp('ilt', inputs[0][0], choices[half]);
    return pick(
      context,
      type,
      inFirstHalf,
      () => withSampler(choices.slice(0, half)),
      () => withSampler(choices.slice(half)),
    );
  };
  const results =
    args[0].type.kind === 'sampler' && !isConstant(inputs[0][0])
      ? withSampler(
          context.samplerChoices.get(inputs[0][0]) ?? fail(args[0].position, 'a sampler must be chosen by constants'),
        )
      : builtin.lower(context.m, inputs);
  for (const { place, arg } of outputs) {
    const values = results.splice(type.size, arg.type.size);
    write(context, place, values);
    trace(context, arg.position, arg, values);
  }
  return results;
}

function storageOf({ variables, build }: LoweringContext, variable: Variable): Storage {
  const { value } = variable;
  if (value) return { read: (offset, type) => build.constant(type, value[offset]) };
  return variables.get(variable) as Storage;
}

export function readVariable(context: LoweringContext, variable: Variable): Value[] {
  return read(context, whole(storageOf(context, variable)), variable.type);
}

/** Where an expression's value is. Anything but a part of a variable is computed into a temporary. */
function locate(context: LoweringContext, node: Expression): Place {
  if (node.kind === 'variable') return whole(storageOf(context, node.variable));
  if (!('base' in node)) return whole(valueStorage(lowerExpression(context, node)));
  context.enter(node.position);
  const place = locate(context, node.base);
  if (node.kind === 'field') place.offset += fieldOffset(node.base.type as StructType, node.field);
  if (node.kind === 'swizzle') place.components = node.components.map((i) => place.components?.[i] ?? i);
  if (node.kind === 'index') subscript(context, place, node);
  context.leave();
  return place;
}

/** Narrows a place to one element. An index out of range picks the nearest element. */
function subscript(context: LoweringContext, place: Place, node: Of<'index'>): void {
  const { m, build } = context;
  const stride = node.type.size;
  let length = node.base.type.size / stride;
  const [given] = lowerExpression(context, node.index);
  let index =
    node.index.type.name === 'uint'
      ? m.intOp('umin', given, length - 1)
      : m.intOp('imin', m.intOp('imax', given, 0), length - 1);
  if (place.components) {
    const components = place.components.map((component) => build.int(component));
    index = choose(context, index, components);
    length = Math.max(...place.components) + 1;
    place.components = undefined;
  }
  if (isConstant(index)) place.offset += index.immediate * stride;
  else place.subscripts.push({ index, length, stride });
}
