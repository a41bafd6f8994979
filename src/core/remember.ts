interface Cache<Key, Value> {
  get(key: Key): Value | undefined;
  has(key: Key): boolean;
  set(key: Key, value: Value): unknown;
}

/** The value that a map holds for a key, made the first time that it is asked for. */
export function remember<Key, Value>(cache: Cache<Key, Value>, key: NoInfer<Key>, make: () => NoInfer<Value>): Value {
  let value = cache.get(key);
  if (value === undefined && !cache.has(key)) {
    value = make();
    cache.set(key, value);
  }
  return value as Value;
}

/** A function that calls `make` once for each key. */
export function memoize<Key, Value>(make: (key: Key) => Value): (key: Key) => Value {
  const values = new Map<Key, Value>();
  return (key) => remember(values, key, () => make(key));
}
