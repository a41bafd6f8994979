// The objects that users hold. Each is empty but for a private link to what it stands for.

export interface Interface {
  new (): never;
  readonly name: string;
  readonly prototype: object;
}

/** A class that cannot be constructed, as WebIDL defines one. */
export function defineInterface(name: string, parent?: Interface): Interface {
  function illegal(): never {
    throw new TypeError(`Illegal constructor: a ${name} comes from a context`);
  }
  Object.defineProperty(illegal, 'name', { value: name });
  Object.defineProperty(illegal, 'prototype', { writable: false });
  Object.defineProperty(illegal.prototype, Symbol.toStringTag, { value: name, configurable: true });
  if (parent) {
    Object.setPrototypeOf(illegal, parent);
    Object.setPrototypeOf(illegal.prototype, parent.prototype);
  }
  return illegal as unknown as Interface;
}

export function defineConstants(target: object, constants: object): void {
  for (const [name, value] of Object.entries(constants)) {
    Object.defineProperty(target, name, { value, enumerable: true });
  }
}

class Adopter {
  constructor(object: object) {
    // biome-ignore lint/correctness/noConstructorReturn: this is how a subclass adds a private field to any object.
    return object;
  }
}

class Link extends Adopter {
  /** One field, since each costs a lookup among objects of many shapes. */
  readonly #link: { type: Interface; inner: unknown };

  constructor(type: Interface, inner: unknown) {
    super(Object.create(type.prototype));
    this.#link = { type, inner };
  }

  static unwrap(type: Interface, value: unknown): unknown {
    const link = typeof value === 'object' && value !== null && #link in value ? value.#link : undefined;
    return link?.type === type ? link.inner : undefined;
  }
}

export const wrap = (type: Interface, inner: unknown): object => new Link(type, inner);
/** Undefined if the value is not of that type. */
export const unwrap = Link.unwrap;

export function unwrapThis<Inner>(type: Interface, value: unknown): Inner {
  const inner = unwrap(type, value);
  if (inner === undefined) throw new TypeError(`Illegal invocation: "this" is not a ${type.name}`);
  return inner as Inner;
}

/** An interface of read-only attributes, which are the fields of what it wraps. */
export function defineRecord(name: string, fields: readonly string[]): Interface {
  const type = defineInterface(name);
  for (const field of fields) {
    Object.defineProperty(type.prototype, field, {
      get() {
        return unwrapThis<Record<string, unknown>>(type, this)[field];
      },
      enumerable: true,
      configurable: true,
    });
  }
  return type;
}
