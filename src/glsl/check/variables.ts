// Declarations of variables: ordinary ones, uniforms, and a stage's inputs and outputs.

import { LIMITS } from '../../core/limits.js';
import { NEEDS_300, type QualifierKind } from '../dialect.js';
import { evaluateConstant } from '../lower/constant.js';
import { children } from '../lower/survey.js';
import type * as syntax from '../parse/syntax.js';
import type { Token } from '../preprocess/lexer.js';
import { fail, START } from '../source.js';
import { arrayOf, elementOf, isBasic, isInteger, lengthOf, type Type } from '../types.js';
import type { CheckContext } from './context.js';
import { checkExpression, expectConstant, expectType } from './expressions.js';
import {
  allowQualifiers,
  checkElementType,
  checkPrecision,
  checkWholeValue,
  rejectQualifier,
  rejectVoid,
  withDimension,
} from './specifiers.js';
import { containsSampler } from './structs.js';
import type { Expression, Statement, Variable } from './tree.js';

/** Gives the `declare` statements of those variables that have one. */
export function checkVariables(context: CheckContext, node: syntax.Variables): Statement[] {
  const { qualifiers, declarators } = node;
  const storage = checkStorage(context, qualifiers);
  const element = checkElementType(context, node.type);
  rejectVoid(element, node.token);
  const precision = checkPrecision(context, element, qualifiers, node.token);
  if (node.type.array) checkWholeValue(context, arrayOf(element, 1), 'name the type of', node.type.array.token);
  // With `float[] a = …, b = …`, each initializer gives its own length.
  const unsized = declarators.length > 0 && !node.type.array?.size ? node.type.array : undefined;
  const shared = unsized ? element : withDimension(context, element, node.type.array);
  const isInterface = storage === 'in' || storage === 'out';
  if (isInterface) checkInterfaceType(context, shared, storage, qualifiers, node.token);
  const details = { precision, ...(isInterface && interfaceDetails(context, storage, qualifiers)) };

  const statements: Statement[] = [];
  for (const declarator of declarators) {
    const { name } = declarator;
    // A name comes into scope only after its initializer.
    const initializer = declarator.initializer && checkExpression(context, declarator.initializer);
    const length = initializer?.type.kind === 'array' ? initializer.type.length : undefined;
    const type = withDimension(context, withDimension(context, shared, unsized, length), declarator.array, length);
    if (isInterface && type !== shared) checkArrayInterface(context, type, storage, name);
    if (storage !== 'uniform' && containsSampler(type)) fail(name, 'a sampler can only be a uniform or a parameter');
    const variable = context.declareVariable(name, type, storage, details);
    if (initializer) {
      const role = `the initializer of "${name.text}"`;
      if (qualifiers.storage) fail(name, `"${storage}" variables cannot have an initializer`);
      expectType(initializer, type, role);
      checkWholeValue(context, type, 'initialize', name);
      if (storage === 'global' && !context.dialect.constantGlobalInitializers)
        checkGlobalInitializer(initializer, role);
      else if (storage !== 'local') expectConstant(initializer, role);
      if (storage === 'const') variable.value = evaluateConstant(context, initializer);
    } else if (storage === 'const') {
      fail(name, `the constant "${name.text}" needs an initializer`);
    }
    if (storage === 'local' || storage === 'global')
      statements.push({ kind: 'declare', variable, initializer, position: name });
  }
  return statements;
}

function checkGlobalInitializer(node: Expression, role: string): void {
  if (node.constant) return;
  const isAllowed =
    node.kind === 'variable'
      ? !node.variable.builtin && ['global', 'uniform'].includes(node.variable.storage)
      : node.kind === 'builtin'
        ? node.builtin.foldable
        : !['call', 'assign', 'update'].includes(node.kind);
  if (!isAllowed) fail(node.position, `${role} can only compute with constants, uniforms and other globals`);
  for (const child of children(node)) checkGlobalInitializer(child as Expression, role);
}

function isVarying(context: CheckContext, storage?: string): boolean {
  return storage === (context.stage === 'vertex' ? 'out' : 'in');
}

function interfaceName(context: CheckContext, storage?: string): string {
  return `a ${context.stage} shader ${storage}put`;
}

function checkStorage(context: CheckContext, qualifiers: syntax.Qualifiers): Variable['storage'] {
  const { isGlobal } = context.scopes;
  if (!isGlobal || !qualifiers.storage) {
    allowQualifiers(qualifiers, ['const'], isGlobal ? 'a variable that is neither "in" nor "out"' : 'a local variable');
    return qualifiers.const ? 'const' : isGlobal ? 'global' : 'local';
  }
  const storage = qualifiers.storage.text;
  if (storage === 'uniform') {
    allowQualifiers(qualifiers, ['storage'], 'a uniform outside a block');
    return storage;
  }
  if (context.dialect.version === 100) return checkOlderStorage(context, qualifiers, qualifiers.storage);
  if (storage !== 'in' && storage !== 'out') rejectQualifier(qualifiers.storage, 'a global variable');
  const allowed: QualifierKind[] = isVarying(context, storage) ? ['interpolation', 'centroid'] : ['layout'];
  if (storage === 'out') allowed.push('invariant');
  allowQualifiers(qualifiers, ['storage', ...allowed], interfaceName(context, storage));
  return storage;
}

