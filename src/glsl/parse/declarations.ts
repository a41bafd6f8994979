// Qualifiers, types and the variables declared with them.

import type { Cursor } from '../preprocess/cursor.js';
import { integerValue } from '../preprocess/lexer.js';
import { fail } from '../source.js';
import { parseArraySuffix, parseAssignment } from './expressions.js';
import type {
  ArraySuffix,
  Declarator,
  DefaultPrecision,
  LayoutItem,
  Qualifiers,
  TypeSpecifier,
  Variables,
} from './syntax.js';
import { isIdentifier, mayNameType, parseIdentifier, QUALIFIER_ORDER, QUALIFIERS } from './words.js';

/** Whether `qualifier …`, `struct …`, `Type name` or `Type[…] name` comes next. */
export function atDeclaration(cursor: Cursor): boolean {
  const first = cursor.peek();
  if (QUALIFIERS.has(first.text) || first.text === 'struct') return true;
  if (!mayNameType(first)) return false;
  let ahead = 1;
  for (let depth = 0; depth > 0 || cursor.peek(ahead).text === '['; ahead++) {
    const { kind, text } = cursor.peek(ahead);
    if (kind === 'end') return false;
    if (text === '[') depth++;
    if (text === ']') depth--;
  }
  const following = cursor.peek(ahead);
  return following.kind === 'name' || (';,'.includes(following.text) && !isIdentifier(first));
}

export function parseQualifiers(cursor: Cursor): Qualifiers {
  const qualifiers: Qualifiers = { layoutItems: [] };
  for (let kind = QUALIFIERS.get(cursor.peek().text); kind; kind = QUALIFIERS.get(cursor.peek().text)) {
    const token = cursor.next();
    for (const later of QUALIFIER_ORDER.slice(QUALIFIER_ORDER.indexOf(kind))) {
      const other = qualifiers[later];
      if (other)
        fail(
          token,
          `"${token.text}" ${later === kind ? 'cannot be combined with' : 'must come before'} "${other.text}"`,
        );
    }
    qualifiers[kind] = token;
    if (kind === 'layout') qualifiers.layoutItems = parseLayoutItems(cursor);
  }
  return qualifiers;
}

function parseLayoutItems(cursor: Cursor): LayoutItem[] {
  const items: LayoutItem[] = [];
  cursor.expect('(');
  do {
    const item: LayoutItem = { name: cursor.expectName() };
    if (cursor.accept('=')) {
      item.value = integerValue(cursor.peek()) ?? cursor.unexpected('an integer');
      cursor.next();
    }
    items.push(item);
  } while (cursor.accept(','));
  cursor.expect(')');
  return items;
}

export function parseType(cursor: Cursor): TypeSpecifier {
  const token = cursor.peek();
  if (cursor.accept('struct')) {
    const name = cursor.at('{') ? undefined : parseIdentifier(cursor);
    return { token, struct: { name, members: parseMembers(cursor) }, array: parseDimension(cursor) };
  }
  if (!mayNameType(token)) cursor.unexpected('a type');
  return { token: cursor.next(), array: parseDimension(cursor) };
}

export function parseDimension(cursor: Cursor): ArraySuffix | undefined {
  const array = parseArraySuffix(cursor);
  if (cursor.at('[')) fail(cursor.peek(), 'GLSL ES 3.00 has no arrays of arrays');
  return array;
}

/** The braces of a struct or a uniform block, and what is between them. */
export function parseMembers(cursor: Cursor): Variables[] {
  const members: Variables[] = [];
  cursor.expect('{');
  do {
    const qualifiers = parseQualifiers(cursor);
    if (cursor.at('struct')) fail(cursor.peek(), 'a struct cannot be defined here; define it first, on its own');
    const member = parseVariables(cursor, qualifiers, parseType(cursor));
    if (member.declarators.length === 0) fail(member.token, 'this member needs a name');
    members.push(member);
  } while (!cursor.accept('}'));
  return members;
}

export function parseDeclarator(cursor: Cursor): Declarator {
  const name = parseIdentifier(cursor);
  const array = parseDimension(cursor);
  return { name, array, initializer: cursor.accept('=') ? parseAssignment(cursor) : undefined };
}

/** What follows the type, with the semicolon. */
export function parseVariables(cursor: Cursor, qualifiers: Qualifiers, type: TypeSpecifier): Variables {
  const declarators = cursor.at(';') || cursor.at(',') ? [] : [parseDeclarator(cursor)];
  while (cursor.accept(',')) declarators.push(parseDeclarator(cursor));
  if (cursor.at('(')) fail(cursor.peek(), 'a function can be declared only at global scope; is a "}" missing above?');
  cursor.expect(';');
  return { kind: 'variables', token: type.token, qualifiers, type, declarators };
}

/** What follows the word `precision`. */
export function parseDefaultPrecision(cursor: Cursor): DefaultPrecision {
  if (QUALIFIERS.get(cursor.peek().text) !== 'precision') cursor.unexpected('lowp, mediump or highp');
  const declaration: DefaultPrecision = { kind: 'precision', token: cursor.next(), type: cursor.expectName() };
  cursor.expect(';');
  return declaration;
}
