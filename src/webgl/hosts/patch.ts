// Ways to change the classes and globals of a DOM, real or simulated.

// biome-ignore lint/suspicious/noExplicitAny: the DOM's methods are overloaded, and their arguments are passed on unread
export type Method<Self> = (self: Self, ...args: any[]) => any;

/** `replace` is given the present method, as a function of the receiver and the arguments. A missing method stays missing. */
export function wrapMethod<Self extends object>(
  owner: Self | undefined,
  name: string,
  replace: (original: Method<Self>) => Method<Self>,
): void {
  const original = owner && Reflect.get(owner, name);
  if (typeof original !== 'function') return;
  const replacement = replace((self, ...args) => original.apply(self, args));
  const { [name]: method } = {
    [name](this: Self, ...args: unknown[]) {
      return replacement(this, ...args);
    },
  };
  Object.defineProperty(method, 'length', { value: original.length });
  Object.defineProperty(owner, name, { value: method, writable: true, configurable: true });
}

/** Calls `after` whenever the property has been set. */
export function watchSetter<Self>(prototype: Self, name: string, after: (self: Self, value: unknown) => void): void {
  const { set } = Object.getOwnPropertyDescriptor(prototype, name) ?? {};
  Object.defineProperty(prototype, name, {
    set(value) {
      set?.call(this, value);
      after(this, value);
    },
  });
}

export function defineGlobal(name: string, value: unknown): void {
  Object.defineProperty(globalThis, name, { value, writable: true, configurable: true });
}

export function defineMissingGlobals(values: Record<string, unknown>): void {
  for (const [name, value] of Object.entries(values)) {
    if (Reflect.get(globalThis, name) === undefined) defineGlobal(name, value);
  }
}

/** The name of a platform object's class. Unlike `instanceof`, it holds for the objects of other frames and realms. */
export const classOf = (value: unknown): string => Object.prototype.toString.call(value).slice(8, -1);
