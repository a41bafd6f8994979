import { ArgumentError } from '../core/errors.js';
import { show, showNames } from '../core/validate.js';

/** A number that is no index may be a name, since a command line cannot tell the two apart. */
export function byIndexOrName<Item extends { name: string }>(
  items: readonly Item[],
  wanted: number | string,
): Item | undefined {
  return (typeof wanted === 'number' ? items[wanted] : undefined) ?? items.find(({ name }) => name === `${wanted}`);
}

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
