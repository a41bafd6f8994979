import type { ShaderTokens } from '../preprocess/cursor.js';
import type { Token } from '../preprocess/lexer.js';
import { fail } from '../source.js';
import {
  atDeclaration,
  parseDeclarator,
  parseDefaultPrecision,
  parseQualifiers,
  parseType,
  parseVariables,
} from './declarations.js';
import { parseExpression } from './expressions.js';
import type { Expression, Loop, Statement, Variables } from './syntax.js';

export function parseBlock(cursor: ShaderTokens): Statement[] {
  const opening = cursor.peek();
  const body: Statement[] = [];
  cursor.expect('{');
  while (!cursor.accept('}')) {
    if (cursor.done) fail(opening, 'this "{" is never closed');
    body.push(parseStatement(cursor));
  }
  return body;
}

function parseStatement(cursor: ShaderTokens): Statement {
  return cursor.nested((): Statement => {
    const token = cursor.peek();
    if (cursor.at('{')) return { kind: 'block', token, body: parseBlock(cursor) };
    if (cursor.accept('if')) {
      const condition = parseParenthesized(cursor);
      const whenTrue = parseStatement(cursor);
      return {
        kind: 'if',
        token,
        condition,
        whenTrue,
        whenFalse: cursor.accept('else') ? parseStatement(cursor) : undefined,
      };
    }
    if (cursor.accept('for') || cursor.accept('while')) return parseForOrWhile(cursor, token);
    if (cursor.accept('do')) {
      const body = parseStatement(cursor);
      cursor.expect('while');
      return endWith(';', cursor, { kind: 'loop', token, body, condition: parseParenthesized(cursor) });
    }
    if (cursor.acceptKeyword('switch'))
      return { kind: 'switch', token, selector: parseParenthesized(cursor), body: parseBlock(cursor) };
    if (cursor.acceptKeyword('case'))
      return endWith(':', cursor, { kind: 'label', token, value: parseExpression(cursor) });
    if (cursor.acceptKeyword('default')) return endWith(':', cursor, { kind: 'label', token });
    if (cursor.accept('return')) {
      return endWith(';', cursor, {
        kind: 'return',
        token,
        value: cursor.at(';') ? undefined : parseExpression(cursor),
      });
    }
    for (const kind of ['break', 'continue', 'discard'] as const) {
      if (cursor.accept(kind)) return endWith(';', cursor, { kind, token });
    }
    return cursor.accept('precision') ? parseDefaultPrecision(cursor) : parseSimpleStatement(cursor);
  });
}

/** A declaration, an expression or nothing, with its semicolon. */
function parseSimpleStatement(cursor: ShaderTokens): Statement {
  const token = cursor.peek();
  if (cursor.accept(';')) return { kind: 'block', token, body: [] };
  if (atDeclaration(cursor)) return parseVariables(cursor, parseQualifiers(cursor), parseType(cursor));
  return endWith(';', cursor, { kind: 'expression', token, expression: parseExpression(cursor) });
}

function parseForOrWhile(cursor: ShaderTokens, token: Token): Loop {
  cursor.expect('(');
  if (token.text === 'while') {
    return {
      kind: 'loop',
      token,
      condition: endWith(')', cursor, parseCondition(cursor)),
      body: parseStatement(cursor),
    };
  }
  const init = parseSimpleStatement(cursor);
  const condition = endWith(';', cursor, cursor.at(';') ? undefined : parseCondition(cursor));
  const step = endWith(')', cursor, cursor.at(')') ? undefined : parseExpression(cursor));
  return { kind: 'loop', token, init, condition, step, body: parseStatement(cursor) };
}

/** An expression, or `bool name = …`. */
function parseCondition(cursor: ShaderTokens): Expression | Variables {
  if (!atDeclaration(cursor)) return parseExpression(cursor);
  const qualifiers = parseQualifiers(cursor);
  const type = parseType(cursor);
  const declarator = parseDeclarator(cursor);
  if (!declarator.initializer) cursor.unexpected('"="');
  return { kind: 'variables', token: type.token, qualifiers, type, declarators: [declarator] };
}

function parseParenthesized(cursor: ShaderTokens): Expression {
  cursor.expect('(');
  return endWith(')', cursor, parseExpression(cursor));
}

function endWith<const T>(text: string, cursor: ShaderTokens, parsed: T): T {
  cursor.expect(text);
  return parsed;
}
