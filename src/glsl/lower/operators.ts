// Operators and constructors, on operands that are already lowered.

import { compare, typed } from '../builtins/common.js';
import { columnsOf, transpose } from '../builtins/geometric.js';
import { zip } from '../builtins/signature.js';
import type { ArithmeticOperator, BinaryOperator, UnaryOperator } from '../check/tree.js';
import type { Maths } from '../ir/maths.js';
import type { ArithmeticOp, Value } from '../ir/types.js';
import { type BasicType, isBasic, type Scalar, type Type } from '../types.js';

export interface TypedValues {
  type: Type;
  values: Value[];
}

export function unaryOperation(m: Maths, operator: UnaryOperator, x: Value): Value {
  if (operator === '-') return x.type === 'float' ? m.op('neg', x) : m.intOp('isub', 0, x);
  if (operator === '~') return m.intOp('ixor', x, -1);
  return operator === '!' ? m.op('not', x) : x;
}

function arithmeticOp(operator: ArithmeticOperator, scalar: Scalar): ArithmeticOp {
  switch (operator) {
    case '+':
      return scalar === 'float' ? 'add' : 'iadd';
    case '-':
      return scalar === 'float' ? 'sub' : 'isub';
    case '*':
      return scalar === 'float' ? 'mul' : 'imul';
    case '/':
      return typed('div', scalar);
    case '%':
      return scalar === 'int' ? 'irem' : 'urem';
    case '<<':
      return 'shl';
    case '>>':
      return scalar === 'int' ? 'ishr' : 'ushr';
    case '&':
      return 'iand';
    case '|':
      return 'ior';
    case '^':
      return 'ixor';
  }
}

/** A vector on the left is a row, and on the right a column. */
function matrixProduct(m: Maths, left: TypedValues, right: TypedValues): Value[] {
  const inner = (right.type as BasicType).rows;
  const rows = transpose(columnsOf(left.values, left.values.length / inner));
  return columnsOf(right.values, inner).flatMap((column) => rows.map((row) => m.dot(row, column)));
}

export function binaryOperation(
  m: Maths,
  operator: Exclude<BinaryOperator, '&&' | '||'>,
  left: TypedValues,
  right: TypedValues,
): Value[] {
  const { scalar } = left.type as BasicType;
  const operands = [left.values, right.values];
  switch (operator) {
    case '^^':
      return zip(operands, (a, b) => m.op('xor', a, b));
    case '<':
    case '<=':
    case '>':
    case '>=':
    case '==':
    case '!=': {
      const each = zip(operands, (a, b) => compare(m, operator, scalar, a, b));
      return [m.reduce(operator === '!=' ? 'or' : 'and', each)];
    }
  }
  const kinds = [left.type.kind, right.type.kind];
  if (operator === '*' && kinds.includes('matrix') && !kinds.includes('scalar')) return matrixProduct(m, left, right);
  const op = arithmeticOp(operator, scalar);
  return zip(operands, (a, b) => m.op(op, a, b));
}

function convert(m: Maths, x: Value, from: Scalar, to: Scalar): Value {
  if (from === to) return x;
  if (from === 'bool') return to === 'float' ? m.select(x, 1, 0) : m.intOp('select', x, 1, 0);
  if (to === 'bool') return from === 'float' ? m.op('ne', x, 0) : m.intOp('ine', x, 0);
  if (from === 'float') return m.op(to === 'int' ? 'floatToInt' : 'floatToUint', x);
  return to === 'float' ? m.op(from === 'int' ? 'intToFloat' : 'uintToFloat', x) : x;
}

export function construct(m: Maths, type: Type, args: TypedValues[]): Value[] {
  if (!isBasic(type)) return args.flatMap((arg) => arg.values);
  const given: Value[] = [];
  for (const arg of args) {
    for (const x of arg.values) given.push(convert(m, x, (arg.type as BasicType).scalar, type.scalar));
  }
  const source = args[0].type as BasicType;
  const fromOneMatrix = type.kind === 'matrix' && source.kind === 'matrix' && args.length === 1;
  if (given.length > 1 && !fromOneMatrix) return given.slice(0, type.size);
  if (type.kind !== 'matrix') return Array(type.size).fill(given[0]);

  // A scalar fills the diagonal; a matrix is copied over the identity.
  const diagonal = fromOneMatrix ? m.build.float(1) : given[0];
  return Array.from({ length: type.size }, (_, i) => {
    const [column, row] = [Math.floor(i / type.rows), i % type.rows];
    if (column < source.columns && row < source.rows) return given[column * source.rows + row];
    return column === row ? diagonal : m.build.float(0);
  });
}
