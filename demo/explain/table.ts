import { h } from '../shared/dom.js';

/** The first cell of each row is its heading. */
export function table(caption: string, columns: string[], rows: (string | number)[][]): HTMLTableElement {
  const head = h('tr', {}, ...columns.map((name) => h('th', { scope: 'col' }, name)));
  const body = rows.map(([name, ...cells]) =>
    h('tr', {}, h('th', { scope: 'row' }, `${name}`), ...cells.map((cell) => h('td', {}, `${cell}`))),
  );
  return h('table', {}, h('caption', {}, caption), h('thead', {}, head), h('tbody', {}, ...body));
}
