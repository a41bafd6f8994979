import type { StageCode, Statement } from '../ir/types.js';
import { endsInExit } from './walk.js';

/** Each early return that becomes an `else` nests the rest one deeper, and every pass recurses on nesting. */
const MAX_DEPTH = 24;

/**
 * Turns early returns and `continue` into plain if and else: `{ if (c) { A; exit } B }` becomes `{ if (c) A else B }`.
 * A block with no exit left can then be dissolved, and a small `if` can become a `select`.
 */
export function removeTailExits(code: StageCode): StageCode {
  return { ...code, body: withoutTailExits(code.body, [], 0) };
}

/** `tail` has the labels that running off the end of the list also leaves. */
function withoutTailExits(list: Statement[], tail: number[], depth: number): Statement[] {
  const leaves = (side: Statement[]): boolean => {
    const last = side.at(-1);
    return last?.kind === 'exit' && tail.includes(last.label);
  };
  const result: Statement[] = [];
  for (let i = 0; i < list.length; i++) {
    const statement = list[i];
    if (statement.kind === 'exit') return tail.includes(statement.label) ? result : [...result, statement];
    if (statement.kind === 'loop') {
      result.push({ ...statement, body: withoutTailExits(statement.body, [], depth + 1) });
    } else if (statement.kind === 'block') {
      const innerTail = i === list.length - 1 ? [...tail, statement.label] : [statement.label];
      result.push({ ...statement, body: withoutTailExits(statement.body, innerTail, depth + 1) });
    } else if (statement.kind === 'if') {
      let sides = [statement.whenTrue, statement.whenFalse];
      if (depth < MAX_DEPTH && sides.some(leaves)) {
        const rest = list.slice(i + 1);
        sides = sides.map((side) => (endsInExit(side) ? side : side.concat(rest)));
        i = list.length - 1;
      }
      const innerTail = i === list.length - 1 ? tail : [];
      const [whenTrue, whenFalse] = sides.map((side) => withoutTailExits(side, innerTail, depth + 1));
      result.push({ ...statement, whenTrue, whenFalse });
    } else {
      result.push(statement);
    }
  }
  return result;
}
