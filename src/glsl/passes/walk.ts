// Questions about statements that several passes ask.

import type { Op, Statement, Value } from '../ir/types.js';

export type Branch = Extract<Statement, { kind: 'if' }>;
export type Loop = Extract<Statement, { kind: 'loop' }>;
export type Labelled = Extract<Statement, { kind: 'block' | 'loop' }>;

const NONE: never[] = [];

export function nestedLists(statement: Statement): Statement[][] {
  if (statement.kind === 'if') return [statement.whenTrue, statement.whenFalse];
  return statement.kind === 'block' || statement.kind === 'loop' ? [statement.body] : NONE;
}

/** The values that the statement itself reads, without those of its nested lists. */
export function operandsOf(statement: Statement): Value[] {
  switch (statement.kind) {
    case 'value':
      return statement.args;
    case 'store':
    case 'trace':
    case 'output':
      return [statement.value];
    case 'storeAt':
      return [statement.index, statement.value];
    case 'if':
      return [statement.condition];
    default:
      return NONE;
  }
}

/** Visits every statement in the order of the text, each before those nested in it. */
export function walk(list: Statement[], visit: (statement: Statement) => void): void {
  for (let i = 0; i < list.length; i++) {
    const statement = list[i];
    visit(statement);
    if (statement.kind !== 'value') for (const nested of nestedLists(statement)) walk(nested, visit);
  }
}

export function contains(list: Statement[], test: (statement: Statement) => boolean): boolean {
  const holds = (statement: Statement): boolean =>
    test(statement) || (statement.kind !== 'value' && nestedLists(statement).some((nested) => nested.some(holds)));
  return list.some(holds);
}

export function valuesOf(list: Statement[]): Value[] {
  const values: Value[] = [];
  walk(list, (statement) => {
    if (statement.kind === 'value') values.push(statement);
  });
  return values;
}

export function storedVariables(statement: Statement): Set<number> {
  const variables = new Set<number>();
  walk([statement], (inner) => {
    if (inner.kind === 'store') variables.add(inner.variable);
  });
  return variables;
}

export function endsInExit(list: Statement[]): boolean {
  return list.at(-1)?.kind === 'exit';
}

/** Whether a back end's texture code has to be called for it. */
export function isTextureCall({ op }: Value): boolean {
  return op === 'textureLevel' || op === 'sampleLevel' || op === 'sampleGradients' || op === 'fetchTexel';
}

/** Whether its `immediate` is a sampler. */
export function readsSampler(value: Value): boolean {
  return isTextureCall(value) || value.op.startsWith('texture');
}

export function isDerivative({ op }: Value): boolean {
  return op === 'dFdx' || op === 'dFdy';
}

const LOOP_COST = 32;
const COSTS: Partial<Record<Op, number>> = {
  load: 0,
  uniform: 0,
  blockWord: 0,
  channel: 0,
  floatBits: 0,
  bitsToFloat: 0,
  div: 4,
  sqrt: 4,
  loadAt: 8,
  uniformAt: 8,
  blockWordAt: 8,
  sin: 20,
  cos: 20,
  exp2: 20,
  log2: 20,
  idiv: 20,
  irem: 20,
  udiv: 20,
  urem: 20,
  textureLevel: 20,
  sampleLevel: 40,
  sampleGradients: 60,
  shadowLevel: 0,
  fetchTexel: 40,
};

/** Roughly how many vector instructions one pass through the statement takes. */
export function costOf(statement: Statement): number {
  if (statement.kind === 'value') return COSTS[statement.op] ?? 1;
  if (statement.kind === 'store') return 0;
  let cost = statement.kind === 'loop' ? LOOP_COST : statement.kind === 'storeAt' ? 8 : 1;
  for (const nested of nestedLists(statement)) cost += costOfList(nested);
  return cost;
}

export function costOfList(list: Statement[]): number {
  let cost = 0;
  for (const statement of list) cost += costOf(statement);
  return cost;
}
