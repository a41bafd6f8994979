// The words that cannot be names.

import type { Cursor } from '../preprocess/cursor.js';
import type { Token } from '../preprocess/lexer.js';
import { fail } from '../source.js';
import { BUILTIN_TYPES } from '../types.js';
import type { Qualifiers } from './syntax.js';

export type QualifierKind = Exclude<keyof Qualifiers, 'layoutItems'>;

/** In the order in which they must be written. */
export const QUALIFIERS = new Map<string, QualifierKind>([
  ['invariant', 'invariant'],
  ['smooth', 'interpolation'],
  ['flat', 'interpolation'],
  ['layout', 'layout'],
  ['const', 'const'],
  ['centroid', 'centroid'],
  ['in', 'storage'],
  ['out', 'storage'],
  ['inout', 'storage'],
  ['uniform', 'storage'],
  ['lowp', 'precision'],
  ['mediump', 'precision'],
  ['highp', 'precision'],
]);

export const QUALIFIER_ORDER = [...new Set(QUALIFIERS.values())];

const KEYWORDS = new Set([
  ...'break continue do for while switch case default if else true false discard return precision struct'.split(' '),
  ...QUALIFIERS.keys(),
  ...BUILTIN_TYPES.keys(),
]);

const RESERVED = new Set(
  `attribute varying coherent volatile restrict readonly writeonly resource atomic_uint noperspective patch sample
  subroutine common partition active asm class union enum typedef template this goto inline noinline public static
  extern external interface long short double half fixed unsigned superp input output filter sizeof cast namespace
  using sampler1DShadow sampler1DArrayShadow sampler2DRectShadow sampler3DRect`.split(/\s+/),
);
const RESERVED_TYPES =
  /^(?:[hdf]vec[234]|[iu]?image(?:[123]D|Cube|[12]DArray|Buffer)|[iu]?sampler(?:1D|1DArray|2DRect|Buffer|2DMS|2DMSArray))$/;

const REPLACEMENTS = new Map([
  ['attribute', '; write "in"'],
  ['varying', '; write "out" in the vertex shader and "in" in the fragment shader'],
]);

/** A reserved word is an error wherever it stands. */
export function isIdentifier(token: Token): boolean {
  const { kind, text } = token;
  if (kind !== 'name' || KEYWORDS.has(text)) return false;
  if (RESERVED.has(text) || RESERVED_TYPES.test(text)) {
    fail(token, `"${text}" is a reserved word in GLSL ES 3.00${REPLACEMENTS.get(text) ?? ''}`);
  }
  return true;
}

export function mayNameType(token: Token): boolean {
  return BUILTIN_TYPES.has(token.text) || isIdentifier(token);
}

export function parseIdentifier(cursor: Cursor): Token {
  const token = cursor.peek();
  if (KEYWORDS.has(token.text)) fail(token, `expected a name, but "${token.text}" is a keyword`);
  return isIdentifier(token) ? cursor.next() : cursor.unexpected('a name');
}