function checkOlderStorage({ stage }: CheckContext, qualifiers: syntax.Qualifiers, token: Token): 'in' | 'out' {
  if (token.text === 'varying') {
    allowQualifiers(qualifiers, ['storage', 'invariant'], 'a varying');
    return stage === 'vertex' ? 'out' : 'in';
  }
  if (token.text !== 'attribute') fail(token, `"${token.text}" is not allowed on a global variable${NEEDS_300}`);
  if (stage === 'fragment') fail(token, 'only a vertex shader has attributes');
  allowQualifiers(qualifiers, ['storage'], 'an attribute');
  return 'in';
}

function interfaceDetails(context: CheckContext, storage: string, qualifiers: syntax.Qualifiers): Partial<Variable> {
  const details: Partial<Variable> = { invariant: !!qualifiers.invariant };
  if (isVarying(context, storage)) {
    details.interpolation = qualifiers.interpolation?.text === 'flat' ? 'flat' : 'smooth';
    details.centroid = !!qualifiers.centroid;
  }
  for (const { name, value } of qualifiers.layoutItems) {
    if (name.text !== 'location' || value === undefined)
      fail(name, 'the only layout of a variable is "location = number"');
    details.location = value;
  }
  return details;
}

function checkInterfaceType(
  context: CheckContext,
  type: Type,
  storage: string,
  qualifiers: syntax.Qualifiers,
  token: Token,
): void {
  const subject = interfaceName(context, storage);
  const varying = isVarying(context, storage);
  const element = elementOf(type);
  if (element.size > LIMITS.varyingComponents) {
    fail(token, `${element.name} has ${element.size} scalars; the limit for ${subject} is ${LIMITS.varyingComponents}`);
  }
  if (context.dialect.version === 100 && !(isBasic(element) && element.scalar === 'float'))
    fail(token, `${subject} cannot be ${element.name}`);
  const parts = varying && element.kind === 'struct' ? element.fields.map((field) => field.type) : [element];
  const isColor = !varying && storage === 'out';
  for (const part of parts) {
    if (!isBasic(part) || part.scalar === 'bool' || (isColor && part.kind === 'matrix')) {
      fail(token, `${subject} cannot ${part === element ? 'be' : 'contain'} ${part.name}`);
    }
  }
  if (varying && qualifiers.interpolation?.text !== 'flat' && parts.some(isInteger)) {
    fail(token, `integers cannot be interpolated: write "flat ${storage}"`);
  }
  if (type.kind === 'array') checkArrayInterface(context, type, storage, token);
}

function checkArrayInterface(context: CheckContext, type: Type, storage: string | undefined, token: Token): void {
  if (elementOf(type).kind === 'struct' || (context.stage === 'vertex' && storage === 'in')) {
    fail(token, `${interfaceName(context, storage)} cannot be ${type.name}`);
  }
}

/** `invariant name;` */
export function makeInvariant(context: CheckContext, name: Token): void {
  const meaning = context.scopes.find(name.text);
  // In GLSL ES 1.00 both ends of a varying are declared invariant.
  const takesInputs = context.dialect.version === 100 && context.stage === 'fragment' && name.text !== 'gl_FrontFacing';
  if (
    meaning?.kind !== 'variable' ||
    !(meaning.variable.storage === 'out' || (takesInputs && meaning.variable.storage === 'in'))
  ) {
    fail(name, `only an output that is already declared can be invariant, and "${name.text}" is not one`);
  }
  if (meaning.variable.used) fail(name, `"${name.text}" must be made invariant before it is used`);
  meaning.variable.invariant = true;
}

export function checkFragmentOutputs({ globals, rules }: CheckContext): void {
  const { drawBuffers } = rules.limits;
  const older = globals.filter(({ name, used }) => used && (name === 'gl_FragColor' || name === 'gl_FragData'));
  if (older.length > 1) fail(START, 'a shader cannot use both gl_FragColor and gl_FragData');
  const outputs = globals.filter(({ storage, builtin }) => storage === 'out' && !builtin);
  const taken = new Set<number>();
  for (const { name, type, location, position } of outputs) {
    if (location === undefined && outputs.length > 1)
      fail(position, `of several outputs each needs a location: write "layout(location = …)" before "${name}"`);
    const first = location ?? 0;
    for (let at = first; at < first + lengthOf(type); at++) {
      if (at >= drawBuffers) fail(position, `"${name}" needs location ${at}, past the limit of ${drawBuffers} outputs`);
      if (taken.has(at)) fail(position, `two outputs have the location ${at}`);
      taken.add(at);
    }
  }
}
