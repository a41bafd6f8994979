// When several vertices or fragments run in step, as the lanes of a vector, what can differ between them?
//
// Lanes that take another way wait for the rest: at the false side of an `if`, at its end, or after a block or loop. A
// store needs a mask only if waiting lanes will read the variable. So the counter of a loop that lanes leave at different
// times is still uniform, unless it is read after the loop.

import { isArithmetic } from '../ir/fold.js';
import type { Op, StageCode, Statement, Value } from '../ir/types.js';
import { Liveness, type VariableSet } from './liveness.js';
import { type Branch, type Labelled, nestedLists } from './walk.js';

/** Divergence can creep backwards through a loop by one variable a round. After so many, all variables are given up on. */
const MAX_ROUNDS = 12;

const DRAW_SOURCES = new Set<Op>([
  'constant',
  'uniform',
  'uniformAt',
  'blockWord',
  'blockWordAt',
  'drawWord',
  'textureWidth',
  'textureHeight',
  'textureLayers',
  'textureLevels',
  'textureMipmapNearest',
  'textureNeedsLevel',
  'textureMinLod',
  'textureMaxLod',
]);

/** Whether the value stays the same throughout a draw if its operands do. */
export function dependsOnlyOnOperands({ op, immediate }: Value, code: StageCode): boolean {
  return isArithmetic(op) || DRAW_SOURCES.has(op) || (op === 'loadAt' && !!code.arrays[immediate].constants);
}

export class Divergence {
  /** Stores that must leave the waiting lanes' values alone. */
  readonly maskedStores = new Set<Statement>();
  /** Exits that only some lanes may take, and the blocks and loops that they name. */
  readonly partial = new Set<Statement>();
  /** Statements that may end with fewer lanes than they began with, as a partial exit leads out of them. */
  readonly shedding = new Set<Statement>();
  readonly #code: StageCode;
  readonly #liveness: Liveness;
  readonly #varyingValues: Uint8Array;
  readonly #varyingVariables: Uint8Array;
  /** Blocks and loops, after which lanes may be waiting by the time that the visit has reached. */
  readonly #waitedAt = new Set<Statement>();
  /** For each loop, the blocks and loops after which lanes from its earlier trips may be waiting. */
  readonly #waitedAtByLoop = new Map<Statement, Set<Statement>>();
  /** The statements around the one being visited, with what lanes waiting at an `if` will read. */
  readonly #path: { around: Branch | Labelled; awaited: VariableSet }[] = [];
  #settled = false;

  constructor(code: StageCode) {
    this.#code = code;
    this.#liveness = new Liveness(code);
    this.#varyingValues = new Uint8Array(code.valueCount);
    this.#varyingVariables = new Uint8Array(code.variables.length);
    for (let round = 0; !this.#settled; round++) {
      if (round === MAX_ROUNDS) this.#varyingVariables.fill(1);
      this.#settled = true;
      this.#waitedAt.clear();
      this.#visit(code.body);
    }
  }

  /** Whether all lanes hold the same. */
  isUniform(value: Value): boolean {
    return this.#varyingValues[value.id] === 0;
  }

  isUniformVariable(variable: number): boolean {
    return this.#varyingVariables[variable] === 0;
  }

  #visit(list: Statement[]): void {
    for (const statement of list) {
      if (statement.kind === 'value') this.#value(statement);
      else if (statement.kind === 'store') this.#store(statement);
      else if (statement.kind === 'exit') this.#exit(statement);
      else if (statement.kind === 'if' || statement.kind === 'block' || statement.kind === 'loop')
        this.#enter(statement);
    }
  }

  #value(value: Value): void {
    const uniform =
      value.op === 'load'
        ? this.isUniformVariable(value.immediate)
        : dependsOnlyOnOperands(value, this.#code) && value.args.every((arg) => this.isUniform(arg));
    if (!uniform) this.#varyingValues[value.id] = 1;
  }

  #store(store: Extract<Statement, { kind: 'store' }>): void {
    const liveness = this.#liveness;
    const masked = this.#path.some(({ around, awaited }) =>
      liveness.has(
        this.#waitedAt.has(around) ? (liveness.liveAfter.get(around) as VariableSet) : awaited,
        store.variable,
      ),
    );
    if (masked) this.maskedStores.add(store);
    if ((masked || !this.isUniform(store.value)) && this.isUniformVariable(store.variable)) {
      this.#varyingVariables[store.variable] = 1;
      this.#settled = false;
    }
  }

  #enter(around: Branch | Labelled): void {
    const { liveAtElse, liveAfter } = this.#liveness;
    const splits = around.kind === 'if' && !this.isUniform(around.condition);
    for (const target of this.#waitedAtByLoop.get(around) ?? []) this.#waitedAt.add(target);
    nestedLists(around).forEach((list, side) => {
      const awaited = splits ? ((side === 0 ? liveAtElse : liveAfter).get(around) as VariableSet) : 0n;
      this.#path.push({ around, awaited });
      this.#visit(list);
      this.#path.pop();
    });
  }

  #exit(exit: Extract<Statement, { kind: 'exit' }>): void {
    const start = this.#path.findLastIndex(({ around }) => around.kind !== 'if' && around.label === exit.label);
    const [target, ...crossed] = this.#path.slice(start).map(({ around }) => around);
    const splits = (around: Statement) =>
      around.kind === 'if' ? !this.isUniform(around.condition) : this.partial.has(around);
    if (!crossed.some(splits)) return;

    this.#waitedAt.add(target);
    if (this.partial.has(exit)) return;
    this.#settled = false;
    this.partial.add(exit).add(target);
    for (const around of crossed) this.shedding.add(around);
    for (const loop of [target, ...crossed].filter(({ kind }) => kind === 'loop')) {
      this.#waitedAtByLoop.set(loop, (this.#waitedAtByLoop.get(loop) ?? new Set<Statement>()).add(target));
    }
  }
}
