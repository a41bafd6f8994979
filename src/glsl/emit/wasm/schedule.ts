// Interleaves independent chains of arithmetic. Newer engines keep a function's order, and in the order of a shader's text
// most instructions wait for the one before, for longer than a CPU looks ahead.

import type { Statement, Value } from '../../ir/types.js';
import { costOf, isTextureCall } from '../../passes/walk.js';

/** How many values one may overtake. More would keep too many registers in use. */
const WINDOW = 256;
/** How many instructions can start while a simple one's result is on its way. */
const LATENCY = 8;

/** In their old order, the values take the first free step once their operands are ready. A step is one value's turn. */
function scheduleRun(run: Value[], into: Statement[], latencyOf: (value: Value) => number): void {
  const readyAt = new Map<Value, number>();
  const taken = new Set<number>();
  const steps: number[] = [];
  let earliest = 0;
  for (let i = 0; i < run.length; i++) {
    const { args } = run[i];
    if (i >= WINDOW) earliest = Math.max(earliest, steps[i - WINDOW]);
    while (taken.has(earliest)) earliest++;
    let step = earliest;
    for (let arg = 0; arg < args.length; arg++) step = Math.max(step, readyAt.get(args[arg]) ?? 0);
    const latency = latencyOf(run[i]);
    if (latency > 0) {
      while (taken.has(step)) step++;
      taken.add(step);
    }
    steps.push(step);
    readyAt.set(run[i], step + latency);
  }
  for (const i of [...steps.keys()].sort((a, b) => steps[a] - steps[b])) into.push(run[i]);
}

/** The same statements, with each run of values reordered. A value stands for `copies` instructions, or if free for none. */
export function schedule(body: Statement[], copies: number, isFree: (value: Value) => boolean): Statement[] {
  const latencyOf = (value: Value): number => (isFree(value) ? 0 : (costOf(value) * LATENCY) / copies);

  function scheduleList(list: Statement[]): Statement[] {
    const ordered: Statement[] = [];
    const run: Value[] = [];
    for (const statement of list) {
      if (statement.kind === 'value' && !isTextureCall(statement)) run.push(statement);
      else {
        if (run.length > 0) scheduleRun(run.splice(0), ordered, latencyOf);
        ordered.push(within(statement));
      }
    }
    scheduleRun(run, ordered, latencyOf);
    return ordered;
  }

  function within(statement: Statement): Statement {
    if (statement.kind !== 'if')
      return 'body' in statement ? { ...statement, body: scheduleList(statement.body) } : statement;
    return { ...statement, whenTrue: scheduleList(statement.whenTrue), whenFalse: scheduleList(statement.whenFalse) };
  }
  return scheduleList(body);
}
