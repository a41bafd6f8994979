// Control flow, and the values that variables have along it.
//
// An assignment emits nothing: it only notes a cell's new value. IR variables appear where paths meet, one for each
// cell whose value depends on the path taken: every path stores its value, and the code after them loads it.

import { type Builder, type Checkpoint, isConstant } from '../ir/builder.js';
import { isArithmetic } from '../ir/fold.js';
import type { ScalarType, Statement, Value } from '../ir/types.js';

/** One scalar of a GLSL variable. */
export interface Cell {
  value: Value;
  /** Counts cells as they are made, to tell those that are local to a construct from those that outlive it. */
  serial: number;
}

/** A point to go back to. */
export interface Mark {
  code: Checkpoint;
  assignments: number;
  cells: number;
}

/** The end of a block or loop, where jumps meet. */
export interface Target {
  label: number;
  start: Mark;
  arrivals: number;
  /** For each cell that some arrival changed: the variable that carries it, and how many arrivals store it. */
  carried: Map<Cell, { variable: number; stores: number }>;
}

interface Side {
  statements: Statement[];
  /** Undefined if the side always jumps away. */
  changes?: Map<Cell, Value>;
}

/** Computing both sides of an `if` and selecting is cheaper than branching, up to this many instructions. */
const MAX_SPECULATED = 12;

function canSpeculate(statement: Statement): boolean {
  return (
    statement.kind === 'value' && (isArithmetic(statement.op) || (!statement.args.length && statement.op !== 'load'))
  );
}

export class Flow {
  /** False after a jump, until paths meet again. */
  reachable = true;
  /** How many loops enclose the code being written. */
  loopDepth = 0;
  readonly #build: Builder;
  readonly #spend: (steps: number) => void;
  readonly #assignments: { cell: Cell; previous: Value }[] = [];
  #cells = 0;
  #labels = 0;

  constructor(build: Builder, spend: (steps: number) => void) {
    this.#build = build;
    this.#spend = spend;
  }

