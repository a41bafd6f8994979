export class WebGLContextEvent extends Event {
  readonly #statusMessage: string;

  constructor(type: string, init?: { statusMessage?: string; bubbles?: boolean; cancelable?: boolean }) {
    super(type, init);
    this.#statusMessage = String(init?.statusMessage ?? '');
  }

  get statusMessage(): string {
    return this.#statusMessage;
  }

  get [Symbol.toStringTag](): string {
    return 'WebGLContextEvent';
  }
}

/** An `EventTarget` that also calls handlers such as `onload`. */
export class HandlerTarget extends EventTarget {
  override dispatchEvent(event: Event): boolean {
    const handler: EventListener | undefined = Reflect.get(this as object, `on${event.type}`);
    if (typeof handler === 'function') this.addEventListener(event.type, handler, { once: true });
    return super.dispatchEvent(event);
  }
}
