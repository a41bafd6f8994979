import { ArgumentError } from '../core/errors.js';
import { show, showNames } from '../core/validate.js';

/** One of a model's animations or variants, by name or index. */
export function choose<Item extends { name: string }>(
  kind: string,
  items: readonly Item[],
  wanted: string | number,
): Item {
  const found = byIndexOrName(items, wanted);
  if (found) return found;
  const names = showNames(items.map(({ name }, index) => (name ? `${index}: ${name}` : `${index}`)));
  throw new ArgumentError(`the model has no ${kind} ${show(wanted)} (it has: ${names})`);
}
