import type { StageCode, Statement } from '../ir/types.js';
import { Liveness } from './liveness.js';

/**
 * Drops the statements, variables and arrays that no output depends on. The statements that stay are changed in place,
 * so `code` must be a pass's own result and is of no use afterwards.
 */
export function removeDeadCode(code: StageCode): StageCode {
  const liveness = new Liveness(code);
  const variables = new Renumbering(code.variables);
  const arrays = new Renumbering(code.arrays);

  function prune(list: Statement[]): Statement[] {
    const kept = list.filter((statement) => liveness.isNeeded(statement));
    for (const statement of kept) {
      if (statement.kind === 'value') {
        if (statement.op === 'load') statement.immediate = variables.keep(statement.immediate);
        else if (statement.op === 'loadAt') statement.immediate = arrays.keep(statement.immediate);
      } else if (statement.kind === 'store') {
        statement.variable = variables.keep(statement.variable);
      } else if (statement.kind === 'storeAt') {
        statement.array = arrays.keep(statement.array);
      } else if (statement.kind === 'if') {
        statement.whenTrue = prune(statement.whenTrue);
        statement.whenFalse = prune(statement.whenFalse);
      } else if (statement.kind === 'block' || statement.kind === 'loop') {
        statement.body = prune(statement.body);
      }
    }
    return kept;
  }

  return { ...code, body: prune(code.body), variables: variables.kept, arrays: arrays.kept };
}

class Renumbering<Item> {
  readonly kept: Item[] = [];
  readonly #items: Item[];
  readonly #numbers: number[] = [];

  constructor(items: Item[]) {
    this.#items = items;
  }

  /** The item's new number. */
  keep(oldNumber: number): number {
    this.#numbers[oldNumber] ??= this.kept.push(this.#items[oldNumber]) - 1;
    return this.#numbers[oldNumber];
  }
}
