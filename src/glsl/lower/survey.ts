import type { Expression, Statement, UserFunction, Variable } from '../check/tree.js';
import { MAX_SELECTED } from './storage.js';

/** What a piece of code does to variables, in the functions that it calls too. */
export interface Survey {
  /** Changed after being declared. */
  assigned: Set<Variable>;
  /** Declared there, or the parameter of a function called there. */
  declared: Set<Variable>;
  /** A computed index picks from a long array in it. */
  indexed: Set<Variable>;
  nodes: number;
}

type Node = Statement | Expression;

export function children(node: Node): (Node | undefined)[] {
  switch (node.kind) {
    case 'expression':
      return [node.expression];
    case 'declare':
      return [node.initializer];
    case 'block':
      return node.body;
    case 'if':
    case 'conditional':
      return [node.condition, node.whenTrue, node.whenFalse].flat();
    case 'loop':
      return [node.condition, node.step, ...node.init, ...node.body];
    case 'switch':
      return [node.selector, ...node.clauses.flatMap((clause) => clause.body)];
    case 'return':
      return [node.value];
    case 'unary':
      return [node.operand];
    case 'binary':
    case 'sequence':
      return [node.left, node.right];
    case 'assign':
      return [node.target, node.value];
    case 'update':
      return [node.target];
    case 'index':
      return [node.base, node.index];
    case 'field':
    case 'swizzle':
      return [node.base];
    case 'construct':
    case 'call':
    case 'builtin':
      return node.args;
    default:
      return [];
  }
}

function addRoot(variables: Set<Variable>, expression: Expression): void {
  let root = expression;
  while ('base' in root) root = root.base;
  if (root.kind === 'variable') variables.add(root.variable);
}

/** It keeps its own stack, because a chain of calls may be longer than JavaScript's. */
export function survey(code: (Node | undefined)[]): Survey {
  const found: Survey = { assigned: new Set(), declared: new Set(), indexed: new Set(), nodes: 0 };
  const called = new Set<UserFunction>();
  const pending = [code];
  for (let nodes = pending.pop(); nodes; nodes = pending.pop()) {
    for (const node of nodes) {
      if (!node || ('constant' in node && node.constant)) continue;
      found.nodes++;
      pending.push(children(node));
      if (node.kind === 'assign' || node.kind === 'update') addRoot(found.assigned, node.target);
      if (node.kind === 'declare') found.declared.add(node.variable);
      if (node.kind === 'builtin') for (const i of node.builtin.outParameters) addRoot(found.assigned, node.args[i]);
      if (node.kind === 'index' && !node.index.constant) {
        const { type } = node.base;
        if (type.kind === 'array' && type.length > MAX_SELECTED) addRoot(found.indexed, node.base);
      }
      if (node.kind !== 'call') continue;
      for (const [i, parameter] of node.callee.parameters.entries()) {
        found.declared.add(parameter);
        if (parameter.direction?.endsWith('out')) addRoot(found.assigned, node.args[i]);
      }
      if (!called.has(node.callee)) pending.push(node.callee.body ?? []);
      called.add(node.callee);
    }
  }
  return found;
}