  cell(value: Value): Cell {
    return { value, serial: this.#cells++ };
  }

  assign(cell: Cell, value: Value): void {
    if (value === cell.value) return;
    this.#assignments.push({ cell, previous: cell.value });
    cell.value = value;
  }

  mark(): Mark {
    return { code: this.#build.checkpoint(), assignments: this.#assignments.length, cells: this.#cells };
  }

  /** Undoes the assignments since a mark, and takes out the statements. */
  rewind(mark: Mark): Statement[] {
    for (const { cell, previous } of this.#assignments.splice(mark.assignments).reverse()) cell.value = previous;
    this.reachable = true;
    return this.#build.cut(mark.code);
  }

  branch(condition: Value, writeTrue: () => void, writeFalse: () => void): void {
    if (isConstant(condition)) {
      (condition.immediate ? writeTrue : writeFalse)();
      return;
    }
    const sides = [this.#side(writeTrue), this.#side(writeFalse)];
    const [whenTrue, whenFalse] = sides.map((side) => side.statements);
    const [ifTrue, ifFalse] = sides.map((side) => side.changes);
    if (ifTrue && ifFalse) {
      this.#merge(condition, whenTrue, whenFalse, ifTrue, ifFalse);
    } else if (ifTrue || ifFalse) {
      // Only one side goes on, so it can stand after the `if`, where its values stay in scope.
      const leaves = ifTrue ? this.#build.op('not', condition) : condition;
      this.#build.append({ kind: 'if', condition: leaves, whenTrue: ifTrue ? whenFalse : whenTrue, whenFalse: [] });
      this.#appendAll(ifTrue ? whenTrue : whenFalse);
      for (const [cell, value] of ifTrue ?? ifFalse ?? []) this.assign(cell, value);
    } else {
      this.#build.append({ kind: 'if', condition, whenTrue, whenFalse });
      this.reachable = false;
    }
  }

  /** Code that `jump` can leave early. If nothing does, no block is emitted. */
  block(write: (end: Target) => void): void {
    const end = this.#target();
    write(end);
    if (end.arrivals === 0) return;
    if (this.reachable) this.#arrive(end);
    this.#close({ kind: 'block' }, end);
  }

  /** `assigned` must hold every outer cell that the body can change. */
  loop(line: number, assigned: Cell[], write: (end: Target) => void): void {
    const build = this.#build;
    const end = this.#target();
    const carried = assigned.map((cell) => ({
      cell,
      variable: build.variable(cell.value.type as ScalarType),
      stores: 0,
    }));
    for (const entry of carried) {
      end.carried.set(entry.cell, entry);
      this.assign(entry.cell, build.load(entry.variable));
    }
    // A jump out need only store what has changed since the top of this iteration.
    const before = end.start;
    end.start = this.mark();
    this.loopDepth++;
    write(end);
    this.loopDepth--;
    if (this.reachable) this.#arrive(end);
    // The first iteration loads every variable, so all are stored ahead of the loop.
    end.start = before;
    end.arrivals = Number.POSITIVE_INFINITY;
    this.#close({ kind: 'loop', line }, end);
  }

  jump(target: Target): void {
    this.#arrive(target);
    this.#build.append({ kind: 'exit', label: target.label });
    this.reachable = false;
  }

  #target(): Target {
    return { label: this.#labels++, start: this.mark(), arrivals: 0, carried: new Map() };
  }

  #changesSince(mark: Mark): Map<Cell, Value> {
    const changes = new Map<Cell, Value>();
    this.#spend(this.#assignments.length - mark.assignments);
    for (const { cell } of this.#assignments.slice(mark.assignments)) {
      if (cell.serial < mark.cells) changes.set(cell, cell.value);
    }
    return changes;
  }

  #side(write: () => void): Side {
    const start = this.mark();
    write();
    const changes = this.reachable ? this.#changesSince(start) : undefined;
    return { statements: this.rewind(start), changes };
  }

  #appendAll(statements: Statement[]): void {
    this.#spend(statements.length);
    for (const statement of statements) this.#build.append(statement);
  }

  #merge(
    condition: Value,
    whenTrue: Statement[],
    whenFalse: Statement[],
    ifTrue: Map<Cell, Value>,
    ifFalse: Map<Cell, Value>,
  ): void {
    const build = this.#build;
    const changed = [...new Set([...ifTrue.keys(), ...ifFalse.keys()])];
    const both = whenTrue.length + whenFalse.length <= MAX_SPECULATED ? [...whenTrue, ...whenFalse] : undefined;
    if (both?.every(canSpeculate)) {
      this.#appendAll(both);
      for (const cell of changed) {
        this.assign(
          cell,
          build.op('select', condition, ifTrue.get(cell) ?? cell.value, ifFalse.get(cell) ?? cell.value),
        );
      }
      return;
    }
    const variables = changed.map((cell) => {
      const variable = build.variable(cell.value.type as ScalarType);
      const [first, second] = [ifTrue.get(cell), ifFalse.get(cell)];
      if (first) whenTrue.push({ kind: 'store', variable, value: first });
      if (second) whenFalse.push({ kind: 'store', variable, value: second });
      if (!first || !second) build.store(variable, cell.value);
      return variable;
    });
    build.append({ kind: 'if', condition, whenTrue, whenFalse });
    for (const [i, cell] of changed.entries()) this.assign(cell, build.load(variables[i]));
  }

  #arrive(target: Target): void {
    target.arrivals++;
    for (const [cell, value] of this.#changesSince(target.start)) {
      const entry = target.carried.get(cell) ?? { variable: this.#build.variable(value.type as ScalarType), stores: 0 };
      target.carried.set(cell, entry);
      entry.stores++;
      this.#build.store(entry.variable, value);
    }
  }

  /** Wraps the code since the target's start. A cell that some path leaves unchanged is stored ahead of it. */
  #close(head: { kind: 'block' } | { kind: 'loop'; line: number }, { label, start, arrivals, carried }: Target): void {
    const body = this.rewind(start);
    for (const [cell, { variable, stores }] of carried) {
      if (stores < arrivals) this.#build.store(variable, cell.value);
    }
    this.#build.append({ ...head, label, body });
    for (const [cell, { variable }] of carried) this.assign(cell, this.#build.load(variable));
  }
}
