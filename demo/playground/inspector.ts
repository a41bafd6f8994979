// The panel that tells one pixel's history.

import type { Assignment, FragmentRecord, PixelHistory } from 'rastra/debug';
import { h } from '../shared/dom.js';
import { FIRST_ADDED_LINE } from './messages.js';
import { formatValue, swatch } from './values.js';

export class Inspector {
  readonly #heading = h('h2', { 'aria-live': 'polite' });
  readonly element = h('section', { class: 'panel inspector' }, this.#heading);

  constructor() {
    this.show(undefined);
  }

  show(history: PixelHistory | undefined): void {
    // The heading stays in the page, or screen readers would not announce its change.
    this.#heading.textContent = history ? `Pixel ${history.x}, ${history.y}` : 'Look inside a pixel';
    while (this.#heading.nextSibling) this.#heading.nextSibling.remove();
    this.element.append(...(history ? describePixel(history) : describeNoPixel()));
  }
}

function describeNoPixel(): HTMLElement[] {
  return [
    h('p', {}, 'Click the picture, or focus it and use the arrow keys. Each line then shows what it computed there.'),
    h(
      'p',
      { class: 'note' },
      'Write a plain fragment shader, or a Shadertoy-style mainImage. Both can have Shadertoy’s inputs, such as ' +
        'float iTime, vec3 iResolution, vec4 iMouse (drag the picture) and sampler2D iChannel0 to 3, which hold noise.',
    ),
  ];
}

function describePixel({ color, fragments }: PixelHistory): HTMLElement[] {
  const bytes = color.slice(0, 3).map((channel) => Math.round(255 * channel));
  const steps = [
    h('li', {}, swatch([0, 0, 0]), 'Cleared to black'),
    ...fragments.map(describeFragment),
    h('li', {}, swatch(color), 'Stored as ', h('code', { class: 'stored' }, `rgb(${bytes.join(', ')})`)),
  ];
  return [h('ol', { class: 'steps' }, ...steps), ...fragments.map(describeTrace)];
}

function describeFragment({ color }: FragmentRecord): HTMLElement {
  if (!color) return h('li', {}, swatch([0, 0, 0]), 'The shader discarded its fragment');
  return h(
    'li',
    {},
    swatch(color),
    'The shader gave ',
    h('code', {}, formatValue({ type: 'vec4', values: [...color] })),
  );
}

function describeTrace({ assignments, lastAssignments }: FragmentRecord): HTMLElement {
  const isOwn = ({ line }: Assignment) => line < FIRST_ADDED_LINE;
  const own = assignments.filter(isOwn);
  const row = (assignment: Assignment) =>
    h(
      'tr',
      {},
      h('td', {}, String(assignment.line)),
      h('td', {}, assignment.name),
      h('td', {}, formatValue(assignment)),
    );
  const total = lastAssignments.filter(isOwn).reduce((sum, { count }) => sum + count, 0);
  const caption = own.length < total ? `The first ${own.length} of` : 'All';
  const table = h(
    'table',
    {},
    h('caption', {}, `${caption} ${total.toLocaleString('en')} values, in order`),
    h('thead', {}, h('tr', {}, ...['Line', 'Name', 'Value'].map((text) => h('th', { scope: 'col' }, text)))),
    h('tbody', {}, ...own.map(row)),
  );
  return h('div', { class: 'trace', tabindex: 0, role: 'region', 'aria-label': 'Values in order' }, table);
}
