/** A number that is no index may be a name, since a command line cannot tell the two apart. */
export function byIndexOrName<Item extends { name: string }>(
  items: readonly Item[],
  wanted: number | string,
): Item | undefined {
  return (typeof wanted === 'number' ? items[wanted] : undefined) ?? items.find(({ name }) => name === `${wanted}`);
}
