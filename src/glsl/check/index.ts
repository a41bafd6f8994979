// The compiler's front end: preprocess, parse, then resolve names and check types.

import type { ShaderStage } from '../../core/errors.js';
import { parse } from '../parse/index.js';
import type { Declaration } from '../parse/syntax.js';
import { preprocess } from '../preprocess/index.js';
import { PIPELINE_RULES, type ShaderRules } from '../rules.js';
import { fail, Rejection, type ShaderSource, shaderError } from '../source.js';
import { checkDefaultLayout, checkUniformBlock } from './blocks.js';
import { CheckContext } from './context.js';
import { checkCallGraph, checkFunction, markActiveVariables } from './functions.js';
import { predeclare } from './predeclared.js';
import { checkDefaultPrecision } from './specifiers.js';
import type { CheckedShader, Statement } from './tree.js';
import { checkFragmentOutputs, checkVariables, makeInvariant } from './variables.js';

/** Checks one stage on its own. Throws a ShaderError for the first thing that is wrong. */
export function checkShader(stage: ShaderStage, source: string, rules: ShaderRules = PIPELINE_RULES): CheckedShader {
  const shader = { stage, source };
  try {
    return check(shader, rules);
  } catch (error) {
    throw error instanceof Rejection ? shaderError(shader, error.position, error.message) : error;
  }
}

function check(shader: ShaderSource, rules: ShaderRules): CheckedShader {
  const tokens = preprocess(shader, rules);
  const context = new CheckContext(tokens.language);
  predeclare(context);
  const initializers = parse(tokens).flatMap((declaration) => checkDeclaration(context, declaration));
  checkCallGraph(context);
  if (shader.stage === 'fragment') checkFragmentOutputs(context);
  const functions = [...context.functions.keys()];
  const main =
    functions.find(({ name, body }) => name === 'main' && body) ??
    fail(tokens.peek(), 'the shader needs a "void main() { … }"');
  markActiveVariables(context, main);
  if (tokens.allInvariant) for (const variable of context.globals) variable.invariant ||= variable.storage === 'out';
  const { dialect, extensions, globals, blocks } = context;
  return { ...shader, rules, version: dialect.version, extensions, globals, initializers, blocks, functions, main };
}

function checkDeclaration(context: CheckContext, node: Declaration): Statement[] {
  if (node.kind === 'variables') return checkVariables(context, node);
  if (node.kind === 'function') checkFunction(context, node);
  else if (node.kind === 'precision') checkDefaultPrecision(context, node);
  else if (node.kind === 'uniformBlock') checkUniformBlock(context, node);
  else if (node.kind === 'defaultLayout') checkDefaultLayout(context, node.qualifiers, node.token);
  else for (const name of node.names) makeInvariant(context, name);
  return [];
}
