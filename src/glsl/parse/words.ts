// The words that cannot be names.

import { ES_300, NEEDS_300, type QualifierKind } from '../dialect.js';
import type { ShaderTokens } from '../preprocess/cursor.js';
import type { Token } from '../preprocess/lexer.js';
import { fail } from '../source.js';

const REPLACEMENTS = new Map([
  ['attribute', '; write "in"'],
  ['varying', '; write "out" in the vertex shader and "in" in the fragment shader'],
]);

/** The last revision of GLSL ES 3.00 freed these, but WebGL's conformance suite has not. */
const RESERVED_IN_WEBGL = /^image[12]D(?:Array)?Shadow$/;

/** Of the token so many places ahead. A reserved word is an error wherever it stands. */
export function atIdentifier(cursor: ShaderTokens, ahead = 0): boolean {
  const { dialect, rules } = cursor.language;
  const token = cursor.peek(ahead);
  const { kind, text } = token;
  if (kind !== 'name' || dialect.keywords.has(text)) return false;
  if (dialect.reservedWords.has(text) || (rules.webgl && dialect === ES_300 && RESERVED_IN_WEBGL.test(text))) {
    const advice = REPLACEMENTS.get(text) ?? (ES_300.keywords.has(text) ? NEEDS_300 : '');
    fail(token, `"${text}" is a reserved word in ${dialect.name}${advice}`);
  }
  return true;
}

export function atTypeName(cursor: ShaderTokens): boolean {
  return cursor.language.dialect.types.has(cursor.peek().text) || atIdentifier(cursor);
}

export function nextQualifier(cursor: ShaderTokens): QualifierKind | undefined {
  return cursor.language.dialect.qualifiers.get(cursor.peek().text);
}

export function parseIdentifier(cursor: ShaderTokens): Token {
  const token = cursor.peek();
  if (cursor.language.dialect.keywords.has(token.text))
    fail(token, `expected a name, but "${token.text}" is a keyword`);
  return atIdentifier(cursor) ? cursor.next() : cursor.unexpected('a name');
}
