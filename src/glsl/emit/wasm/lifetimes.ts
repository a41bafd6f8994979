import type { Statement, Value } from '../../ir/types.js';
import { nestedLists, operandsOf } from '../../passes/walk.js';

/** When the values that a sweep computes are used. An engine's compile time grows with the locals, so they are reused. */
export class Lifetimes {
  /** The values that are no longer needed after a statement of their own list. */
  readonly endingAt = new Map<Statement, Value[]>();
  /** For each texel, the channels that are read. */
  readonly channels = new Map<Value, Set<number>>();
  readonly #lives = new Map<Value, { depth: number; loops: number; last: Statement; onlyInLoops: boolean }>();
  /** The statement being visited in each open list. */
  readonly #path: Statement[] = [];

  constructor(statements: Statement[]) {
    this.#visit(statements, 0);
    for (const [value, { last }] of this.#lives) {
      const ending = this.endingAt.get(last);
      if (ending) ending.push(value);
      else this.endingAt.set(last, [value]);
    }
  }

  /** Whether it is used, and only in loops that it stands outside of. */
  isOnlyForLoops(value: Value): boolean {
    const life = this.#lives.get(value);
    return !!life && life.onlyInLoops && life.last !== value;
  }

  #visit(list: Statement[], loops: number): void {
    const depth = this.#path.length;
    for (const statement of list) {
      this.#path[depth] = statement;
      for (const operand of operandsOf(statement)) {
        const life = this.#lives.get(operand);
        if (!life) continue;
        life.last = this.#path[life.depth];
        life.onlyInLoops &&= loops > life.loops;
      }
      if (statement.kind === 'value') {
        this.#lives.set(statement, { depth, loops, last: statement, onlyInLoops: true });
        if (statement.op === 'channel') {
          const [texel] = statement.args;
          this.channels.set(texel, (this.channels.get(texel) ?? new Set<number>()).add(statement.immediate));
        }
      }
      for (const nested of nestedLists(statement)) this.#visit(nested, loops + (statement.kind === 'loop' ? 1 : 0));
    }
    this.#path.length = depth;
  }
}
