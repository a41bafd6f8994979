// A call makes V8 spill every register, so calling the kernel's sampler for each vector is slow. Instead the shader is
// cut into sweeps, each a loop over the whole batch, and between them one call samples for the whole batch.

import type { StageCode, Statement, Value } from '../../ir/types.js';
import { type Branch, isTextureCall, operandsOf, storedVariables, walk } from '../../passes/walk.js';

/** A call is made only if all its guards, which are invariants, are as expected. */
export interface Guard {
  condition: Value;
  expected: boolean;
}

export interface BatchedCall {
  value: Value;
  guards: Guard[];
}

export interface Sweep {
  statements: Statement[];
  /** Made after the sweep, in this order. */
  calls: BatchedCall[];
}

/** One sweep, which makes its texture calls a vector at a time. */
export function planSingleSweep(code: StageCode): Sweep[] {
  return [{ statements: code.body, calls: [] }];
}

/**
 * Calls go as early as they can, so that independent ones share a gap. All else goes as late as it can, so that little
 * has to be kept in rows from one sweep to the next.
 */
export function planSweeps(code: StageCode, isInvariant: (value: Value) => boolean): Sweep[] {
  const guards = new Map<Statement, Guard[]>();
  const units = code.body.flatMap((statement) =>
    statement.kind === 'if' ? liftCalls(statement, isInvariant, guards) : statement,
  );
  const isCall = (unit: Statement): unit is Value => unit.kind === 'value' && isTextureCall(unit);
  if (!units.some(isCall)) return planSingleSweep(code);

  // A sweep and the gap after it have the same number. Only a statement that needs a call's result must come later.
  const needs = dependencies(units, code);
  const earliest: number[] = [];
  units.forEach((unit, i) => {
    const after = (need: number) => earliest[need] + (isCall(units[need]) && !isCall(unit) ? 1 : 0);
    earliest[i] = needs[i].reduce((latest, need) => Math.max(latest, after(need)), 0);
  });
  const last = earliest.reduce((a, b) => Math.max(a, b));
  const places = units.map((unit, i) => (isCall(unit) ? earliest[i] : last));
  for (let i = units.length - 1; i >= 0; i--) {
    for (const need of needs[i]) places[need] = Math.min(places[need], places[i]);
  }

  const sweeps = Array.from({ length: last + 1 }, (): Sweep => ({ statements: [], calls: [] }));
  units.forEach((unit, i) => {
    if (isCall(unit)) sweeps[places[i]].calls.push({ value: unit, guards: guards.get(unit) ?? [] });
    else sweeps[places[i]].statements.push(unit);
  });
  // There is room for one vector's arrays only, so they cannot outlive a sweep.
  const arrays = sweeps.flatMap(({ statements }) => [...touchedIn(statements, (inner) => arrayOf(inner, code))]);
  return new Set(arrays).size === arrays.length ? sweeps : planSingleSweep(code);
}

/** The variable that a statement reads or writes. */
export function variableOf(statement: Statement): number | undefined {
  if (statement.kind === 'store') return statement.variable;
  return statement.kind === 'value' && statement.op === 'load' ? statement.immediate : undefined;
}

/** The array that a statement reads or writes, unless it is a constant one. */
export function arrayOf(statement: Statement, { arrays }: StageCode): number | undefined {
  if (statement.kind === 'storeAt') return statement.array;
  if (statement.kind !== 'value' || statement.op !== 'loadAt') return undefined;
  return arrays[statement.immediate].constants ? undefined : statement.immediate;
}

/** What the statements, and those nested in them, touch. */
export function touchedIn(list: Statement[], touched: (statement: Statement) => number | undefined): Set<number> {
  const all = new Set<number>();
  walk(list, (statement) => {
    const number = touched(statement);
    if (number !== undefined) all.add(number);
  });
  return all;
}

/** For each unit, the earlier ones that it must follow. */
function dependencies(units: Statement[], code: StageCode): number[][] {
  const places = new Map<Statement, number>(units.map((unit, i) => [unit, i]));
  const lastWithVariable: number[] = [];
  const lastWithArray: number[] = [];
  let lastDiscard: number | undefined;
  return units.map((unit, i) => {
    const needs = new Set<number | undefined>();
    const touch = (lastWith: number[], number: number | undefined): void => {
      if (number === undefined) return;
      needs.add(lastWith[number]);
      lastWith[number] = i;
    };
    walk([unit], (statement) => {
      for (const operand of operandsOf(statement)) needs.add(places.get(operand));
      touch(lastWithVariable, variableOf(statement));
      touch(lastWithArray, arrayOf(statement, code));
      // It may be only a discard before it that keeps a loop from running for ever.
      if (statement.kind === 'loop' || statement.kind === 'discard') needs.add(lastDiscard);
      if (statement.kind === 'discard') lastDiscard = i;
    });
    return [...needs].filter((need): need is number => need !== undefined && need !== i);
  });
}

/** The way for shadow maps with mipmaps. Its calls stay inside, as lifted values are computed even if it is not taken. */
function isSeldomTaken({ condition }: Branch): boolean {
  return condition.args.some(({ op }) => op === 'textureLevels');
}

/** Takes the calls that only invariant branches surround, and the values that they need, out in front of the branch. */
function liftCalls(
  branch: Branch,
  isInvariant: (value: Value) => boolean,
  guards: Map<Statement, Guard[]>,
): Statement[] {
  const stored = storedVariables(branch);
  const movable: Value[] = [];
  const fixed = new Set<Value>();
  function survey(statement: Statement, around: Guard[]): void {
    if (statement.kind === 'if' && isInvariant(statement.condition) && !isSeldomTaken(statement)) {
      const { condition, whenTrue, whenFalse } = statement;
      for (const expected of [true, false]) {
        const inside = [...around, { condition, expected }];
        for (const inner of expected ? whenTrue : whenFalse) survey(inner, inside);
      }
    } else if (statement.kind === 'value') {
      const { op, args, immediate } = statement;
      if (op === 'loadAt' || (op === 'load' && stored.has(immediate)) || args.some((arg) => fixed.has(arg))) {
        fixed.add(statement);
      } else {
        movable.push(statement);
        guards.set(statement, around);
      }
    }
  }
  survey(branch, []);

  const lifted = new Set<Statement>(movable.filter(isTextureCall));
  if (lifted.size === 0) return [branch];
  for (const value of movable.toReversed()) if (lifted.has(value)) for (const arg of value.args) lifted.add(arg);
  const without = (statement: Branch): Branch => {
    const rest = (list: Statement[]) =>
      list.filter((inner) => !lifted.has(inner)).map((inner) => (inner.kind === 'if' ? without(inner) : inner));
    return { ...statement, whenTrue: rest(statement.whenTrue), whenFalse: rest(statement.whenFalse) };
  };
  return [...movable.filter((value) => lifted.has(value)), without(branch)];
}
