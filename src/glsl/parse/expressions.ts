// Expressions, by precedence climbing.

import { type Dialect, NEEDS_300 } from '../dialect.js';
import { PRECEDENCE, type ShaderTokens } from '../preprocess/cursor.js';
import { integerValue, type Token } from '../preprocess/lexer.js';
import { fail } from '../source.js';
import { BOOL, FLOAT, INT, UINT } from '../types.js';
import type { ArraySuffix, Expression } from './syntax.js';
import { atTypeName, parseIdentifier } from './words.js';

const ASSIGNMENTS = new Set(['=', '+=', '-=', '*=', '/=', '%=', '<<=', '>>=', '&=', '|=', '^=']);
const PREFIXES = new Set(['+', '-', '!', '~', '++', '--']);
const FLOAT_LITERAL = /^((?:\d+\.\d*|\.\d+)(?:e[+-]?\d+)?|\d+e[+-]?\d+)f?$/i;

export function parseExpression(cursor: ShaderTokens): Expression {
  let left = parseAssignment(cursor);
  while (cursor.at(',')) left = { kind: 'sequence', token: cursor.next(), left, right: parseAssignment(cursor) };
  return left;
}

/** An expression with no comma outside brackets. */
export function parseAssignment(cursor: ShaderTokens): Expression {
  return cursor.nested(() => {
    const left = parseBinary(cursor, 1);
    const token = cursor.peek();
    if (cursor.accept('?')) {
      const whenTrue = parseExpression(cursor);
      cursor.expect(':');
      return { kind: 'conditional', token, condition: left, whenTrue, whenFalse: parseAssignment(cursor) };
    }
    if (!ASSIGNMENTS.has(token.text)) return left;
    return { kind: 'assign', token: cursor.next(), left, right: parseAssignment(cursor) };
  });
}

export function parseArraySuffix(cursor: ShaderTokens): ArraySuffix | undefined {
  const token = cursor.peek();
  if (!cursor.accept('[')) return undefined;
  const size = cursor.at(']') ? undefined : parseExpression(cursor);
  cursor.expect(']');
  return { token, size };
}

function parseBinary(cursor: ShaderTokens, minimumPrecedence: number): Expression {
  let left = parseUnary(cursor);
  for (;;) {
    const precedence = PRECEDENCE.get(cursor.peek().text) ?? 0;
    if (precedence < minimumPrecedence) return left;
    const token = cursor.next();
    left = { kind: 'binary', token, left, right: cursor.nested(() => parseBinary(cursor, precedence + 1)) };
  }
}

function parseUnary(cursor: ShaderTokens): Expression {
  if (PREFIXES.has(cursor.peek().text)) {
    return { kind: 'prefix', token: cursor.next(), operand: cursor.nested(() => parseUnary(cursor)) };
  }
  let base = parsePrimary(cursor);
  for (;;) {
    const token = cursor.peek();
    if (cursor.accept('[')) {
      base = { kind: 'index', token, base, index: parseExpression(cursor) };
      cursor.expect(']');
    } else if (cursor.accept('.')) {
      const name = parseIdentifier(cursor);
      const isLength = name.text === 'length' && cursor.accept('(');
      if (isLength) cursor.expect(')');
      base = { kind: isLength ? 'length' : 'member', token: name, base };
    } else if (cursor.accept('++') || cursor.accept('--')) {
      base = { kind: 'postfix', token, operand: base };
    } else {
      return base;
    }
  }
}

function parsePrimary(cursor: ShaderTokens): Expression {
  const token = cursor.peek();
  if (token.kind === 'number') return parseNumber(cursor.next(), cursor.language.dialect);
  if (cursor.accept('true') || cursor.accept('false')) {
    return { kind: 'literal', token, type: BOOL, value: Number(token.text === 'true') };
  }
  if (cursor.accept('(')) {
    const inner = parseExpression(cursor);
    cursor.expect(')');
    return inner;
  }
  if (!atTypeName(cursor)) cursor.unexpected('an expression');
  cursor.next();
  // Only what follows tells the constructor `S[2](…)` from the element `s[2]`.
  const array = parseArraySuffix(cursor);
  if (cursor.accept('(')) return { kind: 'call', token, array, args: parseArguments(cursor) };
  if (cursor.language.dialect.types.has(token.text))
    fail(token, `"${token.text}" is a type; to make a value, write ${token.text}(…)`);
  const name: Expression = { kind: 'name', token };
  if (!array) return name;
  return { kind: 'index', token: array.token, base: name, index: array.size ?? fail(array.token, 'expected an index') };
}

function parseArguments(cursor: ShaderTokens): Expression[] {
  const args: Expression[] = [];
  if (!cursor.accept('void') && !cursor.at(')')) {
    do args.push(parseAssignment(cursor));
    while (cursor.accept(','));
  }
  cursor.expect(')');
  return args;
}

function parseNumber(token: Token, dialect: Dialect): Expression {
  if (!dialect.numberSuffixes && /u$|^[^x]*f$/i.test(token.text))
    fail(token, `a number has no suffix in ${dialect.name}${NEEDS_300}`);
  const integer = integerValue(token);
  if (integer !== undefined) {
    const unsigned = /u$/i.test(token.text);
    return { kind: 'literal', token, type: unsigned ? UINT : INT, value: unsigned ? integer : integer | 0 };
  }
  const [, digits] = FLOAT_LITERAL.exec(token.text) ?? fail(token, `"${token.text}" is not a valid number`);
  return { kind: 'literal', token, type: FLOAT, value: Math.fround(Number(digits)) };
}
