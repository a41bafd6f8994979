// Qualifiers, types and the variables declared with them.

import { QUALIFIER_ORDER } from '../dialect.js';
import type { ShaderTokens } from '../preprocess/cursor.js';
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
import { atIdentifier, atTypeName, nextQualifier, parseIdentifier } from './words.js';

/** Whether `qualifier …`, `struct …`, `Type name` or `Type[…] name` comes next. */
export function atDeclaration(cursor: ShaderTokens): boolean {
  if (nextQualifier(cursor) || cursor.at('struct')) return true;
  if (!atTypeName(cursor)) return false;
  let ahead = 1;
  for (let depth = 0; depth > 0 || cursor.peek(ahead).text === '['; ahead++) {
    const { kind, text } = cursor.peek(ahead);
    if (kind === 'end') return false;
    if (text === '[') depth++;
    if (text === ']') depth--;
  }
  const following = cursor.peek(ahead);
  return following.kind === 'name' || (';,'.includes(following.text) && !atIdentifier(cursor));
}

export function parseQualifiers(cursor: ShaderTokens): Qualifiers {
  const qualifiers: Qualifiers = { layoutItems: [] };
  for (let kind = nextQualifier(cursor); kind; kind = nextQualifier(cursor)) {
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

function parseLayoutItems(cursor: ShaderTokens): LayoutItem[] {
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

export function parseType(cursor: ShaderTokens): TypeSpecifier {
  const token = cursor.peek();
  if (cursor.accept('struct')) {
    const name = cursor.at('{') ? undefined : parseIdentifier(cursor);
    return { token, struct: { name, members: parseMembers(cursor) }, array: parseDimension(cursor) };
  }
  if (!atTypeName(cursor)) cursor.unexpected('a type');
  return { token: cursor.next(), array: parseDimension(cursor) };
}

export function parseDimension(cursor: ShaderTokens): ArraySuffix | undefined {
  const array = parseArraySuffix(cursor);
  if (cursor.at('[')) fail(cursor.peek(), 'GLSL ES has no arrays of arrays');
  return array;
}

/** The braces of a struct or a uniform block, and what is between them. */
export function parseMembers(cursor: ShaderTokens): Variables[] {
  const members: Variables[] = [];
  cursor.expect('{');
  do {
    const qualifiers = parseQualifiers(cursor);
    if (cursor.at('struct')) fail(cursor.peek(), 'a struct cannot be defined here; define it first, on its own');
    const type = parseType(cursor);
    if (cursor.at(';') || cursor.at(',')) fail(type.token, 'this member needs a name');
    members.push(parseVariables(cursor, qualifiers, type));
  } while (!cursor.accept('}'));
  return members;
}

export function parseDeclarator(cursor: ShaderTokens): Declarator {
  const name = parseIdentifier(cursor);
  const array = parseDimension(cursor);
  return { name, array, initializer: cursor.accept('=') ? parseAssignment(cursor) : undefined };
}

/** What follows the type, with the semicolon. */
export function parseVariables(cursor: ShaderTokens, qualifiers: Qualifiers, type: TypeSpecifier): Variables {
  const declarators = cursor.at(';') || cursor.at(',') ? [] : [parseDeclarator(cursor)];
  while (cursor.accept(',')) declarators.push(parseDeclarator(cursor));
  if (cursor.at('(')) fail(cursor.peek(), 'a function can be declared only at global scope; is a "}" missing above?');
  cursor.expect(';');
  return { kind: 'variables', token: type.token, qualifiers, type, declarators };
}

/** What follows the word `precision`. */
export function parseDefaultPrecision(cursor: ShaderTokens): DefaultPrecision {
  if (nextQualifier(cursor) !== 'precision') cursor.unexpected('lowp, mediump or highp');
  const declaration: DefaultPrecision = { kind: 'precision', token: cursor.next(), type: cursor.expectName() };
  cursor.expect(';');
  return declaration;
}
