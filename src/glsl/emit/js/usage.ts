import type { Statement, Value } from '../../ir/types.js';
import { listsIn, MAIN, PREPARE, type Routine, type Routines } from './routines.js';

/** Stands for the count of loop iterations, among the indices of variables. */
export const LOOP_BUDGET = -1;

export interface ValueUsage {
  /** Where it is computed. */
  routine: Routine;
  list: Statement[] | undefined;
  uses: number;
  /** Whether it is used in another list of statements. */
  travels: boolean;
  /** Whether it is used in another routine. */
  escapes: boolean;
  /** Of a texel, the values that read it. They are computed along with it. */
  channels: Value[];
}

/** Who uses each value and variable, which decides whether it can be a local or must be kept in memory. */
export class Usage {
  readonly variables = new Map<number, Set<Routine>>();
  readonly #values = new Map<Value, ValueUsage>();
  readonly #routines: Routines;

  constructor(body: Statement[], routines: Routines) {
    this.#routines = routines;
    this.#visit(body, MAIN);
  }

  of(value: Value): ValueUsage {
    return this.#values.get(value) as ValueUsage;
  }

  #visit(list: Statement[], routine: Routine): void {
    for (let index = 0; index < list.length; index++) {
      const statement = list[index];
      const subroutine = this.#routines.subroutines.get(statement);
      if (subroutine && subroutine !== routine) {
        this.#visit(subroutine.body, subroutine);
        index += subroutine.body.length - 1;
      } else if (statement.kind === 'value') {
        if (this.#routines.hoisted.has(statement)) this.#define(statement, PREPARE, undefined);
        else this.#define(statement, routine, list);
      } else {
        if ('value' in statement) this.#use(statement.value, routine, list);
        if (statement.kind === 'storeAt') this.#use(statement.index, routine, list);
        if (statement.kind === 'if') this.#use(statement.condition, routine, list);
        if (statement.kind === 'store') this.#touch(statement.variable, routine);
        if (statement.kind === 'loop' || statement.kind === 'discard') this.#touch(LOOP_BUDGET, routine);
        for (const nested of listsIn(statement)) this.#visit(nested, routine);
      }
    }
  }

  #define(value: Value, routine: Routine, list: Statement[] | undefined): void {
    const texel = value.op === 'channel' ? this.of(value.args[0]) : undefined;
    texel?.channels.push(value);
    this.#values.set(value, {
      routine: texel?.routine ?? routine,
      list,
      uses: 0,
      travels: false,
      escapes: false,
      channels: [],
    });
    if (value.op === 'load') this.#touch(value.immediate, routine);
    for (const arg of value.args) this.#use(arg, routine, list);
  }

  #use(value: Value, routine: Routine, list: Statement[] | undefined): void {
    if (value.op === 'constant') return;
    const usage = this.of(value);
    usage.uses++;
    usage.travels ||= list !== usage.list;
    usage.escapes ||= routine !== usage.routine;
  }

  #touch(variable: number, routine: Routine): void {
    this.variables.set(variable, (this.variables.get(variable) ?? new Set()).add(routine));
  }
}
