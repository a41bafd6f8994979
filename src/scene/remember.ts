interface Cache<Key, Value> {
  get(key: Key): Value | undefined;
  set(key: Key, value: Value): unknown;
}

/** The value that a map holds for a key, made the first time that it is asked for. */
export function remember<Key, Value>(cache: Cache<Key, Value>, key: NoInfer<Key>, make: () => NoInfer<Value>): Value {
  let value = cache.get(key);
  if (value === undefined) {
    value = make();
    cache.set(key, value);
  }
  return value;
}
