// The parser: tokens in, the shader's global declarations out. It is recursive descent, and needs no symbol table.

import { NEEDS_300 } from '../dialect.js';
import type { ShaderTokens } from '../preprocess/cursor.js';
import { fail } from '../source.js';
import {
  parseDefaultPrecision,
  parseDimension,
  parseMembers,
  parseQualifiers,
  parseType,
  parseVariables,
} from './declarations.js';
import { parseBlock } from './statements.js';
import type {
  BlockDeclaration,
  Declaration,
  FunctionDeclaration,
  Parameter,
  Qualifiers,
  TypeSpecifier,
} from './syntax.js';
import { atIdentifier, nextQualifier, parseIdentifier } from './words.js';

export function parse(cursor: ShaderTokens): Declaration[] {
  const declarations: Declaration[] = [];
  while (!cursor.done) {
    // The grammar has no empty declaration, but a stray semicolon after a function is common and means nothing.
    if (!cursor.accept(';')) declarations.push(parseDeclaration(cursor));
  }
  return declarations;
}

function parseDeclaration(cursor: ShaderTokens): Declaration {
  const token = cursor.peek();
  if (cursor.accept('precision')) return parseDefaultPrecision(cursor);
  if (cursor.at('invariant') && atIdentifier(cursor, 1) && cursor.accept('invariant')) {
    const names = [parseIdentifier(cursor)];
    while (cursor.accept(',')) names.push(parseIdentifier(cursor));
    cursor.expect(';');
    return { kind: 'invariant', token, names };
  }
  if (token.text === 'layout' && !nextQualifier(cursor) && cursor.peek(1).text === '(')
    fail(token, `there is no "layout"${NEEDS_300}`);
  const qualifiers = parseQualifiers(cursor);
  if (qualifiers.layout && cursor.accept(';')) return { kind: 'defaultLayout', token, qualifiers };
  if (cursor.peek(1).text === '{' && atIdentifier(cursor)) return parseUniformBlock(cursor, qualifiers);
  const type = parseType(cursor);
  return cursor.peek(1).text === '('
    ? parseFunction(cursor, qualifiers, type)
    : parseVariables(cursor, qualifiers, type);
}

function parseUniformBlock(cursor: ShaderTokens, qualifiers: Qualifiers): BlockDeclaration {
  const token = cursor.next();
  if (cursor.language.dialect.version === 100) fail(token, `there are no uniform blocks${NEEDS_300}`);
  const members = parseMembers(cursor);
  const instance = cursor.at(';') ? undefined : { name: parseIdentifier(cursor), array: parseDimension(cursor) };
  cursor.expect(';');
  return { kind: 'uniformBlock', token, qualifiers, members, instance };
}

function parseFunction(cursor: ShaderTokens, qualifiers: Qualifiers, returnType: TypeSpecifier): FunctionDeclaration {
  const token = parseIdentifier(cursor);
  const parameters: Parameter[] = [];
  cursor.expect('(');
  if (cursor.peek(1).text === ')') cursor.accept('void');
  if (!cursor.at(')')) {
    do parameters.push(parseParameter(cursor));
    while (cursor.accept(','));
  }
  cursor.expect(')');
  const body = cursor.accept(';') ? undefined : parseBlock(cursor);
  return { kind: 'function', token, qualifiers, returnType, parameters, body };
}

function parseParameter(cursor: ShaderTokens): Parameter {
  const qualifiers = parseQualifiers(cursor);
  const type = parseType(cursor);
  if (cursor.peek().kind !== 'name') return { qualifiers, type };
  return { qualifiers, type, name: parseIdentifier(cursor), array: parseDimension(cursor) };
}
