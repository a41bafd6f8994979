// The parser: tokens in, the shader's global declarations out. It is recursive descent, and needs no symbol table.

import type { Cursor } from '../preprocess/cursor.js';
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
import { isIdentifier, parseIdentifier } from './words.js';

export function parse(cursor: Cursor): Declaration[] {
  const declarations: Declaration[] = [];
  while (!cursor.done) {
    // The grammar has no empty declaration, but a stray semicolon after a function is common and means nothing.
    if (!cursor.accept(';')) declarations.push(parseDeclaration(cursor));
  }
  return declarations;
}

function parseDeclaration(cursor: Cursor): Declaration {
  const token = cursor.peek();
  if (cursor.accept('precision')) return parseDefaultPrecision(cursor);
  if (isIdentifier(cursor.peek(1)) && cursor.accept('invariant')) {
    const names = [parseIdentifier(cursor)];
    while (cursor.accept(',')) names.push(parseIdentifier(cursor));
    cursor.expect(';');
    return { kind: 'invariant', token, names };
  }
  const qualifiers = parseQualifiers(cursor);
  if (qualifiers.layout && cursor.accept(';')) return { kind: 'defaultLayout', token, qualifiers };
  if (cursor.peek(1).text === '{' && isIdentifier(cursor.peek())) return parseUniformBlock(cursor, qualifiers);
  const type = parseType(cursor);
  return cursor.peek(1).text === '('
    ? parseFunction(cursor, qualifiers, type)
    : parseVariables(cursor, qualifiers, type);
}

function parseUniformBlock(cursor: Cursor, qualifiers: Qualifiers): BlockDeclaration {
  const token = cursor.next();
  const members = parseMembers(cursor);
  const instance = cursor.at(';') ? undefined : { name: parseIdentifier(cursor), array: parseDimension(cursor) };
  cursor.expect(';');
  return { kind: 'uniformBlock', token, qualifiers, members, instance };
}

function parseFunction(cursor: Cursor, qualifiers: Qualifiers, returnType: TypeSpecifier): FunctionDeclaration {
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

function parseParameter(cursor: Cursor): Parameter {
  const qualifiers = parseQualifiers(cursor);
  const type = parseType(cursor);
  if (cursor.peek().kind !== 'name') return { qualifiers, type };
  return { qualifiers, type, name: parseIdentifier(cursor), array: parseDimension(cursor) };
}
