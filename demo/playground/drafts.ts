// The user's edits of each example, and which one is open.

const PREFIX = 'rastra.playground.';

/** What the browser refused to store, because storage is blocked or full. It lasts until the page is closed. */
const unsaved = new Map<string, string | undefined>();

export function recall(key: string): string | undefined {
  if (unsaved.has(key)) return unsaved.get(key);
  try {
    return localStorage.getItem(PREFIX + key) ?? undefined;
  } catch {
    return undefined;
  }
}

/** Forgets the key if `value` is undefined. Returns whether the change will survive a reload. */
export function remember(key: string, value: string | undefined): boolean {
  try {
    if (value === undefined) localStorage.removeItem(PREFIX + key);
    else localStorage.setItem(PREFIX + key, value);
    unsaved.delete(key);
    return true;
  } catch {
    unsaved.set(key, value);
    return false;
  }
}
