// Which types each operator takes and gives. Nothing is ever converted implicitly.

import { type BasicType, BOOL, isBasic, isInteger, matrixOf, sameType, type Type, vectorOf } from '../types.js';
import { containsSampler } from './structs.js';
import type { BinaryOperator } from './tree.js';

function isNumeric(type: Type): type is BasicType {
  return isBasic(type) && type.scalar !== 'bool';
}

/** Whether values of the type can be copied and compared. */
export function isData(type: Type): boolean {
  return type.kind !== 'void' && !containsSampler(type);
}

/** Every unary operator gives the type that it takes. */
export function takesUnary(operator: string, type: Type): boolean {
  return operator === '!' ? type === BOOL : operator === '~' ? isInteger(type) : isNumeric(type);
}

export function binaryType(operator: BinaryOperator, left: Type, right: Type): Type | undefined {
  if (operator === '==' || operator === '!=') return sameType(left, right) && isData(left) ? BOOL : undefined;
  if (operator === '&&' || operator === '||' || operator === '^^')
    return left === BOOL && right === BOOL ? BOOL : undefined;
  if (!isNumeric(left) || !isNumeric(right)) return undefined;
  switch (operator) {
    case '<':
    case '>':
    case '<=':
    case '>=':
      return left === right && left.kind === 'scalar' ? BOOL : undefined;
    case '<<':
    case '>>':
      return isInteger(left) && isInteger(right) && (right.size === 1 || right.size === left.size) ? left : undefined;
    case '*':
      return productType(left, right);
    case '+':
    case '-':
    case '/':
      return componentwiseType(left, right);
    default:
      return isInteger(left) ? componentwiseType(left, right) : undefined;
  }
}

function componentwiseType(left: BasicType, right: BasicType): Type | undefined {
  if (left.scalar !== right.scalar) return undefined;
  return left === right || right.kind === 'scalar' ? left : left.kind === 'scalar' ? right : undefined;
}

function productType(left: BasicType, right: BasicType): Type | undefined {
  if (left.scalar !== right.scalar) return undefined;
  if (left.kind === 'vector' && right.kind === 'matrix') {
    return left.rows === right.rows ? vectorOf('float', right.columns) : undefined;
  }
  if (left.kind !== 'matrix' || right.kind === 'scalar') return componentwiseType(left, right);
  if (left.columns !== right.rows) return undefined;
  return right.kind === 'vector' ? vectorOf('float', left.rows) : matrixOf(right.columns, left.rows);
}

/** The end of a message about two types that do not go together, if it is their scalars that differ. */
export function conversionAdvice(a: Type, b: Type): string {
  if (!isNumeric(a) || !isNumeric(b) || a.scalar === b.scalar) return '';
  const example = a.scalar === 'float' || b.scalar === 'float' ? 'float(x), or 1.0 for 1' : 'uint(x), or 1u for 1';
  return `; GLSL converts nothing by itself: write, for example, ${example}`;
}
