/** An address seen as an array. Nothing is checked. */
@unmanaged
export class Slice<T> {
  @operator('[]')
  get(index: i32): T {
    return load<T>(this.addressOf(index));
  }

  @operator('[]=')
  set(index: i32, value: T): void {
    store<T>(this.addressOf(index), value);
  }

  addressOf(index: i32): usize {
    return changetype<usize>(this) + (index as usize) * sizeof<T>();
  }

  from(index: i32): Slice<T> {
    return changetype<Slice<T>>(this.addressOf(index));
  }

  /** Four 32-bit elements, from any index. */
  fourAt(index: i32): v128 {
    return v128.load(this.addressOf(index));
  }

  setFour(index: i32, values: v128): void {
    v128.store(this.addressOf(index), values);
  }

  /** One 32-bit word in every lane. In a slice of vectors, the words are counted on through all their lanes. */
  spreadLane(word: i32): v128 {
    return v128.load32_splat(changetype<usize>(this) + word * 4);
  }
}

export function slice<T>(address: usize): Slice<T> {
  return changetype<Slice<T>>(address);
}

/** One of an array of structs that lie side by side. */
export function structAt<T>(first: usize, index: i32): T {
  return changetype<T>(first + (index as usize) * offsetof<T>());
}

export function addressOf<T>(struct: T): usize {
  return changetype<usize>(struct);
}

export function fillVectors(start: usize, count: i32, value: v128): void {
  const vectors = slice<v128>(start);
  for (let i = 0; i < count; i++) vectors[i] = value;
}
