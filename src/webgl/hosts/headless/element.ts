import { HandlerTarget } from '../events.js';

/** The little that libraries ask of an element. It is laid out at its own size, in the corner of nothing. */
export abstract class HeadlessElement extends HandlerTarget {
  abstract width: number;
  abstract height: number;
  readonly nodeName: string;
  readonly tagName: string;
  readonly style: Record<string, string> = {};
  readonly #attributes = new Map<string, string>();

  constructor(name: string) {
    super();
    this.nodeName = name.toUpperCase();
    this.tagName = this.nodeName;
  }

  get clientWidth(): number {
    return this.width;
  }

  get clientHeight(): number {
    return this.height;
  }

  getBoundingClientRect(): Record<'x' | 'y' | 'left' | 'top' | 'right' | 'bottom' | 'width' | 'height', number> {
    const { width, height } = this;
    return { x: 0, y: 0, left: 0, top: 0, right: width, bottom: height, width, height };
  }

  getAttribute(name: string): string | null {
    return this.#attributes.get(name) ?? null;
  }

  setAttribute(name: string, value: unknown): void {
    this.#attributes.set(name, String(value));
  }

  removeAttribute(name: string): void {
    this.#attributes.delete(name);
  }

  /** Controls listen on it, for events that never come. */
  getRootNode(): this {
    return this;
  }

  get ownerDocument(): EventTarget {
    return globalThis.document ?? this;
  }

  remove(): void {}
}
