import { fold, isArithmetic } from '../ir/fold.js';
import type { Statement, Value } from '../ir/types.js';
import { type Loop, storedVariables } from './walk.js';

const MAX_TRIPS = 256;
/** Statements tried before giving up, which bounds the time spent on a long loop. */
const MAX_STEPS = 16_000;

/**
 * How often the loop's body can start at most, or Infinity if that is not known to be few. It finds out by running the
 * loop on what is constant, such as a counter. `valueOnEntry` gives a variable's value if that is a constant.
 */
export function tripCount(loop: Loop, valueOnEntry: (variable: number) => number | undefined): number {
  const variables = new Map<number, number | undefined>();
  const values = new Map<Value, number | undefined>();
  const storedIn = new Map<Statement, Set<number>>();
  const known = (value: Value) => (value.op === 'constant' ? value.immediate : values.get(value));
  let steps = 0;
  /** A trip in which no bool is known, and no variable becomes known, is followed by no better one. */
  let isHopeful = true;

  function evaluate({ op, args, immediate }: Value): number | undefined {
    if (op === 'load') return variables.has(immediate) ? variables.get(immediate) : valueOnEntry(immediate);
    const a = args[0] && known(args[0]);
    const b = args[1] ? known(args[1]) : 0;
    const c = args[2] ? known(args[2]) : 0;
    if (op === 'and' && (a === 0 || b === 0)) return 0;
    if (op === 'or' && (a === 1 || b === 1)) return 1;
    if (a === undefined || b === undefined || c === undefined) return undefined;
    return isArithmetic(op) ? fold(op, a, b, c) : undefined;
  }

  function surelyExits(list: Statement[]): boolean {
    steps += list.length;
    for (const statement of list) {
      if (statement.kind === 'exit') return true;
      if (statement.kind === 'value') {
        const result = evaluate(statement);
        values.set(statement, result);
        isHopeful ||= result !== undefined && statement.type === 'bool';
      } else if (statement.kind === 'store') {
        const result = known(statement.value);
        isHopeful ||= result !== undefined && variables.get(statement.variable) === undefined;
        variables.set(statement.variable, result);
      } else if (statement.kind === 'if' && known(statement.condition) !== undefined) {
        if (surelyExits(known(statement.condition) ? statement.whenTrue : statement.whenFalse)) return true;
      } else {
        const stored = storedIn.get(statement) ?? storedVariables(statement);
        storedIn.set(statement, stored);
        steps += stored.size;
        for (const variable of stored) variables.set(variable, undefined);
      }
    }
    return false;
  }

  for (let trips = 1; isHopeful && trips <= MAX_TRIPS && steps < MAX_STEPS; trips++) {
    isHopeful = false;
    if (surelyExits(loop.body)) return trips;
  }
  return Number.POSITIVE_INFINITY;
}
