// The integer expressions of #if, #elif and #line, after macro expansion.

import { fail } from '../source.js';
import { type Cursor, PRECEDENCE } from './cursor.js';
import { integerValue } from './lexer.js';

const UNARY = new Map<string, (a: number) => number>([
  ['+', (a) => a],
  ['-', (a) => -a | 0],
  ['~', (a) => ~a],
  ['!', (a) => Number(!a)],
]);

const BINARY: Record<string, (a: number, b: number) => number | boolean> = {
  '||': (a, b) => a !== 0 || b !== 0,
  '&&': (a, b) => a !== 0 && b !== 0,
  '|': (a, b) => a | b,
  '^': (a, b) => a ^ b,
  '&': (a, b) => a & b,
  '==': (a, b) => a === b,
  '!=': (a, b) => a !== b,
  '<': (a, b) => a < b,
  '>': (a, b) => a > b,
  '<=': (a, b) => a <= b,
  '>=': (a, b) => a >= b,
  '<<': (a, b) => a << b,
  '>>': (a, b) => a >> b,
  '+': (a, b) => a + b,
  '-': (a, b) => a - b,
  '*': Math.imul,
  '/': (a, b) => a / b,
  '%': (a, b) => a % b,
};

/** The side of `&&` or `||` that is not needed is not `live`: it may hold undefined names, and divide by zero. */
export function evaluateInteger(cursor: Cursor, live = true, minimumPrecedence = 1): number {
  let left = cursor.nested(() => evaluateOperand(cursor, live));
  for (;;) {
    const { text } = cursor.peek();
    const precedence = PRECEDENCE.get(text) ?? 0;
    if (precedence < minimumPrecedence || !BINARY[text]) return left;
    const operator = cursor.next();
    const decided = text === (left ? '||' : '&&');
    const right = cursor.nested(() => evaluateInteger(cursor, live && !decided, precedence + 1));
    if (live && right === 0 && (text === '/' || text === '%')) fail(operator, 'division by zero');
    left = Number(BINARY[text](left, right)) | 0;
  }
}

function evaluateOperand(cursor: Cursor, live: boolean): number {
  if (cursor.accept('(')) {
    const value = evaluateInteger(cursor, live);
    cursor.expect(')');
    return value;
  }
  const token = cursor.peek();
  const unary = UNARY.get(token.text);
  if (token.kind === 'name' && live) {
    fail(token, `"${token.text}" is not a defined macro; to test for that, write defined(${token.text})`);
  }
  const value = unary || token.kind === 'name' ? 0 : (integerValue(token) ?? cursor.unexpected('an integer'));
  cursor.next();
  return unary ? unary(cursor.nested(() => evaluateOperand(cursor, live))) : value | 0;
}
