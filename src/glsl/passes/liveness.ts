import type { StageCode, Statement } from '../ir/types.js';
import { operandsOf } from './walk.js';

/** A set of variables, a bit for each. */
export type VariableSet = bigint;

/** Which statements matter to the outputs, and where each variable's value may still be read. */
export class Liveness {
  /** After each `if`, block and loop. */
  readonly liveAfter = new Map<Statement, VariableSet>();
  /** At the start of the false side of each `if`. */
  readonly liveAtElse = new Map<Statement, VariableSet>();
  readonly #neededValues: Uint8Array;
  readonly #neededEffects = new Set<Statement>();
  readonly #readArrays = new Set<number>();
  /** Only variables that are loaded get a bit, which keeps the sets small. */
  readonly #bits: VariableSet[];
  #nextBit = 1n;
  readonly #liveAfterLabel = new Map<number, VariableSet>();
  readonly #liveAtLoopStart = new Map<Statement, VariableSet>();
  #live = 0n;
  #settled = false;

  constructor(code: StageCode) {
    this.#neededValues = new Uint8Array(code.valueCount);
    this.#bits = code.variables.map(() => 0n);
    while (!this.#settled) {
      this.#settled = true;
      this.#live = 0n;
      this.#visitBackwards(code.body);
    }
  }

  isNeeded(statement: Statement): boolean {
    return statement.kind === 'value' ? this.#neededValues[statement.id] === 1 : this.#neededEffects.has(statement);
  }

  has(set: VariableSet, variable: number): boolean {
    return (set & this.#bits[variable]) !== 0n;
  }

  /** Gives whether any statement is needed. */
  #visitBackwards(list: Statement[]): boolean {
    let anyNeeded = false;
    for (let i = list.length - 1; i >= 0; i--) {
      const statement = list[i];
      if (!this.#visit(statement)) continue;
      anyNeeded = true;
      if (statement.kind !== 'value') this.#neededEffects.add(statement);
      for (const operand of operandsOf(statement)) this.#neededValues[operand.id] = 1;
    }
    return anyNeeded;
  }

  #visit(statement: Statement): boolean {
    const after = this.#live;
    switch (statement.kind) {
      case 'value':
        if (!this.#neededValues[statement.id]) return false;
        if (statement.op === 'load') this.#live |= this.#bitFor(statement.immediate);
        if (statement.op === 'loadAt' && !this.#readArrays.has(statement.immediate)) {
          this.#readArrays.add(statement.immediate);
          this.#settled = false;
        }
        return true;
      case 'store':
        if (!this.has(after, statement.variable)) return false;
        this.#live ^= this.#bits[statement.variable];
        return true;
      case 'storeAt':
        return this.#readArrays.has(statement.array);
      case 'exit':
        this.#live = this.#liveAfterLabel.get(statement.label) as VariableSet;
        return true;
      case 'if': {
        const falseNeeded = this.#visitBackwards(statement.whenFalse);
        const atElse = this.#live;
        this.liveAfter.set(statement, after);
        this.liveAtElse.set(statement, atElse);
        this.#live = after;
        const trueNeeded = this.#visitBackwards(statement.whenTrue);
        this.#live |= atElse;
        return trueNeeded || falseNeeded;
      }
      case 'block':
        this.liveAfter.set(statement, after);
        this.#liveAfterLabel.set(statement.label, after);
        return this.#visitBackwards(statement.body);
      case 'loop': {
        const atStart = this.#liveAtLoopStart.get(statement) ?? 0n;
        this.liveAfter.set(statement, after);
        this.#liveAfterLabel.set(statement.label, after);
        this.#live = atStart;
        this.#visitBackwards(statement.body);
        this.#live |= atStart;
        this.#liveAtLoopStart.set(statement, this.#live);
        if (this.#live !== atStart) this.#settled = false;
        // Even a loop that computes nothing stays: if it never ends, its author should hear of it.
        return true;
      }
      default:
        return true;
    }
  }

  #bitFor(variable: number): VariableSet {
    if (this.#bits[variable] === 0n) {
      this.#bits[variable] = this.#nextBit;
      this.#nextBit <<= 1n;
    }
    return this.#bits[variable];
  }
}
