const PREFIX = 'rastra.playground.';

/** Texts by key, in one of the browser's storages. */
class Store {
  readonly #name: 'localStorage' | 'sessionStorage';
  /** What the browser refused to store, because storage is blocked or full. It lasts until the page is closed. */
  readonly #unsaved = new Map<string, string | undefined>();

  constructor(name: 'localStorage' | 'sessionStorage') {
    this.#name = name;
  }

  keys(): string[] {
    const stored = this.#use((storage) => Object.keys(storage).filter((key) => key.startsWith(PREFIX))) ?? [];
    return [...this.#unsaved.keys(), ...stored.map((key) => key.slice(PREFIX.length))];
  }

  get(key: string): string | undefined {
    if (this.#unsaved.has(key)) return this.#unsaved.get(key);
    return this.#use((storage) => storage.getItem(PREFIX + key)) ?? undefined;
  }

  /** Forgets the key if `value` is undefined. Returns whether the change will survive a reload. */
  set(key: string, value: string | undefined): boolean {
    this.#unsaved.set(key, value);
    this.#use((storage) => {
      if (value === undefined) storage.removeItem(PREFIX + key);
      else storage.setItem(PREFIX + key, value);
      this.#unsaved.delete(key);
    });
    return !this.#unsaved.has(key);
  }

  #use<Result>(action: (storage: Storage) => Result): Result | undefined {
    try {
      return action(window[this.#name]);
    } catch {
      return undefined;
    }
  }
}

export const allTabs = new Store('localStorage');
export const thisTab = new Store('sessionStorage');
