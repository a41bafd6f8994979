// From types and qualifiers as written to types: structs, array sizes and precision.

import { NEEDS_300, QUALIFIER_ORDER, type QualifierKind } from '../dialect.js';
import { SHADER_LIMITS } from '../limits.js';
import { evaluateConstant } from '../lower/constant.js';
import type * as syntax from '../parse/syntax.js';
import type { Token } from '../preprocess/lexer.js';
import { fail, type Position } from '../source.js';
import { elementOf, type Field, isBasic, type Precision, type Type } from '../types.js';
import type { CheckContext } from './context.js';
import { checkExpression, expectConstant, expectInteger } from './expressions.js';
import { adviceFor } from './predeclared.js';
import { containsArray, makeArray, makeStruct } from './structs.js';

/** `subject` names what is declared: "a parameter". Precision is judged by the type instead. */
export function allowQualifiers(qualifiers: syntax.Qualifiers, allowed: QualifierKind[], subject: string): void {
  for (const kind of QUALIFIER_ORDER) {
    const token = qualifiers[kind];
    if (token && kind !== 'precision' && !allowed.includes(kind)) rejectQualifier(token, subject);
  }
}

export function rejectQualifier(token: Token, subject: string): never {
  return fail(token, `"${token.text}" is not allowed on ${subject}`);
}

export function findType(context: CheckContext, name: Token): Type {
  const meaning = context.scopes.find(name.text);
  if (meaning?.kind === 'struct') return meaning.type;
  return (
    context.dialect.types.get(name.text) ?? fail(name, `"${name.text}" is not a type${adviceFor(name.text, context)}`)
  );
}

/** The type without its brackets. A struct that it defines comes into scope. */
export function checkElementType(context: CheckContext, { token, struct }: syntax.TypeSpecifier): Type {
  if (!struct) return findType(context, token);
  const fields = checkFields(context, struct.members, ({ qualifiers }) => {
    allowQualifiers(qualifiers, [], 'a field of a struct');
    return {};
  });
  const type = makeStruct(
    struct.name?.text ?? 'struct',
    fields,
    token,
    SHADER_LIMITS[context.rules.webgl ? 'webglStructNesting' : 'structNesting'],
  );
  if (struct.name) context.scopes.declare(struct.name, { kind: 'struct', type });
  return type;
}

/** `qualify` checks a member's qualifiers, and says what they add to its fields. */
export function checkFields(
  context: CheckContext,
  members: syntax.Variables[],
  qualify: (member: syntax.Variables) => Partial<Field>,
): Field[] {
  const fields = new Map<string, Field>();
  for (const member of members) {
    const details = qualify(member);
    const shared = withDimension(context, checkElementType(context, member.type), member.type.array);
    const precision = checkPrecision(context, shared, member.qualifiers, member.token);
    for (const { name, array, initializer } of member.declarators) {
      context.scopes.rejectReserved(name);
      rejectVoid(shared, name);
      if (initializer) fail(name, `the member "${name.text}" cannot have an initializer`);
      if (fields.has(name.text)) fail(name, `two members are named "${name.text}"`);
      fields.set(name.text, { name: name.text, type: withDimension(context, shared, array), precision, ...details });
    }
  }
  return [...fields.values()];
}

export function rejectVoid(type: Type, token: Token): void {
  if (type.kind === 'void') fail(token, 'void can only be the return type of a function');
}

/** `action` is what is done to a whole value of the type: "assign". */
export function checkWholeValue({ dialect }: CheckContext, type: Type, action: string, position: Position): void {
  if (!dialect.arraysAreValues && containsArray(type))
    fail(position, `${dialect.name} cannot ${action} an array, or a struct with one${NEEDS_300}`);
}

/** The type as an array if there are brackets. Empty ones take the `impliedLength`. */
export function withDimension(
  context: CheckContext,
  type: Type,
  array?: syntax.ArraySuffix,
  impliedLength?: number,
): Type {
  if (!array) return type;
  if (type.kind === 'array') fail(array.token, 'GLSL ES has no arrays of arrays');
  if (!array.size) {
    return makeArray(
      type,
      impliedLength ?? fail(array.token, 'this array needs a size between its brackets'),
      array.token,
    );
  }
  const size = expectConstant(expectInteger(checkExpression(context, array.size), 'an array size'), 'an array size');
  return makeArray(type, evaluateConstant(context, size)[0], size.position);
}

/** The type whose default precision this one follows. Booleans, structs and void have no precision. */
function precisionClass(type: Type): string | undefined {
  if (type.kind === 'sampler') return type.name;
  if (!isBasic(type) || type.scalar === 'bool') return undefined;
  return type.scalar === 'float' ? 'float' : 'int';
}

export function checkPrecision(
  context: CheckContext,
  type: Type,
  { precision }: syntax.Qualifiers,
  token: Token,
): Precision | undefined {
  const name = precisionClass(elementOf(type));
  if (!name) return precision && rejectQualifier(precision, type.name);
  return (
    (precision?.text as Precision | undefined) ??
    context.scopes.precisionOf(name) ??
    fail(token, `${name} has no default precision here; add "precision highp ${name};" at the top`)
  );
}

export function checkDefaultPrecision(context: CheckContext, { token, type }: syntax.DefaultPrecision): void {
  if (precisionClass(findType(context, type)) !== type.text) {
    fail(type, `only float, int and samplers have a default precision, not ${type.text}`);
  }
  context.scopes.setPrecision(type.text, token.text as Precision);
}
