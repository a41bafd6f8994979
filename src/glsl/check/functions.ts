// Prototypes, definitions, and the rules about which function may call which.

import { findBuiltin, isBuiltinName } from '../builtins/index.js';
import { limitNesting, limitParameters } from '../limits.js';
import type * as syntax from '../parse/syntax.js';
import type { Token } from '../preprocess/lexer.js';
import { fail } from '../source.js';
import { sameType, type Type, VOID } from '../types.js';
import { typeList } from './calls.js';
import type { CheckContext, FunctionFacts } from './context.js';
import {
  allowQualifiers,
  checkElementType,
  checkPrecision,
  checkWholeValue,
  findType,
  rejectQualifier,
  rejectVoid,
  withDimension,
} from './specifiers.js';
import { checkStatements } from './statements.js';
import { containsSampler } from './structs.js';
import type { UserFunction, Variable } from './tree.js';

export function checkFunction(context: CheckContext, node: syntax.FunctionDeclaration): void {
  const { token, body } = node;
  allowQualifiers(node.qualifiers, [], 'a function');
  const returnType = withDimension(context, checkElementType(context, node.returnType), node.returnType.array);
  checkPrecision(context, returnType, node.qualifiers, node.returnType.token);
  if (containsSampler(returnType)) fail(token, 'a function cannot return a sampler');
  checkWholeValue(context, returnType, 'return', token);
  limitParameters(node.parameters.length, token);
  const parameters = node.parameters.map((parameter) => checkParameter(context, parameter));
  if (token.text === 'main' && (returnType !== VOID || parameters.length > 0))
    fail(token, 'main must be "void main()"');
  const facts = declareFunction(context, token, returnType, parameters);
  if (!body && facts.hasPrototype && !context.dialect.repeatsPrototypes)
    fail(token, `${token.text}(${typeList(parameters)}) already has a prototype`);
  facts.hasPrototype ||= !body;

  context.scopes.inside(() => {
    for (const [i, { name }] of node.parameters.entries()) {
      if (name) context.scopes.declare(name, { kind: 'variable', variable: parameters[i] });
    }
    if (!body) return;
    if (facts.function.body) fail(token, `${token.text}(${typeList(parameters)}) is already defined`);
    context.current = facts;
    Object.assign(facts.function, { parameters, position: token, body: checkStatements(context, body) });
    context.current = undefined;
    if (returnType !== VOID && !facts.returns)
      fail(token, `${token.text}() must return ${returnType.name}, but has no "return"`);
  });
}

function checkParameter(
  context: CheckContext,
  { qualifiers, type: specifier, name, array }: syntax.Parameter,
): Variable {
  const position = name ?? specifier.token;
  allowQualifiers(qualifiers, ['const', 'storage'], 'a parameter');
  if (qualifiers.storage && !['in', 'out', 'inout'].includes(qualifiers.storage.text))
    rejectQualifier(qualifiers.storage, 'a parameter');
  const type = withDimension(
    context,
    withDimension(context, findType(context, specifier.token), specifier.array),
    array,
  );
  rejectVoid(type, specifier.token);
  const direction = (qualifiers.storage?.text ?? 'in') as Variable['direction'];
  const readOnly = !!qualifiers.const;
  if (direction !== 'in' && (readOnly || containsSampler(type))) {
    fail(position, `an "${direction}" parameter cannot be ${readOnly ? 'const' : 'a sampler'}`);
  }
  const precision = checkPrecision(context, type, qualifiers, specifier.token);
  return { name: name?.text ?? '', type, storage: 'parameter', direction, readOnly, precision, used: false, position };
}

/** Adds the overload, or finds the earlier declaration of it and checks that the two agree. */
function declareFunction(context: CheckContext, token: Token, returnType: Type, parameters: Variable[]): FunctionFacts {
  const name = token.text;
  const types = parameters.map(({ type }) => type);
  if (context.dialect.overloadsBuiltins ? findBuiltin(name, types, context) : isBuiltinName(name, context)) {
    const forbidden = context.dialect.overloadsBuiltins ? 'redefined' : 'redefined or overloaded';
    fail(token, `${name}() is built in, and cannot be ${forbidden}; choose another name`);
  }
  let meaning = context.scopes.find(name);
  if (meaning?.kind !== 'function') {
    meaning = { kind: 'function', overloads: new Map() };
    context.scopes.declare(token, meaning);
  }
  const signature = typeList(parameters);
  const declared: UserFunction = meaning.overloads.get(signature) ?? { name, returnType, parameters, position: token };
  const differs = ({ direction, readOnly }: Variable, i: number) =>
    direction !== parameters[i].direction || readOnly !== parameters[i].readOnly;
  if (!sameType(declared.returnType, returnType) || declared.parameters.some(differs)) {
    fail(
      token,
      `${name}(${signature}) is declared on line ${declared.position.line} with another return type or other qualifiers`,
    );
  }
  const facts = context.functions.get(declared) ?? {
    function: declared,
    calls: [],
    variables: new Set(),
    depth: 0,
    returns: false,
    hasPrototype: false,
  };
  meaning.overloads.set(signature, declared);
  context.functions.set(declared, facts);
  return facts;
}

/** Calls are inlined later, so each needs a body, none may recurse, and the nesting limit counts on through them. */
export function checkCallGraph({ functions }: CheckContext): void {
  const finished = new Set<UserFunction>();
  const path: UserFunction[] = [];
  const depthOf = (caller: UserFunction): number => {
    const facts = functions.get(caller) as FunctionFacts;
    if (finished.has(caller)) return facts.depth;
    path.push(caller);
    for (const { callee, depth, position } of facts.calls) {
      if (!callee.body) fail(position, `${callee.name}(${typeList(callee.parameters)}) is declared but never defined`);
      if (!finished.has(callee) && path.includes(callee)) {
        const cycle = [...path.slice(path.indexOf(callee)), callee].map(({ name }) => name);
        fail(position, `GLSL does not allow recursion: ${cycle.join(' calls ')}`);
      }
      limitNesting(path.length, position);
      facts.depth = Math.max(facts.depth, depth + depthOf(callee));
      limitNesting(facts.depth, position);
    }
    path.pop();
    finished.add(caller);
    return facts.depth;
  };
  for (const caller of functions.keys()) depthOf(caller);
}

export function markActiveVariables({ functions }: CheckContext, main: UserFunction): void {
  const reached = new Set([main]);
  for (const caller of reached) {
    const { calls, variables } = functions.get(caller) as FunctionFacts;
    for (const { callee } of calls) reached.add(callee);
    for (const variable of variables) variable.active = true;
  }
}
