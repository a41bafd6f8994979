type Attributes = Record<string, string | number | boolean | undefined | ((event: never) => unknown)>;

/**
 * Makes an element: `h('button', { class: 'primary', onclick: run }, 'Run')`. A function is a listener, `true` an empty
 * attribute, and `false` or `undefined` none. Strings among the children stay text.
 */
export function h<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  attributes: Attributes = {},
  ...children: (Node | string)[]
): HTMLElementTagNameMap[Tag] {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === 'function') element.addEventListener(name.slice('on'.length), value as EventListener);
    else if (value !== undefined && value !== false) element.setAttribute(name, value === true ? '' : String(value));
  }
  element.append(...children);
  return element;
}

/** The title of a view, and a sentence about it. */
export function intro(title: string, lead: string): HTMLElement {
  return h('header', { class: 'intro' }, h('h1', {}, title), h('p', {}, lead));
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

export function prefersReducedMotion(): boolean {
  return matchMedia('(prefers-reduced-motion: reduce)').matches;
}
